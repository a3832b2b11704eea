"""The limit that a release gate is given."""

from decimal import Decimal

from riskproof import limits
from riskproof.certificate import Envelope
from riskproof.errors import InputError


def gate_limit(certificate: Envelope, name: str, limit: limits.Number) -> Decimal:
    """Read the limit called `name`, which is on the loss scale from 0 to 1.

    With a range the report is on another scale, so a limit in its units would be misread.
    """
    if certificate.reading is not None and certificate.reading.range is not None:
        low, high = certificate.reading.range
        raise InputError(
            f"{name} is on the loss scale from 0 to 1, but these results are on the range "
            f"{low:f} to {high:f}, so it would not mean what the report says. Read the bound from "
            "the report, which is in your units, or from the JSON, where 1 is the whole range; or "
            "rescale the results to lie from 0 to 1, and give no range"
        )
    return limits.proportion(name, limit)
