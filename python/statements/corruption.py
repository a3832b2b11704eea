"""Corrupting an export, to see whether the checks notice."""

from collections.abc import Callable, Iterator

from statements.export import Library
from statements.registry import Check, all_checks
from statements.terms import NAMESPACE, Term, rewritten


def with_term(library: Library, name: str, change: Callable[[Term], Term]) -> Library:
    """A copy of the export in which one headline theorem or one definition is changed."""
    exported = dict(library.exported)
    if name in library:
        exported["headlines"] = [
            headline | {"term": change(headline["term"])} if other == name else headline
            for other, headline in zip(library, exported["headlines"], strict=True)
        ]
    else:
        changed = change(exported["definitions"][NAMESPACE + name])
        exported["definitions"] = exported["definitions"] | {NAMESPACE + name: changed}
    assert exported != library.exported, f"nothing in {name} was changed"
    return Library(exported)


def corrupted(library: Library, name: str, rule: Callable[[Term], Term | None]) -> Library:
    """A copy of the export in which `rule` has rewritten one theorem or definition."""
    return with_term(library, name, lambda term: rewritten(term, rule))


def failing(library: Library, theorem: str) -> Iterator[Check]:
    """The checks of a theorem whose assertions fail. Any other exception is not a catch."""
    for check in all_checks():
        if check.theorem == theorem:
            try:
                check.run(library)
            except AssertionError:
                yield check
