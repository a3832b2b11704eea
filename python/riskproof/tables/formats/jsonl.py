"""JSON Lines: one object a line. Rows are numbered as lines, and `a.b` names a nested field."""

import io
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.progress import progress
from riskproof.tables.formats.columns import Coded, Column, ColumnBlock, column_of
from riskproof.tables.table import Block, Table
from riskproof.text import shorten

CHUNK_CHARACTERS = 2**21
MAX_LINE_CHARACTERS = 2**28
_BULKY = ("doc", "arguments", "resps")
"""The prompts and responses in a sample log of lm-evaluation-harness."""

# Floats stay as written. Unlike faster parsers, this one reads the NaN that Python writes.
_decode = json.JSONDecoder(parse_float=str, strict=False).decode


def read_jsonl(file: IO[bytes], source: str) -> Table:
    """Any line may bring a new field, so the whole file is read first."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    text = io.TextIOWrapper(file, encoding="utf-8-sig")
    chunks: list[tuple[NDArray[np.int64], dict[str, Column]]] = []
    try:
        with progress(f"Reading {shorten(source)}") as report:
            for numbers, records in _chunks(text, source):
                for number, record in zip(numbers, records, strict=True):
                    if type(record) is not dict:
                        raise InputError(f"{source}: row {number} is not a JSON object")
                chunks.append((np.array(numbers), dict(_columns(records, source))))
                report(file.tell() / size)
    finally:
        text.detach()
    if not chunks:
        raise InputError(f"{source} is empty")
    names = list(dict.fromkeys(name for _, columns in chunks for name in columns))

    def block(index: int) -> Block:
        numbers, columns = chunks[index]
        absent = Coded(np.zeros(len(numbers), np.intp), [""])
        return ColumnBlock(
            lambda wanted: [columns.get(names[position], absent) for position in wanted],
            numbers,
        )

    indexes = range(len(chunks))
    return Table(source, names, lambda: ((i / len(chunks), partial(block, i)) for i in indexes))


def _chunks(text: IO[str], source: str) -> Iterator[tuple[Sequence[int], list[Any]]]:
    """Values, with the numbers of their lines."""
    first = 1
    while chunk := text.read(CHUNK_CHARACTERS) + text.readline(MAX_LINE_CHARACTERS):
        if first == 1 and chunk.lstrip().startswith("["):  # one array in place of lines
            if values := _parse(chunk + text.read(MAX_LINE_CHARACTERS), 1, source):
                yield range(1, len(values) + 1), values
            return
        lines = chunk.removesuffix("\n").split("\n")
        numbers = [number for number, line in enumerate(lines, first) if line.strip()]
        filled = [lines[number - first] for number in numbers]
        try:
            values = _decode(f"[{','.join(filled)}]")
        except (ValueError, RecursionError):
            values = []
        if len(values) != len(filled):  # go through the lines to find the fault
            values = [_parse(line, n, source) for n, line in zip(numbers, filled, strict=True)]
        if values:
            yield numbers, values
        first += len(lines)


def _parse(text: str, line: int, source: str) -> Any:
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "a value is too long or too deeply nested")
        raise InputError(
            f"{source}: line {line + getattr(error, 'lineno', 1) - 1} is not valid JSON ({cause}); "
            "each line must be one whole object, so look for a cut-off line"
        ) from None


def _columns(records: list[Any], source: str, prefix: str = "") -> Iterator[tuple[str, Column]]:
    keys = dict.fromkeys(key for keys in dict.fromkeys(map(tuple, records)) for key in keys)
    if len(keys) * len(records) > 10 * CHUNK_CHARACTERS + 4 * sum(map(len, records)):
        raise InputError(f"{source}: its rows have few fields in common, so it is not a table")
    for key in keys:
        if key in _BULKY and "filtered_resps" in keys:
            continue
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if dict in kinds and kinds <= {dict, type(None)} and prefix.count(".") < 8:
            yield from _columns([value or {} for value in values], source, f"{prefix}{key}.")
        elif kinds == {int} and max(map(abs, values)) < 2**63:
            yield prefix + key, np.array(values)
        else:
            yield prefix + key, column_of(values)
