"""What `verify` needs of a kind of certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from riskproof.certificate import Envelope
from riskproof.outcome import Outcome

if TYPE_CHECKING:
    from riskproof.losses import Losses

Record = TypeVar("Record", bound=Envelope)
Shown = TypeVar("Shown", bound=Outcome)


@dataclass(frozen=True)
class Kind(Generic[Record, Shown]):
    """A question that a certificate answers."""

    record: type[Record]
    result: type[Shown]
    overclaims: Callable[[Record], Iterator[str]]
    """Describe each claim that is stronger than the record's counts support."""
    miscounts: Callable[[Record, Losses], Iterator[str]]
    """Describe each difference between the record's counts and those of some losses."""
    lean_source: Callable[[Record], str]
    """A Lean file that proves the record's guarantee, if the checker accepts it."""
    listed: Callable[[Record], int]
    """How many candidates that file checks."""
