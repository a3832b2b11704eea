"""From losses to the strongest verdicts that they support, and the search for their bounds."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from msgspec.structs import replace

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.witnesses import MAX_ALL_STEPS, UpperBound
from riskproof.common.settings import Settings
from riskproof.inputs.reading import Reading
from riskproof.kinds.kernel import WRITING_MARGINS, are_quick, steps
from riskproof.kinds.requirements.claims import impossibilities, with_claims
from riskproof.kinds.requirements.counting import Question, counted
from riskproof.kinds.requirements.quantiles import with_bounds_at_limits, with_limits
from riskproof.kinds.requirements.record import Certificate, RowWitness, Witness
from riskproof.kinds.requirements.trials import Trial, trials_of
from riskproof.losses import Losses

EXACT_BOUNDS = 200
"""Gaffke's exact test is searched one bound at a time, which is slow, so only so many get it."""


def strongest(
    losses: Losses, question: Question, settings: Settings, reading: Reading
) -> Certificate:
    """The verdicts and the narrowest bounds that the losses support, rounded outward."""
    draft = counted(losses, question, settings, reading)
    trials = trials_of(draft)
    everyone = range(len(draft.candidates))
    witness = _Search(draft, trials, WRITING_MARGINS).witness(everyone)
    return with_limits(with_claims(draft, trials, witness), losses, WRITING_MARGINS)


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    trials = trials_of(certificate)
    candidates = certificate.candidates
    if any(impossibilities(trials)):
        nothing = Witness(certificate.judged, (RowWitness(),) * len(trials))
        return replace(certificate, witness=(nothing,) * len(candidates))
    passed = [position for position, c in enumerate(candidates) if c.verdict == "passed"]
    witness = _Search(certificate, trials, 1).witness(passed)
    return with_bounds_at_limits(replace(certificate, witness=witness), 1)


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has bounds for every row, and the kernel can soon test them."""
    witness = certificate.witness or ()
    trials = trials_of(certificate)
    if [len(own.limits) for own in witness] != [len(trials)] * len(certificate.candidates):
        return False
    counts = []
    for position, own in enumerate(witness):
        rows = certificate.candidates[position].requirements
        for trial, row, upper_bounds in zip(trials, rows, own.limits, strict=True):
            summary = trial.summaries[position]
            at_limit, at_opposite_limit = trial.summaries_at_limits(row)
            counts += [
                steps(summary, upper_bounds.above),
                steps(summary.mirror(), upper_bounds.below),
                steps(at_limit, upper_bounds.at_limit),
                steps(at_opposite_limit, upper_bounds.at_opposite_limit),
            ]
    return are_quick(counts)


class _Search:
    """The search for a certificate's bounds. It keeps count of the kernel's time."""

    def __init__(self, certificate: Certificate, trials: Sequence[Trial], margins: int) -> None:
        self._certificate = certificate
        self._trials = trials
        self._margins = margins
        self._spare_steps = MAX_ALL_STEPS
        self._spare_bounds = EXACT_BOUNDS

    def witness(self, hopeful: Collection[int]) -> tuple[Witness, ...]:
        """The witness of every candidate.

        Under Holm's procedure, only the `hopeful` candidates are tried in later rounds.
        """
        judged = self._certificate.judged
        everyone = range(len(self._certificate.candidates))
        above = self._upper_bounds(everyone, judged, mirrored=False)
        shares = dict.fromkeys(everyone, judged)
        if self._certificate.procedure == "holm":
            self._add_rounds(hopeful, above, shares)
        below = self._upper_bounds(everyone, judged * len(self._trials), mirrored=True)
        return tuple(
            Witness(shares[p], tuple(map(RowWitness, above[p], below[p]))) for p in everyone
        )

    def _add_rounds(
        self, hopeful: Collection[int], above: dict[int, list[UpperBound]], shares: dict[int, int]
    ) -> None:
        """Test again with the shares of those that passed, until no more pass."""
        passed = [p for p in hopeful if self._passes(above[p])]
        waiting = [p for p in hopeful if not self._passes(above[p]) and self._looks_fit(p)]
        left = self._certificate.judged
        while passed and waiting:
            left -= len(passed)
            found = self._upper_bounds(waiting, left, mirrored=False)
            passed = [p for p in waiting if self._passes(found[p])]
            waiting = [p for p in waiting if not self._passes(found[p])]
            for position in passed:
                above[position] = found[position]
                shares[position] = left

    def _passes(self, upper_bounds: Sequence[UpperBound]) -> bool:
        return all(
            trial.passes(upper_bound)
            for trial, upper_bound in zip(self._trials, upper_bounds, strict=True)
        )

    def _looks_fit(self, position: int) -> bool:
        """Whether every observed value of a candidate meets its target."""
        return all(trial.looks_met(position) for trial in self._trials)

    def _upper_bounds(
        self, positions: Sequence[int], shares: int, *, mirrored: bool
    ) -> dict[int, list[UpperBound]]:
        """For each of these candidates, a bound on each trial's quantity, or on one less it.

        Those nearest to their targets are exact, while the kernel has time. It spends none on the
        reversed test of a row that looks met.
        """
        own_log_inv_alpha = log_inv_alpha(shares, self._certificate.delta)
        found: dict[int, list[UpperBound]] = {position: [] for position in positions}
        rough = []
        for place, trial in enumerate(self._trials):
            summaries = [trial.summaries[position] for position in positions]
            goal = trial.condition.threshold
            if mirrored:
                summaries = [summary.mirror() for summary in summaries]
                goal = 1 - goal
            upper_bounds = trial.sampling.test.upper_bounds(
                summaries, own_log_inv_alpha, self._margins
            )
            for position, summary, upper_bound in zip(
                positions, summaries, upper_bounds, strict=True
            ):
                found[position].append(upper_bound)
                if not (mirrored and trial.looks_met(position)):
                    distance = float(abs(Fraction(upper_bound.bound) - goal))
                    rough.append((distance, place, position, summary))
        rough.sort(key=lambda each: each[0])
        for _, place, position, summary in rough:
            if not self._spare_bounds:
                break
            test = self._trials[place].sampling.test
            upper_bound = found[position][place]
            exact = test.tightened(
                summary, upper_bound, own_log_inv_alpha, self._margins, self._spare_steps
            )
            found[position][place] = exact
            self._spare_steps -= steps(summary, exact)
            self._spare_bounds -= exact is not upper_bound
        return found
