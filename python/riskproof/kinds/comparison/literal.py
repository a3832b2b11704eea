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
    test = sampling.test
    steps = depth(log_inv_alpha)
    rows = []
    for candidate, versus, witness in zip(
        certificate.candidates, summaries(certificate), certificate.witness, strict=True
    ):
        if not sampling.fits_between(versus, baseline, sampling.total(candidate)):
            versus = sampling.plain(IMPOSSIBLE)
        ends = [number(1 + Fraction(end)) for end in (candidate.gain_lower, candidate.gain_upper)]
        if test.general:
            gain = test.evidence(versus, witness.gain, steps)
            loss = test.evidence(versus.mirror(), witness.loss, steps)
            rows.append([*ends, gain, loss])
        else:
            gain = upper_bound(witness.gain, steps)
            loss = upper_bound(witness.loss, steps)
            rows.append([stratified_summary(versus), *ends, gain, loss])
    return lean_file(test.kind("Comparison"), test.terms(), {"level": number(log_inv_alpha)}, rows)
