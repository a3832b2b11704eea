"""From a scan to the losses of one value: a loss for each candidate and example."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from riskproof.common.shards import Local, Shards
from riskproof.common.validation import BILLION
from riskproof.errors import InputError
from riskproof.inputs.count.auc import as_auc
from riskproof.inputs.count.blocks import in_each_group, with_group_blocks
from riskproof.inputs.count.judged import as_judged
from riskproof.inputs.count.outcomes import misses_and_hits
from riskproof.inputs.count.partition import Partition
from riskproof.inputs.count.prefixes import as_prefixes
from riskproof.inputs.count.reals import labelled_of, reals_of
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.strata import Arrange, by_group, by_size, of_cluster_means
from riskproof.inputs.ratios import RATIOS
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.selection import complete
from riskproof.losses import Losses
from riskproof.losses.chunks import ChunkStore
from riskproof.losses.reals import Labelled

FEW_EMPTY = 10
FEW_EMPTY_SHARE = 0.05
"""Up to either of these, empty predictions are a candidate's refusals to answer, and so errors."""


class Results:
    """What the candidates scored on one value of the schema."""

    def __init__(self, scan: Scan, place: int) -> None:
        self.scan = scan
        self.place = place
        self.value = scan.schema.values[place]
        self.rate = scan.reading.pass_rate(self.value)
        self.is_wide = scan.schema.layout == "wide"

    @property
    def candidates(self) -> list[str]:
        """The candidates that `--only` and `--exclude` leave."""
        return list(self.value.columns) if self.is_wide else self.scan.in_long_table[0]

    def rows(self, candidate: str) -> int:
        """How many rows a candidate has."""
        return self.scan.findings.rows if self.is_wide else self.scan.key_stats.rows[candidate]

    @cached_property
    def absent(self) -> Counter[str]:
        """How many examples have no row, by candidate."""
        key_stats = self.scan.key_stats
        examples = self.scan.examples
        if self.is_wide:
            return +Counter(dict.fromkeys(self.candidates, examples - key_stats.examples))
        return +Counter({name: examples - key_stats.covered[name] for name in self.candidates})

    @cached_property
    def empty(self) -> Counter[str]:
        """How many cells are empty, by candidate."""
        found = self.scan.findings.missing
        candidates = set(self.candidates)
        own = {name: count for (place, name), count in found.items() if place == self.place}
        return Counter({name: count for name, count in own.items() if name in candidates})

    @cached_property
    def missing(self) -> Counter[str]:
        """How many results are missing, by candidate."""
        if not self.value.allows_no_answer:
            return self.absent + self.empty
        return self.absent + self.unfinished(self.empty)

    def unfinished(self, empty: Counter[str]) -> Counter[str]:
        """The counts of empty predictions that are too large to be refusals to answer."""
        return Counter(
            {
                name: count
                for name, count in empty.items()
                if count >= FEW_EMPTY and count > FEW_EMPTY_SHARE * self.rows(name)
            }
        )

    @property
    def unanswered(self) -> Counter[str]:
        """The empty predictions of each candidate in `losses`, less any that are yet to come."""
        if not self.value.allows_no_answer:
            return Counter()
        losses = self.losses
        are_pending = self.scan.growing and self.is_wide
        empty = Counter({name: n for name, n in self.empty.items() if name in losses.errors})
        pending = {name: self.padded.examples - losses.size(name) for name in empty if are_pending}
        return empty - Counter(pending)

    @cached_property
    def fractions(self) -> Counter[str]:
        """How many cells lie strictly inside the range before any averaging, by column."""
        counts = self.scan.findings.totals[self.place][2].tolist()
        found = Counter(dict(zip(self.value.columns, counts, strict=True)))
        if self._unknown:  # then a missing cell spans the range
            for (place, candidate), count in self.scan.findings.missing.items():
                if place == self.place:
                    found[candidate if self.is_wide else self.value.columns[0]] -= count
        return +found

    @property
    def extra(self) -> int:
        """How many results are repeats, beyond the first of each example."""
        extra = self.scan.key_stats.rows - self.scan.key_stats.covered
        if self.is_wide:
            return extra[""] * len(self.candidates)
        return sum(extra[name] for name in self.candidates)

    @property
    def _unknown(self) -> bool:
        """Whether missing results are read as unknown."""
        return self.scan.reading.missing == "unknown"

    @property
    def _arrange(self) -> Arrange:
        """The function that arranges a partition's losses by candidate and example."""
        return partial(
            Partition.arranged,
            place=self.place,
            candidates=self.candidates,
            draws=self.scan.draws,
            unknown=self._unknown and bool(self.absent),
            rate=self.rate,
        )

    @cached_property
    def padded(self) -> Losses:
        """The losses on every example. One that is missing is 1, or unknown if the options say."""
        scan, candidates = self.scan, self.candidates
        stores: Shards[ChunkStore] = scan.partitions.map(self._arrange)
        totals = np.sum(stores.summaries(lambda store: store.totals), axis=0)
        padding = scan.examples - scan.key_stats.examples
        totals[1] += padding * BILLION
        if not self._unknown:
            totals[0] += padding * BILLION
        padding_unknown = self._unknown and padding > 0
        fractional = bool(self.extra or totals[2].any() or padding_unknown)
        every_value = (Results(scan, place) for place in range(len(scan.schema.values)))
        lacking = {name for results in every_value for name in results.missing}
        kept = set(complete(candidates, lacking, scan.reading))
        positions = {name: place for place, name in enumerate(candidates) if name in kept}
        unchosen = scan.schema.left_out if self.is_wide else scan.in_long_table[1]
        losses = Losses.of_totals(scan.examples, positions, totals, fractional, stores)
        left_out = [*unchosen, *(name for name in candidates if name not in kept)]
        return replace(losses, left_out=left_out, padding_unknown=padding_unknown)

    @cached_property
    def losses(self) -> Losses:
        """The final losses: cut to each candidate's own examples, or grouped, if need be."""
        scan = self.scan
        if scan.growing and (self.missing or (self.is_wide and self.empty)):
            return self._prefixes()
        whole, arrange = self.padded, self._arrange
        if self.value.metric in RATIOS:
            arrange = partial(misses_and_hits, arrange, self.value.metric, scan.draws)
            whole = self._misses_and_hits(arrange)
        if self.value.real:
            reals = reals_of(scan, self.place, self.candidates, whole.positions)
            whole = replace(whole, reals=reals)
        if self.value.metric == "auc":
            return self._dealt(whole, as_auc)
        if self.grades is not None:
            return self._dealt(replace(whole, human=self.grades), as_judged)
        return whole if scan.schema.grouping is None else self._grouped(whole, arrange)

    def _grouped(self, whole: Losses, arrange: Arrange) -> Losses:
        """The same losses, in their groups or clusters."""
        scan = self.scan
        if scan.reading.by is not None:
            groups = by_group(whole, scan, arrange)
            is_one_mean = not (whole.hits or whole.reals or scan.reading.measures)
            if is_one_mean and scan.reading.deals_groups:
                return with_group_blocks(groups, scan, arrange)
            return groups
        grouped = by_size if scan.reading.weighs_by_size else of_cluster_means
        return grouped(whole, scan, arrange)

    @cached_property
    def grades(self) -> Labelled | None:
        """The judge's grades beside the humans', if the value has both."""
        if not self.value.is_judged:
            return None
        return labelled_of(self.scan, self.place, self.candidates, self.padded.positions)

    def _dealt(self, whole: Losses, deal: Callable[[Losses, Reading], Losses]) -> Losses:
        """The losses dealt into blocks, for a figure of two strata.

        Only requirements may have groups, as they test each alone.
        """
        reading = self.scan.reading
        figure = "--human" if self.value.is_judged else "AUC"
        if self.scan.anytime:
            raise InputError(f"no theorem covers {figure} with --anytime")
        if reading.grouping is None:
            return deal(whole, reading)
        if reading.by is None or not reading.measures:
            message = f"no theorem covers {figure} with {reading.grouping_flag}"
            if reading.by:
                message += "; take one group with --where, or test each with gate"
            raise InputError(message)
        return in_each_group(by_group(whole, self.scan, self._arrange), self.scan, deal)

    def _misses_and_hits(self, arrange: Arrange) -> Losses:
        """The losses of a ratio metric: its misses, with its hits beside them."""
        mistakes = self.padded
        stores: Shards[ChunkStore] = self.scan.partitions.map(arrange)
        totals = np.sum(stores.summaries(lambda store: store.totals), axis=0)
        misses = Losses.of_totals(
            mistakes.examples, mistakes.positions, totals, mistakes.fractional, stores
        )
        return replace(misses, left_out=mistakes.left_out).with_hits(totals)

    def _prefixes(self) -> Losses:
        """The losses of candidates that may each lack the last few examples."""
        scan = self.scan
        if isinstance(scan.partitions, Local):
            partition = scan.partitions.shard
            return as_prefixes(
                self.padded, partition, scan.schema, scan.findings, scan.draws, scan.places
            )
        if not self.missing:
            return self.padded
        raise Refusal(
            Check.NOT_A_PREFIX,
            "some results are missing, and the rows of a distributed frame have no order to say "
            "which examples are the first; collect it in the order in which they were drawn",
        )
