"""Comparing a certificate's counts with the data's."""

from collections.abc import Iterator

from riskproof.bounds.histograms import untrue
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.losses import MOMENT_ERROR, Losses
from riskproof.text import counted, quoted, quoted_list


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    totals = list(_totals(certificate, losses))
    yield from totals or _rows(certificate, losses)


def _totals(certificate: Certificate, losses: Losses) -> Iterator[str]:
    if certificate.examples != losses.examples:
        yield f"it claims {certificate.examples:,} examples, but the data has {losses.examples:,}"
    for claimed in certificate.candidates:
        if (errors := losses.errors.get(claimed.name)) is None:
            yield f"the data has no candidate {quoted(claimed.name)}"
            continue
        fewest = losses.errors_at_least.get(claimed.name, errors)
        if (claimed.errors, claimed.fewest_errors) != (errors, fewest):
            found = Candidate(claimed.name, errors, claimed.lower, claimed.upper, fewest).total()
            name = quoted(claimed.name)
            yield f"it claims {claimed.total()} errors for {name}, but the data has {found}"
    listed = {c.name for c in certificate.candidates}
    if others := [name for name in losses.errors if name not in listed]:
        yield f"the data has candidates that it does not list: {quoted_list(others)}"


def _rows(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """What takes more than totals to check. The candidates are the data's."""
    candidates, selected = certificate.candidates, certificate.selected
    own = {c.name: c.histogram for c in candidates if c.histogram}
    versus = {c.name: c.differences for c in candidates if c.differences}
    differing = {c.name: c.disagreements for c in candidates if c.disagreements is not None}
    moments = {c.name: c.moments for c in candidates if c.moments}
    if certificate.method.startswith("exact"):
        binary = losses.binary_candidates()
        for name in (name for name in losses.errors if name not in binary and name not in own):
            yield f"it claims losses of 0 or 1 for {quoted(name)}, but the data's are fractional"
    if not losses.has_rows:
        if own or versus or differing or moments:
            yield "it describes the examples one by one, but the data has only totals"
        return
    for name in untrue(own, losses):
        yield f"the histogram of {quoted(name)} is not the data's"
    for name in untrue(versus, losses, selected):
        yield f"the differences of {quoted(name)} are not the data's"
    if differing:
        for name, found in zip(losses.errors, losses.disagreements(selected), strict=True):
            if differing.get(name, found) != found:
                yield (
                    f"it claims that {quoted(name)} and the selected candidate differ on "
                    f"{counted(differing[name], 'example')}, but the data does not agree"
                )
    if moments:
        m = losses.examples
        for name, sums in zip(losses.errors, losses.moments(selected), strict=True):
            bounds = zip(moments.get(name, ()), sums, strict=False)
            if any(float(bound) < min(total + MOMENT_ERROR * m, m) for bound, total in bounds):
                yield f"the moments of {quoted(name)} are below the data's"
