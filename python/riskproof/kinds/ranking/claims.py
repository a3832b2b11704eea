"""From bounds to ranks, and naming any claim that the bounds or the data do not give.

It is the exact arithmetic of `Formal/Certificate/Ranking/Checker.lean`.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, takewhile

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.rounding import ONE, units
from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.witnesses import HALF
from riskproof.kinds.ranking.record import Certificate, Tested, Win, Witness
from riskproof.kinds.sample import miscounted, misdescribed, not_binary
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted
from riskproof.samplings import sampling_of


def pairs(certificate: Certificate) -> int:
    """The number of ordered pairs, among which the first round of Holm's procedure shares δ."""
    return certificate.tried * (certificate.tried - 1)


def interval_log_inv_alpha(certificate: Certificate) -> Decimal:
    """The log(1/alpha) at which each end of a candidate's interval is tested."""
    return log_inv_alpha(2 * certificate.tried, certificate.delta)


def confirmed(
    certificate: Certificate, witness: Sequence[Witness]
) -> tuple[list[list[tuple[Win, Tested]]], list[int]]:
    """Each candidate's wins that Holm's procedure allows, and the shares of its rounds."""
    passed = []
    for candidate, own in zip(certificate.candidates, witness, strict=True):
        tested_wins = zip(candidate.wins, own.wins, strict=True)
        passed.append([(win, tested) for win, tested in tested_wins if tested.limit.bound <= HALF])
    counts = Counter(tested.shares for wins in passed for _, tested in wins)
    rounds = []
    left = pairs(certificate)
    for shares in sorted(counts, reverse=True):
        if shares < left:
            break
        rounds.append(shares)
        left -= counts[shares]
    allowed = []
    for wins in passed:
        allowed.append([(win, tested) for win, tested in wins if tested.shares in rounds])
    return allowed, rounds


class Tables:
    """The tables from which ranks are read off the candidates' intervals.

    The candidates from the best observed, with a ceiling on the risks up to each, and one on the
    successes from each on. Both are in units of the bounds' last place.

    Those at the end whose risk has no floor are `unplaced`: the successes leave them out, and they
    count as possibly ahead of every other.
    """

    def __init__(self, certificate: Certificate, witness: Sequence[Witness]) -> None:
        sampling = sampling_of(certificate)
        candidates = certificate.candidates
        floorless = [each.success.bound == 1 for each in witness]

        def place(position: int) -> tuple[Fraction, bool]:
            observed = sampling.observed(candidates[position])
            return observed, observed == 1 and floorless[position]

        self.order = sorted(range(len(candidates)), key=place)
        self.unplaced = len(list(takewhile(lambda p: floorless[p], reversed(self.order))))
        self.risks = list(accumulate((units(witness[p].risk) for p in self.order), max))
        placed = self.order[: len(self.order) - self.unplaced]
        backwards = (units(witness[p].success) for p in reversed(placed))
        self.successes = list(accumulate(backwards, max))[::-1]


def ranks(certificate: Certificate, witness: Sequence[Witness]) -> list[tuple[int, int]]:
    """Each candidate's best and worst rank."""
    listed = len(certificate.candidates)
    if certificate.paired:
        wins, _ = confirmed(certificate, witness)
        defeats = Counter(win.rival for each in wins for win, _ in each)
        return [
            (1 + defeats[c.name], listed - len(each))
            for c, each in zip(certificate.candidates, wins, strict=True)
        ]
    tables = Tables(certificate, witness)
    found = [(1, listed)] * listed
    floors = [ONE - success for success in tables.successes]
    for place, position in enumerate(tables.order):
        ahead = bisect_left(tables.risks, ONE - units(witness[position].success), hi=place)
        not_behind = bisect_right(floors, units(witness[position].risk)) + tables.unplaced
        found[position] = 1 + ahead, not_behind
    return found


def impossibilities(certificate: Certificate) -> Iterator[str]:
    """Describe each summary that no sample can have beside the totals."""
    sampling = sampling_of(certificate)
    totals = {c.name: sampling.total(c) for c in certificate.candidates}
    named = {c.name: c for c in certificate.candidates}
    for c in certificate.candidates:
        if c.histogram and not sampling.fits(sampling.losses(c), totals[c.name]):
            yield f"the histogram of {quoted(c.name)} does not fit its errors"
        else:
            yield from sampling.unlike_losses(c)
        for win in c.wins:
            summary = sampling.summarize(win.differences, Difference)
            if not sampling.fits_between(summary, totals[c.name], totals[win.rival]):
                both = f"{quoted(c.name)} from {quoted(win.rival)}"
                yield f"the differences of {both} do not fit their errors"
            yield from sampling.unlike_differences(win.differences, c, named[win.rival])


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's witness gives."""
    assert certificate.witness is not None
    listed = len(certificate.candidates)
    if certificate.tried < listed:
        yield f"tried is {certificate.tried}, but it lists {counted(listed, 'candidate')}"
    yield from impossibilities(certificate)
    supported = ranks(certificate, certificate.witness)
    for c, (best, worst) in zip(certificate.candidates, supported, strict=True):
        if c.best_rank > best or c.worst_rank < worst:
            yield (
                f"the rank of {quoted(c.name)} is {c.best_rank:,} to {c.worst_rank:,}, "
                f"but the counts support only {best:,} to {worst:,}"
            )


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    candidates = certificate.candidates
    totals = list(miscounted(certificate, candidates, losses))
    if totals:
        yield from totals
        return
    if not certificate.paired:
        yield from not_binary(candidates, losses)
    yield from misdescribed({c.name: c.histogram for c in candidates}, losses, Loss())
    for c in candidates:
        yield from misdescribed(
            {win.rival: win.differences for win in c.wins}, losses, Difference(c.name)
        )
