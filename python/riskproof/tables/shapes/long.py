"""Results that are joined on an id: long tables, a file per candidate, and repeated examples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables import names as column_names
from riskproof.tables.cells import ABSENT
from riskproof.tables.layout import Layout
from riskproof.tables.ledger import Ledger, Piece
from riskproof.tables.shapes.keys import NOT_IDS, UNSEEN, Guard, Key, Numbering
from riskproof.tables.shapes.scoring import Scored, Scorer, tally_notes
from riskproof.tables.shapes.selection import Found, chosen, complete
from riskproof.tables.table import CELLS_AT_ONCE, Block, Table
from riskproof.tables.units import ONE, as_bounds, whole
from riskproof.text import counted, quoted, quoted_list


@dataclass(frozen=True)
class _Results:
    """Results as parallel arrays. Losses are in billionths."""

    candidate: NDArray[Any]
    example: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]


class Records:
    """Every result of every table, to be arranged by candidate and example at the end."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._candidates, self._examples = Numbering(ABSENT), Numbering(NOT_IDS)
        self._guards: dict[str, Guard] = {}
        self._results: list[_Results] = []
        self._with_gaps: set[int] = set()
        self._tally = Counter[str]()
        self._notes: dict[str, None] = {}

    def add(self, table: Table, layout: Layout, name: str = "", task: str = "") -> None:
        """`name` is the candidate if no column names it. Each `task` has its own ids."""
        scorer = Scorer(table, layout, self.reading, self._tally)
        self._notes.update(dict.fromkeys([*table.notes, *layout.notes]))
        columns, names = layout.values, [name or table.names[layout.values[0]]]
        if layout.shape == "wide":
            every = [table.names[position] for position in columns]
            self._candidates.of_texts(every)
            kept = chosen(every, self.reading)
            columns, names = [columns[k] for k in kept], [every[k] for k in kept]

        def work(block: Block) -> tuple[Block, Key, Key | None, Scored]:
            named = Key.of(block, layout.candidate) if layout.candidate else None
            return block, Key.of(block, layout.ids), named, scorer.score(block, columns)

        for block, ids, named, scored in scorer.scan(work):
            example = self._examples.of_rows(table, block, ids, task and f"{task}/")
            self._check_guards(table, layout, block, example)
            if named is None:
                candidate = self._candidates.of_texts(names)[:, None]
            else:
                candidate = self._candidates.of_rows(table, block, named)
            self._keep(candidate, example, scored)

    def _check_guards(
        self, table: Table, layout: Layout, block: Block, example: NDArray[np.int32]
    ) -> None:
        for column in layout.guards:
            guard = self._guards.setdefault(column_names.plain(table.names[column]), Guard())
            values = guard.values.of_rows(table, block, Key.of(block, [column]))
            if conflict := guard.conflict(example, values):
                row, earlier = conflict
                problem = _disagreement(table.names, layout, column, earlier)
                raise table.refusal(block, column, row, problem)

    def _keep(self, candidate: NDArray[Any], example: NDArray[Any], scored: Scored) -> None:
        low, high = as_bounds(scored.losses)
        arrays = [array.ravel() for array in np.broadcast_arrays(candidate, example, low, high)]
        self._results.append(_Results(*arrays))
        self._tally.update(empty=scored.empty, near=scored.near)
        if scored.gaps is not None:
            self._tally["gaps"] += int(scored.gaps.sum())
            self._with_gaps.update(np.unique(arrays[0][scored.gaps.ravel()]).tolist())

    def count(self) -> Found:
        every = list(self._candidates)
        kept = chosen(every, self.reading)
        results, repeats, ids = self._averaged(kept)
        names = [every[k] for k in kept]
        covered = np.bincount(results.candidate, minlength=len(kept))
        if (covered < len(ids)).any() and not self.reading.missing:
            worst = int(covered.argmin())
            lacking = np.setdiff1d(np.arange(len(ids)), results.example[results.candidate == worst])
            example = list(self._examples)[ids[lacking[0]]]
            raise ragged(dict(zip(names, covered.tolist(), strict=True)), len(ids), example)
        self._tally["gaps"] += len(kept) * len(ids) - len(results.example)
        has_gaps = [
            n < len(ids) or k in self._with_gaps for k, n in zip(kept, covered, strict=True)
        ]
        ledger = Ledger(len(kept))
        for low, high in _grids(results, len(kept), len(ids)):
            ledger.add(Piece.of(low > 0 if not repeats and whole(low, high) else (low, high)))
        notes = [*self._notes, *repeat_notes(repeats), *tally_notes(self._tally, self.reading)]
        return Found.of(ledger.counts(complete(names, has_gaps, self.reading)), every, notes)

    def _averaged(self, kept: Sequence[int]) -> tuple[_Results, int, NDArray[np.intp]]:
        """One result for each kept candidate and example, renumbered and in order of example;
        how many results were repeats; and the examples' former numbers."""
        renumbered = np.full(len(self._candidates), UNSEEN, np.int32)
        renumbered[kept] = np.arange(len(kept))
        candidate, example, low, high = (
            np.concatenate([getattr(results, field) for results in self._results])
            for field in ("candidate", "example", "low", "high")
        )
        self._results.clear()
        if len(kept) < len(renumbered):
            wanted = renumbered[candidate] != UNSEEN
            candidate, example, low, high = (a[wanted] for a in (candidate, example, low, high))
            candidate = renumbered[candidate]
        present = np.zeros(len(self._examples), bool)
        present[example] = True
        cell = (present.cumsum() - 1)[example] * len(kept) + candidate
        order = cell.argsort(kind="stable")
        cell, low, high = cell[order], low[order], high[order]
        if repeats := int(np.count_nonzero(cell[1:] == cell[:-1])):
            first = np.flatnonzero(np.diff(cell, prepend=-1))
            times = np.diff(first, append=len(cell))
            low, high = (np.add.reduceat(bound, first, dtype=np.int64) for bound in (low, high))
            cell, low, high = cell[first], low // times, -(-high // times)
        example, candidate = np.divmod(cell, len(kept))
        return _Results(candidate, example, low, high), repeats, np.flatnonzero(present)


def _grids(results: _Results, candidates: int, examples: int) -> Iterator[NDArray[np.int32]]:
    """Both bounds by candidate and example, a stretch at a time. What is missing is a loss of 1."""
    step = max(1, CELLS_AT_ONCE // candidates)
    for start in range(0, examples, step):
        span = slice(*results.example.searchsorted([start, start + step]))
        grid = np.full((2, candidates, min(step, examples - start)), ONE, np.int32)
        place = results.candidate[span], results.example[span] - start
        grid[0][place], grid[1][place] = results.low[span], results.high[span]
        yield grid


def _disagreement(names: Sequence[str], layout: Layout, column: int, earlier: str) -> str:
    """Why rows that share an id cannot be repeats of one example, and what to do."""
    name, ids = names[column], [names[position] for position in layout.ids]
    plain = column_names.plain(name)
    where = f"--where {quoted(f'{name}={earlier}')}"
    if column == layout.label or plain == "doc_hash":
        fix = "the id does not stand for one example throughout; name the right columns with --id"
    elif column_names.MEASURE.fullmatch(plain):
        fix = f"choose one, as in {where}"
    else:
        both = " ".join(f"--id {quoted(each)}" for each in (name, *ids))
        fix = f"give {both} if they are different examples, or choose one, as in {where}"
    return f"differs from {quoted(earlier)} in another row with the same {quoted_list(ids)}; {fix}"


def ragged(covered: dict[str, int], examples: int, lacking: str | None = None) -> InputError:
    """Keeping only the examples that all candidates have would change the population."""
    worst = min(covered, key=covered.__getitem__)
    full = sum(count == examples for count in covered.values())
    instance = "" if lacking is None else f" (it lacks {quoted(lacking)}, for one)"
    ways = ["count each missing result as an error (--missing error)"]
    ways += [f"keep the {full:,} that have them all (--missing exclude)"] if full else []
    return InputError(
        f"the candidates were not scored on the same examples: {len(covered) - full:,} of "
        f"{len(covered):,} lack some of the {examples:,}, and {quoted(worst)} has only "
        f"{covered[worst]:,}{instance}. Score the rest, {', '.join(ways)}, or choose candidates "
        "(--only, --exclude) or a task (--where COL=VALUE)"
    )


def repeat_notes(repeats: int) -> list[str]:
    note = f"Averaged {counted(repeats, 'repeated result')}, so that each example counts once."
    return [note] if repeats else []
