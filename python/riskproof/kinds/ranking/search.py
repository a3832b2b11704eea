"""From losses to the strongest ranking that they support, and the search for its limits."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from riskproof.bounds.levels import level
from riskproof.bounds.witnesses import HALF, TRIVIAL, Exact
from riskproof.kinds.counts import Histograms
from riskproof.kinds.design import WRITING_MARGINS, Design
from riskproof.kinds.ranking.claims import impossibilities, interval_level, pairs, ranks
from riskproof.kinds.ranking.record import MAX_PAIRED, Candidate, Certificate, Limits, Tested, Win
from riskproof.kinds.sample import Statistics, group_totals, opening
from riskproof.losses import Losses
from riskproof.reading import Reading
from riskproof.settings import Settings

Pair: TypeAlias = tuple[int, int]

BINS = (3, 8, 32)
"""A pair is stored with the fewest of these that put it in order."""
MAX_PAIRED_LAYERS = 20_000
"""The most pairs times layers that are tested. Beyond that, ranks come from intervals."""
LEAST_BINS = 4
MAX_ROUNDS = 30
"""In each round of a witness the kernel counts all the wins again. A search needs few rounds."""


def strongest(losses: Losses, settings: Settings, reading: Reading | None) -> Certificate:
    """The narrowest ranges of ranks that the losses support."""
    fields, listed = opening("ranking", losses, settings, reading), len(losses.errors)
    tried, totals = fields["tried"], group_totals(losses)
    few = 1 < tried <= MAX_PAIRED and tried**2 * len(losses.layers) <= 2 * MAX_PAIRED_LAYERS
    draft = Certificate(
        **fields,
        method="exact+paired" if few and losses.has_rows else "exact",
        candidates=tuple(
            Candidate(name, errors, 1, listed, losses.errors_at_least.get(name), totals.get(name))
            for name, errors in losses.errors.items()
        ),
    )
    draft = (_by_pairs if draft.paired else _by_intervals)(draft, losses)
    assert draft.witness is not None
    found = zip(draft.candidates, ranks(draft, draft.witness), strict=True)
    ranked = (replace(c, best_rank=best, worst_rank=worst) for c, (best, worst) in found)
    return replace(draft, candidates=tuple(ranked))


def _by_intervals(draft: Certificate, losses: Losses) -> Certificate:
    candidates, design = list(draft.candidates), Design(draft)
    binary = set() if losses.layers else losses.binary_candidates()
    if graded := [p for p, c in enumerate(candidates) if c.name not in binary]:
        graded.sort(key=lambda position: design.total(candidates[position]).most)
        for position, histogram in Statistics(losses).laddered(graded, LEAST_BINS).items():
            candidates[position] = replace(candidates[position], histogram=histogram)
    draft = replace(draft, candidates=tuple(candidates))
    return replace(draft, witness=_intervals(draft, WRITING_MARGINS))


def _intervals(certificate: Certificate, margins: int) -> tuple[Limits, ...]:
    design = Design(certificate)
    own = list(map(design.losses, certificate.candidates))
    both = [*own, *(digest.mirror() for digest in own)]
    found = design.limits(both, interval_level(certificate), margins)
    return tuple(map(Limits, found[: len(own)], found[len(own) :]))


def _by_pairs(draft: Certificate, losses: Losses) -> Certificate:
    """Only a candidate that did better than a rival can be shown to beat it."""
    candidates, design = draft.candidates, Design(draft)
    totals = list(map(design.total, candidates))
    choices: dict[Pair, list[Histograms]] = {}
    for first, candidate in enumerate(candidates):
        behind = [
            p for p, total in enumerate(totals) if p != first and totals[first].least < total.most
        ]
        if behind:
            statistics = Statistics(losses, candidate.name)
            ladder = [statistics.histograms(behind, bins) for bins in BINS]
            choices |= {(first, p): list(dict.fromkeys(rung[p] for rung in ladder)) for p in behind}
    won = _holm(draft, choices, WRITING_MARGINS)
    beaten = [
        [p for p in range(len(candidates)) if (first, p) in won] for first in range(len(candidates))
    ]
    return replace(
        draft,
        candidates=tuple(
            replace(c, wins=tuple(Win(candidates[p].name, won[first, p][0]) for p in beaten[first]))
            for first, c in enumerate(candidates)
        ),
        witness=tuple(
            Limits(wins=tuple(won[first, p][1] for p in rivals))
            for first, rivals in enumerate(beaten)
        ),
    )


def _holm(
    certificate: Certificate, choices: Mapping[Pair, Sequence[Histograms]], margins: int
) -> dict[Pair, tuple[Histograms, Tested]]:
    """The pairs that Holm's procedure puts in order, each by the first of its choices that does."""
    design, left = Design(certificate), dict(choices)
    won: dict[Pair, tuple[Histograms, Tested]] = {}
    shares = None
    # Only an edited file can have a win for every pair, which would leave no share.
    while shares != (undecided := max(pairs(certificate) - len(won), 1)):
        shares = undecided
        for rung in range(len(BINS)):
            trying = {pair: each[rung] for pair, each in left.items() if rung < len(each)}
            digests = [design.digest(each, difference=True) for each in trying.values()]
            found = design.signs(digests, level(shares, certificate.delta), margins)
            for (pair, each), limit in zip(trying.items(), found, strict=True):
                if limit.bound <= HALF:
                    won[pair] = each, Tested(shares, limit)
                    del left[pair]
                elif rung == len(left[pair]) - 1:
                    left[pair] = [each]  # later rounds need not try the rougher ones
    return won


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    candidates, impossible = certificate.candidates, any(impossibilities(certificate))
    if not (certificate.paired or impossible):
        return replace(certificate, witness=_intervals(certificate, 1))
    choices = {
        (p, k): [win.differences] for p, c in enumerate(candidates) for k, win in enumerate(c.wins)
    }
    won = (
        {}
        if impossible
        else {pair: tested for pair, (_, tested) in _holm(certificate, choices, 1).items()}
    )
    witness = (
        Limits(wins=tuple(won.get((p, k), Tested(1, TRIVIAL)) for k in range(len(c.wins))))
        for p, c in enumerate(candidates)
    )
    return replace(certificate, witness=tuple(witness))


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has a limit for everything, and the kernel can soon test them."""
    witness = certificate.witness or ()
    wins = [tested for each in witness for tested in each.wins]
    return (
        [len(each.wins) for each in witness] == [len(c.wins) for c in certificate.candidates]
        and not any(isinstance(tested.limit, Exact) for tested in wins)
        and len({tested.shares for tested in wins}) <= MAX_ROUNDS
    )
