"""What `verify` needs of a kind of certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from riskproof.certificate import Envelope
from riskproof.outcome import BaseResult

if TYPE_CHECKING:
    from riskproof.losses import Losses

Record = TypeVar("Record", bound=Envelope)
Shown_co = TypeVar("Shown_co", bound=BaseResult, covariant=True)


class Checks(Protocol[Record]):
    """A kind's module `checks`."""

    def is_witnessed(self, certificate: Record) -> bool:
        """Whether it has a whole witness, which the kernel can soon test."""

    def searched(self, certificate: Record) -> Record:
        """The same claims, with the best witness that a search finds."""

    def overclaims(self, certificate: Record) -> Iterator[str]:
        """Describe each claim that is stronger than its witness gives."""

    def miscounts(self, certificate: Record, losses: Losses) -> Iterator[str]:
        """Describe each difference between its counts and those of some losses."""

    def lean_source(self, certificate: Record) -> str:
        """A Lean file that proves its guarantee, if the checker accepts its witness."""


@dataclass(frozen=True)
class Kind(Generic[Record, Shown_co]):
    """A question that a certificate answers."""

    record: type[Record]
    result: type[Shown_co]
    checks: Callable[[], Checks[Record]]
    """They need NumPy, so they are imported when this is called."""
    names: Callable[[Record], list[str]]
    """Gives those of every candidate that a certificate lists."""
