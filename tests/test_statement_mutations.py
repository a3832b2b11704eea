"""A check on paper is not enough: changing any constant in a general bound must trip one."""

from statements.corruption import failing, with_term
from statements.registry import is_vocabulary


def numerals(term, path=()):
    """The path to each real numeral or exponent above one."""
    match term:
        case ["const", "OfNat.ofNat", ["var", _], ["nat", n]] if n > 1:
            yield (*path, 3, 1)
        case ["const", "HPow.hPow", *_, ["const", "OfNat.ofNat", _, ["nat", _]]]:
            yield (*path, len(term) - 1, 3, 1)
    for index, part in enumerate(term):
        if isinstance(part, list):
            yield from numerals(part, (*path, index))


def zeros_and_ones(term, path=()):
    """The path to each numeral that `numerals` leaves out for being too small."""
    match term:
        case ["const", "OfNat.ofNat", _, ["nat", 0 | 1]]:
            yield (*path, 3, 1)
    for index, part in enumerate(term):
        if isinstance(part, list):
            yield from zeros_and_ones(part, (*path, index))


def bumped(term, path, step):
    if not path:
        return term + step
    index, *rest = path
    return [*term[:index], bumped(term[index], rest, step), *term[index + 1 :]]


def changes(original, mutant):
    before, after = (
        [*t.conditions.values(), *(c.relation for c in t.claims)] for t in (original, mutant)
    )
    return [relation for relation in after if relation not in before]


ZEROS_AND_ONES_MATTER = "Formal.Main.Stakes", "Formal.Main.Questions", "Formal.Main.Infinite"
"""In these modules' bounds, many of the constants are zeros and ones."""


def constants(library, name):
    yield from numerals(library[name].term)
    if library.exported["theorems"][f"RiskProof.Main.{name}"]["module"] in ZEROS_AND_ONES_MATTER:
        yield from zeros_and_ones(library[name].term)


def test_every_constant_of_a_general_theorem_is_pinned(library):
    mutants = [
        (name, path, step)
        for name in library
        if not name.startswith("worked_") and not is_vocabulary(name)
        for path in constants(library, name)
        for step in (-1, 1)
    ]
    survivors = []
    for name, path, step in mutants:
        mutant = with_term(library, name, lambda term, p=path, s=step: bumped(term, p, s))
        if not any(failing(mutant, name)):
            survivors.append(f"{name}: {changes(library[name], mutant[name])}")
    assert len(mutants) > 100
    assert not survivors, "\n".join(survivors)
