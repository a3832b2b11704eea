"""How an input is to be read: the options that say so, and the record kept in a certificate."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import msgspec

from riskproof import limits
from riskproof.errors import InputError
from riskproof.inputs.schema import Cells, Range

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

LABEL = "label"
GROUPINGS = {"by": "(group)", "cluster": "(cluster)"}
"""What the column is called, if one of these options gives an array."""

Missing: TypeAlias = Literal["unknown", "error", "exclude"]
Repeats: TypeAlias = Literal["average", "draws"]
Match: TypeAlias = Literal["text", "number"]
Unit: TypeAlias = Literal["count", "fraction", "percent"]


class Options(TypedDict, total=False):
    """The further keywords of the verbs. See `docs/inputs.md` and `docs/formats.md`."""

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
    range: tuple[limits.Number, limits.Number] | None
    by: "str | ArrayLike | None"
    cluster: "str | ArrayLike | None"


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
    shuffled: bool = False

    def __post_init__(self) -> None:
        if self.range is not None:
            limits.ends(*self.range)
        if self.by is not None and self.cluster is not None:
            raise InputError("give only one of --by and --cluster, as no theorem covers both")

    @property
    def grouping(self) -> str | None:
        """The column of groups or of clusters."""
        return self.cluster if self.by is None else self.by

    @property
    def grouping_flag(self) -> str:
        return "--cluster" if self.by is None else "--by"

    @property
    def describing(self) -> list[str]:
        """The columns that options name to choose, identify or group the rows, or to ignore."""
        named = (*self.id, *self.ignore, self.grouping, *(name for name, _ in self.where))
        return list(dict.fromkeys(filter(None, named)))

    @property
    def affirmed(self) -> tuple[str, ...]:
        """The names that are known to be candidates', whatever their cells look like."""
        return self.only

    def updated(self, label: object, scores: bool, losses: bool, options: Options) -> "Reading":
        """This reading, with whatever a caller's arguments say in its place."""
        if sum([label is not None, scores, losses]) > 1:
            raise InputError("give only one of label, scores and losses")
        fields: dict[str, Any] = msgspec.structs.asdict(self)
        if scores or losses:
            fields.update(cells="scores" if scores else "losses", label=None)
        elif label is not None:
            fields.update(cells="predictions", label=label if isinstance(label, str) else LABEL)
        for option, value in options.items():
            if option not in Options.__annotations__:
                raise TypeError(f"unexpected keyword argument {option!r}")
            if value is not None:
                fields[option] = _as_recorded(option, value)
        try:
            return msgspec.convert(fields, Reading)
        except msgspec.ValidationError as error:
            raise InputError(f"a reading option is not valid: {error}") from None


class FirstFormat(Reading, frozen=True):
    """For recounting a certificate of format 1, which records fewer choices than are now asked for.

    Its list of candidates, and the rules that it was counted by, stand in for them.
    """

    listed: tuple[str, ...] = ()

    @classmethod
    def of(cls, reading: Reading, listed: Sequence[str]) -> "FirstFormat":
        fields: dict[str, Any] = msgspec.structs.asdict(reading)
        fields.update(repeats=reading.repeats or "average", match=reading.match or "number")
        return cls(**fields, listed=tuple(listed))

    @property
    def affirmed(self) -> tuple[str, ...]:
        return (*self.only, *self.listed)


def arrays_in(label: object, options: Mapping[str, object]) -> dict[str, Any]:
    """The arguments that are columns, rather than name one, under their names in a `Reading`."""
    given = {LABEL: label} | {name: options.get(option) for option, name in GROUPINGS.items()}
    return {name: cells for name, cells in given.items() if not isinstance(cells, str | None)}


def _as_recorded(option: str, value: Any) -> object:
    if option in GROUPINGS and not isinstance(value, str):
        return GROUPINGS[option]
    if option == "range":
        if isinstance(value, str | Mapping) or not isinstance(value, Collection) or len(value) != 2:
            raise InputError("range must be a pair, such as (1, 10)")
        return tuple(map(limits.as_decimal, value))
    if option == "examples":
        return limits.examples(value)
    if option == "where" and isinstance(value, Mapping):
        return [(str(column), str(cell)) for column, cell in value.items()]
    if isinstance(getattr(Reading(), option), tuple):
        return [value] if isinstance(value, str) else value
    return value
