"""A comparison as the terms of `Formal/Certificate/Comparison`."""

from fractions import Fraction

from riskproof.kinds.comparison.claims import digests, level_of
from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.kernel import depth
from riskproof.lean.source import digest, lean_file, limit, number
from riskproof.samplings import sampling_of
from riskproof.samplings.sampling import IMPOSSIBLE


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness."""
    assert certificate.witness is not None
    sampling, level = sampling_of(certificate), level_of(certificate)
    baseline = sampling.total(certificate.baseline)
    rows = []
    for c, versus, limits in zip(
        certificate.candidates, digests(certificate), certificate.witness, strict=True
    ):
        fits = sampling.fits_between(versus, baseline, sampling.total(c))
        rows.append(
            (
                digest(versus if fits else sampling.plain(IMPOSSIBLE)),
                *(number(1 + Fraction(end)) for end in (c.gain_lower, c.gain_upper)),
                *(limit(each, depth(level)) for each in (limits.gain, limits.loss)),
            )
        )
    return lean_file("Comparison", sampling.test.terms(), {"level": number(level)}, rows)
