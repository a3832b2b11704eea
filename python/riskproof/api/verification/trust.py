"""What a verified certificate says that neither Lean nor a recount has checked.

`docs/reference/certificate.md` lists the keys that each phrase stands for.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from riskproof.kinds.selection import Certificate as Selection
from riskproof.results.envelope import Envelope

if TYPE_CHECKING:
    from riskproof.api.verification.recount import Recounted


def taken_on_trust(certificate: Envelope, recounted: Recounted | None) -> Iterator[str]:
    """A phrase for each part of a certificate that nothing has checked."""
    if recounted is None:
        yield "the counts"
        if certificate.reading:
            yield "how the input was read"
    elif not recounted.radius_checked:
        yield "the choice of rows, columns and options"
        if recounted.replaced:
            yield f"the reading's {', '.join(recounted.replaced)} (the recount used others)"
    if certificate.robust and not (recounted and recounted.radius_checked):
        yield "the perturbations"
    if certificate.pool and not (recounted and recounted.pool_checked):
        yield "the size of the pool"
    if isinstance(certificate, Selection) and certificate.ragged:
        yield "how the winner was chosen"
    yield "that the plan was fixed beforehand"
