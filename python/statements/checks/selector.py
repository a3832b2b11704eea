"""The selector."""

from statements.models import fractions, grid
from statements.registry import checks
from statements.symbolic import identical, symbols
from statements.values import Each, Points

THREE = {
    "iota": Points(range(3)),
    "H": Each([[1], [0, 1], [2, 0, 1], [1, 1, 0]]),
    "reals": grid("0 1/2 1"),
}


@checks("selector_approximate", "selector_exact")
def every_score(theorem):
    """It holds whole for all scores on a grid, with ties and with `η` at the boundary."""
    theorem.holds(**THREE)


@checks("excess_of_deviation")
def excess_is_attained(theorem):
    """It holds whole on a grid, where some case attains 2a + η."""
    a, eta = symbols("a eta")
    assert identical(theorem.above("minOver"), 2 * a + eta)
    sides = theorem.holds(
        iota=Points(range(2)),
        H=[0, 1],
        reals=grid("0 1/4 1/2 3/4"),
        a=Each(fractions("1/4")),
        eta=Each(fractions("0 1/4")),
    )
    assert {excess for excess, bound in sides if excess == bound} == set(fractions("1/2 3/4"))
