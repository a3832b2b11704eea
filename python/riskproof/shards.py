"""Data that stays in this process, or on a cluster's workers, while work is sent to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R")

Split: TypeAlias = Callable[[T, int], Iterable[tuple[int, T]]]
"""Cuts a shard into portions, each with the number of the shard that it is for, out of so many."""


class Shards(Protocol[T]):
    """Some values, of which none is None."""

    def map(self, work: Callable[[T], Any]) -> "Shards[Any]":
        """New shards, which stay where they are made. On a cluster, None drops one."""

    def summaries(self, work: Callable[[T], R]) -> list[R]:
        """Work on each shard, and bring the results here."""

    def regroup(self, split: Split[T], join: Callable[[list[T]], T]) -> "Shards[T]":
        """Exchange portions, so that those with one number end up in one shard."""


@dataclass(frozen=True)
class Local(Generic[T]):
    """One shard, in this process."""

    shard: T

    def map(self, work: Callable[[T], Any]) -> "Local[Any]":
        return Local(work(self.shard))

    def summaries(self, work: Callable[[T], R]) -> list[R]:
        return [work(self.shard)]

    def regroup(self, split: Split[T], join: Callable[[list[T]], T]) -> "Local[T]":
        return self


class Summary:
    """A dataclass that adds up, in any order. Numbers and counters are summed, sets are united,
    and a dict keeps the least value under each key."""

    @classmethod
    def total(cls, summaries: Iterable[Self]) -> Self:
        total = cls()
        for summary in summaries:
            total.add(summary)
        return total

    def add(self, other: Self) -> None:
        for name, theirs in vars(other).items():
            if not isinstance(own := getattr(self, name), (dict, set)):
                setattr(self, name, own + theirs)
            elif theirs and type(own) is dict:
                own.update({key: min(value, own.get(key, value)) for key, value in theirs.items()})
            elif theirs:
                own.update(theirs)
