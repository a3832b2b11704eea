"""From the tables of an input to its losses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import msgspec

from riskproof.errors import InputError
from riskproof.inputs.count.assign import assign
from riskproof.inputs.count.part import Part
from riskproof.inputs.count.profile import Head
from riskproof.inputs.count.review import review
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.count.scorer import Contents, Scorer
from riskproof.inputs.count.settle import settle
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.table import ROW_BITS, Places, Table
from riskproof.limits import MAX_GROUPS
from riskproof.losses import Losses
from riskproof.progress import progress
from riskproof.shards import Local, Shards
from riskproof.text import counted, option, quoted, quoted_list, shorten


def count(
    tables: Sequence[Table], reading: Reading, anytime: bool = False
) -> tuple[Losses, Reading]:
    """The losses, and the reading with what the cells turned out to be."""
    growing = anytime and not reading.missing and reading.grouping is None
    places = Places([table.source for table in tables], tables[0].cluster is not None)
    whole, roles, held = Part(), list[Roles](), list[Contents]()
    groups = set[str]()
    for index, head in enumerate(Head(table, reading.range) for table in tables):
        guessed = head.study(partial(assign, reading, len(tables) == 1))
        settled, contents, parts = _read(head, guessed, reading, index << ROW_BITS, places, growing)
        if roles and settled.cells != roles[0].cells:
            first = f"{roles[0].source} holds {roles[0].cells}"
            raise InputError(f"{settled.source} holds {settled.cells}, but {first}")
        roles.append(settled)
        held.append(contents)
        _refuse_many_groups(groups := groups | contents.groups, settled, reading)
        if len(tables) > 1 and isinstance(parts, Local):
            whole.add(parts.shard or Part())
            parts = Local(whole)
    if not (total := Contents.total(held)).counts["rows"]:
        raise InputError(f"{tables[0].source} has no examples that match --where")
    if settled.shape == "leaderboard":
        from riskproof.inputs.count.leaderboard import count_leaderboard

        losses = count_leaderboard(parts, settled, total, reading, places)
    else:
        losses = settle(parts, roles, total, reading, places, growing)
    columns = (each.describe(reading.cluster is not None) for each in roles)
    notes = [*(note for table in tables for note in table.notes), *columns]
    notes = [*dict.fromkeys(notes), *losses.notes, *_notes(total, losses, reading)]
    label = (reading.label or LABEL) if settled.cells == "predictions" else None
    reading = msgspec.structs.replace(reading, cells=settled.cells, label=label)
    return replace(losses, notes=tuple(notes)), reading


def _read(
    head: Head, roles: Roles, reading: Reading, offset: int, places: Places, growing: bool
) -> tuple[Roles, Contents, Shards[Part]]:
    """Score a table, and score it again if that shows that some column has another role."""
    table = head.table
    owner = table.owner if roles.ids and table.owner else table.names[roles.values[0]]
    scorer = Scorer(roles, reading, owner, table.decimal_comma, offset, growing)
    scored: Shards[tuple[Contents, Part]]
    if table.cluster:
        scored = table.cluster(scorer.scan, None)
    else:
        with progress(f"Reading {shorten(table.source)}") as report:
            scored = Local(scorer.scan(table.batches(), report))
    contents = Contents.total(scored.summaries(lambda pair: pair[0]))
    _refuse_many_groups(contents.groups, roles, reading)
    if (revised := head.study(partial(review, roles, contents, reading))) != roles:
        del scored
        return _read(head, revised, reading, offset, places, growing)
    stray = [
        total for total in contents.summaries if total.row < max(contents.last_rows, default=0)
    ]
    if faults := [*contents.faults.values(), *stray]:
        raise places.refusal(min(faults))
    if not contents.counts["rows"] and not reading.where:
        raise InputError(f"{table.source} has no examples")
    return roles, contents, scored.map(lambda pair: pair[1] if pair[0].counts["rows"] else None)


def _refuse_many_groups(groups: set[str], roles: Roles, reading: Reading) -> None:
    if len(groups) > MAX_GROUPS:
        column = str(reading.by)
        raise InputError(
            f"{roles.source}: {quoted(column)} has over {MAX_GROUPS} groups, the limit for --by; "
            f"if they are a sample of many, use {option('--cluster', column)} in its place"
        )


def _notes(contents: Contents, losses: Losses, reading: Reading) -> Iterator[str]:
    cells = Counter[str]()
    for (kind, _), found in contents.cells.items():
        cells[kind] += found
    if cells["empty"]:
        yield f"An empty prediction counts as an error ({cells['empty']:,} here)."
    if cells["near"]:
        yield (
            "A prediction that differs from its label only in capitalization or a final period "
            f"counts as an error ({cells['near']:,} here)."
        )
    if missing := sum(contents.missing[name] for name in losses.errors if name in contents.missing):
        yield f"A missing result counts as an error ({missing:,} here)."
    loose = {name: name.casefold().rstrip(".") for name in losses.layers}
    times = Counter(loose.values())
    if alike := [name for name in loose if times[loose[name]] > 1]:
        yield (
            "Groups that differ only in capitalization or a final period are kept apart: "
            f"{quoted_list(alike)}."
        )
    if ends := reading.range:
        yield f"Read the cells on a scale from {ends[0]:f} to {ends[1]:f}."
    if reading.where:
        conditions = " and ".join(f"{quoted(c)} is {quoted(value)}" for c, value in reading.where)
        yield f"Read only the rows where {conditions}."
    if contents.counts["blank"]:
        yield f"Skipped {counted(contents.counts['blank'], 'blank row')}."
    if contents.summaries:
        yield f"Skipped {counted(len(contents.summaries), 'summary row')} at the end."
    if left_out := losses.left_out:
        number = counted(len(left_out), "candidate")
        yield f"Left out {number}, still counted as tried: {quoted_list(left_out)}."
    if never := [name for name, errors in losses.errors.items() if errors == losses.size(name)]:
        yield f"Never right, so perhaps not a candidate: {quoted_list(never)}."
