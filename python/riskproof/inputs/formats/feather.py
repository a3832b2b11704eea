"""Arrow's own files and streams, which Feather and Hugging Face's datasets write."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from riskproof.errors import InputError
from riskproof.inputs.formats.streams import File, as_format
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Batch, Table, batches_of


def read(file: File, reading: Reading) -> Table:
    """Rows are numbered from 1."""
    if file.start.startswith(b"FEA1"):
        raise InputError(f"{file.source} is Feather version 1; save it again as version 2")
    indexed = file.start.startswith(b"ARROW1")
    open_reader = pa.ipc.open_file if indexed else pa.ipc.open_stream

    def records() -> Iterator[Any]:
        with file.open_for_arrow() as content:
            reader = open_reader(content)
            for record in (
                map(reader.get_batch, range(reader.num_record_batches)) if indexed else reader
            ):
                record.validate(full=True)  # Arrow trusts what the file says of its buffers
                yield record

    def batches() -> Iterator[Batch]:
        with as_format(file, "Feather"):
            yield from batches_of(records(), 1)

    with as_format(file, "Feather"), file.open_for_arrow() as content:
        schema = open_reader(content).schema
        return Table(file.source, schema.names, batches, types=schema.types)
