"""JSON: an object on each line, or one document. `a.b` names a nested field."""

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from riskproof.errors import InputError
from riskproof.files import without_repeats
from riskproof.progress import progress
from riskproof.readers.json_shapes import records_of
from riskproof.readers.nested import are_records
from riskproof.readers.streams import File, as_utf8
from riskproof.reading import LABEL, Reading
from riskproof.tables.arrays import Array, from_objects, repeated
from riskproof.tables.names import Hint
from riskproof.tables.table import Batch, Table
from riskproof.text import shorten

CHUNK_CHARACTERS = 2**21
MAX_VALUE_CHARACTERS = 2**28

# Floats stay as written. Unlike faster parsers, this one reads the NaN that Python writes.
_LINES = json.JSONDecoder(parse_float=str, strict=False)
_DOCUMENT = json.JSONDecoder(parse_float=str, strict=False, object_pairs_hook=without_repeats)
_NOT_SPACE = re.compile(r"\S")


def read(file: File, reading: Reading) -> Table:
    """Any line may bring a new field, so the whole file is read first. Rows are numbered as lines,
    or from 1 in a document."""
    wanted = (reading.label or LABEL, reading.value, *reading.id, *reading.candidate, *reading.only)
    choosing = (reading.grouping, *(name for name, _ in reading.where))
    fields = _Fields(file.source, {*filter(None, (*wanted, *choosing))})
    rows = partial(records_of, source=file.source, reading=reading)
    chunks, size = [], Path(file.path).stat().st_size
    with (
        Path(file.path).open("rb") as content,
        io.TextIOWrapper(content, "utf-8-sig") as text,
        progress(f"Reading {shorten(file.source)}") as report,
    ):
        for numbers, records in _chunks(text, file.source, rows):
            for number, record in zip(numbers, records, strict=True):
                if type(record) is not dict:
                    raise InputError(f"{file.source}: row {number} is not a JSON object")
            chunks.append((np.array(numbers), dict(fields.columns(records))))
            report(content.tell() / size)
    if not chunks:
        raise InputError(f"{file.source} is empty")
    found = dict.fromkeys(name for _, columns in chunks for name in columns)
    unread = tuple(f"{name}." for name in fields.unread)
    kept = [name for name in found if name in fields.wanted or not name.startswith(unread)]

    def batches() -> Iterator[Batch]:
        for done, (numbers, columns) in enumerate(chunks, 1):
            absent = repeated("", len(numbers))
            cells = [absent if (c := columns.get(name)) is None else c for name in kept]
            yield Batch.of(cells, numbers, done / len(chunks))

    filled = {name for _, columns in chunks for name, cells in columns.items() if cells is not None}
    nested = {p: Hint.NESTED for p, name in enumerate(kept) if name not in filled}
    return Table(file.source, kept, batches, hints=nested)


def values(file: File) -> Iterator[tuple[int, Any]]:
    """The value on each line, or the one document."""
    with Path(file.path).open(encoding="utf-8-sig") as text:
        for numbers, found in _chunks(text, file.source, lambda document: [document]):
            yield from zip(numbers, found, strict=True)


def document(path: Path) -> Any:
    """A file that stands beside a log, and describes it."""
    with as_utf8(File(str(path), str(path))):
        text = path.read_text("utf-8-sig")
    with _as_json(str(path), 1):
        return _LINES.decode(text)


def _chunks(
    text: IO[str], source: str, rows: Callable[[Any], list[Any]]
) -> Iterator[tuple[Sequence[int], Any]]:
    """Values, with the numbers of their rows. `rows` finds those of a document."""
    first = 1
    while chunk := text.read(CHUNK_CHARACTERS) + text.readline(MAX_VALUE_CHARACTERS):
        if first == 1 and not _is_lines(chunk := chunk + text.readline(MAX_VALUE_CHARACTERS)):
            chunk += text.read(MAX_VALUE_CHARACTERS)
            if len(chunk) > MAX_VALUE_CHARACTERS:
                raise InputError(f"{source} is a JSON document of over 256 MB; save it as JSONL")
            values = list(_values(chunk, source))
            if records := rows(values[0]) if len(values) == 1 else values:
                yield range(1, len(records) + 1), records
            return
        lines = chunk.removesuffix("\n").split("\n")
        numbers = [number for number, line in enumerate(lines, first) if line.strip()]
        filled = [lines[number - first] for number in numbers]
        try:
            values = _LINES.decode(f"[{','.join(filled)}]")
        except (ValueError, RecursionError):
            values = []
        if len(values) != len(filled):  # go through the lines to find the fault
            for number, line in zip(numbers, filled, strict=True):
                with _as_json(source, number):
                    _LINES.decode(line)
        if values:
            yield numbers, values
        first += len(lines)


def _is_lines(text: str) -> bool:
    """Whether the first line looks like a whole object, and others follow."""
    line, _, rest = text.lstrip().partition("\n")
    return line.startswith("{") and line.rstrip().endswith("}") and rest.lstrip()[:1] not in ",}"


def _values(text: str, source: str) -> Iterator[Any]:
    """A document, or several in a row, as `jq` prints them."""
    end = 0
    while start := _NOT_SPACE.search(text, end):
        with _as_json(source, 1):
            value, end = _DOCUMENT.raw_decode(text, start.start())
        yield value


@contextmanager
def _as_json(source: str, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "a value is too long or too deeply nested")
        raise InputError(
            f"{source}: line {line + getattr(error, 'lineno', 1) - 1} is not valid JSON ({cause}); "
            "look for a cut-off line, a stray comma or a comment"
        ) from None


@dataclass
class _Fields:
    """Turns records into columns. A list, or an object that is a mapping from data such as tokens
    and not a record, is left `unread` unless it is `wanted`."""

    source: str
    wanted: set[str]
    unread: set[str] = field(default_factory=set)

    def columns(self, records: list[Any], prefix: str = "") -> Iterator[tuple[str, Array | None]]:
        keys = dict.fromkeys(key for keys in dict.fromkeys(map(tuple, records)) for key in keys)
        if len(keys) * len(records) > 10 * CHUNK_CHARACTERS + 4 * sum(map(len, records)):
            raise InputError(
                f"{self.source}: its rows have few fields in common, so it is no table"
            )
        listed = any(isinstance(records[0].get(name), list) for name in self.wanted)
        for key in keys:
            name, values = prefix + key, [record.get(key) for record in records]
            kinds = set(map(type, values)) - {type(None)}
            if kinds != {dict} or name in self.wanted:
                yield name, None if kinds == {list} and not listed else from_objects(values)
                continue
            objects, inner = [value or {} for value in values], f"{name}."
            if name in self.unread or name.count(".") >= 8 or not are_records(objects):
                self.unread.add(name)
                named = {w[len(inner) :].split(".")[0] for w in self.wanted if w.startswith(inner)}
                objects = [{k: each[k] for k in named if k in each} for each in objects]
                yield name, None
            yield from self.columns(objects, inner)
