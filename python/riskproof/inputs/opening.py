"""Opening whatever a caller passes as data: paths, frames, arrays or estimators."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from riskproof.errors import InputError
from riskproof.files import paths_in
from riskproof.inputs.count.engines import distributed
from riskproof.inputs.formats import estimators, lazy, memory, nested
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Table


@contextmanager
def opened(
    data: Any,
    reading: Reading,
    beside: Mapping[str, Any],
    names: Sequence[str] | None = None,
    features: Any = None,
) -> Iterator[list[Table]]:
    """`beside` has the columns that were given apart, and `features` is estimators' X."""
    with ExitStack() as stack:
        if (models := estimators.named_estimators(data, names)) is not None:
            tables = [estimators.read(models, features, beside)]
        elif features is not None:
            raise InputError(
                "X is for fitted estimators, but the data is not one, nor a list or dict of them"
            )
        elif paths := paths_in(data):
            from riskproof.inputs.folders import read_paths

            tables = read_paths(paths, reading, stack, names, beside)
        elif (table := distributed(data) or lazy.read(data)) is None:
            tables = [memory.read(data, names, beside, totals=reading.examples is not None)]
        elif not beside and names is None:
            tables = [table]
        else:
            raise InputError(
                "a lazy frame names its columns: give label, by and cluster as names, and no names"
            )
        yield [nested.unfolded(table, reading) for table in tables]
