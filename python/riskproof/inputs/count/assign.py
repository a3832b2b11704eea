"""Giving each column a role, from the options, the first rows and, last of all, its name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from riskproof import limits
from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.count.profile import ENOUGH, Head
from riskproof.inputs.count.roles import Roles, Side
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import GROUPINGS, LABEL, Reading
from riskproof.inputs.schema import Cells
from riskproof.inputs.selection import affirming, may_be_chosen
from riskproof.text import option, quoted, quoted_list

_SAY_WHAT = "predictions (--label COL), 1 for right (--scores) or 1 for wrong (--losses)"
_DIRECTED: dict[Hint | None, Cells] = {Hint.RIGHT: "scores", Hint.WRONG: "losses"}
_RESULTS = {
    "scores": (Hint.RIGHT, Hint.SCORE),
    "losses": (Hint.WRONG, Hint.LOSS),
    "predictions": (Hint.PREDICTION,),
}
_GRADES = (*_RESULTS["scores"], *_RESULTS["losses"])
_OUTCOMES = (*_GRADES, Hint.METRIC, Hint.DERIVED)
_UNREAD = (Hint.PREDICTION, Hint.ANSWER, Hint.NESTED)
"""These may differ between repeats and recur among examples, so they show nothing of either."""
_ANSWERS = (Hint.PREDICTION, Hint.ANSWER, Hint.TRUTH)
_HARMLESS = (Hint.EXAMPLE, Hint.TEXT, Hint.CANDIDATE, *_ANSWERS)
"""A column so named that holds results is a candidate: text cannot be mistaken for them."""
_NUMBERS = (Hint.ID, Hint.INDEX, Hint.POSITION, Hint.UNNAMED)
_OUTER_COLUMNS = 50
"""In a very wide table, what describes the rows is among so many first or last columns."""


def assign(reading: Reading, alone: bool, head: Head) -> Roles:
    """`alone` says that the table is the whole input."""
    columns = _Columns(head, reading)
    alone = alone and head.table.metric is None
    if reading.examples is not None and alone and (roles := columns.leaderboard()):
        return roles
    if reading.unit or reading.places is not None:
        raise InputError("--unit and --places describe a leaderboard, which needs --examples M")
    if not alone or reading.candidate or reading.value or columns.look_long():
        return columns.long(alone)
    return columns.wide()


def with_sides(roles: Roles, positions: Iterable[int], head: Head) -> Roles:
    """These columns hold no results. Keep those that could show something of the rows."""
    sides, aside = dict(roles.sides), set(positions)
    for position in sorted(aside - {*roles.unnamed}):
        name, hint = roles.names[position], roles.hints[position]
        if hint in _UNREAD or (hint is Hint.POSITION and roles.ids):
            continue
        if hint in (Hint.ID, Hint.EXAMPLE) and _counts_repeats(head, position):
            hint = Hint.COUNTER
        if hint is Hint.COUNTER and head[position].holds == "words":  # such as `run`: `baseline`
            hint = None
        if names.plain(name) in ("source", "subject") and head[position].holds == "codes":
            hint = None  # a document or a person, and no topic
        if hint in (Hint.DETAIL, *_OUTCOMES):  # with few values, it may be a setting or a size
            cells = head[position]
            few = len(cells.counts) < ENOUGH and not cells.is_measurement
            if (few and (hint is Hint.DETAIL or cells.is_text)) or roles.shape == "leaderboard":
                sides[position] = Side(
                    name, Hint.DETAIL, cells.holds if hint is Hint.DETAIL else None
                )
        elif hint is not None:
            sides[position] = Side(name, hint)
        elif not (cells := head[position]).is_measurement:
            sides[position] = Side(name, None, cells.holds, cells.is_in_runs)
    return replace(roles, sides=sides, values=[p for p in roles.values if p not in aside])


def _counts_repeats(head: Head, position: int) -> bool:
    """A sample is an example to some, and to others one of the answers to it."""
    named = names.plain(head.table.names[position]) in ("sample", "sample_id")
    return named and bool(head[position].numbers) and head[position].has_repeats


class _Columns:
    """The columns that have no role yet are `free`."""

    def __init__(self, head: Head, reading: Reading) -> None:
        self.head, self.reading = head, reading
        self.source, self.names = head.table.source, head.table.names
        if len(set(self.names)) < len(self.names):
            [(name, times)] = Counter(self.names).most_common(1)
            raise InputError(f"{self.source}: {times} columns are named {quoted(name)}; rename one")
        self.hints = [head.table.hints.get(p) or names.hint(n) for p, n in enumerate(self.names)]
        self.free = dict.fromkeys(range(len(self.names)))
        self.ignored = self._take(reading.ignore)
        self.conditions = [(self._find(name), value) for name, value in reading.where]
        self.label = self._label()
        self.candidate = self._take(reading.candidate)
        value = head.table.metric or reading.value
        self.value = self._take([] if value is None else [value])
        self.grouping = self._grouping()
        self.ids = self._take(reading.id) or self._claim(self._likeliest_id())
        counters = [position for position in self.ids if self.hints[position] is Hint.COUNTER]
        if counters and len(self.ids) > 1 and reading.repeats != "draws":
            raise InputError(
                f"{self.source}: {self._list(counters)} numbers the repeats of an example; leave "
                "it out of --id, unless each row is an independent draw (--repeats draws)"
            )
        for position in self._hinted(Hint.SPLIT):  # `test` may hold the results on that split
            self.hints[position] = (
                Hint.SPLIT if set(head[position].numbers) <= {0, 1} else Hint.DERIVED
            )
        for name in {*reading.affirmed, *reading.exclude}.intersection(self.names):
            self.hints[self.names.index(name)] = Hint.RESULT

    def _find(self, name: str) -> int:
        return names.require(self.source, self.names, name)

    def _take(self, wanted: Sequence[str]) -> list[int]:
        return self._claim(list(map(self._find, wanted)))

    def _claim(self, positions: list[int]) -> list[int]:
        for position in positions:
            self.free.pop(position, None)
        return positions

    def _hinted(self, *hints: Hint | None) -> list[int]:
        return [position for position in self.free if self.hints[position] in hints]

    def _named(self, positions: Iterable[int]) -> list[str]:
        return [self.names[position] for position in positions]

    def _list(self, positions: Iterable[int]) -> str:
        return quoted_list(self._named(positions), 8)

    def _label(self) -> int | None:
        if self.reading.label not in (None, LABEL):
            return self._take([str(self.reading.label)])[0]
        found = [
            p for p in self._hinted(Hint.TRUTH, Hint.NESTED) if names.plain(self.names[p]) == LABEL
        ]
        found = [p for p in found if self.names[p] == LABEL] or found
        return self._claim(found)[0] if len(found) == 1 else None

    def _grouping(self) -> int | None:
        if (name := self.reading.grouping) is None:
            return None
        position = self.label if name == LABEL and self.label is not None else self._find(name)
        hint, named = self.hints[position], self.names[position]
        if position in (self.candidate or self._hinted(Hint.CANDIDATE)):
            raise InputError(
                f"{self.source}: {quoted(named)} names the candidates, but "
                f"{self.reading.grouping_flag} takes a column that describes the examples"
            )
        chosen = named in (*self.reading.only, *self.reading.exclude)
        if position in self.value or hint is Hint.RESULT or chosen:
            raise self._grouped_by_results(position, sure=True)
        if position in self.free and hint in (*_OUTCOMES, Hint.PREDICTION):
            raise self._grouped_by_results(position, sure=hint is not Hint.DERIVED)
        return self._claim([position])[0]

    def _refuse_candidate_as_grouping(self) -> None:
        """Where any column of results would be a candidate."""
        if (position := self.grouping) is None or position in (self.label, *self.ignored):
            return
        unknown = self.hints[position] in (None, *_HARMLESS) and position not in self.ids
        apart = self.names[position] in GROUPINGS.values()
        if unknown and not apart and self._holds_results(position):
            raise self._grouped_by_results(position, sure=False)

    def _grouped_by_results(self, position: int, sure: bool) -> InputError:
        name = self.names[position]
        advice = f"; give {option('--ignore', name)} as well if it only describes the examples"
        return InputError(
            f"{self.source}: {quoted(name)} {'holds' if sure else 'looks like'} a candidate's "
            f"results, and no bound holds for examples grouped by those{'' if sure else advice}"
        )

    def _likeliest_id(self) -> list[int]:
        """The finest one, as the others are then checked for repeats."""
        found = [p for p in self._hinted(Hint.ID) if self.names[p] not in self.reading.affirmed]
        found = found or [p for p in self._hinted(Hint.EXAMPLE) if not self._holds_results(p)]
        if len(found) > 1:
            found = [p for p in found if not _counts_repeats(self.head, p)] or found
        return [max(found, key=lambda p: len(self.head[p].counts))] if len(found) > 1 else found

    def _holds_results(self, position: int) -> bool:
        if self.label is None or self.reading.cells in ("scores", "losses"):
            return self.head[position].is_result
        return self.head[position].has_classes_of(self.head[self.label])

    def _roles(
        self, shape: Literal["wide", "long", "leaderboard"], cells: Cells, values: list[int]
    ) -> Roles:
        for position, value in self.conditions:
            if position in self.candidate:
                pattern = "/".join(value if p == position else "*" for p in self.candidate)
                raise InputError(
                    "--where would hide the other candidates, which count as tried; "
                    f"give {option('--only', pattern)} in its place"
                )
            if position in values:
                raise InputError(
                    f"--where would choose the examples by their results, in {self._list(values)}"
                )
        if cells == "predictions" and self.reading.range:
            raise InputError(
                f"{self.source} is read as predictions, which are right or wrong; --range is the "
                "scale of --scores or --losses"
            )
        label = self.label if cells == "predictions" else None
        self._claim([*values, *(position for position, _ in self.conditions)])
        roles = Roles(
            self.source,
            self.names,
            self.hints,
            shape,
            cells,
            values,
            label,
            self.ids,
            self.candidate,
            self.conditions,
            self.ignored,
            unnamed=self._hinted(Hint.UNNAMED) if shape == "wide" else (),
            grouping=self.grouping,
            by_label=self.label is not None and self.grouping == self.label,
            logged=self.head.table.metric is not None,
        )
        return with_sides(roles, self.free, self.head)

    def look_long(self) -> bool:
        """Whether one column holds the results. A wide table may call a candidate `model`."""
        naming = [p for p in self._hinted(Hint.CANDIDATE) if not self._holds_results(p)]
        if self.label is None:
            return bool(naming or self._hinted(*_GRADES, Hint.METRIC))
        if not (naming or self._verdicts()):
            return False
        others = self._hinted(None, Hint.RESULT, *_ANSWERS)
        return sum(map(self._holds_results, others)) < 2 or bool(
            naming and self._hinted(*_GRADES, Hint.PREDICTION)
        )

    def _verdicts(self) -> list[int]:
        """Beside a label, these know better than a comparison of texts which answers are right."""
        if self.reading.cells == "predictions":
            return []
        return [p for p in self._hinted(*_DIRECTED) if self.head[p].is_result]

    def wide(self) -> Roles:
        cells = self.reading.cells or "predictions"
        if cells == "predictions" and self.label is None:
            raise self._no_label()
        if cells != "predictions" and self.label is not None and self.label != self.grouping:
            raise InputError(
                f"{self.source} has a column {self._list([self.label])}, so its cells look "
                f"like predictions; leave out --{cells}, or --ignore that column"
            )
        self._refuse_candidate_as_grouping()
        sure = [None, Hint.RESULT, Hint.PREDICTION if cells == "predictions" else Hint.DERIVED]
        if self.label is not None and self.hints[self.label] is Hint.NESTED:
            sure.append(Hint.NESTED)
        self._claim([position for position, _ in self.conditions])
        values = self._hinted(*sure)
        hinted = [p for p in self.free if self.hints[p] not in (*sure, *_NUMBERS, Hint.NESTED)]
        alike = list(filter(self._holds_results, hinted))
        values = sorted([*values, *(p for p in alike if self.hints[p] in _HARMLESS)])
        doubtful = [p for p in alike if self.hints[p] not in (*_HARMLESS, Hint.SPLIT)]
        if cells == "predictions":  # `a_correct` holds 0 and 1, and `focal_loss` any classes
            models = [
                p for p in doubtful if self.hints[p] is Hint.DERIVED and not self.head[p].is_result
            ]
            values, doubtful = sorted(values + models), [p for p in doubtful if p not in models]
        elif len(doubtful) == 1 and not values:  # nothing else can hold the results
            values, doubtful = doubtful, []
        elif doubtful and values:
            kinds = {self.head[p].holds for p in values[:ENOUGH]}
            doubtful = [p for p in doubtful if self.head[p].holds in kinds]
        if doubtful := [p for p in doubtful if may_be_chosen(self.names[p], self.reading)]:
            raise self._may_be_candidates(doubtful)
        if (ends := self.reading.range) and (ends[0] < 0 or ends[1] > 1):
            self._refuse_numbers_in_range(values)
        if not values:
            raise InputError(f"{self.source} has no column of a candidate")
        if not (self.reading.only or self.reading.exclude):
            limits.candidates(len(values))
        return self._roles("wide", cells, values)

    def _refuse_numbers_in_range(self, values: list[int]) -> None:
        """A wide range also has room for row numbers, and for flags beside the results."""
        outer = sorted({*values[:_OUTER_COLUMNS], *values[-_OUTER_COLUMNS:]})
        fitting = {p: cells for p in outer if (cells := self.head[p]).is_result}
        odd = [
            p
            for p, cells in fitting.items()
            if (cells.is_numbering and not cells.has_repeats)
            or (set(cells.counts) == {0, 1} and len(cells.cells) >= ENOUGH)
        ]
        doubtful = self._named(p for p in odd if self.hints[p] is None)
        doubtful = [name for name in doubtful if may_be_chosen(name, self.reading)]
        if doubtful and len(odd) < len(fitting):
            raise InputError(
                f"{self.source}: the cells of {quoted_list(doubtful)} look like flags or row "
                f"numbers; give {option('--ignore', *doubtful)} if it is no candidate, or "
                f"{affirming(doubtful, self.reading)} if it is one"
            )

    def _may_be_candidates(self, positions: Sequence[int]) -> InputError:
        named = self._named(positions)
        return InputError(
            f"{self.source}: the cells of {self._list(positions)} look like a candidate's, but the "
            f"name does not; give {option('--ignore', *named)} if it is none, "
            f"or {affirming(named, self.reading)} if it is one"
        )

    def long(self, alone: bool) -> Roles:
        self.candidate = self.candidate or self._claim(self._hinted(Hint.CANDIDATE))
        joined = bool(self.candidate) or not alone
        if joined and not self.ids:
            self.ids = self._claim(self._hinted(Hint.INDEX)[:1])
        if joined and not self.ids:
            raise self._no_id()
        if not (joined or self.value):
            self._refuse_candidate_as_grouping()
        value, cells = self._value(may_be_wide=not joined)
        graded = (
            cells != "predictions" and self.head[value].holds != "flags" if not self.ids else False
        )
        if graded and not self.value and self.grouping is None and len(self.names) > 1:
            raise self._no_id()  # each row may be a candidate's mean
        if not self.value and cells != "predictions":
            # With nothing to name a candidate, a second column of results may be a second one.
            lone = (None, Hint.RESULT) if not joined and self.label is None else ()
            rivals = self._hinted(Hint.DERIVED, *lone)
            self._refuse_rivals(value, [p for p in rivals if self.head[p].is_result], bool(lone))
        return self._roles("long", cells, [value])

    def leaderboard(self) -> Roles | None:
        """None if the rows are examples, whose number `--examples` then states."""
        if self.label is not None or self.reading.cells == "predictions" or self.reading.id:
            return None
        naming = self.candidate or self._hinted(Hint.CANDIDATE)
        if self.ids and not self.candidate:
            ids = self.head[self.ids[0]]
            if names.plain(self.names[self.ids[0]]) != "id" or ids.has_repeats:
                return None
        if not naming:
            columns = [*self._hinted(None, Hint.INDEX, Hint.POSITION), *self.ids]
            words = [p for p in columns if self.head[p].is_text or self.names[p] == "name"]
            naming = sorted(words, key=lambda p: names.plain(self.names[p]) != "name")[:1]
            if not words or (naming == self.ids and not self._has_rates()):
                return None
        if not (self.candidate or self._has_rates()) and self.head[naming[0]].has_repeats:
            return None
        if self.reading.range or self.grouping is not None:
            flag = "--range" if self.reading.range else self.reading.grouping_flag
            raise InputError(
                f"{self.source} is read as a leaderboard, whose rows are counts of right or wrong "
                f"answers; {flag} needs the result on each example"
            )
        self.candidate = self._claim(naming)
        value, cells = self._value(may_be_wide=False)
        if not self.value:
            rivals = [p for p in self._hinted(None, Hint.DERIVED) if self._is_like(p, value)]
            self._refuse_rivals(value, rivals, False)
        return self._roles("leaderboard", cells, [value])

    def _is_like(self, other: int, value: int) -> bool:
        """Whether a leaderboard's column has the result's unit, and its name or much its size."""
        if names.hint(names.without_split(self.names[other])) is self.hints[value] is not None:
            return True
        theirs, ours = self.head[other], self.head[value]
        return theirs.unit == ours.unit and 2 * sum(theirs.numbers) > sum(ours.numbers)

    def _has_rates(self) -> bool:
        """Whether the results are more than right or wrong, with no range to say why."""
        results = self.value or self._hinted(*_OUTCOMES) or self._hinted(None)
        return not self.reading.range and any(set(self.head[p].numbers) - {0, 1} for p in results)

    def _refuse_rivals(self, value: int, rivals: list[int], may_be_wide: bool) -> None:
        if set(rivals) - {value} or names.split_of(self.names[value]) == "train":
            raise self._which_value(sorted({value, *rivals}), may_be_wide)

    def _which_value(self, positions: Sequence[int], may_be_wide: bool) -> InputError:
        advice = "say with --value COL which holds the results on held-out examples"
        if may_be_wide and len(positions) > 1:
            named = affirming(self._named(positions), self.reading)
            advice += f", or give {named} if each is a candidate"
        elif len(positions) > 1 and not self.candidate:
            advice += ", or make one file of them all if each column is a candidate"
        return InputError(f"{self.source}: {self._list(positions)} could be the result; {advice}")

    def _value(self, may_be_wide: bool) -> tuple[int, Cells]:
        """The one column of results, and what they are."""
        cells = self.reading.cells
        if cells is None and self.label is not None:
            graded = self._hinted(*_GRADES) and not self._hinted(Hint.PREDICTION)
            if self.value:
                cells = None if self.hints[self.value[0]] in _DIRECTED else "predictions"
            elif not (self._verdicts() or graded):
                cells = "predictions"
        if cells == "predictions" and self.label is None:
            raise self._no_label()
        found = self.value or (self._hinted(*_RESULTS[cells]) if cells else self._grades())
        found = found or self._hinted(None, Hint.RESULT, *_ANSWERS, *_OUTCOMES)
        found = found or self._hinted(Hint.DETAIL)
        if len(found) > 1 and cells != "predictions":
            found = [p for p in found if self.head[p].numbers] or found
        if len(found) != 1:
            raise self._which_value(found or range(len(self.names)), may_be_wide)
        stated = _DIRECTED.get(names.hint(names.without_split(self.names[found[0]])))
        if self.head.table.metric is not None:
            stated = _DIRECTED.get(self.hints[found[0]])
        if cells and stated and stated != cells and self.reading.value is None:
            raise InputError(
                f"{self.source}: the name {self._list(found)} says that it holds {stated}, "
                f"not {cells}; give --{stated}, or name the column with --value"
            )
        if (cells := cells or stated) is None:
            raise InputError(f"{self.source}: say whether {self._list(found)} holds {_SAY_WHAT}")
        return found[0], cells

    def _grades(self) -> list[int]:
        """An accuracy beside its error rate, as `top1` beside `top1_err`, is one result."""
        if self.label is not None and self._verdicts():
            return self._verdicts()
        right, undirected = self._hinted(Hint.RIGHT), self._hinted(Hint.SCORE, Hint.LOSS)
        return right if right and not undirected else self._hinted(*_GRADES)

    def _no_id(self) -> InputError:
        needed = "--examples M" if self.reading.examples is None else "--candidate COL"
        return InputError(
            f"{self.source} has no column that identifies the example; name it with --id COL, or "
            f"give {needed} if each row sums up one candidate"
        )

    def _no_label(self) -> InputError:
        return InputError(
            f"{self.source} has no column {quoted(LABEL)}; it has "
            f"{quoted_list(self.names)}. Say what the cells are: {_SAY_WHAT}"
        )
