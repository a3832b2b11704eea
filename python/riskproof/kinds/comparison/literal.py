"""A comparison as the terms of `Formal/Certificate/Comparison`."""

from fractions import Fraction

from riskproof.kinds.comparison.claims import log_inv_alpha_of, summaries
from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.kernel import depth
from riskproof.lean.source import lean_file, number, stratified_summary, upper_bound
from riskproof.samplings import sampling_of
from riskproof.samplings.sampling import IMPOSSIBLE


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness."""
    assert certificate.witness is not None
    sampling = sampling_of(certificate)
    log_inv_alpha = log_inv_alpha_of(certificate)
    baseline = sampling.total(certificate.baseline)
    rows = []
    test = sampling.test
    for c, versus, upper_bounds in zip(
        certificate.candidates, summaries(certificate), certificate.witness, strict=True
    ):
        fits = sampling.fits_between(versus, baseline, sampling.total(c))
        ends = [number(1 + Fraction(end)) for end in (c.gain_lower, c.gain_upper)]
        if not fits:
            versus = sampling.plain(IMPOSSIBLE)
        if test.general:
            gain = test.evidence(versus, upper_bounds.gain, depth(log_inv_alpha))
            rows.append(
                [
                    *ends,
                    gain,
                    test.evidence(versus.mirror(), upper_bounds.loss, depth(log_inv_alpha)),
                ]
            )
        else:
            tested = (
                upper_bound(each, depth(log_inv_alpha))
                for each in (upper_bounds.gain, upper_bounds.loss)
            )
            rows.append([stratified_summary(versus), *ends, *tested])
    return lean_file(test.kind("Comparison"), test.terms(), {"level": number(log_inv_alpha)}, rows)
