"""Reading a CSV file block by block, so that memory does not grow with its cells."""

import csv
import re
import string
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.csv
from numpy.typing import DTypeLike, NDArray

from riskproof.errors import InputError
from riskproof.files import StrPath
from riskproof.tables.table import Block, encode, meaning
from riskproof.text import counted, quoted, shorten

SEPARATORS = ",;\t|"
MAX_HEADER_CHARACTERS = 2**23
BLOCK_BYTES = 2**20
BLOCK_BYTES_PER_COLUMN = 500
WORKERS = 2


class CsvTable:
    """A UTF-8 file with a header line. Rows are numbered as a spreadsheet numbers them."""

    def __init__(self, path: StrPath) -> None:
        self.source = str(path)
        self.blank_rows = 0
        self._path = Path(path)
        self._ragged_row: Any = None
        self._dropped_rows: list[int] = []
        try:
            if self._path.exists() and not self._path.is_file():
                raise InputError(f"cannot read {path}: it is not a regular file")
            self._read_header()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise self._not_utf8() from None
        except csv.Error as error:
            raise InputError(f"{path}: cannot read the header: {error}") from None

    def _not_utf8(self) -> InputError:
        return InputError(f"{self.source} is not UTF-8 text; save it as CSV with UTF-8 encoding")

    def _read_header(self) -> None:
        """Take the first line that is not blank, split by the separator that it has most of."""
        with self._path.open(encoding="utf-8-sig", newline="") as file:
            lines = iter(lambda: file.readline(MAX_HEADER_CHARACTERS), "")
            self._header_lines = 0
            for line in lines:
                # A line such as `sep=;` above the header is a hint for Excel.
                if not _is_blank(line.removeprefix("sep=")):
                    break
                self._header_lines += 1
            else:
                raise InputError(f"{self.source} is empty")
            if "\0" in line:
                raise self._not_utf8()
            self._separator = max(SEPARATORS, key=re.sub(r'"[^"]*"', "", line).count)
            reader = csv.reader(
                chain([line], lines), delimiter=self._separator, skipinitialspace=True
            )
            self.names = [name.strip() for name in next(reader)]
            self._header_lines += reader.line_num
        if all(meaning(name) in (0, 1) for name in self.names):
            raise InputError(
                f"{self.source}: the first line looks like data; add a header to name the columns"
            )

    def blocks(self, columns: Sequence[int], id_column: int | None) -> Iterator[Block]:
        """Blocks are encoded on other threads while the next one is parsed."""
        pending: deque[Future[Block]] = deque()
        with ThreadPoolExecutor(WORKERS) as pool:
            for batch, row_numbers in self._batches():
                pending.append(pool.submit(self._block, batch, row_numbers, columns, id_column))
                if len(pending) > WORKERS:
                    yield pending.popleft().result()
            for future in pending:
                yield future.result()

    def _batches(self) -> Iterator[tuple[Any, NDArray[np.int64]]]:
        """The rows that are not blank, as text, with their numbers."""
        first_row = self._header_lines + 1
        for batch in self._parse():
            row_numbers = np.arange(first_row, first_row + batch.num_rows)
            first_row += batch.num_rows
            dropped = np.array(self._dropped_rows, dtype=np.int64)
            row_numbers += np.searchsorted(dropped - np.arange(len(dropped)), row_numbers, "right")
            if (filled := _filled_rows(batch)) is not None:
                self.blank_rows += filled.false_count
                batch = batch.filter(filled)
                row_numbers = row_numbers[_view(filled.cast(pyarrow.uint8()), np.bool_)]
            if batch.num_rows:
                yield batch, row_numbers
        self.blank_rows += len(self._dropped_rows)

    def _parse(self) -> Iterator[Any]:
        fields = [str(column) for column in range(len(self.names))]
        block_size = max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * len(fields))
        try:
            yield from pyarrow.csv.open_csv(
                pyarrow.OSFile(self.source),
                pyarrow.csv.ReadOptions(
                    column_names=fields,
                    skip_rows=self._header_lines,
                    block_size=block_size,
                    use_threads=False,  # only then does Arrow know the number of a bad row
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=self._on_ragged_row,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(fields, pyarrow.string())),
            )
        except (pyarrow.ArrowException, OSError) as error:
            raise self._explain(error) from None

    def _on_ragged_row(self, row: Any) -> str:
        if _is_blank(row.text):
            self._dropped_rows.append(row.number)
            return "skip"
        self._ragged_row = row
        return "error"

    def _explain(self, error: Exception) -> InputError:
        if row := self._ragged_row:
            return InputError(
                f"{self.source}: row {row.number} has {counted(row.actual_columns, 'cell')}, but "
                f"the header has {row.expected_columns:,}: {quoted(row.text)}; "
                "look for a cut-off row, a stray quote or separator, or a title above the header"
            )
        if "invalid UTF8" in str(error):
            return self._not_utf8()
        if "straddl" in str(error):
            return InputError(f"{self.source}: a row is over 1 MB long, or a quote is never closed")
        return InputError(f"{self.source}: {shorten(str(error), 200)}")

    def _block(
        self,
        batch: Any,
        row_numbers: NDArray[np.int64],
        columns: Sequence[int],
        id_column: int | None,
    ) -> Block:
        encoded = pyarrow.concat_arrays(batch.select(columns).columns).dictionary_encode()
        texts = encoded.dictionary.to_pylist()
        indices = _view(encoded.indices, np.int32).reshape(len(columns), -1)
        for index, text in enumerate(texts):
            if self._swallows_rows(text):
                row = row_numbers[np.nonzero(indices == index)[1][0]]
                raise InputError(f"{self.source}: row {row} opens a quote and does not close it")
        meanings = [meaning(text, decimal_comma=self._separator == ";") for text in texts]
        ids = [] if id_column is None else batch.column(id_column).to_pylist()
        return Block(
            *encode(meanings, indices), row_numbers, ids, lambda c, r: texts[indices[c, r]]
        )

    def _swallows_rows(self, cell: str) -> bool:
        """Whether a cell holds whole rows, as it does after a quote that is never closed."""
        separators = len(self.names) - 1
        return any(line.count(self._separator) == separators for line in cell.splitlines()[1:])


def _is_blank(line: str) -> bool:
    return not line.strip(SEPARATORS + string.whitespace)


def _filled_rows(batch: Any) -> Any | None:
    """Which rows have a cell that is not blank, or None if all do."""
    filled = None
    for column in range(batch.num_columns):
        here = pyarrow.compute.match_substring_regex(batch.column(column), r"\S")
        filled = here if filled is None else pyarrow.compute.or_(filled, here)
        if filled.false_count == 0:
            return None
    return filled


def _view(array: Any, dtype: DTypeLike) -> NDArray[Any]:
    """Arrow's own `to_numpy` imports pandas, which takes longer than reading a small file."""
    return np.frombuffer(array.buffers()[1], dtype, count=array.offset + len(array))[array.offset :]
