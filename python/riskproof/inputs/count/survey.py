"""Profiles of a table's columns, for advice on a table that has no schema yet."""

from collections.abc import Iterator, Sequence

from riskproof.inputs.count.profile import Profile, Profiles
from riskproof.inputs.schema import Range
from riskproof.inputs.table import Batch, Table


def survey(table: Table, columns: Sequence[str], ends: Range | None) -> Profiles:
    """The values of these columns, and how many could be scores on this range."""
    positions = {column: table.names.index(column) for column in columns}
    decimal_comma = table.decimal_comma

    def profile(batches: Iterator[Batch]) -> Profiles:
        profiles = Profiles()
        for batch in filter(len, batches):
            for column, cells in zip(positions, batch.fetch([*positions.values()]), strict=True):
                found = Profile.of(cells)
                found.grade(cells, ends, decimal_comma)
                profiles[column] += found
        return profiles

    if table.executor is None:
        return profile(table.batches())
    return sum(table.executor(profile).summaries(lambda found: found), Profiles())
