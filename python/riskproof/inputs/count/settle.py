"""From scored rows to losses: the examples are settled first, and then the candidates chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from riskproof import limits
from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import meaning
from riskproof.inputs.count import suspects
from riskproof.inputs.count.census import Census, first_lacking
from riskproof.inputs.count.layers import layered
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, Part
from riskproof.inputs.count.prefixes import as_prefixes
from riskproof.inputs.count.repeats import UNCHECKED, Repeats
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.count.scorer import Contents
from riskproof.inputs.reading import FirstFormat, Reading
from riskproof.inputs.selection import chosen, complete
from riskproof.inputs.table import SEPARATOR, Places
from riskproof.limits import BILLION
from riskproof.losses import Ledger, Losses
from riskproof.shards import Local, Shards
from riskproof.text import counted, option, quoted

_ANSWERS_TO_ONE = ("n", "samples", "n_samples", "num_samples")
"""Beside a row's result, these count the answers to its question."""
_NOTHING_SHARED = (
    "no two candidates were scored on one example; name an id that they share with --id COL, give "
    "--examples M if each row sums up one candidate, or join the files if they are parts of one"
)
_NO_ORDER = (
    "some results are missing, and the rows of a distributed frame have no order to say which "
    "examples are the first; collect it in the order in which they were drawn, or give --missing "
    "error if each missing result is an error that will stay one"
)


def settle(
    parts: Shards[Part],
    tables: Sequence[Roles],
    contents: Contents,
    reading: Reading,
    places: Places,
    growing: bool,
) -> Losses:
    """Also adds to `contents.missing` the examples that each candidate lacks.

    If the table is `growing`, a candidate may lack the last few.
    """
    roles, wide, draws = tables[0], tables[0].shape == "wide", reading.repeats == "draws"
    census, notes = Census(contents.counts["rows"]), [UNCHECKED]
    if roles.ids:
        parts = parts.regroup(partial(Part.split, key=EXAMPLE), Part.join)
    if roles.ids or roles.sides or not wide or roles.grouping is not None:
        repeats = Repeats(parts, tables, reading, places)
        repeats.check()
        census, notes = repeats.census, list(repeats.notes())
    examples = _examples(roles, census, reading)

    every = roles.named(roles.values) if wide else census.values(CANDIDATE)
    kept = {every[position]: position for position in chosen(every, reading)}
    covered = {name: census.examples if wide else census.covered[name] for name in kept}
    suspects.refuse_splits_as_candidates(list(kept), reading)
    wary = not isinstance(reading, FirstFormat)
    if wary and not wide:
        suspects.refuse_one_sided(int(contents.totals[1, 0]), census, reading)
    if lacking := {name: examples - count for name, count in covered.items() if count < examples}:
        if census.covered.total() == examples and not reading.examples:
            raise InputError(_NOTHING_SHARED)
        if not (reading.missing or growing):
            raise _ragged(covered, examples, parts, draws)
        contents.missing.update(lacking)

    ledgers: Shards[Ledger] = parts.map(partial(Part.arranged, candidates=list(kept), draws=draws))
    totals = np.sum(ledgers.summaries(lambda ledger: ledger.totals), axis=0)
    positions = kept if wide else {name: place for place, name in enumerate(kept)}
    columns = list(positions.values())
    if wary and totals[2, columns].any():
        suspects.refuse_row_of_means(
            ledgers, columns, totals, census.examples, places, reading.range
        )
    totals[:2] += (examples - census.examples) * BILLION
    extra = census.rows - census.covered
    if repeated := extra[""] * len(kept) if wide else sum(extra[name] for name in kept):
        notes.append(
            f"Averaged the repeats ({counted(repeated, 'extra result')}): each example counts once."
        )
    fractional = bool(repeated or totals[2, columns].any())
    positions = {name: positions[name] for name in complete(list(kept), +contents.missing, reading)}
    losses = Losses.of_totals(examples, positions, totals, fractional, ledgers)
    if roles.label is not None:
        suspects.refuse_copies_of_label(roles, losses, contents, reading)
    losses = replace(losses, left_out=[n for n in every if n not in positions], notes=tuple(notes))
    if growing and (contents.empty_rows or +contents.missing):
        if isinstance(parts, Local):
            return as_prefixes(losses, parts.shard, roles, contents, draws, places)
        if any(contents.missing[name] for name in positions):
            raise InputError(_NO_ORDER)
    if roles.grouping is None:
        return losses
    return layered(losses, parts, list(kept), roles.names[roles.grouping], reading)


def _examples(roles: Roles, census: Census, reading: Reading) -> int:
    """Their number, which must be any that the options or a column state."""
    found, stated = census.examples, reading.examples
    for side in roles.sides.values():
        if side.hint is names.Hint.SIZE and names.plain(side.name) not in _ANSWERS_TO_ONE:
            size, *others = census.values(side.name)
            if not others and meaning(size) not in (None, stated or found):
                raise InputError(
                    f"{roles.source} has {counted(found, 'example')}, but {quoted(side.name)} says "
                    f"{quoted(size)}; give {option('--examples', size)} --missing error if the "
                    f"rest have no result, or {option('--ignore', side.name)} if it is no size"
                )
    if stated is not None and found < stated and roles.grouping is not None:
        raise InputError(
            f"{roles.source} has rows for {counted(found, 'example')}, but --examples is "
            f"{stated:,}; {reading.grouping_flag} needs a row for each, to say where it belongs"
        )
    if stated is not None and (found > stated or (found < stated and not reading.missing)):
        advice = "give --missing error if the rest have no result, or " * (
            found < stated and bool(roles.ids)
        )
        raise InputError(
            f"{roles.source} has rows for {counted(found, 'example')}, but --examples is "
            f"{stated:,}; {advice}name the candidates with --candidate COL if each row sums one up"
        )
    return limits.examples(stated or found)


def _ragged(covered: dict[str, int], examples: int, parts: Shards[Part], draws: bool) -> InputError:
    """Keeping only the examples that all candidates have would change the population."""
    worst, full = min(covered, key=covered.__getitem__), Counter(covered.values())[examples]
    lacking = min(chain.from_iterable(parts.summaries(partial(first_lacking, worst, draws))))
    example = lacking.text.replace(SEPARATOR, "/")
    advice = "give --missing error to count each missing result as an error"
    advice += f", or --missing exclude to keep the {full:,} that have them all" * bool(full)
    return InputError(
        f"the candidates were not scored on the same examples: {len(covered) - full:,} of "
        f"{len(covered):,} lack some of the {examples:,}, and {quoted(worst)} has only "
        f"{covered[worst]:,} (it lacks {quoted(example)}, for one). Score them, or {advice}"
    )
