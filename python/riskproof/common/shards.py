"""Data that stays in this process, or on an engine's workers, while work is sent to it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
R = TypeVar("R")

Split: TypeAlias = Callable[[T, int], Iterable[tuple[int, T]]]
"""Cuts a shard into portions, each with the number of the shard that it is for, out of so many."""
Add: TypeAlias = Callable[[R, R], R] | None


class Readable(Protocol[T_co]):
    """Values in shards, which can be summarized where they are. None of them is None."""

    def summaries(self, work: Callable[[T_co], R], add: Add[R] = None) -> list[R]:
        """Work on each shard, and bring the results here. An engine may first `add` them up."""


class Shards(Readable[T], Protocol[T]):
    """Values from which others can be made, where they are."""

    def map(self, work: Callable[[T], Any]) -> "Shards[Any]":
        """New shards, which stay where they are made. On an engine, None drops one."""

    def regroup(self, split: Split[T], join: Callable[[list[T]], T]) -> "Shards[T]":
        """Exchange portions, so that those with one number end up in one shard."""


@dataclass(frozen=True)
class Local(Generic[T]):
    """One shard, in this process."""

    shard: T

    def map(self, work: Callable[[T], Any]) -> "Local[Any]":
        return Local(work(self.shard))

    def summaries(self, work: Callable[[T], R], add: Add[R] = None) -> list[R]:
        return [work(self.shard)]

    def regroup(self, split: Split[T], join: Callable[[list[T]], T]) -> "Local[T]":
        return self


@dataclass(frozen=True)
class Keyed(Generic[T]):
    """What `pick` finds in those shards that have it. Nothing is copied."""

    shards: Readable[Any]
    pick: Callable[[Any], T | None]

    def summaries(self, work: Callable[[T], R], add: Add[R] = None) -> list[R]:
        pick = self.pick  # the shards themselves cannot be sent to a worker

        def of_shard(shard: Any) -> list[R]:
            own = pick(shard)
            return [] if own is None else [work(own)]

        def added(first: list[R], second: list[R]) -> list[R]:
            assert add is not None
            return [add(*first, *second)] if first and second else first or second

        found = self.shards.summaries(of_shard, added if add else None)
        return [summary for some in found for summary in some]


class Additive:
    """A dataclass that adds up, in any order. Numbers and counters are summed, sets are united,
    and a dict keeps the least value under each key."""

    @classmethod
    def total(cls, summaries: Iterable[Self]) -> Self:
        """The sum of some summaries."""
        total = cls()
        for summary in summaries:
            total.add(summary)
        return total

    def add(self, other: Self) -> None:
        """Add another summary to this one, in place."""
        for name, theirs in vars(other).items():
            own = getattr(self, name)
            if type(own) not in (dict, set, Counter):
                setattr(self, name, own + theirs)
            elif theirs and type(own) is dict:
                own.update({key: min(value, own.get(key, value)) for key, value in theirs.items()})
            elif theirs:
                own.update(theirs)
