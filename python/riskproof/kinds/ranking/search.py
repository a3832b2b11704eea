"""From losses to the strongest ranking that they support, and the search for its bounds."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from statistics import NormalDist

from msgspec.structs import replace

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.witnesses import HALF, TRIVIAL, Exact, UpperBound, WorstCase
from riskproof.common.settings import Settings
from riskproof.inputs.reading import Reading
from riskproof.kinds.kernel import WRITING_MARGINS, Budget, are_quick, steps
from riskproof.kinds.ranking.claims import impossibilities, interval_log_inv_alpha, pairs, ranks
from riskproof.kinds.ranking.record import MAX_PAIRED, Candidate, Certificate, Tested, Win, Witness
from riskproof.kinds.sample import (
    Pair,
    Statistics,
    differences,
    opening,
    own_examples,
    told_by_totals,
    weighted_totals,
)
from riskproof.losses import Losses
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms

BINS = (3, 8, 32)
"""A pair is stored with the fewest of these that put it in order."""
REACH = 0.8
"""No test puts a pair in order with under this share of the lead that normal theory asks for."""
MAX_PAIRED_STRATA = 20_000
"""The most pairs times possible strata that are tested. Beyond that, ranks come from intervals."""
CLUSTERED_RATE_STRATA = 100
"""A pair's rates on clusters may take as much room as its histograms in so many strata."""
LEAST_BINS = 4
NEAR_MISS = 0.8
"""The exact test takes at most about this share, over log(1/alpha), off a quick test's margin."""
MAX_ROUNDS = 30
"""In each round of a witness the kernel counts all the wins again. A search needs few rounds."""


def strongest(losses: Losses, settings: Settings, reading: Reading | None) -> Certificate:
    """The narrowest ranges of ranks that the losses support."""
    fields = opening("ranking", losses, settings, reading)
    listed = len(losses.errors)
    tried = fields["tried"]
    totals = weighted_totals(losses)
    strata = CLUSTERED_RATE_STRATA if losses.hits and losses.clusters else losses.possible_strata
    few = 1 < tried <= MAX_PAIRED and tried**2 * strata <= 2 * MAX_PAIRED_STRATA
    draft = Certificate(
        **fields,
        method="exact+paired" if few and losses.has_rows else "exact",
        candidates=tuple(
            Candidate(
                name,
                errors,
                1,
                listed,
                losses.errors_at_least.get(name),
                totals.get(name),
                examples=own_examples(losses, settings, name),
            )
            for name, errors in losses.errors.items()
        ),
    )
    draft = _by_pairs(draft, losses) if draft.paired else _by_intervals(draft, losses)
    assert draft.witness is not None
    found = zip(draft.candidates, ranks(draft, draft.witness), strict=True)
    ranked = (replace(c, best_rank=best, worst_rank=worst) for c, (best, worst) in found)
    return replace(draft, candidates=tuple(ranked))


def _by_intervals(draft: Certificate, losses: Losses) -> Certificate:
    """Add the histograms and the witness for ranks from each candidate's own interval."""
    candidates = list(draft.candidates)
    sampling = sampling_of(draft)
    binary = told_by_totals(losses)
    graded = [p for p, c in enumerate(candidates) if c.name not in binary]
    if graded:
        graded.sort(key=lambda position: sampling.observed(candidates[position]))
        histograms = Statistics.of(losses, Loss()).laddered(graded, LEAST_BINS)
        for position, histogram in histograms.items():
            candidates[position] = replace(candidates[position], histogram=histogram)
    draft = replace(draft, candidates=tuple(candidates))
    return replace(draft, witness=_intervals(draft, WRITING_MARGINS))


def _intervals(certificate: Certificate, margins: int) -> tuple[Witness, ...]:
    """The upper bounds on each candidate's risk and on its success."""
    sampling = sampling_of(certificate)
    own = list(map(sampling.losses, certificate.candidates))
    both = [*own, *(summary.mirror() for summary in own)]
    found = sampling.test.upper_bounds(both, interval_log_inv_alpha(certificate), margins)
    return tuple(map(Witness, found[: len(own)], found[len(own) :]))


def _by_pairs(draft: Certificate, losses: Losses) -> Certificate:
    """Add the wins that Holm's procedure confirms, and their witness.

    Only a candidate that did better than a rival can be shown to beat it.
    """
    sampling = sampling_of(draft)
    totals = [sampling.total(candidate) for candidate in draft.candidates]
    ahead = [
        (a, b) for a, b in permutations(range(len(totals)), 2) if totals[a].least < totals[b].most
    ]
    # The roughest histograms settle most pairs. Only the close ones are counted again, finely.
    rough = dict(zip(ahead, differences(losses, ahead, BINS[:1]), strict=True))
    won = _round(draft, rough, pairs(draft), WRITING_MARGINS)
    easiest = min(2 * float(draft.delta) / pairs(draft), 0.5)  # at most half the pairs are wins
    needed = -REACH * NormalDist().inv_cdf(easiest)
    close = {
        pair: ladder
        for pair, ladder in rough.items()
        if pair not in won and sampling.summarize(ladder[0], Difference).lead() >= needed
    }
    if any(stratum.fractional for stratum in (losses, *losses.reweighed)):
        finer = zip(close, differences(losses, list(close), BINS), strict=True)
        close = {pair: list(dict.fromkeys(ladder)) for pair, ladder in finer}
    won |= _holm(draft, close, pairs(draft) - len(won), WRITING_MARGINS)
    return _with_wins(draft, won)


def _with_wins(draft: Certificate, won: Mapping[Pair, tuple[Histograms, Tested]]) -> Certificate:
    """The same certificate, with each candidate's wins and the tests that show them."""
    candidates = []
    witness = []
    for first, candidate in enumerate(draft.candidates):
        wins = []
        tests = []
        for second, rival in enumerate(draft.candidates):
            if (first, second) in won:
                histograms, tested = won[first, second]
                wins.append(Win(rival.name, histograms))
                tests.append(tested)
        candidates.append(replace(candidate, wins=tuple(wins)))
        witness.append(Witness(wins=tuple(tests)))
    return replace(draft, candidates=tuple(candidates), witness=tuple(witness))


def _round(
    certificate: Certificate,
    ladders: Mapping[Pair, Sequence[Histograms]],
    shares: int,
    margins: int,
) -> dict[Pair, tuple[Histograms, Tested]]:
    """The pairs that are put in order at δ / `shares`, each by its first histograms that do."""
    sampling = sampling_of(certificate)
    won = dict[Pair, tuple[Histograms, Tested]]()
    for rung in range(len(BINS)):
        trying = {p: each[rung] for p, each in ladders.items() if rung < len(each) and p not in won}
        summaries = [sampling.summarize(each, Difference) for each in trying.values()]
        found = sampling.test.signs(summaries, log_inv_alpha(shares, certificate.delta), margins)
        for (pair, each), upper_bound in zip(trying.items(), found, strict=True):
            if upper_bound.bound <= HALF:
                won[pair] = each, Tested(shares, upper_bound)
    return won


def _holm(
    certificate: Certificate,
    ladders: Mapping[Pair, Sequence[Histograms]],
    shares: int,
    margins: int,
) -> dict[Pair, tuple[Histograms, Tested]]:
    """Holm's procedure, from so many shares: each pair that is put in order frees one."""
    won: dict[Pair, tuple[Histograms, Tested]] = {}
    budget = Budget(sampling_of(certificate).test, margins)
    while True:
        # Only an edited file can have a win for every pair, which would leave no share.
        left = max(shares - len(won), 1)
        more = _round(certificate, ladders, left, margins)
        more = more or _exact_round(certificate, ladders, left, margins, budget)
        if not more:
            return won
        won |= more
        # Later rounds need not try the rougher histograms.
        ladders = {pair: each[-1:] for pair, each in ladders.items() if pair not in won}


def _exact_round(
    certificate: Certificate,
    ladders: Mapping[Pair, Sequence[Histograms]],
    shares: int,
    margins: int,
    budget: Budget,
) -> dict[Pair, tuple[Histograms, Tested]]:
    """The pairs that only the exact test of a histogram puts in order, from the nearest miss."""
    sampling = sampling_of(certificate)
    own_log_inv_alpha = log_inv_alpha(shares, certificate.delta)
    summaries = {pair: sampling.summarize(each[-1], Difference) for pair, each in ladders.items()}
    summaries = {pair: each for pair, each in summaries.items() if budget.affords(each, HALF)}
    found = sampling.test.upper_bounds(list(summaries.values()), own_log_inv_alpha, margins)
    quick = dict(zip(summaries, found, strict=True))
    misses = {pair: _miss(summaries[pair], upper_bound) for pair, upper_bound in quick.items()}
    won: dict[Pair, tuple[Histograms, Tested]] = {}
    near = [pair for pair, miss in misses.items() if miss * float(own_log_inv_alpha) < NEAR_MISS]
    for pair in sorted(near, key=lambda pair: misses[pair]):
        upper_bound = budget.tightened(summaries[pair], quick[pair], own_log_inv_alpha, needed=HALF)
        if upper_bound.bound <= HALF:
            won[pair] = ladders[pair][-1], Tested(shares, upper_bound)
    return won


def _miss(summary: StratifiedSummary, upper_bound: UpperBound) -> float:
    """The share of a bound's margin that lies above 1/2."""
    margin = float(upper_bound.bound) - float(summary.mean())
    return (float(upper_bound.bound) - 0.5) / margin if margin > 0 else 1.0


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    candidates = certificate.candidates
    impossible = any(impossibilities(certificate))
    if not (certificate.paired or impossible):
        return replace(certificate, witness=_intervals(certificate, 1))
    ladders = {
        (p, k): [win.differences] for p, c in enumerate(candidates) for k, win in enumerate(c.wins)
    }
    won = {} if impossible else _holm(certificate, ladders, pairs(certificate), 1)
    tested = {pair: each for pair, (_, each) in won.items()}
    witness = (
        Witness(wins=tuple(tested.get((p, k), Tested(1, TRIVIAL)) for k in range(len(c.wins))))
        for p, c in enumerate(candidates)
    )
    return replace(certificate, witness=tuple(witness))


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has a bound for everything, and the kernel can soon test them."""
    witness = certificate.witness or ()
    if [len(each.wins) for each in witness] != [len(c.wins) for c in certificate.candidates]:
        return False
    wins = [tested for each in witness for tested in each.wins]
    if any(isinstance(tested.limit, Exact) for tested in wins):
        return False
    if len({tested.shares for tested in wins}) > MAX_ROUNDS:
        return False
    ends = [end for each in witness for end in (each.risk, each.success)]
    if any(isinstance(end, WorstCase) for end in ends):
        return False
    return are_quick(list(_steps(certificate, witness)))


def _steps(certificate: Certificate, witness: Sequence[Witness]) -> Iterator[int]:
    """The kernel's steps for each exact test of a win."""
    sampling = sampling_of(certificate)
    for candidate, upper_bounds in zip(certificate.candidates, witness, strict=True):
        for win, tested in zip(candidate.wins, upper_bounds.wins, strict=True):
            if isinstance(tested.limit, WorstCase):
                yield steps(sampling.summarize(win.differences, Difference), tested.limit)
