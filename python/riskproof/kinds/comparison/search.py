"""From losses to the strongest comparison that they support, and the search for its bounds."""

from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

from riskproof.bounds.statistics import Difference
from riskproof.bounds.witnesses import HALF
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.kinds.comparison.claims import gains, impossibilities, log_inv_alpha_of, summaries
from riskproof.kinds.comparison.record import Baseline, Candidate, Certificate, Witness
from riskproof.kinds.kernel import WRITING_MARGINS, Budget, are_quick, steps
from riskproof.kinds.sample import Statistics, opening, own_examples, weighted_totals
from riskproof.losses import Losses
from riskproof.messages.text import quoted, quoted_list
from riskproof.samplings import sampling_of

LEAST_BINS = 4
"""Every gain is a figure of the report, so none gets the roughest histogram."""
EXACT_ENDS = 200
"""Gaffke's exact test is run one end at a time, which is slow, so only so many ends get it."""


def strongest(
    losses: Losses, baseline: str, settings: Settings, reading: Reading | None
) -> Certificate:
    """The narrowest intervals that the losses support, rounded outward."""
    _require_rivals(losses, baseline)
    names = list(losses.errors)
    others = [position for position, name in enumerate(names) if name != baseline]
    leading = sorted(
        others, key=lambda p: Fraction(losses.errors[names[p]]) / losses.size(names[p])
    )
    differences = Statistics.of(losses, Difference(baseline)).laddered(leading, LEAST_BINS)
    totals = weighted_totals(losses)
    draft = Certificate(
        **opening("comparison", losses, settings, reading),
        method="exact+paired",
        baseline=Baseline(
            baseline,
            losses.errors[baseline],
            losses.errors_at_least.get(baseline),
            totals.get(baseline),
            own_examples(losses, settings, baseline),
        ),
        candidates=tuple(
            Candidate(
                name,
                losses.errors[name],
                Decimal(-1),
                Decimal(1),
                differences[position],
                losses.errors_at_least.get(name),
                totals.get(name),
                own_examples(losses, settings, name),
            )
            for position, name in enumerate(names)
            if name != baseline
        ),
    )
    witness = _witness(draft, WRITING_MARGINS)
    ends, rounded = gains(witness)
    candidates = tuple(
        replace(c, gain_lower=rounded.down(lower), gain_upper=rounded.up(upper))
        for c, (lower, upper) in zip(draft.candidates, ends, strict=True)
    )
    return replace(draft, candidates=candidates, witness=witness)


def _require_rivals(losses: Losses, baseline: str) -> None:
    """Refuse losses in which no candidate can be compared with this baseline."""
    names = list(losses.errors)
    if baseline not in names:
        state = "was left out" if baseline in losses.left_out else "is not a candidate"
        raise InputError(f"the baseline {quoted(baseline)} {state}; there are {quoted_list(names)}")
    if len(names) == 1:
        raise InputError(f"there is no candidate to compare with {quoted(baseline)}")
    if not losses.has_rows:
        raise InputError(
            "a comparison needs each candidate's result on each example; for totals, use rank"
        )


def _witness(certificate: Certificate, margins: int) -> tuple[Witness, ...]:
    """The upper bounds on every gain and on its opposite.

    The ends nearest to a gain of zero are exact, while the kernel has time.
    """
    sampling = sampling_of(certificate)
    log_inv_alpha = log_inv_alpha_of(certificate)
    own = summaries(certificate)
    both = [*own, *(summary.mirror() for summary in own)]
    found = sampling.test.upper_bounds(both, log_inv_alpha, margins)
    budget = Budget(sampling.test, margins)
    nearest = sorted(range(len(both)), key=lambda place: abs(found[place].bound - HALF))
    for place in nearest[:EXACT_ENDS]:
        found[place] = budget.tightened(both[place], found[place], log_inv_alpha)
    return tuple(map(Witness, found[: len(own)], found[len(own) :]))


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    if any(impossibilities(certificate)):
        return replace(certificate, witness=(Witness(),) * len(certificate.candidates))
    return replace(certificate, witness=_witness(certificate, 1))


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has bounds for every candidate, and the kernel can soon test them."""
    witness = certificate.witness or ()
    if len(witness) != len(certificate.candidates):
        return False
    pairs = list(zip(summaries(certificate), witness, strict=True))
    counts = [steps(summary, each.gain) for summary, each in pairs]
    return are_quick(counts + [steps(summary.mirror(), each.loss) for summary, each in pairs])
