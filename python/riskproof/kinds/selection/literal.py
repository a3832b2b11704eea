"""A selection as the terms of `Formal/Certificate/Selection`."""

from riskproof.bounds.summaries import Total
from riskproof.kinds.selection import witness
from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Certificate
from riskproof.lean.source import boolean, lean_file, limit, number, summary


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness."""
    assert certificate.witness is not None
    evidence, m, winner = Evidence(certificate), certificate.examples, certificate.winner
    depth, contenders = witness.depth(evidence), set(certificate.contenders)
    selected, unlisted = certificate.candidates.index(winner), evidence.unlisted()
    rows = [
        (
            number(evidence.total(c).least),
            number(c.errors),
            summary(evidence.losses(c), m),
            summary(evidence.versus(c) or Total(0, m), m),
            *map(number, (c.lower, c.upper)),
            *map(boolean, (c is winner, c.name in contenders)),
            *(limit(found, depth) for found in (limits.risk, limits.success, limits.lead)),
        )
        for c, limits in zip(certificate.candidates, certificate.witness, strict=True)
    ]
    claims = {
        "sampling": ".independent",
        "examples": number(m),
        "delta": number(certificate.delta),
        "paired": boolean(certificate.paired),
        "complete": boolean(certificate.complete),
        "tried": number(certificate.tried),
        "eta": number(certificate.eta),
        "selected": number(selected),
        "excessRisk": number(certificate.excess_risk),
        "unlisted": f"some ({summary(unlisted, m)})" if unlisted else "none",
    }
    hints = {
        "level": number(evidence.level),
        "pairLevel": number(evidence.pair_level),
        "fewest": number(min(c.errors for c in certificate.candidates)),
        "bestUpper": number(min(limits.risk.bound for limits in certificate.witness)),
        "selectedAtLeast": number(evidence.total(winner).least),
        "selectedErrors": number(winner.errors),
        "selectedUpper": number(certificate.witness[selected].risk.bound),
        "unlisted": limit(certificate.witness[selected].unlisted, depth),
    }
    return lean_file("Selection", claims, hints, rows)
