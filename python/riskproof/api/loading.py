"""From the data and reading options that a verb is given to the losses that it works on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from riskproof.common.files import is_race_log, paths_in
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Keywords, Options, Reading, arrays_in

if TYPE_CHECKING:
    from riskproof.losses import Losses

T = TypeVar("T")


class InputOptions(Options, total=False):
    """The keywords that say how to read an input.

    Each verb that reads one spells them all out in its signature, and a test keeps them alike.
    """

    label: str | ArrayLike | None
    scores: bool
    losses: bool
    names: Sequence[str] | None
    X: Any
    y: ArrayLike | None


class Request(Struct, frozen=True):
    """A caller's data, and the arguments that say how to read it."""

    data: Any
    keywords: Keywords
    names: Sequence[str] | None = None
    features: Any = None
    """The inputs on which estimators are to predict."""

    @classmethod
    def of(cls, data: Any, arguments: Mapping[str, Any]) -> Request:
        """The request that a call makes. `arguments` are the verb's `locals()`."""
        label = arguments["label"]
        if arguments["y"] is not None:
            if label is not None:
                raise InputError("give only one of label and y")
            label = arguments["y"]
        keywords = {"label": label, "scores": arguments["scores"], "losses": arguments["losses"]}
        for option in Options.__annotations__:
            if arguments[option] is not None:
                keywords[option] = arguments[option]
        return cls(data, keywords, arguments["names"], arguments["X"])

    @property
    def describes_data(self) -> bool:
        """Whether any argument says how to read it."""
        has_options = Reading().updated(self.keywords) != Reading()
        return has_options or self.names is not None or self.features is not None


def load_sample(
    request: Request,
    settings: Settings,
    search: Callable[[Losses, Settings, Reading], T],
    question: str | None = None,
    stored: Reading | None = None,
) -> tuple[T, Losses]:
    """What a search makes of the input's losses, and those losses. `stored` is as for `load`."""

    def searched(losses: Losses, reading: Reading, anytime: bool) -> tuple[T, Losses]:
        implied = replace(_with_left_out(settings, losses), anytime=anytime)
        return search(losses, implied, reading), losses

    # No such method holds at any time, and the search says so.
    reading = stored or Reading(means=settings.takes_means and not settings.anytime)
    return load(request, reading, searched, settings.anytime, question)


def load(
    request: Request,
    stored: Reading,
    use: Callable[[Losses, Reading, bool], T],
    anytime: bool = False,
    question: str | None = None,
) -> T:
    """Read an input, and `use` its losses, its reading and whether they are to hold at any time.

    The request's options replace any that are `stored`. A refusal comes with advice, each piece of
    which has been tried as far as the end of `use`. `question` is the kind of a new certificate.
    """
    from riskproof.inputs.opening import Source
    from riskproof.inputs.refusal import Refusal
    from riskproof.inputs.stages import read

    paths = paths_in(request.data)
    if len(paths) == 1 and is_race_log(paths[0]):
        from riskproof.racing.log import recount

        losses, reading = recount(paths[0], stored.updated(request.keywords), anytime)
        return use(losses, reading, anytime)

    arrays = arrays_in(request.keywords)
    with Source(request.data, arrays, request.names, request.features) as source:

        def reading_with(keywords: Keywords) -> Reading:
            """The reading for these keywords, less the `anytime` that advice may propose."""
            return stored.updated({**keywords, "anytime": None})

        def attempt(keywords: Keywords) -> tuple[Losses, Reading, T]:
            """Read the input with these keywords, and use it."""
            if "anytime" in keywords and question is None:
                raise InputError("only a new certificate can be made to hold at any time")
            reading = reading_with(keywords)
            looks_again = anytime or "anytime" in keywords
            losses, reading = read(source.tables(reading), reading, looks_again)
            return losses, reading, use(losses, reading, looks_again)

        try:
            _, _, used = attempt(request.keywords)
            return used
        except Refusal as refusal:
            from riskproof.inputs.advice import advise
            from riskproof.inputs.advice.sketch import Sketch

            sketch = Sketch(source.first_table, reading_with, comparing=question == "comparison")
            refusal.advice = advise(refusal, request.keywords, attempt, sketch)
            raise


def _with_left_out(settings: Settings, losses: Losses) -> Settings:
    """The settings, with the candidates that were left out of the input counted as tried."""
    if not losses.left_out:
        return settings
    if settings.tried is not None and settings.tried < losses.candidates:
        raise InputError(
            f"tried is {settings.tried}, but the input has {losses.candidates:,} candidates; "
            "it must count every candidate that was tried on these examples, even those left out"
        )
    return replace(settings, tried=settings.tried or losses.candidates)
