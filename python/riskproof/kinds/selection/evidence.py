"""The part of a certificate that claims nothing: its plan, and what its counts say of the sample.

`Formal/Certificate/Selection/Data.lean` has the same notions.
"""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from riskproof.bounds.levels import level
from riskproof.bounds.summaries import Binary, Moments, Summary, Ternary, Total, exact
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.text import quoted

IMPOSSIBLE = Total(1, 0)


def interval_shares(certificate: Certificate) -> int:
    """Each end of an interval may fail with probability δ over this."""
    return (4 if certificate.paired else 2) * certificate.tried


def pair_shares(certificate: Certificate) -> int:
    """Each comparison may fail with probability δ over this."""
    return 2 * (1 if certificate.complete else certificate.tried) * (certificate.tried - 1)


def _differs(candidate: Candidate) -> bool:
    """Whether it is said to differ from the selected candidate on some example."""
    if (histogram := candidate.differences) is None:
        return bool(candidate.disagreements)
    slack = histogram.slack
    return any(n and not low - slack <= 0 <= high + slack for low, high, n, _ in histogram.bins)


class Evidence:
    """The levels of a certificate's tests, and the summaries that they are applied to."""

    def __init__(self, certificate: Certificate) -> None:
        self.certificate, self.examples = certificate, certificate.examples
        self.winner = certificate.winner
        self.level: Decimal = level(interval_shares(certificate), certificate.delta)
        self.pair_level = self.level
        if certificate.paired:
            self.pair_level = level(pair_shares(certificate), certificate.delta)
        self._upper_only = set(certificate.robust.upper_only if certificate.robust else ())

    def total(self, candidate: Candidate) -> Total:
        """Errors that are only upper bounds could be none at all."""
        fewest = 0 if candidate.name in self._upper_only else candidate.fewest_errors
        return Total(exact(fewest), exact(candidate.errors))

    def losses(self, candidate: Candidate) -> Summary:
        if candidate.histogram:
            return candidate.histogram.summary(difference=False)
        total = self.total(candidate)
        if self.certificate.method.startswith("exact"):
            return Binary(int(total.least), int(total.most))
        return total

    def versus(self, rival: Candidate) -> Summary | None:
        """The selected candidate's losses less the rival's, if anything is known of them."""
        if self._upper_only & {rival.name, self.winner.name}:
            return None
        if rival is self.winner and _differs(rival):
            return IMPOSSIBLE
        if rival.differences:
            return rival.differences.summary(difference=True)
        if rival.disagreements is None and rival.moments is None:
            return None
        own, other = self.total(self.winner), self.total(rival)
        if rival.moments:
            squares, cubes, fourths = map(exact, rival.moments)
            return Moments(own.most - other.least, squares, cubes, fourths, own.least - other.most)
        assert rival.disagreements is not None
        ones, odd = divmod(int(rival.disagreements + own.most - other.most), 2)
        if odd or not (self.winner.counted and rival.counted and 0 <= ones <= rival.disagreements):
            return IMPOSSIBLE
        return Ternary(ones, self.examples - rival.disagreements, rival.disagreements - ones)

    def unlisted(self) -> Total | None:
        """If the winner is listed alone of several, the losses of any other that did no better."""
        if len(self.certificate.candidates) > 1 or self.certificate.tried == 1:
            return None
        if isinstance(own := self.losses(self.winner), Binary):
            return Binary(own.least, self.examples)
        return Total(self.total(self.winner).least, self.examples)

    def impossibilities(self) -> Iterator[str]:
        """Describe each summary that no sample can have beside the totals."""
        m, own = self.examples, self.total(self.winner)
        for candidate in self.certificate.candidates:
            total, versus = self.total(candidate), self.versus(candidate)
            if candidate.histogram and not self._fits(self.losses(candidate), total):
                yield f"the histogram of {quoted(candidate.name)} does not fit its errors"
            if versus is None:
                continue
            ends = m + own.least - total.most, m + own.most - total.least
            fits = self._fits(versus, Total(*(Fraction(end, 2) for end in ends)))
            if fits and isinstance(versus, Ternary):
                fits = versus.ones <= own.most and own.least + versus.zeros <= m
            if not fits:
                field = next(
                    field
                    for field in ("differences", "moments", "disagreements")
                    if getattr(candidate, field) is not None
                )
                name = quoted(candidate.name)
                yield f"the {field} of {name} do not fit its errors and the selected one's"

    def _fits(self, summary: Summary, total: Total) -> bool:
        found = summary.total(self.examples)
        meets = total.least <= found.most and found.least <= total.most
        return meets and summary.possible(self.examples)
