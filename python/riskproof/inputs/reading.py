"""How an input is to be read: the options that say so, and the record kept in a certificate."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias, TypedDict

import msgspec

from riskproof.common import validation
from riskproof.common.hints import ArrayLike
from riskproof.common.versions import CURRENT, Format, format_of
from riskproof.errors import InputError
from riskproof.inputs.names import plain
from riskproof.inputs.repeats import PassRate
from riskproof.inputs.schema import (
    MEASURED,
    OF_SCORES,
    USUAL_POSITIVE,
    Cells,
    Measure,
    MetricName,
    Range,
    Schema,
    Value,
)
from riskproof.messages.text import quoted

LABEL = "label"
GROUPINGS = {"by": "(group)", "cluster": "(cluster)"}
ARRAYS = {**GROUPINGS, "human": "(human)"}
"""What the column is called, if one of these options gives an array."""

Missing: TypeAlias = Literal["unknown", "error", "exclude"]
Repeats: TypeAlias = str
"""`average`, `draws`, or a pass rate such as `pass@5` or `pass^5`."""
Match: TypeAlias = Literal["text", "number"]
Unit: TypeAlias = Literal["count", "fraction", "percent"]
Keywords: TypeAlias = Mapping[str, Any]
"""A caller's `label`, `scores`, `losses` and `Options`."""

_OF_COLUMNS = (
    *("cells", "label", "id", "candidate", "value", "ignore", "only", "exclude", "where"),
    *("range", "by", "cluster", "metric", "positive", "human"),
)
"""The options that a schema follows from."""


class Options(TypedDict, total=False):
    """The further keywords of the verbs. `docs/reference/api.md` describes each."""

    id: str | Sequence[str] | None
    candidate: str | Sequence[str] | None
    value: str | None
    ignore: str | Sequence[str] | None
    only: str | Sequence[str] | None
    exclude: str | Sequence[str] | None
    where: Mapping[str, object] | None
    missing: Missing | None
    repeats: Repeats | None
    match: Match | None
    shuffled: bool | None
    sheet: str | None
    encoding: str | None
    examples: int | None
    unit: Unit | None
    places: int | None
    range: tuple[validation.Number, validation.Number] | None
    by: str | ArrayLike | None
    cluster: str | ArrayLike | None
    cluster_size: int | None
    metric: MetricName | None
    positive: object
    human: str | ArrayLike | None


class Reading(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """How an input was read, so that `verify` can count it again."""

    cells: Cells | None = None
    """None until an option or a column's name has said what they are."""
    label: str | None = msgspec.field(default_factory=lambda: None)  # a factory is never omitted
    id: tuple[str, ...] = ()
    candidate: tuple[str, ...] = ()
    value: str | None = None
    ignore: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    where: tuple[tuple[str, str], ...] = ()
    missing: Missing | None = None
    repeats: Repeats | None = None
    match: Match | None = None
    sheet: str | None = None
    encoding: str | None = None
    examples: int | None = None
    unit: Unit | None = None
    places: int | None = None
    range: Range | None = None
    by: str | None = None
    cluster: str | None = None
    cluster_size: int | None = None
    shuffled: bool = False
    metric: MetricName | None = None
    """None for accuracy, and for the mean of scores or losses."""
    positive: str | None = None
    human: str | None = None
    thresholded: bool = False
    """Whether the cells are a classifier's scores, on which thresholds are to be tried."""
    measures: tuple[Measure, ...] = ()
    """What is read, if the verb names that itself."""
    means: bool = False
    """Whether a leaderboard's rates are means of any scores, and not shares of right answers."""
    schema: tuple[Schema, ...] = ()
    """Once the input has been read, one for each different header that it has."""

    def __post_init__(self) -> None:
        if self.range is not None:
            validation.ends(*self.range)
        if self.by is not None and self.cluster is not None:
            raise InputError("give only one of --by and --cluster, as no theorem covers both")
        if self.repeats not in (None, "average", "draws") and not PassRate.named(self.repeats):
            raise InputError(
                "--repeats takes average, draws, pass@K or pass^K, with a number for K, and not "
                f"{quoted(self.repeats)}"
            )
        if self.human is not None and (self.metric or self.thresholded):
            raise InputError("--human corrects the mean of a judge's grades, and no other metric")
        if self.metric and (self.measures or self.thresholded):
            raise InputError("leave out --metric, as each requirement names its own")
        if self.metric and self.cells in ("scores", "losses"):
            raise InputError(
                f"--metric {self.metric} is measured on predictions beside their labels; leave "
                f"out --{self.cells}, and name the labels with --label COL"
            )

    @property
    def takes_probabilities(self) -> bool:
        """Whether something is read of a classifier's probabilities, or its other scores."""
        is_measured = any(plain(measure.name) in OF_SCORES for measure in self.measures)
        return is_measured or self.thresholded or self.metric in OF_SCORES

    @property
    def takes_classes(self) -> bool:
        """Whether something is read of a classifier's predicted classes."""
        if self.measures:
            return any(plain(m.name) in MEASURED.keys() - OF_SCORES for m in self.measures)
        return not self.takes_probabilities

    def pass_rate(self, value: Value) -> PassRate | None:
        """What is made of the repeats of a value, unless they are averaged or drawn. Of several
        measures, a rate is taken of those that count successes."""
        is_success = value.cells != "losses" and value.range is None
        if not value.is_plain or value.human is not None or (self.measures and not is_success):
            return None
        return PassRate.named(self.repeats)

    def of_predictions(self, columns: Sequence[str], metric: MetricName | None) -> Value:
        """The value that holds predictions in these columns, for this metric."""
        if metric in (None, "accuracy") and not self.thresholded:
            return Value(tuple(columns), "predictions")
        positive = USUAL_POSITIVE if self.positive is None else self.positive
        real = self.thresholded or metric == "auc"
        return Value(tuple(columns), "predictions", None, metric, positive, real=real)

    def of_measure(self, place: int) -> Self:
        """The reading of one of the measures alone, once the input has been read."""
        value = self.schema[0].values[place]
        schemas = []
        for schema in self.schema:
            label = schema.label if value.cells == "predictions" else None
            own = msgspec.structs.replace(schema, values=(schema.values[place],), label=label)
            unread = sorted(schema.columns - own.columns)
            schemas.append(msgspec.structs.replace(own, ignored=(*own.ignored, *unread)))
        needs_measure = value.is_unscaled and value.metric is None  # no option says as much
        is_averaged = PassRate.named(self.repeats) and not self.pass_rate(value)
        return msgspec.structs.replace(
            self,
            repeats="average" if is_averaged else self.repeats,
            human=None if value.human is None else self.human,
            cells=value.cells,
            label=self.label if value.cells == "predictions" else None,
            value=None,
            range=value.range,
            metric=value.metric,
            positive=value.positive,
            measures=(self.measures[place],) if needs_measure else (),
            schema=tuple(schemas),
        )

    @property
    def grouping(self) -> str | None:
        """The column of groups or of clusters."""
        return self.cluster if self.by is None else self.by

    @property
    def grouping_flag(self) -> str:
        """The option that gave `grouping`."""
        return "--cluster" if self.by is None else "--by"

    @property
    def weighs_by_size(self) -> bool:
        """Whether a cluster weighs as much as its examples, and not as much as any other."""
        return self.cluster_size is not None

    @property
    def deals_groups(self) -> bool:
        """Whether groups are dealt into blocks, if their sizes suit that."""
        return True

    @property
    def by_class(self) -> bool:
        """Whether the groups are the true labels."""
        if self.by is None:
            return False
        return self.cells == "predictions" and self.by in (LABEL, self.label)

    @property
    def describing(self) -> list[str]:
        """The columns that options name to choose, identify or group the rows, or to ignore."""
        named = (*self.id, *self.ignore, self.grouping, *(name for name, _ in self.where))
        return list(dict.fromkeys(filter(None, named)))

    @property
    def affirmed(self) -> set[str]:
        """The names that are known to be candidates', whatever they look like."""
        return {*self.only, *self.exclude}

    @property
    def rules(self) -> Format:
        """The rules of the certificate format that the input is counted for."""
        return CURRENT

    def updated(self, keywords: Keywords) -> Self:
        """This reading, with whatever a caller's keywords say in its place."""
        options = {option: value for option, value in keywords.items() if value is not None}
        label = options.pop("label", None)
        scores = bool(options.pop("scores", False))
        losses = bool(options.pop("losses", False))
        if sum([label is not None, scores, losses]) > 1:
            raise InputError("give only one of --label, --scores and --losses")
        fields: dict[str, Any] = msgspec.structs.asdict(self)
        if scores or losses:
            fields.update(cells="scores" if scores else "losses", label=None)
        elif label is not None:
            fields.update(cells="predictions", label=label if isinstance(label, str) else LABEL)
        for option, value in options.items():
            if option not in Options.__annotations__:
                raise TypeError(f"unexpected keyword argument {option!r}")
            fields[option] = _as_recorded(option, value)
        try:
            reading = msgspec.convert(fields, type(self))
        except msgspec.ValidationError as error:
            if isinstance(error.__cause__, InputError):
                raise error.__cause__ from None
            raise InputError(f"a reading option is not valid: {error}") from None
        if any(getattr(reading, option) != getattr(self, option) for option in _OF_COLUMNS):
            return msgspec.structs.replace(reading, schema=())
        return reading

    def check(self) -> None:
        """Refuse a stored schema that counts something other than these options say.

        The report goes by the options.
        """
        if self.means and [schema.layout for schema in self.schema[:1]] != ["leaderboard"]:
            raise InputError("only the reading of a leaderboard has means")
        for schema in self.schema:
            schema.check()
            if not self._agrees_with(schema):
                raise InputError("the schema does not agree with the rest of the reading")

    def _agrees_with(self, schema: Schema) -> bool:
        """Whether a schema reads the rows, values and columns that the options ask for."""
        return (
            [value for _, value in self.where] == [value for _, value in schema.where]
            and (self.grouping is None) == (schema.grouping is None)
            and self._describes(schema.values)
            and self._names_columns_of(schema)
        )

    def _describes(self, values: Sequence[Value]) -> bool:
        """Whether these are the values that the options ask for."""
        if any(value.positive not in (None, self.positive) for value in values):
            return False
        humans = {plain(value.human) for value in values if value.human is not None}
        if humans != (set() if self.human is None else {plain(self.human)}):
            return False
        if PassRate.named(self.repeats) and not any(map(self.pass_rate, values)):
            return False
        if self.measures:
            pairs = zip(values, self.measures, strict=False)
            return len(values) == len(self.measures) and all(v.is_of(m) for v, m in pairs)
        value, *others = values
        if others or (value.cells, value.range) != (self.cells, self.range):
            return False
        if value.cells == "predictions":
            return value == self.of_predictions(value.columns, self.metric)
        return value.is_plain and not (self.metric or self.thresholded or value.metric)

    def _names_columns_of(self, schema: Schema) -> bool:
        """Whether each option that names columns names those that have its role in a schema."""
        roles: list[tuple[Sequence[str | None], Sequence[str | None]]] = [
            (self.id, schema.ids),
            (self.candidate, schema.candidate),
            ([name for name, _ in self.where], [name for name, _ in schema.where]),
        ]
        if schema is self.schema[0]:  # the label is recorded from the first table
            roles.append(([self.label], [schema.label]))
        if self.value is not None and not (schema.logged or self.measures):
            # A log has its own names for a metric.
            roles.append(([self.value], schema.counted))
        if self.grouping != LABEL:
            roles.append(([self.grouping], [schema.grouping]))
        elif schema.label is not None:
            roles.append(([schema.label], [schema.grouping]))
        return all(_plain(named) == _plain(columns) for named, columns in roles if named)


class Recount(Reading, frozen=True):
    """The reading of a saved certificate. If that has no schema, its own candidates help to make
    one, and the defaults of the release that saved it stand in for options that it lacks."""

    format: int = CURRENT.number
    listed: tuple[str, ...] = ()
    given_sizes: bool = False
    """Whether the certificate's clusters weigh by their sizes, with no cap."""
    dealt: bool = False
    """Whether the certificate's examples were dealt into blocks."""

    @classmethod
    def of(
        cls,
        reading: Reading,
        format: int,
        listed: Sequence[str],
        *,
        given_sizes: bool = False,
        dealt: bool = False,
    ) -> "Recount":
        """The reading with which to count a saved certificate's input again."""
        fields: dict[str, Any] = msgspec.structs.asdict(reading)
        if not reading.schema:
            fields["repeats"] = reading.repeats or "average"
        fields["match"] = reading.match or format_of(format).match
        fields.update(given_sizes=given_sizes, dealt=dealt)
        return cls(**fields, format=format, listed=tuple(listed))

    @property
    def deals_groups(self) -> bool:
        return self.dealt

    @property
    def weighs_by_size(self) -> bool:
        return self.given_sizes or super().weighs_by_size

    @property
    def affirmed(self) -> set[str]:
        return {*self.only, *self.exclude, *self.listed}

    @property
    def rules(self) -> Format:
        return format_of(self.format)


def arrays_in(keywords: Keywords) -> dict[str, Any]:
    """The arguments that are columns, rather than name one, under their names in a `Reading`."""
    columns = {"label": LABEL, **ARRAYS}
    given = {name: keywords.get(option) for option, name in columns.items()}
    return {name: cells for name, cells in given.items() if not isinstance(cells, str | None)}


def _plain(columns: Sequence[str | None]) -> list[str | None]:
    """Column names in their plain form."""
    return [column and plain(column) for column in columns]


def _as_recorded(option: str, value: Any) -> object:
    """A keyword's value as a certificate records it."""
    if option in ARRAYS and not isinstance(value, str):
        return ARRAYS[option]
    if option == "range":
        if isinstance(value, str | Mapping) or not isinstance(value, Collection) or len(value) != 2:
            raise InputError("range must be a pair, such as (1, 10)")
        return tuple(map(validation.as_decimal, value))
    if option == "metric" and value == "accuracy":
        return None
    if option == "positive":
        return str(value)
    if option == "examples":
        return validation.examples(value)
    if option == "cluster_size":
        return validation.whole("--cluster-size", value, 1, validation.MAX_EXAMPLES)
    if option == "where" and isinstance(value, Mapping):
        return [(str(column), str(cell)) for column, cell in value.items()]
    if isinstance(getattr(Reading(), option), tuple):
        return [value] if isinstance(value, str) else value
    return value
