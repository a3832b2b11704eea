"""The dependency graph of the main results: those whose docstrings give them a name in bold."""

import re
from functools import cache
from graphlib import TopologicalSorter

from statements.export import Library


def _headlines(library: Library) -> set[str]:
    return {headline["name"] for headline in library.exported["headlines"]}


def titles(library: Library) -> dict[str, str]:
    """The title of each named theorem. A headline lends its own to the theorem that it restates."""
    theorems, found = library.exported["theorems"], {}
    for name, theorem in theorems.items():
        if bold := re.search(r"\*\*(?:The )?(.+?)\*\*", theorem["doc"] or ""):
            found[name] = bold[1][0].upper() + bold[1][1:].replace("`", "")
    for name in sorted(found.keys() & _headlines(library)):
        cited = theorems[name]["cites"]
        found |= {other: found[name] for other in cited if other in found or len(cited) == 1}
    return found


def edges(library: Library) -> list[tuple[str, str]]:
    """Each result with one whose proof uses it, less the pairs that others imply."""
    theorems, title = library.exported["theorems"], titles(library)

    @cache
    def used(name: str) -> frozenset[str]:
        cited = theorems[name]["cites"]
        return frozenset(title[c] for c in cited if c in title).union(*map(used, cited))

    below: dict[str, set[str]] = {result: set() for result in title.values()}
    for name, result in title.items():
        below[result] |= used(name) - {result}
    TopologicalSorter(below).prepare()  # a cycle means that two different results share a title
    return sorted(
        (earlier, result)
        for result, all_earlier in below.items()
        for earlier in all_earlier
        if not any(earlier in below[between] for between in all_earlier)
    )


def mermaid(library: Library) -> list[str]:
    """The lines of the diagram. Headline theorems have a heavier outline."""
    title = titles(library)
    headlines = {title[name] for name in title.keys() & _headlines(library)}

    def node(result: str) -> str:
        return re.sub(r"\W+", "_", result, flags=re.ASCII).lower()

    return [
        "flowchart LR",
        "  classDef headline stroke-width:3px",
        *(
            f'  {node(result)}["{result}"]' + ":::headline" * (result in headlines)
            for result in sorted(set(title.values()))
        ),
        *(f"  {node(earlier)} --> {node(result)}" for earlier, result in edges(library)),
    ]
