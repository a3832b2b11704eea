"""From counts to a certificate, and back: choosing the claims, and naming any that fail."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from riskproof import limits
from riskproof.certificate import Certificate
from riskproof.counts import Counts
from riskproof.errors import InputError
from riskproof.hoeffding import Support
from riskproof.reading import Reading
from riskproof.text import counted, quoted, quoted_list

METHODS = ("auto", "hoeffding")


@dataclass(frozen=True)
class Settings:
    """The statistical choices, which must be made before the results are seen."""

    method: str
    delta: Decimal
    eta: Decimal
    tried: int | None

    @classmethod
    def read(
        cls, method: str, delta: limits.Number, eta: limits.Number, tried: int | None
    ) -> "Settings":
        """Check a caller's arguments."""
        if method not in METHODS:
            raise InputError(f"method must be one of {quoted_list(METHODS)}, not {quoted(method)}")
        tried = None if tried is None else limits.tried(tried)
        return cls(method, limits.delta(delta), limits.proportion("eta", eta), tried)


def strongest(counts: Counts, settings: Settings, reading: Reading | None) -> Certificate:
    """The strongest claims that the counts support, rounded outward."""
    listed = len(counts.errors)
    tried = settings.tried or listed
    if tried < listed:
        raise InputError(
            f"tried is {tried}, but the input has {counted(listed, 'candidate')}; "
            "it must count every candidate that was tried on these examples"
        )
    if counts.fractional or counts.errors_at_least:
        raise InputError("the hoeffding method needs exact counts of errors")
    errors = {name: int(total) for name, total in counts.errors.items()}
    return Support(errors, counts.examples, tried, settings.delta, settings.eta).certificate(
        reading
    )


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's counts support."""
    return Support.of(certificate).overclaims(certificate)


def miscounts(certificate: Certificate, counts: Counts) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    if certificate.examples != counts.examples:
        yield f"it claims {certificate.examples:,} examples, but the data has {counts.examples:,}"
    for candidate in certificate.candidates:
        name, errors = quoted(candidate.name), counts.errors.get(candidate.name)
        if errors is None:
            yield f"the data has no candidate {name}"
        elif errors != candidate.errors:
            claimed = counted(candidate.errors, "error")
            yield f"it claims {claimed} for {name}, but the data has {errors:,}"
    listed = {candidate.name for candidate in certificate.candidates}
    if unlisted := [name for name in counts.errors if name not in listed]:
        yield f"the data has candidates that it does not list: {quoted_list(unlisted)}"
