"""From losses to the counts that a certificate stores, and from those back to the losses."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, TypeAlias

from riskproof.bounds.histograms import LADDER, merged, untrue
from riskproof.bounds.statistics import Difference, Loss, Statistic
from riskproof.bounds.summaries import Cell, Histogram
from riskproof.common.settings import Settings
from riskproof.common.threads import in_parallel
from riskproof.common.validation import BILLION
from riskproof.common.versions import CURRENT
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.kinds.counts import Counted, total_text
from riskproof.losses import Losses
from riskproof.losses.tallies import Tally
from riskproof.messages.text import counted, quoted, quoted_list
from riskproof.results.envelope import Envelope
from riskproof.samplings import SAMPLINGS, chosen
from riskproof.samplings.sample import Histograms, StratumSize, each_stratum

Pair: TypeAlias = tuple[int, int]
Asked: TypeAlias = tuple[Statistic, Sequence[str]]
"""A statistic, and the candidates to count it for."""

PAIRS_AT_ONCE = 400
"""Enough to share the cost of NumPy's calls, and few enough for their tallies to stay small."""


def opening(
    kind: str, losses: Losses, settings: Settings, reading: Reading | None
) -> dict[str, Any]:
    """The fields that a certificate of any kind has, but for its method."""
    tried = settings.tried or len(losses.errors)
    if tried < len(losses.errors):
        raise InputError(
            f"tried is {tried}, but the input has {counted(len(losses.errors), 'candidate')}; "
            "it must count every candidate that was tried on these examples"
        )
    if losses.hits and settings.takes_means:
        raise InputError(
            f"no theorem covers the method {settings.method} with this --metric; use auto or exact"
        )
    sampling = chosen(losses.sampling, settings.method, settings.anytime, losses.has_rows)
    return {
        "format": CURRENT.number,
        "kind": kind,
        "sampling": sampling.name,
        "examples": losses.examples,
        "tried": tried,
        "delta": settings.delta,
        **_units(losses),
        "pool": settings.pool,
        "reading": reading,
    }


def own_examples(losses: Losses, settings: Settings, name: str) -> int | None:
    """A candidate's `examples`, which only the sampling anytime records."""
    return losses.size(name) if settings.anytime else None


def _units(losses: Losses) -> dict[str, Any]:
    """The keys of a certificate that say how these losses' examples are grouped."""
    strata = tuple(StratumSize(name, stratum.examples) for name, stratum in losses.strata.items())
    dealt = tuple(StratumSize(name, examples) for name, examples in losses.dealt_sizes.items())
    return {
        "layers": strata,
        "strata": dealt,
        "blocks": losses.blocks and losses.blocks.examples,
        "clusters": losses.clusters,
        "cluster_size": losses.cluster_size,
    }


class Statistics:
    """Losses, or differences of two, that are counted once and then binned at will."""

    def __init__(self, losses: Losses, asked: Sequence[Asked]) -> None:
        self._stratified = bool(losses.strata)
        self._dealt = losses.blocks is not None
        self._counts = [_counted(stratum, asked) for stratum in losses.reweighed or [losses]]

    @property
    def are_exact(self) -> bool:
        """Whether the histograms are the same, however many bins they are allowed."""
        return all(isinstance(counts, list) for counts in self._counts)

    @classmethod
    def of(cls, losses: Losses, statistic: Statistic) -> "Statistics":
        """One statistic of every candidate."""
        return cls(losses, [(statistic, list(losses.errors))])

    def histograms(self, positions: Sequence[int], most_bins: int) -> dict[int, Histograms]:
        """The histograms of the statistics at some positions, with at most so many bins.

        Strata share the bins, so that many of them do not slow the kernel as much. Blocks are all
        that it tests together, so they have their own.
        """
        shares = [min(most_bins, max(4 * most_bins // len(self._counts), 2))] * len(self._counts)
        if self._dealt:
            shares[-1] = most_bins
        strata = []
        for counts, bins in zip(self._counts, shares, strict=True):
            if isinstance(counts, list):
                strata.append([counts[p] for p in positions])
            else:
                strata.append(merged(counts, positions, bins))
        found = zip(*strata, strict=True) if self._stratified else strata[0]
        return dict(zip(positions, found, strict=True))

    def laddered(self, positions: Sequence[int], least_bins: int = 1) -> dict[int, Histograms]:
        """Finer histograms for the positions that come first."""
        found: dict[int, Histograms] = {}
        for leading, most_bins in LADDER:
            found.update(
                self.histograms(positions[len(found) : leading], max(most_bins, least_bins))
            )
        return found


def _counted(stratum: Losses, asked: Sequence[Asked]) -> Tally | list[Histogram]:
    """A tally that is yet to be binned, or else each statistic's one histogram."""
    if stratum.hits:
        return [_cells(stratum, statistic, name) for statistic, names in asked for name in names]
    if stratum.fractional:
        return Tally.stack([stratum.tally(statistic.versus, names) for statistic, names in asked])
    return [each for statistic, names in asked for each in _atoms(stratum, statistic.versus, names)]


def _cells(stratum: Losses, statistic: Statistic, name: str) -> Histogram:
    """The units by a candidate's misses and hits, after those of any that it is compared with."""
    ends, counts = stratum.joint([name] if statistic.versus is None else [statistic.versus, name])
    least, most = ends.reshape(len(counts), -1, 2).transpose(2, 0, 1).tolist()
    return Histogram.of_cells(list(map(Cell, counts.tolist(), map(tuple, least), map(tuple, most))))


def told_by_totals(losses: Losses) -> set[str]:
    """The candidates whose total says all that a test needs of their losses."""
    return set() if losses.reweighed or losses.hits else losses.binary_candidates()


def needs_histograms(losses: Losses) -> bool:
    """Whether only histograms give the observed risks, as for weights, blocks or a rate."""
    return SAMPLINGS[losses.sampling].reweighs or bool(losses.blocks or losses.hits)


def differences(
    losses: Losses, pairs: Sequence[Pair], ladder: Sequence[int]
) -> Iterator[list[Histograms]]:
    """For each pair of positions, the first one's loss less the second's, with each number of bins.

    Pairs with the same first are counted together, so they should be neighbours.
    """
    names = list(losses.errors)
    size = max(PAIRS_AT_ONCE // max(len(losses.strata), 1), len(names))

    def counted_batches() -> Iterator[tuple[Statistics, range]]:
        for start in range(0, len(pairs), size):
            batch = pairs[start : start + size]
            runs = groupby(batch, itemgetter(0))
            asked = [(Difference(names[first]), [names[p] for _, p in run]) for first, run in runs]
            yield Statistics(losses, asked), range(len(batch))

    def binned(batch: tuple[Statistics, range]) -> list[list[Histograms]]:
        statistics, places = batch
        rungs = [statistics.histograms(places, bins) for bins in ladder]
        return [[rung[place] for rung in rungs] for place in places]

    # Only this thread reads the losses, as those in a file have one position in it.
    return chain.from_iterable(in_parallel(binned, counted_batches()))


def weighted_totals(losses: Losses) -> dict[str, Histograms]:
    """The roughest histograms that give each candidate's observed risk, if it takes any."""
    if not needs_histograms(losses):
        return {}
    found = Statistics.of(losses, Loss()).histograms(range(len(losses.errors)), 1)
    return dict(zip(losses.errors, found.values(), strict=True))


def _atoms(losses: Losses, versus: str | None, names: Sequence[str]) -> list[Histogram]:
    """The histograms of right-or-wrong losses, or of their differences, from their counts."""
    if losses.sizes:
        return merged(losses.tally(versus, names), range(len(names)), 3)
    examples = losses.examples
    totals = [int(losses.errors[name]) for name in names]
    if versus is None:
        counts = [(0, examples - total, total) for total in totals]
    else:
        own = int(losses.errors[versus])
        pairs = zip(totals, losses.disagreements(versus, names), strict=True)
        counts = []
        for total, differing in pairs:
            only_versus_errs = (differing + own - total) // 2
            counts.append((differing - only_versus_errs, examples - differing, only_versus_errs))
    values = -BILLION, 0, BILLION
    histograms = []
    for each in counts:
        atoms = zip(values, each, strict=True)
        histograms.append(Histogram(tuple((v, v, n, v * n) for v, n in atoms if n)))
    return histograms


def miscounted(
    certificate: Envelope, candidates: Sequence[Counted], losses: Losses
) -> Iterator[str]:
    """Describe each difference in the examples, the candidates or their totals."""
    if certificate.examples != losses.examples:
        yield f"it claims {certificate.examples:,} examples, but the data has {losses.examples:,}"
    elif any(getattr(certificate, key) != value for key, value in _units(losses).items()):
        yield "its blocks, groups or clusters are not the data's"
    for claimed in candidates:
        name = quoted(claimed.name)
        errors = losses.errors.get(claimed.name)
        if errors is None:
            yield f"the data has no candidate {name}"
            continue
        size = losses.size(claimed.name)
        own = claimed.examples or certificate.examples
        if size != own and certificate.examples == losses.examples:
            yield f"it claims {counted(own, 'example')} for {name}, but the data has {size:,}"
        fewest = losses.errors_at_least.get(claimed.name, errors)
        if (claimed.errors, claimed.fewest_errors) != (errors, fewest):
            found = total_text(fewest, errors)
            yield f"it claims {claimed.total()} errors for {name}, but the data has {found}"
    yield from unlisted({candidate.name for candidate in candidates}, losses)


def unlisted(listed: Container[str], losses: Losses) -> Iterator[str]:
    """Describe any candidates of the data that a certificate does not list."""
    others = [name for name in losses.errors if name not in listed]
    if others:
        yield f"the data has candidates that it does not list: {quoted_list(others)}"


def misdescribed(
    histograms: Mapping[str, Histograms | None], losses: Losses, statistic: Statistic
) -> Iterator[str]:
    """Describe each histogram that is not true of the data. The totals must be the data's."""
    given = {name: each_stratum(each) for name, each in histograms.items() if each is not None}
    if given and not losses.has_rows:
        yield "it describes the examples one by one, but the data has only totals"
        return
    wrong: dict[str, None] = {}
    for place, stratum in enumerate(losses.reweighed or [losses]):
        own = {name: each[place] for name, each in given.items()}
        if stratum.hits:
            wrong |= {name: None for name in own if own[name] != _cells(stratum, statistic, name)}
        else:
            wrong |= dict.fromkeys(untrue(own, stratum, statistic.versus))
    yield from map(statistic.mismatch, wrong)


def not_binary(candidates: Sequence[Counted], losses: Losses) -> Iterator[str]:
    """Describe each candidate that has fractional losses, and no histogram to say so."""
    binary = losses.binary_candidates()
    for candidate in candidates:
        if candidate.histogram is None and candidate.name not in binary:
            name = quoted(candidate.name)
            yield f"it claims losses of 0 or 1 for {name}, but the data's are fractional"
