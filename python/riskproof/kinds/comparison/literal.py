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
    rows, test = [], sampling.test
    for c, versus, limits in zip(
        certificate.candidates, digests(certificate), certificate.witness, strict=True
    ):
        fits = sampling.fits_between(versus, baseline, sampling.total(c))
        ends = [number(1 + Fraction(end)) for end in (c.gain_lower, c.gain_upper)]
        if not fits:
            versus = sampling.plain(IMPOSSIBLE)
        if test.general:
            gain = test.evidence(versus, limits.gain, depth(level))
            rows.append([*ends, gain, test.evidence(versus.mirror(), limits.loss, depth(level))])
        else:
            tested = (limit(each, depth(level)) for each in (limits.gain, limits.loss))
            rows.append([digest(versus), *ends, *tested])
    return lean_file(test.kind("Comparison"), test.terms(), {"level": number(level)}, rows)
