"""Comparing a certificate's counts with the data's."""

from collections.abc import Iterator

from riskproof.bounds.statistics import Difference, Loss
from riskproof.kinds.sample import miscounted, misdescribed, not_binary
from riskproof.kinds.selection.record import Certificate
from riskproof.losses import MOMENT_ERROR, Losses
from riskproof.messages.text import counted, quoted


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    totals = list(miscounted(certificate, certificate.candidates, losses))
    yield from totals or _rows(certificate, losses)


def _rows(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference that totals do not show. The candidates are the data's."""
    candidates = certificate.candidates
    selected = certificate.selected
    differing = {c.name: c.disagreements for c in candidates if c.disagreements is not None}
    moments = {c.name: c.moments for c in candidates if c.moments}
    if certificate.method.startswith("exact"):
        yield from not_binary(candidates, losses)
    yield from misdescribed({c.name: c.histogram for c in candidates}, losses, Loss())
    yield from misdescribed(
        {c.name: c.differences for c in candidates}, losses, Difference(selected)
    )
    if (differing or moments) and not losses.has_rows:
        yield "it compares the examples one by one, but the data has only totals"
        return
    if differing:
        for name, found in zip(losses.errors, losses.disagreements(selected), strict=True):
            if differing.get(name, found) != found:
                yield (
                    f"it claims that {quoted(name)} and the selected candidate differ on "
                    f"{counted(differing[name], 'example')}, but the data does not agree"
                )
    if moments and losses.tally().unknown:
        yield "it has moments, but some of the data's results are unknown"
    elif moments:
        examples = losses.examples
        for name, sums in zip(losses.errors, losses.moments(selected), strict=True):
            bounds = zip(moments.get(name, ()), sums, strict=False)
            if any(
                float(bound) < min(total + MOMENT_ERROR * examples, examples)
                for bound, total in bounds
            ):
                yield f"the moments of {quoted(name)} are below the data's"
