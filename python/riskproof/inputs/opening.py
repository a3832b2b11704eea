"""Opening whatever a caller passes as data: paths, frames, arrays or estimators."""

from collections.abc import Mapping, Sequence
from typing import Any

from riskproof.common.files import paths_in
from riskproof.errors import InputError
from riskproof.inputs.count.engines import distributed
from riskproof.inputs.formats import estimators, lazy, memory, nested
from riskproof.inputs.formats.streams import OpenFiles
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Table


class Source(OpenFiles):
    """An input, which can be opened under several readings. Closing it removes temporary files."""

    def __init__(
        self, data: Any, beside: Mapping[str, Any], names: Sequence[str] | None, features: Any
    ) -> None:
        """`beside` has the columns that were given apart, and `features` is estimators' X."""
        super().__init__()
        self._data = data
        self._beside = beside
        self._names = names
        self._features = features
        self.first_table: Table | None = None
        """From the first time that it was opened."""

    def tables(self, reading: Reading) -> list[Table]:
        """The input's tables under one reading, with nested columns unfolded."""
        tables = [nested.unfolded(table, reading) for table in self._open(reading)]
        self.first_table = self.first_table or tables[0]
        return tables

    def _open(self, reading: Reading) -> list[Table]:
        """Open the data with the reader for its type."""
        data = self._data
        beside = self._beside
        names = self._names
        models = estimators.named_estimators(data, names)
        if models is not None:
            return estimators.read(models, self._features, beside, reading)
        if self._features is not None:
            raise InputError(
                "X is for fitted estimators, but the data is not one, nor a list or dict of them"
            )
        paths = paths_in(data)
        if paths:
            from riskproof.inputs.folders import read_paths

            return read_paths(paths, reading, self, names, beside)
        table = distributed(data) or lazy.read(data)
        if table is None:
            return [memory.read(data, names, beside, totals=reading.examples is not None)]
        if beside or names is not None:
            raise InputError(
                "a lazy frame names its columns: give label, by and the like as names, and no names"
            )
        return [table]
