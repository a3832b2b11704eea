"""The stages by which tables become losses: a schema, one scan, and then the checks."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs import checks, notes
from riskproof.inputs.count.leaderboard import Leaderboard
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.reading import Reading
from riskproof.inputs.repeats import PassRate
from riskproof.inputs.schema import Schema
from riskproof.inputs.schemas import schemas_of
from riskproof.inputs.table import Table
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted_list


def read(tables: Sequence[Table], reading: Reading, anytime: bool) -> tuple[Losses, Reading]:
    """The losses of what the options choose, and the reading with its schema."""
    _refuse_idle_options(reading)
    reading = msgspec.structs.replace(reading, repeats=reading.repeats or tables[0].repeats)
    schemas = schemas_of(tables, reading)
    has_rate = schemas[0].layout != "leaderboard" and any(map(reading.pass_rate, schemas[0].values))
    if PassRate.named(reading.repeats) and not has_rate:
        raise InputError(f"{reading.repeats} needs each repeat's success or failure")
    found = count(tables, schemas, reading, anytime)
    losses = found[0]
    if reading.measures:
        every_note = dict.fromkeys(note for each in found for note in each.notes)
        losses = replace(losses, measures=found, notes=tuple(every_note))
    return losses, _as_read(reading, schemas)


def _refuse_idle_options(reading: Reading) -> None:
    """Refuse an option that means nothing without another."""
    if reading.cluster_size is not None and reading.cluster is None:
        raise InputError("--cluster-size is a cap on clusters, so it needs --cluster COL")
    is_of_a_class = reading.metric or reading.thresholded or reading.measures
    if reading.positive is not None and not is_of_a_class:
        raise InputError("--positive is for a metric of one class, such as --metric f1")


def _as_read(reading: Reading, schemas: Sequence[Schema]) -> Reading:
    """The reading as a certificate stores it: with its schemas, and all that they settled."""
    first = schemas[0]
    pairs = zip(reading.measures, first.values, strict=False)
    return msgspec.structs.replace(
        reading,
        cells=reading.cells if reading.measures else first.values[0].cells,
        measures=tuple(msgspec.structs.replace(m, range=value.range) for m, value in pairs),
        positive=first.positive,
        label=first.label and (reading.label or first.label),
        means=reading.means and first.layout == "leaderboard",
        schema=tuple(dict.fromkeys(schemas)),
    )


def count(
    tables: Sequence[Table], schemas: Sequence[Schema], reading: Reading, anytime: bool
) -> list[Losses]:
    """The losses of each value of the schemas, unless a check refuses the input."""
    scan = Scan(tables, schemas, reading, anytime)
    for check in checks.OF_EVERY_TABLE:
        check(scan)
    if scan.schema.layout == "leaderboard":
        found = [_of_leaderboard(scan)]
    else:
        for check in checks.OF_ROWS:
            check(scan)
        validation.examples(scan.examples)
        found = [_of_value(scan, place) for place in range(len(scan.schema.values))]
    before = dict.fromkeys(note for table in tables for note in table.notes)
    return [
        replace(losses, notes=(*before, *losses.notes, *notes.of_scan(scan), *_left_out(losses)))
        for losses in found
    ]


def _of_leaderboard(scan: Scan) -> Losses:
    """The losses of a leaderboard, once it has passed its checks."""
    board = Leaderboard(scan)
    for check in checks.OF_LEADERBOARDS:
        check(board)
    return board.losses()


def _of_value(scan: Scan, place: int) -> Losses:
    """The losses of one of a schema's values, once they have passed their checks."""
    results = Results(scan, place)
    for check in checks.OF_RESULTS:
        check(results)
    return replace(results.losses, notes=(*results.losses.notes, *notes.of_results(results)))


def _left_out(losses: Losses) -> list[str]:
    """A note on any candidates that were left out."""
    if not losses.left_out:
        return []
    number = counted(len(losses.left_out), "candidate")
    return [f"Left out {number}, still counted as tried: {quoted_list(losses.left_out)}."]
