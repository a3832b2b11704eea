"""Spark's frames. Each partition is scored by the executor that holds it."""

import pickle
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, TypeVar

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql.pandas.types import to_arrow_schema

from riskproof.common.shards import Add, Split
from riskproof.inputs.formats.memory import SOURCE
from riskproof.inputs.table import ROW_BITS, Batch, Table, batches_of

R = TypeVar("R")

SHARDS = 64


def read(frame: Any) -> Table:
    """A Spark frame as a table whose partitions are scanned by the executors."""
    # Spark would take the dot in `gpt-4.1` for the field of a struct.
    plain = frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))

    def partitions(work: Callable[[Iterator[Batch]], Any]) -> _Shards:
        def run(records: Iterator[Any]) -> list[tuple[int, Any]]:
            context = TaskContext.get()
            return [(0, work(batches_of(records, context.partitionId() << ROW_BITS)))]

        return _Shards(_run(plain, run))

    return Table(
        SOURCE, frame.columns, types=to_arrow_schema(plain.schema).types, executor=partitions
    )


def _run(frame: Any, work: Callable[[Iterator[Any]], Iterable[tuple[int, Any]]]) -> Any:
    """A frame of the numbered values that `work` makes of each partition."""

    def run(records: Iterator[Any]) -> Iterator[Any]:
        for number, value in work(records):
            if value is not None:
                yield pa.record_batch({"number": [number], "shard": [pickle.dumps(value)]})

    return frame.mapInArrow(run, "number long, shard binary")


def _values(records: Iterator[Any]) -> Iterator[tuple[int, Any]]:
    """The shards in some Arrow records, each with its number."""
    rows = (row for record in records for row in record.to_pylist())
    return ((row["number"], pickle.loads(row["shard"])) for row in rows)


def _release(frame: Any) -> None:
    """Drop a frame from Spark's cache, if its session still runs."""
    with suppress(Exception):  # the session may have ended
        frame.unpersist()


class _Shards:
    """Shards that Spark's executors hold."""

    def __init__(self, frame: Any, source: object = None) -> None:
        """`source` is kept so that its cache lasts as long as this one."""
        self._frame = frame.persist()
        self._source = source
        weakref.finalize(self, _release, self._frame).atexit = False

    def _each(self, work: Callable[[Any], Any]) -> Any:
        return _run(self._frame, lambda records: ((n, work(v)) for n, v in _values(records)))

    def map(self, work: Callable[[Any], Any]) -> "_Shards":
        return _Shards(self._each(work), self)

    def summaries(self, work: Callable[[Any], R], add: Add[R] = None) -> list[R]:
        found = self._each(work)
        if add:

            def total(records: Iterator[Any]) -> list[tuple[int, Any]]:
                return [(0, reduce(add, (value for _, value in _values(records))))]

            found = _run(found.repartition(1), total)
        return [pickle.loads(row.shard) for row in found.collect()]

    def regroup(self, split: Split[Any], join: Callable[[list[Any]], Any]) -> "_Shards":
        def cut(records: Iterator[Any]) -> Iterator[tuple[int, Any]]:
            return (portion for _, shard in _values(records) for portion in split(shard, SHARDS))

        def gather(records: Iterator[Any]) -> Iterator[tuple[int, Any]]:
            portions = defaultdict(list)
            for number, portion in _values(records):
                portions[number].append(portion)
            return ((number, join(found)) for number, found in portions.items())

        return _Shards(_run(_run(self._frame, cut).repartition("number"), gather), self)
