"""A race on a benchmark as the terms of `Formal/Certificate/Benchmark`."""

from fractions import Fraction

from riskproof.bounds import thinning
from riskproof.common.validation import BILLION, ROUNDS
from riskproof.kinds.benchmark.claims import Lead, Leads
from riskproof.kinds.benchmark.record import Candidate, Certificate
from riskproof.lean.source import bin_term, lean_file, number


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its counts."""
    leads = Leads.checking(certificate)
    gap = Fraction(certificate.excess_risk)
    rates = ", ".join(map(number, thinning.rates(certificate.examples)))
    header = {
        "examples": f"{certificate.examples:d}",
        "tried": f"{certificate.tried:d}",
        "delta": number(certificate.delta),
        "lastRound": f"{ROUNDS - 1:d}",
        "rates": f"[{rates}]",
        "selected": f"{certificate.candidates.index(certificate.winner):d}",
        "gap": number(certificate.excess_risk),
    }
    rows = [[_grounds(candidate, leads.of(candidate), gap)] for candidate in certificate.candidates]
    return lean_file("Benchmark", header, {"level": number(leads.log_inv_alpha)}, rows)


def _grounds(candidate: Candidate, lead: Lead, gap: Fraction) -> str:
    """The candidate's `Grounds`: its count if that is enough, and otherwise its sample."""
    if lead.counted <= gap or candidate.round is None:
        return f".counted {number(max(candidate.lead, 0))}"
    bins = []
    for low, high, count, total in candidate.bins:
        # Lean counts a difference D as (1 + D) / 2.
        shifted = total + count * BILLION
        bins.append(bin_term(low + BILLION, high + BILLION, count, shifted, shifted))
    return f".sampled {candidate.round:d} {lead.sampled.rate:d} {2 * BILLION:d} [{', '.join(bins)}]"
