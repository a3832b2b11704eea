"""Comparing a certificate's counts with the data's."""

from collections.abc import Iterator
from decimal import Decimal

from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.search import counts_of
from riskproof.losses import Losses
from riskproof.text import counted, quoted, quoted_list


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    if certificate.examples != losses.examples:
        yield f"it claims {certificate.examples:,} examples, but the data has {losses.examples:,}"
    if losses.fractional and certificate.method.startswith("exact"):
        yield "its method needs losses of 0 or 1, but the data's are fractional or averaged"
    compared = certificate.method.endswith("paired") and certificate.selected in losses.errors
    found = {c.name: c for c in counts_of(losses, certificate.selected if compared else None, 1)}
    for claimed in certificate.candidates:
        if (actual := found.pop(claimed.name, None)) is None:
            yield f"the data has no candidate {quoted(claimed.name)}"
        else:
            yield from _differences(claimed, actual)
    if found:
        yield f"the data has candidates that it does not list: {quoted_list(list(found))}"


def _differences(claimed: Candidate, actual: Candidate) -> Iterator[str]:
    name = quoted(claimed.name)
    if (claimed.errors, claimed.fewest_errors) != (actual.errors, actual.fewest_errors):
        yield f"it claims {claimed.total()} errors for {name}, but the data has {actual.total()}"
    elif claimed.disagreements not in (None, actual.disagreements):
        yield (
            f"it claims that {name} and the selected candidate differ on "
            f"{counted(claimed.disagreements or 0, 'example')}, but the data does not agree"
        )
    elif claimed.moments and not (
        actual.moments and all(map(Decimal.__ge__, claimed.moments, actual.moments))
    ):
        yield f"the moments of {name} are below the data's"
