"""An estimate, which no theorem backs, of the examples that would halve a certificate's gap."""

from riskproof.kinds.selection.record import Certificate

MOST_TIMES = 64


def examples_to_halve_gap(certificate: Certificate) -> float | None:
    """How many it takes if every observed rate stays the same, and margins shrink as 1/√m."""
    gap, m = float(certificate.excess_risk), certificate.examples
    names = set(certificate.contenders) - {certificate.selected}
    if not (names and 0 < gap < 1) or (certificate.robust and certificate.robust.upper_only):
        return None
    nearest = min(c.errors for c in certificate.candidates if c.name in names)
    lead = (float(certificate.winner.errors) - float(nearest)) / m
    times = ((gap - lead) / (gap / 2 - lead)) ** 2 if 2 * lead < gap else MOST_TIMES
    return m * times if times < MOST_TIMES else None
