"""Dask's frames. Each partition is scored by the worker that holds it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any, TypeVar

import dask.bag

from riskproof.common.shards import Add, Split
from riskproof.inputs.formats import memory
from riskproof.inputs.table import ROW_BITS, Batch, Table

R = TypeVar("R")


def read(frame: Any) -> Table:
    """A Dask frame as a table whose partitions are scanned by the workers."""
    # Each partition may number its rows from 0, so only a named index says anything.
    frame = frame.reset_index(drop=frame.index.name in (None, *frame.columns))
    scheduler = dask.base.get_scheduler(collections=[frame])  # a bag would start processes

    def partitions(work: Callable[[Iterator[Batch]], Any]) -> _Shards:
        def run(part: Any, number: int) -> list[Any]:
            batches = memory.read(part.reset_index(drop=True)).batches()
            return [work(replace(b, rows=b.rows + (number << ROW_BITS)) for b in batches)]

        parts = frame.to_delayed()
        tasks = [dask.delayed(run, pure=False)(part, number) for number, part in enumerate(parts)]
        return _Shards(dask.bag.from_delayed(tasks), scheduler)

    types = [getattr(kind, "pyarrow_dtype", None) for kind in frame.dtypes]
    return Table(memory.SOURCE, list(map(str, frame.columns)), types=types, executor=partitions)


class _Shards:
    """Shards that Dask's workers hold."""

    def __init__(self, bag: Any, scheduler: Any) -> None:
        self._bag = bag.filter(lambda shard: shard is not None).persist(scheduler=scheduler)
        self._scheduler = scheduler

    def map(self, work: Callable[[Any], Any]) -> "_Shards":
        return _Shards(self._bag.map(work), self._scheduler)

    def summaries(self, work: Callable[[Any], R], add: Add[R] = None) -> list[R]:
        found = self._bag.map(work)
        if add:
            return [found.fold(add).compute(scheduler=self._scheduler)]
        return list(found.compute(scheduler=self._scheduler))

    def regroup(self, split: Split[Any], join: Callable[[list[Any]], Any]) -> "_Shards":
        portions = self._bag.map(split, self._bag.npartitions).map(list).flatten()
        groups = portions.groupby(itemgetter(0), shuffle="tasks")
        return _Shards(groups.map(lambda group: join([p for _, p in group[1]])), self._scheduler)
