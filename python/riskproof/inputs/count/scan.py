"""The one scan of an input: every table, by its schema, in this process or on its executor."""

from collections.abc import Sequence
from functools import cached_property, partial

from riskproof.common.shards import Local, Shards
from riskproof.common.validation import MAX_GROUPS
from riskproof.errors import InputError
from riskproof.inputs.count.findings import Findings
from riskproof.inputs.count.key_stats import KeyStats, Sharing
from riskproof.inputs.count.keys import RecentKeys
from riskproof.inputs.count.partition import EXAMPLE, GROUP, Partition
from riskproof.inputs.count.scanner import Scanner, keyed_columns
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Schema
from riskproof.inputs.selection import chosen
from riskproof.inputs.table import ROW_BITS, Places, Table
from riskproof.messages.progress import progress
from riskproof.messages.text import option, quoted, shorten


class Scan:
    """The scored rows of an input, and what was found in them. Whatever else the checks ask is
    worked out from these, so no table is read again."""

    def __init__(
        self, tables: Sequence[Table], schemas: Sequence[Schema], reading: Reading, anytime: bool
    ) -> None:
        self.schemas = schemas
        self.schema = schemas[0]
        self.reading = reading
        self.source = tables[0].source
        self.places = Places([table.source for table in tables], tables[0].executor is not None)
        self.anytime = anytime
        is_plain = self.schema.values[0].is_plain and not (reading.measures or reading.human)
        self.growing = anytime and is_plain and not reading.missing and reading.grouping is None
        """Whether a candidate may lack the last few examples."""
        self.draws = reading.repeats == "draws"
        self.affirmed = reading.affirmed.union(_hinted(tables[0], Hint.RESULT))
        """The names that the options, a certificate or a reader say are candidates'."""
        self.findings = Findings()
        self.empty_tables: list[str] = []
        self._recent_keys = RecentKeys()
        whole = Partition()
        for index, (table, schema) in enumerate(zip(tables, schemas, strict=True)):
            self._partitions = self._scan(table, schema, index << ROW_BITS)
            if len(tables) > 1 and isinstance(self._partitions, Local):
                whole.add(self._partitions.shard or Partition())
                self._partitions = Local(whole)
            if self.findings.faults:
                break
        self._sharing: dict[str, Sharing] = {}

    def _scan(self, table: Table, schema: Schema, offset: int) -> Shards[Partition]:
        """Scan one table, and add what it holds to the findings."""
        owner = table.owner if schema.ids and table.owner else schema.counted[0]
        scanner = Scanner(
            schema=schema,
            names=table.names,
            reading=self.reading,
            owner=owner,
            file_column=next(iter(_hinted(table, Hint.FILE)), None),
            decimal_comma=table.decimal_comma,
            offset=offset,
            growing=self.growing,
            recent_keys=self._recent_keys,
        )
        scanned: Shards[tuple[Findings, Partition]]
        if table.executor:
            scanned = table.executor(scanner.scan)
        else:
            with progress(f"Reading {shorten(table.source)}") as report:
                scanned = Local(scanner.scan(table.batches(), report))
        found = Findings.total(scanned.summaries(lambda pair: pair[0]))
        # A total is skipped only if no example of its own table follows it.
        for total in found.total_rows:
            if total.row < max(found.last_rows, default=0):
                found.add(Findings(faults={total.column: total}))
        if not found.rows:
            self.empty_tables.append(table.source)
        self.findings.add(found)
        if len(self.findings.groups) > MAX_GROUPS:
            column = str(self.reading.by)
            raise InputError(
                f"{table.source}: {quoted(column)} has over {MAX_GROUPS} groups, the limit for "
                f"--by; if they are a sample of many, use {option('--cluster', column)} instead"
            )
        return scanned.map(lambda pair: pair[1] if pair[0].rows else None)

    @cached_property
    def partitions(self) -> Shards[Partition]:
        """The scored rows, in partitions that each have all the rows of their examples."""
        if not self.schema.ids:
            return self._partitions
        return self._partitions.regroup(partial(Partition.split, key=EXAMPLE), Partition.join)

    @cached_property
    def whole_clusters(self) -> Shards[Partition]:
        """The partitions again, such that each has all the rows of its clusters."""
        return self.partitions.regroup(partial(Partition.split, key=GROUP), Partition.join)

    @cached_property
    def aside(self) -> dict[str, Hint]:
        """The columns that are not counted, in any of the tables."""
        return {column: hint for schema in self.schemas for column, hint in schema.aside}

    @cached_property
    def keyed(self) -> dict[str, Hint]:
        """The columns that `KeyStats` compares from row to row."""
        found: dict[str, Hint] = {}
        for schema in dict.fromkeys(self.schemas):
            found |= keyed_columns(schema, self.reading)
        return found

    @cached_property
    def key_stats(self) -> KeyStats:
        """How the rows share their ids and other keys."""
        schema = self.schema
        if schema.layout == "wide" and not (schema.ids or self.keyed or schema.grouping):
            return KeyStats(self.findings.rows)
        # With no id, a row of totals says so in whichever column there is.
        marking = [] if schema.ids else [column for column in self.keyed if column != schema.label]
        taking = partial(KeyStats.take, [*self.keyed, GROUP], marking, self.draws)
        return KeyStats.total(self.partitions.summaries(taking))

    def sharing(self, key: str) -> Sharing:
        """How the examples share the values of a keyed column."""
        if key not in self._sharing:
            others = [GROUP] if self.schema.label is None else [GROUP, self.schema.label]
            regrouped = self.partitions.regroup(partial(Partition.split, key=key), Partition.join)
            found = regrouped.summaries(partial(Sharing.take, key, others))
            self._sharing[key] = Sharing.total(found)
        return self._sharing[key]

    @property
    def is_stacked(self) -> bool:
        """Whether the input is several wide tables, whose rows follow one another."""
        return self.schema.layout == "wide" and len(self.schemas) > 1

    @property
    def examples(self) -> int:
        """The number of examples, with any that `--examples` adds to those that have rows."""
        return self.reading.examples or self.key_stats.examples

    @cached_property
    def in_long_table(self) -> tuple[list[str], list[str]]:
        """The candidates that are chosen, and those that are left out, in order of appearance."""
        first_rows = self.key_stats.first_rows
        every = sorted(first_rows, key=lambda name: first_rows[name])
        kept = chosen(every, self.reading)
        return kept, sorted(set(every).difference(kept), key=lambda name: first_rows[name])


def _hinted(table: Table, hint: Hint) -> list[str]:
    """The columns of which the table's reader says this."""
    return [table.names[position] for position, own in table.hints.items() if own is hint]
