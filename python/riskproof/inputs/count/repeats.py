"""Settling what the examples are. A row is a new example only if nothing shows that it is a repeat,
and rows are averaged only if nothing shows that they are not repeats."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import PurePath

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.count.census import VALUES_KEPT, Census, Pair, Sharing
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, GROUP, LABELS, Part
from riskproof.inputs.count.profile import ENOUGH
from riskproof.inputs.count.roles import Roles, Side
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import NO_ID, Fault, Places
from riskproof.shards import Shards
from riskproof.text import option, quoted, quoted_list

_IDENTIFYING = (Hint.ID, Hint.EXAMPLE, Hint.TEXT, Hint.CLUSTER)
_ROW_NUMBERS = (Hint.INDEX, Hint.POSITION)
_YES = ("1", "true", "yes", "y", "t")
_GROUPS = (Hint.GROUP, Hint.ORIGIN, Hint.MEASURE, Hint.SETTING, Hint.CANDIDATE)
_FIXED = (Hint.EXAMPLE, Hint.GROUP, Hint.MEASURE, Hint.TRUTH)
"""An example has one value of these, whichever the candidate."""
UNCHECKED = "No column identifies the examples, so repeats went unchecked."


def refuse_splits(roles: Roles, side: Side, values: Sequence[str]) -> None:
    """Training rows flatter a candidate, whatever the column that marks them is called."""
    if len(values) < 2 or side.hint in (Hint.TRUTH, Hint.FILE):
        return
    held_out, training = (
        names.splits_among(values),
        [v for v in values if names.plain(v) == "train"],
    )
    if side.hint is Hint.SPLIT:
        marks_training = names.split_of(side.name) == "train"
        held_out = sorted(values, key=lambda v: (v.lower() in _YES) == marks_training)
    elif names.plain(side.name) == "split" and all(map(str.isdigit, values)):
        held_out = ["VALUE"]
    elif training and (len(values) == 2 or names.plain(side.name) == "split"):
        held_out = held_out or [value for value in values if value not in training]
    if held_out:
        may_be_scores = side.hint is Hint.SPLIT and roles.shape == "wide"
        other = f", or {option('--only', '*', side.name)} if it is a candidate" * may_be_scores
        raise InputError(
            f"{roles.source}: {quoted(side.name)} marks splits of the data, {quoted_list(values)}; "
            f"give {side.choosing(held_out[0])} to read the held-out rows{other}"
        )


class Repeats:
    """The checks on one input. `parts` each have all the rows of their examples."""

    def __init__(
        self, parts: Shards[Part], tables: Sequence[Roles], reading: Reading, places: Places
    ) -> None:
        self._parts, self._reading, self._places, self._roles = parts, reading, places, tables[0]
        self._ids = self._roles.named(self._roles.ids)
        self._naming = self._roles.named(self._roles.candidate)
        self._sides = {side.name: side for roles in tables for side in roles.sides.values()}
        if (label := self._roles.label) is not None:
            self._sides[LABELS] = Side(self._roles.names[label], Hint.TRUTH)
        if (column := self._roles.grouping) is not None:
            hint = Hint.SPLIT if self._roles.hints[column] is Hint.SPLIT else Hint.GROUP
            hint = Hint.TRUTH if self._roles.by_label else hint
            self._sides[GROUP] = Side(self._roles.names[column], hint)
        self._files = [name for name, side in self._sides.items() if side.hint is Hint.FILE]
        self._draws = reading.repeats == "draws"
        taking = partial(Census.take, list(self._sides), self._draws)
        self.census = Census.total(parts.summaries(taking))
        self._pairs, self._sharing = self.census.pairs, cache(partial(_sharing, parts))
        self._varied = {k: found for k in self._sides if len(found := self.census.values(k)) > 1}

    def check(self) -> None:
        for key, columns in [(EXAMPLE, self._ids), (CANDIDATE, self._naming)]:
            if (void := self._pairs.get(("void", key))) and len(columns) == 1:
                raise self._refusal(void, columns[0], NO_ID)
        for key, values in self._varied.items():
            refuse_splits(self._roles, self._sides[key], values)
        if GROUP in self._sides:
            self._check_groups(self._sides[GROUP].name)
        if self._files and self._naming:
            _refuse_splits_as_files(self._places.sources)
        for key in self._varied:
            if (pair := self._pairs.get(("within", key))) and not self._may_differ(key):
                raise self._not_repeats(self._sides[key], pair)
        for key, side in self._sides.items():
            if ("within", key) in self._pairs:
                continue
            if (pair := self._pairs.get(("across", key))) and side.hint in _FIXED:
                raise self._other_examples(side, pair)
            if self._shows_repeats(key):
                raise self._not_independent(key)
        settled = self._reading.repeats or self._roles.logged
        if (pair := self._pairs.get(("repeat", EXAMPLE))) and not settled:
            self._check_numbers(pair)

    def notes(self) -> Iterator[str]:
        identified = bool(self._ids)
        for key, values in self._varied.items():
            side, fixed = self._sides[key], ("across", key) not in self._pairs
            pooled = side.hint is Hint.TASK or (fixed and side.hint in _GROUPS)
            if fixed and side.hint is None and (len(values) < ENOUGH or side.holds == "words"):
                pooled = self._sharing(key).most > 1
            if pooled and key != GROUP:
                weighing = f"{option('--by', side.name)} weighs them equally, and "
                weighing *= fixed and GROUP not in self._sides
                yield (
                    f"Pooled {len(values)}{' or more' * (len(values) == VALUES_KEPT)} values of "
                    f"{quoted(side.name)}: {quoted_list(values)} ({weighing}"
                    f"{side.choosing(values[0])} reads one)."
                )
            elif side.hint in _IDENTIFYING or side.holds in ("codes", "sentences"):
                identified = identified or self._sharing(key).most == 1
        if not identified:
            yield UNCHECKED

    def _check_groups(self, column: str) -> None:
        noun = "cluster" if self._reading.by is None else "group"
        if void := self._pairs.get(("void", GROUP)):
            raise self._refusal(void, column, f"names no {noun}; every example needs one")
        if pair := self._pairs.get(("across", GROUP)):
            problem = (
                f"differs from {quoted(pair.earlier)} in another row with the same "
                f"{quoted_list(self._ids)}, but an example is in just one {noun}; "
            )
            advice = "correct it"
            if self._roles.hints[self._roles.names.index(column)] is Hint.TASK:
                advice = "pass the logs of tasks that share no example"
            elif ("within", GROUP) in self._pairs:
                advice += f", or give {option('--id', column, *self._ids)} if they are two"
            raise self._refusal(pair, column, problem + advice)

    def _may_differ(self, key: str) -> bool:
        """Whether rows that differ in this column can still be repeats."""
        hint, reading = self._sides[key].hint, self._reading
        if hint in (Hint.COUNTER, Hint.TASK):
            return not self._draws
        if hint in (*_ROW_NUMBERS, Hint.MEASURE, Hint.SETTING):
            return hint in _ROW_NUMBERS
        if hint is Hint.FILE:
            return self._told_by_counters()
        # A value that every example has is a setting, unless it only turns up by chance.
        setting = self._sharing(key).most == self.census.examples
        if hint is Hint.DETAIL:
            return not setting or self._by_chance(key) or self._told_by_counters()
        if reading.id and reading.repeats == "average" and (hint is Hint.TRUTH or not setting):
            return True  # the rows of a cluster differ in many ways
        if hint is None:
            return self._by_chance(key) or (not setting and self._told_by_counters())
        finer_id = hint in (Hint.ID, Hint.CLUSTER) and self._sharing(key).most == 1
        return finer_id and bool(reading.id or self._draws)

    def _told_by_counters(self) -> bool:
        """Whether counters tell all the repeats apart, as when each file has one seed."""
        counters = [name for name, side in self._sides.items() if side.hint is Hint.COUNTER]
        return all(self._parts.summaries(lambda part: part.are_told_apart(counters)))

    def _by_chance(self, key: str) -> bool:
        """Whether each candidate's repeats, equal in number, sometimes agree, as outcomes do."""
        census = self.census
        agree = all(census.varying[key, name] < count for name, count in census.covered.items())
        return agree and len(census.times) == len(census.rows)

    def _shows_repeats(self, key: str) -> bool:
        """Whether examples that share a value of this column may be one, or hang together."""
        side = self._sides[key]
        if key not in self._varied and side.hint not in (Hint.ID, Hint.EXAMPLE):
            return False
        if side.hint not in (None, Hint.COUNTER, *_IDENTIFYING, *_ROW_NUMBERS):
            return False
        if self._draws and side.hint in (Hint.EXAMPLE, Hint.TEXT, *_ROW_NUMBERS):
            return False  # one example can be drawn twice
        if EXAMPLE not in (shared := self._sharing(key)).pairs:
            return False
        if self._reading.cluster is not None and (
            GROUP not in shared.pairs
            or (side.hint is Hint.COUNTER and self._sharing(GROUP).most > 1)
        ):
            return False  # they are in one cluster, or it counts the rows of each
        if ("across", key) in self._pairs:  # it describes the run, unless each has many values
            return side.hint in _IDENTIFYING and shared.values > max(ENOUGH, len(self.census.rows))
        if side.hint in _ROW_NUMBERS:  # these start again where tables were put together
            return LABELS not in shared.pairs
        if side.hint is Hint.COUNTER:  # planned repeats, with nothing to say of which example
            return len(shared.sizes) == 1
        if side.hint is not None or (side.holds == "sentences" and shared.values > 2):
            return True
        if shared.values < ENOUGH:  # so few are groups, such as tasks
            return False
        if len(shared.sizes) == 1 or side.holds == "codes":
            return True
        if side.holds == "integers" and shared.ends:  # lengths and counts are scattered, with gaps
            return side.in_runs or max(shared.ends) - min(shared.ends) < shared.values
        return side.holds == "words" and shared.values * ENOUGH > self.census.examples

    def _not_repeats(self, side: Side, pair: Pair) -> InputError:
        naming = option("--candidate", *(self._naming or self._files), side.name)
        choose = f"{side.choosing(pair.earlier)} to read one"
        settings = f"{naming} if they are candidates"
        if self._roles.shape == "wide":
            settings = f"{choose}, and count the candidates of the others in --tried"
        examples = f"{option('--id', side.name, *self._ids)} if they are different examples"
        repeats = f"{option('--ignore', side.name)} if they are repeats"
        ways: dict[Hint | None, list[str]] = {
            Hint.MEASURE: [choose],
            Hint.SETTING: [settings],
            Hint.FILE: [settings, repeats],
            Hint.DETAIL: [settings, repeats],
            Hint.GROUP: [examples, choose],
            Hint.EXAMPLE: [f"{option('--id', side.name)} to tell the examples by this column"],
            Hint.ID: [f"{option('--id', side.name)} if it identifies the example", repeats],
            Hint.TRUTH: ["--id COL for each column that it takes to identify an example"],
            Hint.COUNTER: ["--repeats average, as they are repeats"],
            Hint.TASK: ["--repeats average, as they are repeats"],
        }
        advice = ", or ".join(ways.get(side.hint, [settings, examples, repeats]))
        same = f"in another row with the same {quoted_list(self._ids)}"
        return self._refusal(
            pair, side.name, f"differs from {quoted(pair.earlier)} {same}; give {advice}"
        )

    def _other_examples(self, side: Side, pair: Pair) -> InputError:
        problem = (
            f"differs from {quoted(pair.earlier)} in another row with the same "
            f"{quoted_list(self._ids)}, so the candidates were not scored alike; score them again, "
            "or name another id with --id"
        )
        if side.hint is not Hint.TRUTH:
            problem += f", or give {option('--ignore', side.name)} if it only describes the run"
        return self._refusal(pair, side.name, problem)

    def _not_independent(self, key: str) -> InputError:
        side, shared = self._sides[key], self._sharing(key)
        pair = shared.pairs[EXAMPLE if self._reading.cluster is None else GROUP]
        few = shared.values < ENOUGH
        advice = f"{option('--id', side.name)} --repeats average to count each value as one example"
        fixed = ("across", key) not in self._pairs and not self._lacks_values(key)
        if fixed and self._reading.by is None and side.hint not in (Hint.COUNTER, *_ROW_NUMBERS):
            advice = f"{option('--cluster', side.name)} to allow for that, or {advice}"
        if side.hint is Hint.COUNTER and few:
            advice = f"{side.choosing(pair.text)} to read one"
        rare = ENOUGH * (self.census.examples - shared.values) < self.census.examples
        if few or rare or side.hint not in _IDENTIFYING or ("across", key) in self._pairs:
            advice += f", or {option('--ignore', side.name)} if the rows are unrelated"
        return self._again(pair, side.name, f", so the rows may not be independent; give {advice}")

    def _lacks_values(self, key: str) -> bool:
        return not all(self._parts.summaries(lambda part: bool(part[key].filled.all())))

    def _check_numbers(self, pair: Pair) -> None:
        """Planned repeats come in equal numbers. Traffic does not, and its weights matter."""
        counts = [count for _, count in self.census.times]
        if len(counts) > len(self.census.rows):
            advice = (
                f", and examples have from {min(counts)} to {max(counts)} rows; give --repeats "
                "average to count each id once, or --repeats draws if each row is a new draw"
            )
            raise self._again(pair, "/".join(self._ids), advice)
        if self._roles.shape == "wide" and not self._reading.id:
            advice = f"; give {option('--id', *self._ids)} to average the repeats of each example"
            raise self._again(pair, self._ids[0], advice)

    def _again(self, pair: Pair, column: str, advice: str) -> InputError:
        earlier = self._places(pair.earlier_row, beside=pair.row)
        return self._refusal(pair, column, f"is also in {earlier}{advice}")

    def _refusal(self, pair: Pair, column: str, problem: str) -> InputError:
        return self._places.refusal(Fault(pair.row, column, pair.text, problem))


def _refuse_splits_as_files(paths: Sequence[str]) -> None:
    """A folder or file such as `split=train` marks its rows as well as a column would."""
    if splits := names.splits_among(part for path in paths for part in PurePath(path).parts):
        raise InputError(
            f"{quoted_list(splits)} look like splits of the data; pass only the held-out results, "
            f"{quoted(splits[0])}, or give --ignore file to pool them"
        )


def _sharing(parts: Shards[Part], key: str) -> Sharing:
    regrouped = parts.regroup(partial(Part.split, key=key), Part.join)
    return Sharing.total(regrouped.summaries(partial(Sharing.take, key)))
