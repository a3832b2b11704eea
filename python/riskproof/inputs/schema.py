"""A schema: the role of every column of a table. A certificate stores it."""

from decimal import Decimal
from typing import Literal, TypeAlias, get_args

import msgspec

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.names import Hint

Cells: TypeAlias = Literal["predictions", "scores", "losses"]
Range: TypeAlias = tuple[Decimal, Decimal]
Layout: TypeAlias = Literal["wide", "long", "leaderboard"]
MetricName: TypeAlias = Literal[
    "accuracy", "precision", "recall", "specificity", "f1", "brier", "auc"
]

MEASURED: dict[str, MetricName] = {name: name for name in get_args(MetricName)}
"""The metrics of predictions that a measure can name."""
OF_SCORES = {"brier", "auc"}
"""Those that take a classifier's probabilities or other scores, and not its classes."""
WIDE_CELLS: dict[str, Cells] = {"score": "scores", "loss": "losses"}
"""What a measure calls the numbers in columns that are named after the candidates."""
USUAL_POSITIVE = "1"
"""The positive class of labels that are 0 and 1, or false and true."""


class Measure(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of several things that are to be read of an input, under the user's name for it."""

    name: str
    """A column, a log's metric, or a metric of predictions."""
    cells: Literal["scores", "losses"] = "losses"
    """Whether higher or lower is better."""
    range: Range | None = None
    cut: Decimal | None = None
    real: bool = False
    """As in `Value`, with `range` and `cut`."""
    column: bool = False
    """Whether the name is a column's, even if a metric of predictions has it too."""


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One measured quantity, such as correctness or latency, and the columns that hold it."""

    columns: tuple[str, ...]
    """In a wide table, one for each candidate. In any other, just one, which names the value."""
    cells: Cells
    range: Range | None = None
    """The scale of scores or losses, if it is not 0 to 1."""
    metric: MetricName | None = None
    """What is measured of predictions, if that is not their accuracy."""
    positive: str | None = None
    """The class that is set against the rest, if the predictions are judged so."""
    cut: Decimal | None = None
    """If given, the cells have no scale, and the loss is 1 where one is worse than this."""
    real: bool = False
    """Whether the cells have no scale, and are kept as floats. With no cut, every loss is 0."""
    human: str | None = None
    """The column in which people graded some rows, on the same scale. If that is the value's own
    column, only those rows are read. Otherwise the value's cells are a judge's."""

    @property
    def is_judged(self) -> bool:
        """Whether a judge's grades stand beside the humans'."""
        return self.human is not None and self.human not in self.columns

    @property
    def is_plain(self) -> bool:
        """Whether the loss is a wrong prediction, or the cell itself on its scale."""
        return self.positive is None and not self.is_unscaled

    @property
    def is_unscaled(self) -> bool:
        """Whether a cell may be any finite number."""
        return self.real or self.cut is not None

    @property
    def has_classes(self) -> bool:
        """Whether the cells are predicted classes, and not probabilities or other numbers."""
        return self.cells == "predictions" and self.metric != "brier" and not self.real

    @property
    def allows_no_answer(self) -> bool:
        """Whether an empty cell may be a refusal to answer, and so an error and not missing."""
        return self.cells == "predictions" and self.is_plain

    def is_of(self, measure: Measure) -> bool:
        """Whether this is a way to read that measure."""
        name = names.plain(measure.name)
        if self.cells == "predictions":
            is_named = name == (self.metric or "accuracy") and not measure.column
            cells: Cells = "losses" if name == "brier" else "scores"
            real = self.real != (name == "auc")  # AUC keeps floats without being asked to
        else:
            is_named = name == names.plain(self.columns[0]) or name in WIDE_CELLS
            cells = self.cells
            real = self.real
        same_scale = (self.range, self.cut, real) == (measure.range, measure.cut, measure.real)
        return is_named and cells == measure.cells and same_scale


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The role of every column of a table."""

    layout: Layout
    values: tuple[Value, ...]
    """All are counted in one scan. `certify`, `compare` and `rank` read just one."""
    label: str | None = None
    """The right answers, if a value holds predictions."""
    ids: tuple[str, ...] = ()
    """Together they identify the example. With none, each row is an example."""
    candidate: tuple[str, ...] = ()
    """Together they name a row's candidate. A long table with none is one candidate's."""
    grouping: str | None = None
    """The groups of `--by`, or the clusters of `--cluster`. It may also be an id, or the label."""
    where: tuple[tuple[str, str], ...] = ()
    """Only rows with these values in these columns are read."""
    left_out: tuple[str, ...] = ()
    """In a wide table, candidates that are not read, but count as tried."""
    aside: tuple[tuple[str, Hint], ...] = ()
    """Columns that are not counted, and what each is taken for. The checks look at them."""
    ignored: tuple[str, ...] = ()
    """Columns that nothing looks at."""
    logged: bool = False
    """Whether a harness wrote the rows, so that those with one id are known to be repeats."""
    tasks: tuple[str, ...] = ()
    """The tasks of a log that this metric is read for, if others are read for another."""
    offered: tuple[tuple[str, Cells | None], ...] = ()
    """A log's metrics, cost, tokens and seconds, each with its direction if that is known."""
    stopped_early: bool = False
    """Whether a log says that its results decided when to stop."""

    @property
    def positive(self) -> str | None:
        """The positive class, if some value has one."""
        return next((value.positive for value in self.values if value.positive is not None), None)

    @property
    def graded_alone(self) -> set[str]:
        """The column of humans' grades, if no judge's stands beside it. Only its rows are read."""
        return {value.human for value in self.values if value.human and not value.is_judged}

    @property
    def counted(self) -> list[str]:
        """The columns of the values. Several may be read from one."""
        return list(dict.fromkeys(column for value in self.values for column in value.columns))

    @property
    def used(self) -> list[str]:
        """The columns without which the table cannot be counted."""
        chosen_by = (column for column, _ in self.where)
        humans = (value.human for value in self.values if value.is_judged)
        named = (*self.ids, *self.candidate, self.label, self.grouping, *chosen_by, *humans)
        return [*(column for column in named if column is not None), *self.counted]

    @property
    def columns(self) -> set[str]:
        """Every column of the table."""
        return {*self.used, *self.left_out, *dict(self.aside), *self.ignored}

    def check(self) -> None:
        """Refuse a stored schema that no table could have been given."""
        counted = self.counted
        others = self.used[: -len(counted)]
        sizes = {len(value.columns) for value in self.values}
        if len(sizes) != 1 or 0 in sizes or (self.layout != "wide" and sizes != {1}):
            raise InputError("a schema needs a value, with one column unless the table is wide")
        repeats_a_column = any(len(set(v.columns)) < len(v.columns) for v in self.values)
        if repeats_a_column or not set(counted).isdisjoint(others):
            raise InputError("a schema gives a column of results a second role")
        if (self.label is not None) != any(value.cells == "predictions" for value in self.values):
            raise InputError("a schema has a label if, and only if, it has predictions")
        for value in self.values:
            is_of_a_class = value.cells == "predictions" and (value.metric or value.real)
            if value.positive != (self.positive if is_of_a_class else None):
                raise InputError("a schema has one positive class, for the values that need it")
            if value.human is not None and (self.layout != "long" or value.cells == "predictions"):
                raise InputError("a schema has humans' grades only for one column of grades")
