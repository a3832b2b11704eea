"""The part of a certificate that claims nothing: the plan and the counts."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from riskproof.certificate import Method
from riskproof.kinds.selection.record import Candidate
from riskproof.limits import Total

Exact: TypeAlias = int | Fraction


def exact(total: Total) -> Exact:
    """A total in a form whose arithmetic no decimal context can round."""
    return total if isinstance(total, int) else Fraction(total)


@dataclass(frozen=True)
class Plan:
    """The choices that fix the good event, as `Plan` in `Formal/Certificate/Data.lean`."""

    method: Method
    examples: int
    tried: int
    delta: Decimal
    listed: int

    @property
    def complete(self) -> bool:
        """Whether every candidate that was tried is listed."""
        return self.tried <= self.listed

    @property
    def intervals(self) -> str:
        """The kind of interval."""
        return self.method.removesuffix("+paired")

    @property
    def paired(self) -> bool:
        """Whether half of δ goes to comparing the candidates in pairs."""
        return self.method != self.intervals

    @property
    def interval_shares(self) -> int:
        """Each tail of an interval may fail with probability δ over this."""
        return (4 if self.paired else 2) * self.tried

    @property
    def pair_shares(self) -> int:
        """Each tail of a comparison may fail with probability δ over this."""
        anchors = 1 if self.complete else self.tried
        return 2 * anchors * (self.tried - 1) * (2 if self.intervals == "exact" else 1)


def discordant(selected: Candidate, rival: Candidate) -> tuple[int, int] | None:
    """How often only the selected candidate errs, and only the rival, if the counts say."""
    if rival.disagreements is None or not (selected.counted and rival.counted):
        return None
    better, odd = divmod(rival.disagreements + int(selected.errors) - int(rival.errors), 2)
    possible = not odd and 0 <= better <= min(rival.disagreements, selected.errors)
    return (better, rival.disagreements - better) if possible else None


def possible(selected: Candidate, rival: Candidate, examples: int) -> bool:
    """False if no sample can have the rival's comparison beside these totals."""
    if rival.disagreements is not None:
        split = discordant(selected, rival)
        return split is not None and selected.errors + split[1] <= examples
    if rival.moments is None:
        return True
    # The sum of D lies in this range. Jensen's inequality ties the even moments to it, and
    # D³ ≥ -D² and D³ ≥ (3D - 1) / 4 hold on [-1, 1].
    least = exact(selected.fewest_errors) - exact(rival.errors)
    mean = Fraction(max(least, exact(rival.fewest_errors) - exact(selected.errors), 0), examples)
    squares, cubes, fourths = (Fraction(moment) / examples for moment in rival.moments)
    odd = cubes >= max(-squares, (3 * Fraction(least, examples) - 1) / 4)
    return odd and squares >= mean**2 and fourths >= mean**4
