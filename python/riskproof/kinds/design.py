"""What a certificate's sampling makes of its counts: their digests, and the tests that fit them.

A kind picks the statistics and draws claims from their limits. Only this file and `sample.py` know
the samplings. `Formal/Certificate/Design.lean` is their counterpart.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from riskproof.bounds import search, stakes, tails
from riskproof.bounds.digests import Digest, Layer
from riskproof.bounds.summaries import Binary, Summary, Ternary, Total, exact
from riskproof.bounds.witnesses import MAX_ALL_STEPS, MAX_STEPS, Exact, Limit
from riskproof.certificate import Envelope
from riskproof.kinds.counts import Counted, Histograms, each_layer
from riskproof.lean import source

WRITING_MARGINS = 2
"""A certificate that is searched again gets one, and so passes where floats round differently."""
POOL_SHARE = Decimal("0.3")
"""At any time, the part of each statistic's share that is kept for the duel on a whole pool."""
IMPOSSIBLE = Total(1, 0)


class Design:
    """The weights of a certificate's units, and the stakes that were fixed for them."""

    def __init__(self, certificate: Envelope) -> None:
        self.certificate, sizes = certificate, [layer.examples for layer in certificate.layers]
        self.weight = certificate.examples
        """Of the whole sample."""
        self._caps, self._times, self._cluster = [1], [1], 1
        self._stakes: list[stakes.Stake] = []
        if certificate.sampling == "groups":
            common = math.lcm(*sizes)
            self._caps = self._times = [common // size for size in sizes]
            self.weight, self._stakes = common * len(sizes), stakes.for_units(certificate.examples)
        elif certificate.clusters:
            self._caps = [int(layer.name) for layer in certificate.layers]
            self._times = [1] * len(sizes)
            if self._caps == [Fraction(self.weight, certificate.clusters)]:
                # Clusters of one size are plain independent draws, so the duel applies.
                self._cluster, self._caps, self.weight = self._caps[0], [1], certificate.clusters
            else:
                self._stakes = stakes.for_units(certificate.clusters)
        elif certificate.sampling == "anytime":
            self._stakes = stakes_at_any_time(pooled=bool(certificate.pool))

    # What the counts say

    def plain(self, summary: Summary) -> Digest:
        """The digest of a summary of the whole sample."""
        return Digest((Layer(max(self._caps), self.weight, summary),))

    def unknown(self) -> Digest:
        return self.plain(Total(0, self.weight))

    def digest(self, histograms: Histograms, *, difference: bool) -> Digest:
        """What histograms say. It is impossible if they count other examples than there are."""
        layers, sizes = each_layer(histograms), [n.examples for n in self.certificate.layers]
        if not sizes:
            sizes = [self.certificate.examples]
            if self.certificate.sampling == "anytime":  # any first few
                sizes = [min(layers[0].examples, sizes[0])]
        if self._cluster > 1:
            shrunk = layers[0].of_clusters(self._cluster)
            if shrunk is None:
                return self.plain(IMPOSSIBLE)
            layers, sizes = (shrunk,), [self.weight]
        if [histogram.examples for histogram in layers] != sizes:
            return self.plain(IMPOSSIBLE)
        summaries = (histogram.simplest(difference) for histogram in layers)
        return Digest(tuple(map(Layer, self._caps, sizes, summaries, self._times)))

    def total(self, candidate: Counted) -> Total:
        """The range of a candidate's weighted total loss. An example that it lacks adds 0 to 1."""
        if self.certificate.sampling != "groups":
            ends = exact(candidate.fewest_errors), exact(candidate.errors) + self._lacks(candidate)
            return Total(
                *(ends if self._cluster == 1 else (Fraction(n, self._cluster) for n in ends))
            )
        assert candidate.histogram is not None
        totals = [histogram.loss() for histogram in each_layer(candidate.histogram)]
        weighted = list(zip(self._times, totals, strict=True))
        return Total(sum(n * t.least for n, t in weighted), sum(n * t.most for n, t in weighted))

    def observed(self, candidate: Counted) -> Fraction:
        """A candidate's mean loss on its own examples, or the most that it could be."""
        lacks = self._lacks(candidate)
        return Fraction(self.total(candidate).most - lacks, self.weight - lacks)

    def least_observed(self, candidate: Counted) -> Fraction:
        """The least that its mean loss on its own examples could be."""
        return Fraction(self.total(candidate).least, self.weight - self._lacks(candidate))

    def _lacks(self, candidate: Counted) -> int:
        return self.certificate.examples - (candidate.examples or self.certificate.examples)

    def losses(self, candidate: Counted) -> Digest:
        """Without a histogram, an exact method takes a candidate's losses to be 0 or 1."""
        if candidate.histogram is not None:
            return self.digest(candidate.histogram, difference=False)
        total = self.total(candidate)
        if lacks := self._lacks(candidate):
            own = Binary(int(total.least), int(total.most) - lacks)
            return Digest((Layer(1, self.weight - lacks, own),))
        nothing_known = total == Total(0, self.weight)
        if self.certificate.method.startswith("exact") and not nothing_known:
            return self.plain(Binary(int(total.least), int(total.most)))
        return self.plain(total)

    def fits(self, digest: Digest, total: Total) -> bool:
        """False if no sample has this digest, and a weighted sum in this range."""
        return digest.possible() and (digest.weight < self.weight or digest.meets(total))

    def fits_between(self, digest: Digest, first: Total, second: Total) -> bool:
        """The same for the difference of two losses that have these totals."""
        ends = self.weight + first.least - second.most, self.weight + first.most - second.least
        summary = digest.plain
        return self.fits(digest, Total(*(Fraction(end, 2) for end in ends))) and not (
            isinstance(summary, Ternary)
            and (summary.ones > first.most or first.least + summary.zeros > self.weight)
        )

    # Limits

    def limits(
        self, digests: Sequence[Digest], level: Decimal, margins: int, depth: int | None = None
    ) -> list[Limit]:
        """Each digest's best limit among those that the kernel checks in constant time."""
        if not self._stakes:
            summaries = [digest.layers[0].summary for digest in digests]
            if self.certificate.method == "hoeffding":
                return search.hoeffding_limits(summaries, self.weight, level, margins)
            return search.cheap_limits(summaries, self.weight, level, margins, depth)
        found = stakes.staked_limits(digests, self._stakes, max(self._caps), level, margins)
        if whole := [place for place, digest in enumerate(digests) if self._has_duel(digest)]:
            summaries = [digests[place].layers[0].summary for place in whole]
            duels = search.cheap_limits(summaries, self.weight, self._duel_level(level), margins)
            for place, duel in zip(whole, duels, strict=True):
                found[place] = min(found[place], duel, key=lambda limit: limit.bound)
        return found

    def signs(self, digests: Sequence[Digest], level: Decimal, margins: int) -> list[Limit]:
        """Limits that are at most 1/2 wherever any is. The sign test is exact, and quickest."""
        plain = [digest.plain for digest in digests]
        counts = [summary for summary in plain if isinstance(summary, Ternary)]
        if self._stakes or len(counts) < len(digests):
            return self.limits(digests, level, margins)
        return search.sign_limits(counts, level, margins)

    def tightened(
        self, digest: Digest, limit: Limit, level: Decimal, margins: int, steps: int
    ) -> Limit:
        """The exact duel's limit, if it is better and the kernel takes at most so many steps."""
        if isinstance(summary := digest.plain, Ternary) and self._has_duel(digest):
            most = min(steps, MAX_STEPS)
            return search.exact_limit(summary, limit, self._duel_level(level), margins, most)
        return limit

    def _has_duel(self, digest: Digest) -> bool:
        return not self._stakes or digest.weight == self.certificate.pool

    def _duel_level(self, level: Decimal) -> float:
        return float(level) - (math.log(POOL_SHARE) if self._stakes else 0)

    # Lean

    def terms(self, delta: Decimal | None = None) -> dict[str, str]:
        """The fields that a certificate of any kind has in Lean."""
        listed = ", ".join(
            f"⟨{source.number(size)}, {source.number(share)}⟩" for size, share in self._stakes
        )
        sampling = ".independent"
        if self.certificate.sampling == "anytime":
            pool = self.certificate.pool or 0
            sampling = f".anytime [{listed}] {pool:d} {source.number(POOL_SHARE if pool else 0)}"
        elif self._stakes:
            sampling = f".weighted [{listed}] {source.number(max(self._caps))}"
        return {
            "sampling": sampling,
            "delta": source.number(delta or self.certificate.delta),
            "tried": source.number(self.certificate.tried),
            "examples": source.number(self.weight),
        }


def stakes_at_any_time(*, pooled: bool) -> list[stakes.Stake]:
    return stakes.for_any_time(1 - POOL_SHARE if pooled else Decimal(1))


def depth(*levels: Decimal) -> int:
    """That of every continued fraction in a certificate with these levels."""
    return tails.depth(float(min(levels)))


def steps(digest: Digest | None, limit: Limit) -> int:
    """How many the kernel takes over an exact test. Any other takes none."""
    summary = digest and digest.plain
    return limit.steps(summary) if isinstance(limit, Exact) and isinstance(summary, Ternary) else 0


def are_quick(counts: Sequence[int]) -> bool:
    """Whether the kernel can soon take these numbers of steps."""
    return max(counts, default=0) <= MAX_STEPS and sum(counts) <= MAX_ALL_STEPS
