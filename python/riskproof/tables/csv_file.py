"""Reading a CSV file block by block, so that memory does not grow with its cells."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.csv
from numpy.typing import DTypeLike, NDArray

from riskproof.errors import InputError
from riskproof.files import StrPath
from riskproof.tables import units
from riskproof.tables.csv_header import is_blank, read_header
from riskproof.tables.table import Block, encode, meaning
from riskproof.text import counted, quoted, shorten

BLOCK_BYTES = 2**20
BLOCK_BYTES_PER_COLUMN = 1500  # Arrow pays a fixed cost for each column of each block
WORKERS = 2


class CsvTable:
    """A UTF-8 file with a header line. Rows are numbered as a spreadsheet numbers them."""

    def __init__(self, path: StrPath) -> None:
        self.source = str(path)
        self.blank_rows = 0
        self._header = read_header(Path(path))
        self.names = self._header.names
        self._ragged_row: Any = None
        self._dropped_rows: list[int] = []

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
        """The rows that are not blank, with their numbers."""
        first_row = self._header.lines + 1
        last_cell, last_row = "", 0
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
                last_cell, last_row = batch.column(len(self.names) - 1)[-1].as_py(), row_numbers[-1]
                yield batch, row_numbers
        self._check_last_cell(last_cell, last_row)
        self.blank_rows += len(self._dropped_rows)

    def _parse(self) -> Iterator[Any]:
        fields = [str(column) for column in range(len(self.names))]
        block_size = max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * len(fields))
        try:
            yield from pyarrow.csv.open_csv(
                pyarrow.OSFile(self.source),
                pyarrow.csv.ReadOptions(
                    column_names=fields,
                    skip_rows=self._header.lines,
                    block_size=block_size,
                    use_threads=False,  # only then does Arrow know the number of a bad row
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._header.separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=self._on_ragged_row,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(fields, pyarrow.string()),
                    check_utf8=False,  # read_header did
                ),
            )
        except (pyarrow.ArrowException, OSError) as error:
            raise self._explain(error) from None

    def _on_ragged_row(self, row: Any) -> str:
        if is_blank(row.text):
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
        if "Could not skip" in str(error):
            return InputError(f"{self.source} has no examples")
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
        if self.names[columns[0]] in texts:
            positions = {text: index for index, text in enumerate(texts)}
            header = np.array([positions.get(self.names[c], -1) for c in columns])
            if len(repeats := row_numbers[(header == indices.T).all(axis=1)]):
                raise InputError(f"{self.source}: row {repeats[0]} repeats the header; remove it")
        meanings = list(map(self._meaning, texts))
        ids = [] if id_column is None else batch.column(id_column).to_pylist()
        return Block(
            *encode(meanings, indices),
            row_numbers,
            ids,
            lambda c, r: texts[indices[c, r]],
            lambda: units.of_meanings(meanings, indices),
        )

    def _meaning(self, text: str) -> Decimal | str | None:
        # Arrow leaves the quotes on a cell typed as `, "cat"`.
        spaced_quote = re.fullmatch(r' +"(.*)" *', text)
        return meaning(
            spaced_quote[1] if spaced_quote else text, decimal_comma=self._header.separator == ";"
        )

    def _check_last_cell(self, cell: str, row: int) -> None:
        """A quote that is never closed makes one last cell of the rest of the file."""
        separator = self._header.separator
        if any(line.count(separator) == len(self.names) - 1 for line in cell.splitlines()[1:]):
            raise InputError(f"{self.source}: row {row} opens a quote and does not close it")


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
