"""From losses to the strongest verdicts that they support, and the search for their limits."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from msgspec.structs import replace

from riskproof.bounds.levels import level
from riskproof.bounds.witnesses import MAX_ALL_STEPS, Limit
from riskproof.inputs.reading import Reading
from riskproof.kinds.kernel import WRITING_MARGINS, are_quick, steps
from riskproof.kinds.requirements.claims import impossibilities, with_claims
from riskproof.kinds.requirements.counting import Question, counted
from riskproof.kinds.requirements.record import Certificate, Limits, Witness
from riskproof.kinds.requirements.trials import Trial, trials_of
from riskproof.losses import Losses
from riskproof.settings import Settings

EXACT_LIMITS = 200
"""Gaffke's exact test is searched one limit at a time, which is slow, so only so many get it."""


def strongest(
    losses: Losses, question: Question, settings: Settings, reading: Reading
) -> Certificate:
    """The verdicts and the narrowest limits that the losses support, rounded outward."""
    draft = counted(losses, question, settings, reading)
    trials = trials_of(draft)
    everyone = range(len(draft.candidates))
    return with_claims(draft, trials, _Search(draft, trials, WRITING_MARGINS).witness(everyone))


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    trials, candidates = trials_of(certificate), certificate.candidates
    if any(impossibilities(trials)):
        nothing = Witness(certificate.judged, (Limits(),) * len(trials))
        return replace(certificate, witness=(nothing,) * len(candidates))
    passed = [position for position, c in enumerate(candidates) if c.verdict == "passed"]
    return replace(certificate, witness=_Search(certificate, trials, 1).witness(passed))


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has limits for every row, and the kernel can soon test them."""
    witness, trials = certificate.witness or (), trials_of(certificate)
    if [len(own.limits) for own in witness] != [len(trials)] * len(certificate.candidates):
        return False
    counts = []
    for position, own in enumerate(witness):
        for trial, limits in zip(trials, own.limits, strict=True):
            digest = trial.digests[position]
            counts += [steps(digest, limits.above), steps(digest.mirror(), limits.below)]
    return are_quick(counts)


class _Search:
    """The search for a certificate's limits. It keeps count of the kernel's time."""

    def __init__(self, certificate: Certificate, trials: Sequence[Trial], margins: int) -> None:
        self._certificate, self._trials, self._margins = certificate, trials, margins
        self._spare_steps, self._spare_limits = MAX_ALL_STEPS, EXACT_LIMITS

    def witness(self, hopeful: Collection[int]) -> tuple[Witness, ...]:
        """Under Holm's procedure, only the `hopeful` candidates are tried in later rounds."""
        judged, everyone = self._certificate.judged, range(len(self._certificate.candidates))
        above = self._limits(everyone, judged, mirrored=False)
        shares = dict.fromkeys(everyone, judged)
        if self._certificate.procedure == "holm":
            self._add_rounds(hopeful, above, shares)
        below = self._limits(everyone, judged * len(self._trials), mirrored=True)
        return tuple(Witness(shares[p], tuple(map(Limits, above[p], below[p]))) for p in everyone)

    def _add_rounds(
        self, hopeful: Collection[int], above: dict[int, list[Limit]], shares: dict[int, int]
    ) -> None:
        """Test again with the shares of those that passed, until no more pass."""
        passed = [p for p in hopeful if self._passes(above[p])]
        waiting = [p for p in hopeful if not self._passes(above[p]) and self._looks_fit(p)]
        left = self._certificate.judged
        while passed and waiting:
            left -= len(passed)
            found = self._limits(waiting, left, mirrored=False)
            passed = [p for p in waiting if self._passes(found[p])]
            waiting = [p for p in waiting if not self._passes(found[p])]
            for position in passed:
                above[position], shares[position] = found[position], left

    def _passes(self, limits: Sequence[Limit]) -> bool:
        return all(trial.passes(limit) for trial, limit in zip(self._trials, limits, strict=True))

    def _looks_fit(self, position: int) -> bool:
        """Whether every observed value of a candidate meets its target."""
        return all(trial.looks_met(position) for trial in self._trials)

    def _limits(
        self, positions: Sequence[int], shares: int, *, mirrored: bool
    ) -> dict[int, list[Limit]]:
        """For each of these candidates, a limit on each trial's quantity, or on one less it.

        Those nearest to their targets are exact, while the kernel has time. It spends none on the
        reversed test of a row that looks met.
        """
        own_level = level(shares, self._certificate.delta)
        found: dict[int, list[Limit]] = {position: [] for position in positions}
        rough = []
        for place, trial in enumerate(self._trials):
            digests = [trial.digests[position] for position in positions]
            goal = trial.condition.threshold
            if mirrored:
                digests, goal = [digest.mirror() for digest in digests], 1 - goal
            limits = trial.sampling.test.limits(digests, own_level, self._margins)
            for position, digest, limit in zip(positions, digests, limits, strict=True):
                found[position].append(limit)
                if not (mirrored and trial.looks_met(position)):
                    distance = float(abs(Fraction(limit.bound) - goal))
                    rough.append((distance, place, position, digest))
        rough.sort(key=lambda each: each[0])
        for _, place, position, digest in rough:
            if not self._spare_limits:
                break
            test, limit = self._trials[place].sampling.test, found[position][place]
            exact = test.tightened(digest, limit, own_level, self._margins, self._spare_steps)
            found[position][place] = exact
            self._spare_steps -= steps(digest, exact)
            self._spare_limits -= exact is not limit
        return found
