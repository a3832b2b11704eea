"""From a table's header and the options to its schema. Nothing here sees a cell."""

from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import LABEL, Reading, Recount
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.schema import Cells, Layout, Schema, Value
from riskproof.inputs.selection import chosen, may_be_chosen
from riskproof.inputs.table import Table
from riskproof.messages.text import option, quoted, quoted_list

GRADES = (Hint.RIGHT, Hint.WRONG, Hint.SCORE, Hint.LOSS)
LIKE_THE_RESULT = (*GRADES, Hint.METRIC, Hint.PREDICTION)
_DIRECTED: dict[Hint, Cells] = {Hint.RIGHT: "scores", Hint.WRONG: "losses"}
_HOLDING = {
    "scores": (Hint.RIGHT, Hint.SCORE),
    "losses": (Hint.WRONG, Hint.LOSS),
    "predictions": (Hint.PREDICTION,),
}
_SAY_WHAT = "predictions (--label COL), 1 for right (--scores) or 1 for wrong (--losses)"


def hints_of(table: Table) -> dict[str, Hint]:
    """What each column's reader, or else its name, says of it."""
    hints = {name: table.hints.get(p) or names.hint(name) for p, name in enumerate(table.names)}
    if len(hints) < len(table.names):
        [(name, times)] = Counter(table.names).most_common(1)
        raise Refusal(
            Check.REPEATED_NAME,
            f"{table.source}: {times} columns are named {quoted(name)}; rename one or, if pandas "
            "saved a MultiIndex, keep one row of names",
        )
    return hints


class Header:
    """A table's columns. Options take theirs first, and those still `free` go by their names."""

    def __init__(self, table: Table, reading: Reading, measured: Sequence[str] = ()) -> None:
        """`measured` are the columns that measures, or `--human`, name."""
        self.source = table.source
        self.reading = reading
        self.declared = table.schema
        self.names = table.names
        self.hints = self._hints_of(table)
        self.measured = measured
        self.values: Sequence[str] = self._find([reading.value] if self._has_value_option() else [])
        if self.declared:
            self.hints |= dict(self.declared.aside)
            self.values = self.declared.counted
        elif not self.values:
            self._affirm(table.owner)
        self.free = dict.fromkeys(self.names)
        self._take([*self.values, *measured])
        self.ignored = self._take(self._find(reading.ignore))
        self.candidate = self._take(self._find(reading.candidate))
        self.label = None if self.declared else self._label()
        self.grouping = self._grouping()
        self.ids = self._take(self._ids())
        for column in measured:
            if column in (*self.ids, *self.candidate, *self.ignored, self.label):
                raise InputError(f"{quoted(column)} has another role, so it cannot be measured")
        self.where = [(self._find([name])[0], value) for name, value in reading.where]
        described = (*LIKE_THE_RESULT, Hint.CANDIDATE)
        self._take([name for name, _ in self.where if self.hints[name] not in described])
        if not (self.candidate or self.declared):
            self.candidate = self._take(self._hinted(Hint.CANDIDATE))

    def schema(self, alone: bool) -> Schema:
        """The role of every column. `alone` says that the table is the whole input."""
        if alone and self.is_leaderboard():
            return self.leaderboard()
        if self.reading.unit or self.reading.places is not None:
            raise InputError("--unit and --places describe a leaderboard, which needs --examples M")
        return self.wide() if self.is_wide(alone) else self.long(alone)

    def _hints_of(self, table: Table) -> dict[str, Hint]:
        """The hint of each column."""
        return hints_of(table)

    def _has_value_option(self) -> bool:
        """Whether `--value` names a column of this table.

        A log's reader has already chosen its metric by that option.
        """
        return self.reading.value is not None and self.declared is None

    def _affirm(self, owner: str) -> None:
        """Hint as results the columns that are known to be candidates.

        They are those that the options or a certificate name as such.
        """
        listed = self.reading.listed if isinstance(self.reading, Recount) else ()
        if len(listed) == 1 and self.hints.get(listed[0]) in LIKE_THE_RESULT:
            self.values = listed  # a lone candidate with no id is named after its column
        affirmed = self.reading.affirmed.intersection(self.names).difference(self.values)
        is_after_file = owner in listed and affirmed == {owner}
        if is_after_file and any(hint in LIKE_THE_RESULT for hint in self.hints.values()):
            return  # the candidate is named after its file, whatever else has that name
        for name in affirmed:
            self.hints[name] = Hint.RESULT

    def _find(self, wanted: Iterable[str | None]) -> list[str]:
        """The header's own names for some columns, which must be there."""
        return [self.names[names.require(self.source, self.names, str(name))] for name in wanted]

    def _take(self, columns: Sequence[str]) -> Sequence[str]:
        """Mark these columns as no longer free, and return them."""
        for column in columns:
            self.free.pop(column, None)
        return columns

    def _hinted(self, *hints: Hint) -> list[str]:
        """The free columns that have one of these hints."""
        return [column for column in self.free if self.hints[column] in hints]

    def _label(self) -> str | None:
        """The column of right answers. It stays free, as scores have no use for it."""
        if self.reading.label is not None:
            return self._find([self.reading.label])[0]
        position = names.find(self.names, LABEL)
        named = None if position is None else self.names[position]
        if named in self._hinted(Hint.TRUTH, Hint.NESTED):
            return named
        truths = self._hinted(Hint.TRUTH)
        return truths[0] if len(truths) == 1 else None

    def _grouping(self) -> str | None:
        """The column of groups or clusters, which may not be one of candidates or results."""
        if self.reading.grouping is None:
            return None
        by_label = self.reading.grouping == LABEL and self.label is not None
        [column] = self._find([self.label if by_label else self.reading.grouping])
        hint = self.hints[column]
        flag = self.reading.grouping_flag
        results = (*self.values, *self.measured, *self._hinted(*GRADES))
        if column in self.candidate or (hint is Hint.CANDIDATE and not self.candidate):
            problem = f"names the candidates, but {flag} takes a column that describes the examples"
        elif hint is Hint.RESULT or column in results:
            problem = "holds a candidate's results, and no bound holds for groups made by those"
        else:
            return self._take([column])[0]
        raise Refusal(Check.CHOSEN_BY_RESULT, f"{self.source}: {quoted(column)} {problem}")

    def _ids(self) -> Sequence[str]:
        """The columns that identify an example.

        Of several ids, the one whose name is the finest. The checks look at the others.
        """
        if self.reading.id:
            return self._named_ids()
        if self.declared:
            return self.declared.ids
        found = sorted(self._hinted(Hint.ID), key=_coarseness) or self._hinted(Hint.EXAMPLE)
        return [column for column in found if column != self.label][:1]

    def _named_ids(self) -> list[str]:
        """The columns that `--id` names."""
        ids = self._find(self.reading.id)
        counters = [column for column in ids if self.hints[column] is Hint.COUNTER]
        if counters and len(ids) > 1 and self.reading.repeats != "draws":
            others = [column for column in ids if column not in counters]
            raise Refusal(
                Check.COUNTER_AS_ID,
                f"{self.source}: {quoted_list(counters)} numbers the repeats of an example, so it "
                "is part of its id only if each row is an independent draw",
                proposals=[{"id": others, "repeats": "average"}, {"repeats": "draws"}],
            )
        return ids

    # The layout

    def is_leaderboard(self) -> bool:
        """Whether the rows are candidates. If they are examples, `--examples` is their number."""
        reading = self.reading
        if reading.examples is None or self.declared or self.ids or self.label is not None:
            return False
        return bool(self.candidate or self.values or self._hinted(*GRADES, Hint.METRIC))

    def is_wide(self, alone: bool) -> bool:
        """Whether each candidate has a column. In several files, it takes two such columns."""
        if self.values or self.measured or self.candidate:
            return False
        candidates = self._wide_candidates()
        if self._hinted(*LIKE_THE_RESULT):
            return bool(self._hinted(Hint.RESULT)) or self._only_chooses(candidates)
        return alone or len(candidates) > 1 or bool(self._hinted(Hint.RESULT))

    def _only_chooses(self, candidates: Sequence[str]) -> bool:
        """Whether `--only` has patterns for these columns, and not for one named like a result."""
        wanted = [name for name in self.free if may_be_chosen(name, self.reading)]
        return bool(self.reading.only and wanted) and set(wanted) <= set(candidates)

    def _wide_candidates(self) -> list[str]:
        """The columns of a wide table that are candidates.

        They are those of unknown name. Names such as `gpt_answer` or `gpt_correct` count too, the
        second only if no candidate has a plain name.
        """
        hints = [Hint.UNKNOWN, Hint.RESULT]
        if self._predicts():
            hints.append(Hint.ANSWER)
            if self.label is not None and self.hints[self.label] is Hint.NESTED:
                hints.append(Hint.NESTED)
        elif not self._hinted(Hint.UNKNOWN):
            hints.append(Hint.DERIVED)
        return [column for column in self._hinted(*hints) if column != self.label]

    def _predicts(self) -> bool:
        """Whether the cells are predictions, to be compared with a label."""
        return self.label is not None and self._cells() in (None, "predictions")

    def _cells(self) -> Cells | None:
        """What the options say that the cells are."""
        return self.reading.cells

    def wide(self) -> Schema:
        """The schema of a table with a column for each candidate."""
        cells = self._cells() or "predictions"
        if cells == "predictions" and self.label is None:
            raise self._undeclared("the cells are")
        if cells != "predictions" and self.label in self.free and names.plain(self.label) == LABEL:
            raise Refusal(
                Check.LABEL_BESIDE_SCORES,
                f"{self.source} has a column {quoted(self.label)}, so its cells look like "
                f"predictions, and not like {cells}",
                [self.label],
            )
        candidates = self._take(self._wide_candidates())
        if not candidates:
            message = f"{self.source} has no column of a candidate"
            raise Refusal(Check.WHICH_RESULT, message, [c for c in self.free if c != self.label])
        kept = chosen(candidates, self.reading)
        self._refuse_other_direction(kept, cells)
        left_out = sorted(set(candidates).difference(kept), key=self.names.index)
        return self._schema("wide", self._values(kept, cells), left_out)

    def long(self, alone: bool) -> Schema:
        """The schema of a table with a row for each candidate and example."""
        joined = bool(self.candidate) or not alone
        values = self.declared.values if self.declared else self._long_values(not joined)
        if joined and not self.ids:
            self.ids = self._take(self._hinted(Hint.INDEX)[:1])
        if joined and not self.ids:
            raise Refusal(
                Check.NO_ID,
                f"{self.source} has no column that identifies the example; name it with --id COL, "
                "or give --examples M if each row sums up one candidate",
            )
        return self._schema("long", values)

    def _long_values(self, may_be_wide: bool) -> Sequence[Value]:
        """What is read of a table that is not wide. `may_be_wide` says that it still could be."""
        column, cells = self._result(may_be_wide)
        return self._values([column], cells)

    def _values(self, columns: Sequence[str], cells: Cells) -> Sequence[Value]:
        """What is read of the columns that hold the results."""
        return [Value(tuple(columns), cells, self.reading.range)]

    def leaderboard(self) -> Schema:
        """The schema of a table with a row for each candidate."""
        if self.reading.range or self.grouping is not None:
            flag = "--range" if self.reading.range else self.reading.grouping_flag
            raise Refusal(
                Check.NOT_A_COUNT,
                f"{self.source} is read as a leaderboard, whose rows are counts of right or wrong "
                f"answers; {flag} needs the result on each example",
            )
        if not self.candidate:
            self.candidate = self._take(self._hinted(Hint.UNKNOWN, Hint.POSITION, Hint.INDEX)[:1])
        values = self._long_values(may_be_wide=False)
        return self._schema("leaderboard" if self.candidate else "long", values)

    # The one column of results

    def _result(self, may_be_wide: bool) -> tuple[str, Cells]:
        """The one column of results, and what its cells are."""
        column = self._the_one(self.values or self._possible_results(may_be_wide), may_be_wide)
        hint = names.hint(names.without_split(column))
        cells = self.reading.cells or _DIRECTED.get(hint)
        if cells is None and self.label is not None:
            if hint in (*GRADES, Hint.METRIC):
                raise self._scores_beside_label(column)
            cells = "predictions"
        if cells is None:
            raise self._undeclared(f"{quoted(column)} holds", [column])
        if not self.values:
            self._refuse_other_direction([column], cells)
        return column, cells

    def _the_one(self, found: Sequence[str], may_be_wide: bool) -> str:
        """The column of results, unless none was found, or several."""
        if len(found) != 1 or (not self.values and names.split_of(found[0]) == "train"):
            listed = quoted_list(found or list(self.free), 8)
            message = f"{self.source}: {listed} could be the result (--value COL)"
            if may_be_wide and len(found) > 1:
                message += ", or each could be a candidate"
            raise Refusal(Check.WHICH_RESULT, message, found or list(self.free))
        return found[0]

    def _possible_results(self, may_be_wide: bool) -> list[str]:
        """The columns whose names best fit a result, and any that could as well be meant."""
        unknown = [column for column in self._hinted(Hint.UNKNOWN) if column != self.label]
        found = self._named_results()
        if not found:
            derived = self._hinted(Hint.ANSWER if self._predicts() else Hint.DERIVED, Hint.RESULT)
            return unknown + derived
        if self.hints[found[0]] is not Hint.PREDICTION:
            found += self._hinted(Hint.DERIVED)
        if may_be_wide and not isinstance(self.reading, Recount):
            found += unknown
        return found

    def _named_results(self) -> list[str]:
        """The columns whose names best suggest a result."""
        failures = [c for c in self._hinted(Hint.LOSS) if self._hint_aside(c) is Hint.FAILURE]
        grades = [column for column in self._hinted(*GRADES) if column not in failures]
        predictions = self._hinted(Hint.PREDICTION)
        if self.reading.cells is not None:
            fitting = self._hinted(*_HOLDING[self.reading.cells])
            other = predictions if self.reading.cells != "predictions" else []
            return fitting or grades or self._hinted(Hint.METRIC) or failures or other
        if all(self.hints[column] in _DIRECTED for column in grades):
            # An accuracy beside its error rate, as `top1` beside `top1_err`, is one result. Beside
            # a label, it knows better than a comparison of texts which answers are right.
            grades = self._hinted(Hint.RIGHT) or grades
            if grades:
                return grades
        grades = grades or self._hinted(Hint.METRIC)
        if self.label is not None:
            return predictions + grades or failures
        return grades or predictions or failures

    def _refuse_other_direction(self, columns: Sequence[str], cells: Cells) -> None:
        """Refuse scores that are named like losses, and the reverse."""
        if cells == "predictions":
            return
        other = "losses" if cells == "scores" else "scores"
        named = [c for c in columns if self.hints[c] is not Hint.UNKNOWN]
        contrary = [c for c in named if _direction(c, self.hints[c]) == other]
        if contrary:
            raise Refusal(
                Check.WRONG_DIRECTION,
                f"{self.source}: by its name, {quoted_list(contrary)} holds {other}, not {cells}",
                proposals=[{cells: False, other: True}] if contrary == named else [],
            )

    def _undeclared(self, subject: str, columns: Sequence[str] = ()) -> Refusal:
        """The refusal of cells of which nothing says what they are."""
        message = f"{self.source}: say whether {subject} {_SAY_WHAT}"
        return Refusal(Check.UNDECLARED_CELLS, message, columns)

    def _scores_beside_label(self, column: str) -> Refusal:
        """The refusal of a column that may be either a grade or a model's confidence."""
        return Refusal(
            Check.UNDECLARED_CELLS,
            f"{self.source}: {quoted(column)} stands beside the labels {quoted(self.label)}, so it "
            "may grade the answers, or be a model's confidence. If it is the probability of "
            "the positive class, give --metric auc or --metric brier",
            [column],
        )

    def _schema(
        self, layout: Layout, values: Sequence[Value], left_out: Sequence[str] = ()
    ) -> Schema:
        """The schema with these values, and with every column still free set aside."""
        predicts = [value.cells == "predictions" for value in values]
        if all(predicts) and self.reading.range:
            raise InputError(
                f"{self.source} is read as predictions, which are right or wrong; --range is the "
                "scale of --scores or --losses"
            )
        columns = [column for value in values for column in value.columns]
        self._refuse_conditions([*columns, *self.measured])
        label = self.label if any(predicts) else None
        self._take([*columns, *(name for name, _ in self.where), *filter(None, [label])])
        return msgspec.structs.replace(
            self.declared or Schema(layout, tuple(values)),
            label=label,
            ids=tuple(self.ids),
            candidate=tuple(self.candidate),
            grouping=self.grouping,
            where=tuple(self.where),
            left_out=tuple(left_out),
            aside=tuple((column, self._hint_aside(column)) for column in self.free),
            ignored=tuple(self.ignored),
        )

    def _hint_aside(self, column: str) -> Hint:
        """The hint of a column that is not itself the result."""
        return names.BESIDE_ANOTHER.get(names.plain(column), self.hints[column])

    def _refuse_conditions(self, results: Sequence[str]) -> None:
        """Refuse `--where` on the column of candidates, or on one of results."""
        for column, value in self.where:
            if column in self.candidate:
                pattern = "/".join(value if c == column else "*" for c in self.candidate)
                raise Refusal(
                    Check.CHOSEN_BY_RESULT,
                    "--where would hide the other candidates, which count as tried; give "
                    f"{option('--only', pattern)} in its place",
                    proposals=[{"only": [pattern], "where": {column: None}}],
                )
            if column in results:
                message = f"--where would choose the examples by their results, in {quoted(column)}"
                raise Refusal(Check.CHOSEN_BY_RESULT, message)


def _coarseness(column: str) -> int:
    """How coarse an id is by its name, from 0 for the finest to 2."""
    if names.fits(column, names.FINEST_ID):
        return 0
    return 2 if names.fits(column, names.COARSEST_ID) else 1


def _direction(column: str, hint: Hint) -> Cells | None:
    """What a column's name says of which way is better. A plain `score` may be either."""
    if hint is Hint.LOSS or (hint is Hint.DERIVED and names.fits(column, names.OF_LOSSES)):
        return "losses"
    if hint is Hint.DERIVED and names.fits(column, names.OF_SCORES):
        return "scores"
    return _DIRECTED.get(hint)
