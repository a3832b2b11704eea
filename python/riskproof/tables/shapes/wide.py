"""Wide tables: one row per example and one column per candidate."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables.cells import meaning
from riskproof.tables.layout import Layout
from riskproof.tables.ledger import Ledger, Piece
from riskproof.tables.names import SUMMARIES
from riskproof.tables.shapes.keys import NO_ID, NOT_IDS
from riskproof.tables.shapes.long import Records
from riskproof.tables.shapes.scoring import Scorer, tally_notes
from riskproof.tables.shapes.selection import Found, chosen, complete
from riskproof.tables.table import Block, Table, fingerprints
from riskproof.tables.threads import in_parallel
from riskproof.text import quoted

_NOT_IDS = fingerprints(sorted(NOT_IDS))


def count_wide(table: Table, layout: Layout, reading: Reading) -> Found:
    names = [table.names[position] for position in layout.values]
    kept = chosen(names, reading)
    columns = np.array(layout.values)[kept]
    tally = Counter[str]()
    scorer = Scorer(table, layout, reading, tally)
    # Ids given by name identify an example together. Any that were only found must each be unique.
    keys = [layout.ids] if reading.id else [[column] for column in layout.ids]

    def work(block: Block) -> tuple[list[_Part], list[NDArray[np.int64]]]:
        scorer.refuse_unnamed(block)
        _refuse_totals(table, layout, block)
        ids = [_ids(table, block, key) for key in keys]
        step = block.columns_at_once or len(columns)
        groups = (columns[start : start + step] for start in range(0, len(columns), step))
        return list(in_parallel(partial(_Part, scorer, block), groups)), ids

    ledger, gaps = Ledger(len(columns)), np.zeros(len(columns), np.int64)
    seen: list[list[NDArray[np.int64]]] = [[] for _ in keys]
    for parts, ids in scorer.scan(work):
        ledger.add(Piece.stack([part.piece for part in parts]))
        gaps += np.concatenate([part.gaps for part in parts])
        for part in parts:
            tally.update(empty=part.empty, near=part.near)
        for earlier, new in zip(seen, ids, strict=True):
            earlier.append(new)
    for key, pieces in zip(keys, seen, strict=True):
        if not len(repeated := _repeated(pieces)):
            continue
        if reading.id:
            records = Records(reading)
            records.add(table, layout)
            return records.count()
        _refuse_repeats(Scorer(table, layout, reading, Counter()), key[0], repeated)
    tally["gaps"] = int(gaps.sum())
    counts = ledger.counts(complete([names[k] for k in kept], (gaps > 0).tolist(), reading))
    return Found.of(counts, names, [*table.notes, *layout.notes, *tally_notes(tally, reading)])


class _Part:
    """What is kept of some columns of a block."""

    def __init__(self, scorer: Scorer, block: Block, columns: Sequence[int]) -> None:
        scored = scorer.score(block, columns)
        self.piece = Piece.of(scored.losses)
        self.gaps = np.zeros(len(columns), int) if scored.gaps is None else scored.gaps.sum(axis=1)
        self.empty, self.near = scored.empty, scored.near


def _refuse_totals(table: Table, layout: Layout, block: Block) -> None:
    """With no id, `Total` stands under the label. It is no class if numbers stand beside it."""
    last = len(block.row_numbers) - 1
    if layout.label is None or block.text(layout.label, last).strip() not in SUMMARIES:
        return
    if all(isinstance(meaning(block.text(c, last), True), Decimal) for c in layout.values[:8]):
        raise table.refusal(block, layout.label, last, "looks like a summary; remove the row")


def _ids(table: Table, block: Block, columns: Sequence[int]) -> NDArray[np.int64]:
    ids = block.fingerprints(columns[0])
    if len(columns) == 1:
        strays = np.flatnonzero(np.isin(ids, _NOT_IDS))
        for row in strays.tolist():  # a whole number is its own fingerprint, and may coincide
            if block.text(columns[0], row).strip() in NOT_IDS:
                raise table.refusal(block, columns[0], row, NO_ID)
    for column in columns[1:]:
        ids = ids * 0x1E3779B97F4A7C15 + block.fingerprints(column)
    return ids


def _repeated(pieces: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    ids = np.concatenate(pieces)
    pieces.clear()
    ids.sort()
    repeats: NDArray[np.int64] = ids[1:][ids[1:] == ids[:-1]]
    return repeats


def _refuse_repeats(scorer: Scorer, column: int, suspects: NDArray[np.int64]) -> None:
    """A repeated example is not a new one: counting it twice would narrow the bounds. Equal
    fingerprints only say where to look."""

    def suspected(block: Block) -> list[tuple[int, str]]:
        found = block.fingerprints(column)
        rows = np.flatnonzero(suspects.take(suspects.searchsorted(found), mode="clip") == found)
        return list(zip(block.row_numbers[rows].tolist(), block.texts(column, rows), strict=True))

    first_rows: dict[str, int] = {}
    name = quoted(scorer.table.names[column])
    for row, text in chain.from_iterable(scorer.scan(suspected)):
        if (first := first_rows.setdefault(text.strip(), row)) != row:
            raise InputError(
                f"{scorer.table.source}: rows {first} and {row} have the same {name}; give "
                f"--id {name} to average the repeats of each example, --id for each column that "
                "identifies an example, or --candidate COL if a column names the candidate"
            )
