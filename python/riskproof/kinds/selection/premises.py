"""The premises of a selection: its plan, and what its counts say of the sample.

`Formal/Certificate/Selection/Data.lean` has the same notions.
"""

from collections.abc import Iterator
from decimal import ROUND_DOWN, Context, Decimal

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.statistics import Difference
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Binary, Moments, Rational, Ternary, Total, exact
from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.kinds.kernel import depth
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.messages.text import quoted
from riskproof.samplings import Independent, sampling_of
from riskproof.samplings.sample import each_stratum
from riskproof.samplings.sampling import IMPOSSIBLE

GROUPS_SHARE = Decimal("0.2")
"""With groups, the part of δ that goes to the selected candidate's risk in each."""
_EXACT = Context(prec=400)


def interval_shares(certificate: Certificate) -> int:
    """The number of equal shares of δ, of which each end of an interval may spend one."""
    return (4 if certificate.paired else 2) * certificate.tried


def pair_shares(certificate: Certificate) -> int:
    """The number of equal shares of δ, of which each comparison may spend one."""
    return 2 * (1 if certificate.complete else certificate.tried) * (certificate.tried - 1)


def _differs(candidate: Candidate) -> bool:
    """Whether it is said to differ from the selected candidate on some example."""
    if candidate.differences is None:
        return bool(candidate.disagreements)
    tables = [histogram.table() for histogram in each_stratum(candidate.differences)]
    if any(cell.at((0, 1)) != cell.at((2, 3)) for table in tables for cell in table):
        return True
    return any(
        count and not low <= BILLION <= high  # where a summary puts a difference of 0
        for histogram in each_stratum(candidate.differences)
        for low, high, count, _, _ in histogram.summary(Difference.signed).bins
    )


class Premises:
    """The levels of a certificate's tests, and the summaries that they are applied to."""

    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate
        self.sampling = sampling_of(certificate)
        self.winner = certificate.winner
        self.delta = certificate.delta
        if self.sampling.groups:
            self.delta = _EXACT.multiply(self.delta, _EXACT.subtract(1, GROUPS_SHARE))
        self.log_inv_alpha = log_inv_alpha(interval_shares(certificate), self.delta)
        self.pair_log_inv_alpha = self.log_inv_alpha
        if certificate.paired:
            self.pair_log_inv_alpha = log_inv_alpha(pair_shares(certificate), self.delta)
        self.depth = depth(self.log_inv_alpha, self.pair_log_inv_alpha)
        self._upper_only = set(certificate.robust.upper_only if certificate.robust else ())
        self._floor: Rational = 0
        if certificate.ragged:
            tolerance = int(exact(certificate.eta) * certificate.examples)
            self._floor = self.sampling.total(self.winner).most + tolerance + 1

    def total(self, candidate: Candidate) -> Total:
        """The range of a candidate's total loss that the kernel is given.

        Errors that are only upper bounds could be none at all.

        Lean selects by the upper ends, which count each example that a candidate lacks as an error.
        So that a short run can win, the others' ends are raised above its own, and stay true.
        """
        total = self.sampling.total_for_kernel(candidate)
        if candidate is not self.winner and total.most < self._floor:
            total = Total(total.least, self._floor)
        return Total(0, total.most) if candidate.name in self._upper_only else total

    def losses(self, candidate: Candidate) -> StratifiedSummary:
        """The summary of a candidate's losses."""
        if candidate.name not in self._upper_only:
            return self.sampling.losses(candidate)
        if self.certificate.method.startswith("exact"):
            return self.sampling.plain(Binary(0, int(candidate.errors)))
        return self.sampling.plain(self.total(candidate))

    def versus(self, rival: Candidate) -> StratifiedSummary | None:
        """The selected candidate's losses less the rival's, if anything is known of them."""
        if self._upper_only & {rival.name, self.winner.name}:
            return None
        if rival is self.winner and _differs(rival):
            return self.sampling.plain(IMPOSSIBLE)
        if rival.differences is not None:
            return self.sampling.summarize(rival.differences, Difference)
        if rival.disagreements is None and rival.moments is None:
            return None
        own = self.total(self.winner)
        other = self.total(rival)
        if rival.moments:
            squares, cubes, fourths = map(exact, rival.moments)
            sums = Moments(own.most - other.least, squares, cubes, fourths, own.least - other.most)
            return self.sampling.plain(sums)
        assert rival.disagreements is not None
        ones, odd = divmod(int(rival.disagreements + own.most - other.most), 2)
        whole = self.winner.is_whole and rival.is_whole
        if odd or not (whole and 0 <= ones <= rival.disagreements):
            return self.sampling.plain(IMPOSSIBLE)
        agreements = self.sampling.weight - rival.disagreements
        return self.sampling.plain(Ternary(ones, agreements, rival.disagreements - ones))

    def unlisted(self) -> StratifiedSummary | None:
        """The losses of any unlisted candidate that did no better, if only the winner is listed."""
        if not self.certificate.covers_unlisted:
            return None
        weight = self.sampling.weight
        own = self.losses(self.winner).plain
        if isinstance(own, Binary):
            return self.sampling.plain(Binary(own.least, weight))
        return self.sampling.plain(Total(self.total(self.winner).least, weight))

    def groups(self) -> list[Certificate]:
        """For each group, a certificate of the winner alone on its rows. It claims no gap."""
        whole, winner = self.certificate, self.winner
        if not whole.groups:
            return []
        assert winner.histogram is not None
        spare = _EXACT.multiply(whole.delta, GROUPS_SHARE)
        delta = Context(prec=12, rounding=ROUND_DOWN).divide(spare, len(whole.groups))
        witness = whole.witness and whole.witness[whole.candidates.index(winner)].groups
        histograms = self.sampling.of_groups(winner.histogram)
        parts = zip(whole.groups, whole.layers, histograms, strict=True)
        found = []
        for place, (group, stratum, histogram) in enumerate(parts):
            fewest, most = (
                _EXACT.divide(end.numerator, end.denominator)
                for end in (histogram.loss().least, histogram.loss().most)
            )
            alone = Candidate(
                winner.name, most, group.lower, group.upper, fewest, histogram=histogram
            )
            found.append(
                Certificate(
                    format=whole.format,
                    kind=whole.kind,
                    sampling=Independent.name,
                    method="exact",
                    examples=stratum.examples,
                    tried=whole.tried,
                    delta=delta,
                    eta=Decimal(0),
                    selected=winner.name,
                    excess_risk=Decimal(1),
                    contenders=(winner.name,),
                    candidates=(alone,),
                    witness=witness[place : place + 1] if witness else None,
                    reading=whole.reading and Reading(metric=whole.reading.metric),
                )
            )
        return found

    def impossibilities(self) -> Iterator[str]:
        """Describe each summary that no sample can have beside the totals."""
        own = self.total(self.winner)
        for candidate in self.certificate.candidates:
            name = quoted(candidate.name)
            total = self.total(candidate)
            if candidate.histogram and not self.sampling.fits(self.losses(candidate), total):
                yield f"the histogram of {name} does not fit its errors"
            else:
                yield from self.sampling.unlike_losses(candidate)
            versus = self.versus(candidate)
            if versus and not self.sampling.fits_between(versus, own, total):
                field = next(
                    field
                    for field in ("differences", "moments", "disagreements")
                    if getattr(candidate, field) is not None
                )
                yield f"the {field} of {name} do not fit its errors and the selected one's"
            yield from self.sampling.unlike_differences(
                candidate.differences, self.winner, candidate
            )
