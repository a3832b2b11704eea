"""The counts and claims of a certificate of requirements, and when they are well formed."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, TypeAlias

import msgspec

from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.witnesses import TRIVIAL, UpperBound
from riskproof.common import validation
from riskproof.common.validation import LossSum
from riskproof.errors import InputError
from riskproof.kinds.counts import Counted, check_histograms, check_names
from riskproof.kinds.requirements.conditions import Condition, is_quantile
from riskproof.kinds.requirements.objective import Objective
from riskproof.messages.text import quoted
from riskproof.requirements import parse_requirement
from riskproof.results.envelope import Envelope
from riskproof.samplings import Sampling, sampling_of
from riskproof.samplings.sample import Histograms, SamplingName, StratumSize

Verdict: TypeAlias = Literal["passed", "failed", "undecided"]
Procedure: TypeAlias = Literal["gate", "holm"]

MAX_REQUIREMENTS = 100
MAX_ROWS = 20_000
"""Candidates times requirements times groups. The kernel's time grows in step with it."""
MAX_CANDIDATE_ROWS = 2_000
"""Requirements times groups. The kernel holds all of one candidate's rows in memory at once."""
_UNIT_KEYS = ("layers", "strata", "blocks", "clusters", "cluster_size", "pool")
"""Those of an envelope that say how its examples are grouped. Here only samples have them."""
MAX_FIGURE_PLACES = 400
"""Enough for any float, and few enough for exact arithmetic."""


class _Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of a certificate of requirements, which has no unknown keys."""


class Total(Counted, frozen=True):
    """One candidate's losses in one sample."""

    histogram: Histograms
    errors_at_least: LossSum | None = None
    examples: int | None = None
    """At any time, on how many of the first examples it was scored."""


class Sample(_Record, frozen=True, kw_only=True):
    """One measure, counted on all the examples or on one group. Its keys are an `Envelope`'s."""

    measure: int
    """A position among the measures of the reading."""
    group: str | None = None
    sampling: SamplingName
    examples: int
    layers: tuple[StratumSize, ...] = ()
    strata: tuple[StratumSize, ...] = ()
    blocks: int | None = None
    clusters: int | None = None
    cluster_size: int | None = None
    totals: tuple[Total, ...]
    """The baseline's first, if there is one, and then those of the candidates."""


class Row(_Record, frozen=True, kw_only=True):
    """One requirement of one candidate, in one group.

    `observed`, the bounds and the target are of one figure: the measure, or the measure less a
    multiple of the baseline's.
    """

    requirement: str
    group: str | None = None
    verdict: Verdict
    observed: Decimal | None
    """Unknown results count against the requirement. A rate of no examples has no value, nor has a
    quantile that falls among missing results."""
    lower: Decimal | None
    upper: Decimal | None
    """Each of the two bounds holds with probability 1 - δ when it is taken alone. Only a quantile
    may lack one, as it has no scale."""
    target: Decimal
    value: Decimal | None = None
    """The observed measure itself, if the figure is another."""
    baseline: Decimal | None = None
    """The baseline's observed measure, if the requirement is set by it."""
    differences: Histograms | None = None
    """Of the baseline's loss less the candidate's, each times its weight."""
    at_limit: Histograms | None = None
    """Of a quantile: the losses, with the limit that must meet the target in place of that."""
    at_opposite_limit: Histograms | None = None
    """The same for the other limit, where a result that equals it is a loss too."""


class Candidate(_Record, frozen=True):
    """One candidate, and whether it meets every requirement."""

    name: str
    verdict: Verdict
    requirements: tuple[Row, ...]
    """For each requirement in turn, a row for each group."""
    objective: Decimal | None = None
    """Its observed value of the certificate's objective."""


class RowWitness(_Record, frozen=True):
    """The upper bounds that one row is drawn from. The kernel tests each."""

    above: UpperBound = TRIVIAL
    """On the row's quantity."""
    below: UpperBound = TRIVIAL
    """On one less that."""
    at_limit: UpperBound = TRIVIAL
    """On the mean of the row's losses `at_limit`."""
    at_opposite_limit: UpperBound = TRIVIAL
    """On one less the mean of those `at_opposite_limit`."""


class Witness(_Record, frozen=True):
    """The bounds of one candidate."""

    shares: int
    """Those `above` are at the level δ / shares."""
    limits: tuple[RowWitness, ...]


class Certificate(Envelope, frozen=True):
    """Counts of some measures, and the verdicts claimed from them.

    Its own `sampling` is that of its first sample, and its `examples` are those of all the groups.
    """

    procedure: Procedure
    """Under "holm", candidates that pass leave their shares of δ to the rest, and none fails."""
    requirements: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    """In the input's order. The baseline is not among them."""
    samples: tuple[Sample, ...]
    """For each measure that is tested in turn, one for each group."""
    baseline: str | None = None
    objective: str | None = None
    """Such as "minimize cost"."""
    selected: str | msgspec.UnsetType | None = msgspec.UNSET
    """With an objective, the best of the candidates that passed, if any did."""
    witness: tuple[Witness, ...] | None = None
    """For each candidate. It spares `verify` a search."""

    @property
    def judged(self) -> int:
        """How many candidates share δ: all that were tried, but the baseline."""
        return self.tried - (self.baseline is not None)

    @property
    def groups(self) -> list[str | None]:
        """The groups of `--by`, or else just None, which stands for all the examples."""
        return list(dict.fromkeys(sample.group for sample in self.samples))

    def conditions(self) -> list[Condition]:
        """What each requirement tests."""
        assert self.reading is not None
        return [Condition.of(parse_requirement(text), self.reading) for text in self.requirements]

    def envelope(self, sample: Sample) -> Envelope:
        """A sample together with the plan, in the form that a sampling reads."""
        assert self.reading is not None
        own = msgspec.structs.asdict(sample)
        reading = self.reading.of_measure(own.pop("measure"))
        del own["group"], own["totals"]
        plan = {key: getattr(self, key) for key in ("format", "kind", "method", "tried", "delta")}
        return Envelope(**plan, **own, reading=reading)

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        if self.method != "exact" or self.robust or not self.reading or not self.samples:
            raise InputError("requirements need the method exact, a reading and a sample")
        super().check_well_formed()
        check_size(len(self.candidates), len(self.requirements), len(self.groups))
        conditions = self.conditions()
        self._check_samples(conditions)
        self._check_rows(conditions)
        self._check_objective()
        for witness in self.witness or ():
            validation.tried(witness.shares)
            for each in witness.limits:
                each.above.check("a witness's limit above")
                each.below.check("a witness's limit below")
                each.at_limit.check("a witness's bound at a limit")
                each.at_opposite_limit.check("a witness's bound at an opposite limit")

    def _check_sampling(self) -> None:
        first = self.samples[0]
        examples = sum(each.examples for each in self.samples if each.measure == first.measure)
        has_units = any(getattr(self, key) for key in _UNIT_KEYS)
        if has_units or (self.sampling, self.examples) != (first.sampling, examples):
            raise InputError("the sampling and the examples must be those of the samples")

    def _check_samples(self, conditions: list[Condition]) -> None:
        assert self.reading is not None
        groups = self.groups
        if (None in groups) != (self.reading.by is None) or (None in groups and len(groups) > 1):
            raise InputError(
                "the samples must name their groups if, and only if, it is read by them"
            )
        measures = sorted({condition.measure for condition in conditions})
        expected = [(measure, group) for measure in measures for group in groups]
        if [(sample.measure, sample.group) for sample in self.samples] != expected:
            raise InputError(
                "there must be a sample for each measure that is tested, and each group"
            )
        names = [candidate.name for candidate in self.candidates]
        if self.baseline is not None:
            names.insert(0, self.baseline)
        if self.judged < 1:
            raise InputError("tried must count the baseline and a candidate")
        looks_again = sampling_of(self).looks_again
        for sample in self.samples:
            envelope = self.envelope(sample)
            validation.examples(sample.examples)
            sampling = sampling_of(envelope)
            sampling.check()
            if (
                sampling.has_groups
                or sampling.is_given_sizes
                or sampling.looks_again != looks_again
            ):
                raise InputError(f"a sample cannot have the sampling {sampling.name} here")
            if [total.name for total in sample.totals] != names:
                raise InputError("each sample must count the baseline, and then each candidate")
            check_names(sample.totals, envelope)

    def _check_rows(self, conditions: list[Condition]) -> None:
        envelopes = {(each.measure, each.group): self.envelope(each) for each in self.samples}
        tests = [(condition, group) for condition in conditions for group in self.groups]
        expected = [(str(c.requirement), group, c.target) for c, group in tests]
        for condition, group in tests:
            sampling = sampling_of(envelopes[condition.measure, group])
            check_covered(condition, self.baseline, sampling)
        for candidate in self.candidates:
            name = quoted(candidate.name)
            rows = candidate.requirements
            _check_figures([candidate.objective, *(row.target for row in rows)], name)
            if [(row.requirement, row.group, row.target) for row in rows] != expected:
                raise InputError(f"{name} must have a row with the target of each requirement")
            for (condition, group), row in zip(tests, rows, strict=True):
                _check_figures([row.observed, row.lower, row.upper, row.value, row.baseline], name)
                if (row.differences is not None) != condition.requirement.uses_baseline:
                    raise InputError("just the rows that use the baseline must have differences")
                envelope = envelopes[condition.measure, group]
                _check_limits(row, condition, envelope, name)
                if row.differences is not None:
                    described = f"the differences of {name}"
                    check_histograms(row.differences, described, envelope, Difference)

    def _check_objective(self) -> None:
        if self.objective is not None:
            Objective.parse(self.objective)
        elif any(candidate.objective is not None for candidate in self.candidates):
            raise InputError("a candidate has a value of the objective, but there is none")
        if (self.objective is None) != (self.selected is msgspec.UNSET):
            raise InputError("it must have both of objective and selected, or neither")
        names = [candidate.name for candidate in self.candidates]
        if isinstance(self.selected, str) and self.selected not in names:
            raise InputError(f"{quoted(self.selected)} is not one of the candidates")


def overall(verdicts: Sequence[Verdict], procedure: Procedure = "gate") -> Verdict:
    """The verdict on some things together. Holm's procedure claims no failure."""
    if all(verdict == "passed" for verdict in verdicts):
        return "passed"
    return "failed" if procedure == "gate" and "failed" in verdicts else "undecided"


def check_size(candidates: int, requirements: int, groups: int) -> None:
    """Refuse more rows than the kernel can take."""
    validation.candidates(candidates)
    validation.whole("the number of requirements", requirements, 1, MAX_REQUIREMENTS)
    if requirements * groups > MAX_CANDIDATE_ROWS:
        raise InputError(
            f"{requirements:,} requirements in {groups:,} groups are too many for the kernel, "
            f"which takes {MAX_CANDIDATE_ROWS:,} tests of one candidate; use fewer groups"
        )
    rows = candidates * requirements * groups
    if rows > MAX_ROWS:
        raise InputError(
            f"each requirement of each candidate in each group makes {rows:,} tests, and the "
            f"kernel takes {MAX_ROWS:,}; choose some candidates with --only or --exclude"
        )


def check_covered(condition: Condition, baseline: str | None, sampling: Sampling) -> None:
    """Refuse a requirement that no theorem covers, or that lacks its baseline."""
    text = quoted(condition.requirement)
    if condition.requirement.uses_baseline and baseline is None:
        raise InputError(f"{text} needs a baseline; name it with --baseline NAME")
    if condition.is_scaled and (sampling.counts_cells or sampling.is_dealt):
        raise InputError(
            f"no theorem covers {text}: a multiple of the baseline needs the plain mean of a "
            "column or of accuracy. Write a margin, such as baseline - 0.02"
        )


def _check_limits(row: Row, condition: Condition, envelope: Envelope, name: str) -> None:
    """Refuse a row that lacks a limit, or the counts at a limit of its quantile."""
    limit, opposite = condition.limits(row.lower, row.upper)
    counts = [each for each in (row.at_limit, row.at_opposite_limit) if each is not None]
    if not is_quantile(condition.requirement):
        if limit is None or opposite is None or counts:
            raise InputError("only a quantile may lack a limit, or have counts at one")
        return
    is_paired = (limit is None) == (row.at_limit is None) or limit == row.target
    if not is_paired or (opposite is None) != (row.at_opposite_limit is None):
        raise InputError("each limit of a quantile must come with the counts at it")
    for each in counts:
        check_histograms(each, f"the counts at a limit of {name}", envelope, Loss)


def _check_figures(figures: Iterable[Decimal | None], name: str) -> None:
    """Refuse figures that have too many decimal places."""
    for figure in figures:
        if figure is not None:
            validation.check_places(f"the figures of {name}", figure, MAX_FIGURE_PLACES)
