"""The schema of a table that is read for a metric, for measures, or with humans' grades."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.names import Hint
from riskproof.inputs.ratios import RATIOS
from riskproof.inputs.reading import Keywords, Reading
from riskproof.inputs.refusal import Check, Refusal, UnknownMeasure
from riskproof.inputs.roles import LIKE_THE_RESULT, Header, hints_of
from riskproof.inputs.schema import (
    MEASURED,
    OF_SCORES,
    USUAL_POSITIVE,
    WIDE_CELLS,
    Cells,
    Measure,
    MetricName,
    Schema,
    Value,
)
from riskproof.inputs.table import Table
from riskproof.messages.text import quoted

_MEASURABLE = (*LIKE_THE_RESULT, Hint.DERIVED, Hint.DETAIL, Hint.FAILURE, Hint.UNKNOWN)


def header_of(table: Table, reading: Reading) -> Header:
    """The columns of a table, ready to be given their roles under this reading."""
    if table.schema is not None:
        return Header(table, reading)
    _refuse_cross_validation(table)
    if reading.measures:
        return MeasuresHeader(table, reading)
    if reading.metric or reading.thresholded:
        return MetricHeader(table, reading)
    return Header(table, reading) if reading.human is None else HumanHeader(table, reading)


def _refuse_cross_validation(table: Table) -> None:
    """Refuse scikit-learn's `cv_results_`, and what its `cross_validate` returns."""
    columns = set(table.names)
    of_a_search = {"split0_test_score", "mean_test_score", "mean_fit_time"} & columns
    if of_a_search or {"fit_time", "score_time"} <= columns:
        raise Refusal(
            Check.CROSS_VALIDATION,
            f"{table.source} holds the scores of a cross-validation. Its folds share training "
            "rows, so they are not independent, and each scores another fit than the one that you "
            "would use. Score fitted models on held-out examples: riskproof.refit(search, N, "
            "X_train, y_train) fits a search's N best settings",
        )


def value_of(measure: Measure, columns: Sequence[str], reading: Reading) -> Value:
    """A measure that is read from the numbers in these columns. `--range` is its default scale."""
    is_unscaled = measure.real or measure.cut is not None
    ends = measure.range or (None if is_unscaled else reading.range)
    return Value(tuple(columns), measure.cells, ends, cut=measure.cut, real=measure.real)


class HumanHeader(Header):
    """A table in which people graded some of the rows, and perhaps a judge all of them."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self._human = table.names[names.require(table.source, table.names, str(reading.human))]
        super().__init__(table, reading, [self._human])

    def _hints_of(self, table: Table) -> dict[str, Hint]:
        """The hints of a table's columns, allowing for a column of a judge's grades.

        Otherwise a column called `judge` is taken to name the judge.
        """
        hints = hints_of(table)
        if not any(hints[c] in LIKE_THE_RESULT for c in hints if c != self._human):
            hints |= {column: Hint.SCORE for column in hints if names.plain(column) == "judge"}
        return hints

    def is_leaderboard(self) -> bool:
        return False

    def _long_values(self, may_be_wide: bool) -> Sequence[Value]:
        self.label = None  # grades are never compared with one
        if not (self.values or self._possible_results(may_be_wide=False)):
            self.values = [self._human]
        column, cells = self._result(may_be_wide=False)
        if cells == "predictions":
            raise InputError("--human holds grades, as --scores or --losses do; leave out --label")
        return [Value((column,), cells, self.reading.range, human=self._human)]


class MetricHeader(Header):
    """A table of labels and predictions, which are classes or else probabilities."""

    def _hints_of(self, table: Table) -> dict[str, Hint]:
        """The hints of a table's columns, allowing for columns of probabilities.

        Names such as `y_score` and `svm_proba` set a column aside, unless such are wanted.
        """
        hints = hints_of(table)
        for position, column in enumerate(table.names):
            if position in table.hints or not self.reading.takes_probabilities:
                continue
            if self._is_probability(column):
                hints[column] = Hint.SCORE
            elif names.fits(column, names.SOMEONES_PROBABILITY):
                hints[column] = Hint.UNKNOWN
        return hints

    def _is_probability(self, column: str) -> bool:
        """Whether it is named like the probability of the positive class."""
        positive = USUAL_POSITIVE if self.reading.positive is None else self.reading.positive
        is_spelled_out = names.plain(positive) == positive.lower()  # `proba_1` is not for -1
        if is_spelled_out and names.fits(column, names.OF_A_CLASS + re.escape(positive.lower())):
            return True
        return names.fits(column, names.PROBABILITY)

    def leaderboard(self) -> Schema:
        raise Refusal(
            Check.NO_PREDICTIONS,
            f"{self.source} is read as a leaderboard, but this needs the result on each example",
        )

    def _cells(self) -> Cells | None:
        return "predictions"

    def _values(self, columns: Sequence[str], cells: Cells) -> Sequence[Value]:
        return [self._of_predictions(columns, self.reading.metric)]

    def _long_values(self, may_be_wide: bool) -> Sequence[Value]:
        column = self._predictions(self.reading.takes_probabilities, self.values, may_be_wide)
        return self._values([column], "predictions")

    def _of_predictions(self, columns: Sequence[str], metric: MetricName | None) -> Value:
        value = self.reading.of_predictions(columns, metric)
        if self.grouping == self.label and (metric in RATIOS or value.real):
            raise InputError(
                f"{self.reading.grouping_flag} takes the classes apart, but this metric sets one "
                "against the rest; --by label alone gives each class's recall"
            )
        return value

    def _predictions(self, probabilities: bool, named: Sequence[str], may_be_wide: bool) -> str:
        """The one column of predicted classes, or of probabilities. Grades are never either."""
        if self.label is None:
            raise self._undeclared("the cells are")
        if named:
            return named[0]
        found = self._hinted(Hint.PREDICTION)
        if probabilities:
            found = [c for c in self.free if self._is_probability(c)] or found
        if not found:
            found = self._hinted(Hint.UNKNOWN, Hint.ANSWER, Hint.RESULT)
        elif may_be_wide:
            found += self._hinted(Hint.UNKNOWN)
        found = [column for column in found if column != self.label]
        if not found:
            raise self._no_predictions(probabilities)
        return self._the_one(found, may_be_wide)

    def _no_predictions(self, probabilities: bool) -> Refusal:
        wanted = "a probability" if probabilities else "predicted classes"
        message = f"{self.source} has no column named like {wanted}; name it with --value COL"
        scores = [column for column in self.free if self._is_probability(column)]
        proposals: list[Keywords] = []
        if scores:
            message += (
                f". If {quoted(scores[0])} holds a classifier's scores, apply a threshold that was "
                "fixed beforehand, or let `choose` find one with --thresholds COL"
            )
            proposals = [] if self.reading.measures else [{"metric": "auc"}, {"metric": "brier"}]
        return Refusal(Check.NO_PREDICTIONS, message, proposals=proposals)

    def _undeclared(self, subject: str, columns: Sequence[str] = ()) -> Refusal:
        return Refusal(
            Check.NO_PREDICTIONS,
            f"{self.source}: this metric compares predictions with their labels, but no column is "
            "named like a label; name it with --label COL",
        )


class MeasuresHeader(MetricHeader):
    """A table of which several measures are read: its columns, or metrics of its predictions."""

    def __init__(self, table: Table, reading: Reading) -> None:
        positions = {m.name: names.find(table.names, m.name) for m in reading.measures}
        self._columns = {name: table.names[p] for name, p in positions.items() if p is not None}
        """By the name of each measure that is a column."""
        humans = [] if reading.human is None else [reading.human]
        self._humans = [table.names[names.require(table.source, table.names, h)] for h in humans]
        super().__init__(table, reading, [*self._columns.values(), *self._humans])
        for measure in reading.measures:
            self._check(measure)

    def _check(self, measure: Measure) -> None:
        """Refuse a measure that the table lacks, or that could mean two things."""
        name = names.plain(measure.name)
        if measure.name in self._columns:
            has_predictions = self.label is not None and self._hinted(Hint.PREDICTION)
            if name in MEASURED and has_predictions and not measure.column:
                raise InputError(
                    f"{self.source}: {quoted(measure.name)} may be its column of that name, or a "
                    "metric of its predictions; quote the name if you mean the column"
                )
            return
        if measure.column or name not in self._metrics():
            columns = [c for c in self.names if c in (*self.measured, *self._hinted(*_MEASURABLE))]
            offered = self._metrics() + ([] if self._is_plainly_wide() else columns)
            raise UnknownMeasure(self.source, measure.name, offered)
        if name in MEASURED:
            _check_metric(measure)

    def _metrics(self) -> list[str]:
        """The measures that the table has besides its columns."""
        if self.reading.cells in (None, "predictions") and self.label is not None:
            return list(MEASURED)
        if not self.is_wide(alone=True):
            return []
        return [name for name, cells in WIDE_CELLS.items() if self.reading.cells in (None, cells)]

    def _is_plainly_wide(self) -> bool:
        """Whether a label or an option says that the columns are candidates, and no measures."""
        return (self.label is not None or bool(self.reading.cells)) and self.is_wide(alone=True)

    def _cells(self) -> Cells | None:
        if self.reading.cells is None and self.label is None:
            return WIDE_CELLS.get(names.plain(self.reading.measures[0].name))
        return self.reading.cells

    def _values(self, columns: Sequence[str], cells: Cells) -> Sequence[Value]:
        measures = self.reading.measures
        if cells != "predictions":
            return [value_of(measure, columns, self.reading) for measure in measures]
        return [self._of_predictions(columns, MEASURED[names.plain(m.name)]) for m in measures]

    def _long_values(self, may_be_wide: bool) -> Sequence[Value]:
        reading = self.reading
        values = []
        may_be_wide = may_be_wide and not self.measured
        for measure in reading.measures:
            metric = MEASURED.get(names.plain(measure.name))
            if measure.name in self._columns:
                values.append(value_of(measure, [self._columns[measure.name]], reading))
            elif metric is None:  # in each of several files, one column of unknown name
                column = self._the_one(self._wide_candidates(), may_be_wide)
                values.append(value_of(measure, [column], reading))
            else:
                # If both are read, `--value` names the classes.
                named = () if metric in OF_SCORES and reading.takes_classes else self.values
                column = self._predictions(metric in OF_SCORES, named, may_be_wide)
                values.append(self._of_predictions([column], metric))
        return self._with_humans(values) if self._humans else values

    def _with_humans(self, values: Sequence[Value]) -> Sequence[Value]:
        """The same values, with the humans' grades beside the judge's.

        The humans' grades go with the one column that is measured, or with `--value`.
        """
        grades = [value for value in values if value.is_plain and value.cells != "predictions"]
        judges = set(self.values) or {value.columns[0] for value in grades}
        judged = [value for value in grades if value.columns[0] in judges]
        if len(judges) != 1 or not judged:
            raise InputError(
                "--human corrects the mean of one column of a judge's grades; name that in a "
                "requirement and, if they name several columns, with --value COL too"
            )
        return [replace(v, human=self._humans[0]) if v in judged else v for v in values]


def _check_metric(measure: Measure) -> None:
    """Refuse options that do not fit a measure's metric.

    A metric of predictions has its own direction and scale.
    """
    name = quoted(measure.name)
    is_loss = names.plain(measure.name) == "brier"
    if measure.range or measure.cut is not None or measure.real:
        raise InputError(f"{name} is a metric of all the predictions, with no scale or quantile")
    if is_loss != (measure.cells == "losses"):
        better, side = ("lower", "most") if is_loss else ("higher", "least")
        raise InputError(f"a {better} {name} is better, so say what it must be at {side}")
