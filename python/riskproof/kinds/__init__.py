"""The kinds of certificate, one for each question, and opening a file of any of them."""

from typing import Any, TypeAlias

import msgspec

from riskproof.certificate import Envelope, fields_in
from riskproof.errors import InputError
from riskproof.files import StrPath
from riskproof.kinds import benchmark, comparison, ranking, requirements, selection, thresholds
from riskproof.kinds.kind import Kind
from riskproof.text import quoted

AnyResult: TypeAlias = (
    selection.Result
    | comparison.Comparison
    | ranking.Ranking
    | requirements.GateResult
    | thresholds.ThresholdResult
    | benchmark.BenchmarkResult
)
"""The union of the kinds' results."""

KINDS: dict[str, Kind[Any, AnyResult]] = {
    "selection": selection.KIND,
    "comparison": comparison.KIND,
    "ranking": ranking.KIND,
    "requirements": requirements.KIND,
    "thresholds": thresholds.KIND,
    "benchmark": benchmark.KIND,
}


def kind_of(certificate: object) -> Kind[Any, AnyResult]:
    """The kind of a certificate, or of a result."""
    for kind in KINDS.values():
        if isinstance(certificate, kind.record):
            return kind
    raise InputError("the certificate must be a path, or a result that riskproof returned")


def load(path: StrPath) -> Envelope:
    """Read a well-formed certificate from a JSON file. One that names no kind is a selection."""
    with fields_in(path) as fields:
        name = fields["kind"] if isinstance(fields.get("kind"), str) else "selection"
        if name not in KINDS:
            raise InputError(f"its kind is {quoted(name)}, which this version does not know")
        certificate: Envelope = msgspec.convert(fields, KINDS[name].record)
        certificate.check_well_formed()
        return certificate
