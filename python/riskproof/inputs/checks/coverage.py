"""Checks that every candidate has a result on every example, or that the options say what to do.

No option drops an example that some candidate lacks, as that would change the population.
"""

import math
from collections import Counter
from functools import partial
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.inputs import names
from riskproof.inputs.cells import meaning
from riskproof.inputs.checks.cells import ENOUGH
from riskproof.inputs.count.key_stats import first_lacking
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.names import Hint
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.table import SEPARATOR
from riskproof.losses.chunks import as_bounds
from riskproof.losses.prefixes import Prefixes
from riskproof.messages.text import counted, quoted

BY_CHANCE = 1e-9
"""Honest rows are as orderly as sorted ones less often than this."""


def refuse_wrong_size(scan: Scan) -> None:
    """Refuse a number of examples that differs from one that the input or the user states."""
    found = scan.key_stats.examples
    stated = scan.reading.examples
    has = f"{scan.source} has rows for {counted(found, 'example')}"
    for column, hint in scan.aside.items():
        if hint is not Hint.SIZE:
            continue
        sizes = scan.findings.profiles[column].values
        if len(sizes) != 1 or names.fits(column, names.ANSWERS_TO_ONE):
            continue
        if sizes[0].isdecimal() and meaning(sizes[0]) != (stated or found):
            message = f"{has}, but {quoted(column)} says {sizes[0]}"
            raise Refusal(Check.WRONG_SIZE, message, [column], [{"examples": int(sizes[0])}])
    if stated is None or stated == found:
        return
    message = f"{has}, but --examples is {stated:,}"
    if found > stated:
        raise Refusal(Check.WRONG_SIZE, message)
    if scan.schema.positive is not None:
        raise Refusal(Check.WRONG_SIZE, f"{message}; this metric needs the label of each")
    if scan.reading.human is not None:
        raise Refusal(Check.WRONG_SIZE, f"{message}; --human needs a row for each")
    if scan.schema.grouping is not None:
        needs = f"{scan.reading.grouping_flag} needs a row for each, to say where it belongs"
        raise Refusal(Check.WRONG_SIZE, f"{message}; {needs}")


def refuse_early_stop(scan: Scan) -> None:
    """Refuse a log of a run that was stopped early, unless the result is to hold at any time.

    Only a bound that holds at any time covers a sample whose results decided its size.
    """
    if any(schema.stopped_early for schema in scan.schemas) and not scan.anytime:
        raise Refusal(
            Check.STOPPED_EARLY,
            "the log says that its run was stopped early, so the results may have decided how many "
            "there are; only --anytime covers that",
            proposals=[{"anytime": True}] if scan.reading.grouping is None else [],
        )


def refuse_nothing_shared(results: Results) -> None:
    """Refuse candidates of which no two were scored on the same example."""
    key_stats = results.scan.key_stats
    if len(key_stats.covered) > 1 and key_stats.covered.total() == key_stats.examples:
        raise Refusal(
            Check.NOTHING_SHARED,
            "no two candidates were scored on one example; name an id that they share with --id "
            "COL, give --examples M if each row sums up one candidate, or join the files if they "
            "are parts of one",
        )


def refuse_one_sided(results: Results) -> None:
    """Refuse a list of nothing but failures, or nothing but successes.

    It lacks the very examples that would tell.
    """
    scan = results.scan
    reading = scan.reading
    if results.is_wide or not results.absent:
        return
    is_only_value = len(scan.schema.values) == 1 and not results.value.is_unscaled
    if not (reading.rules.refuses_one_sided and is_only_value):
        return
    total = int(scan.findings.totals[results.place][1, 0])
    if total == scan.findings.rows * BILLION:
        raise Refusal(
            Check.ONE_SIDED,
            "every row is a failure, so the successes seem to be left out; add them, or certify "
            "each candidate's number of errors as a leaderboard",
        )
    if not total and reading.examples is None:
        raise Refusal(
            Check.ONE_SIDED,
            "every row is a success, so the examples that no candidate solved are left out; say "
            "how many there are in all with --examples M --missing error",
        )


def refuse_missing_results(results: Results) -> None:
    """Refuse missing results, unless --missing says how to take them."""
    scan = results.scan
    if scan.reading.missing:
        return
    beyond_rows = scan.examples - scan.key_stats.examples
    if beyond_rows:
        problem = f"{scan.source} has rows for {counted(scan.key_stats.examples, 'example')}"
        problem += f", but --examples is {scan.examples:,}"
        if scan.schema.ids:
            raise Refusal(Check.MISSING_RESULTS, problem)
        advice = "if each row sums up one candidate, name them with --candidate COL"
        raise Refusal(Check.WRONG_SIZE, f"{problem}; {advice}")
    missing = results.unfinished(results.unanswered) if scan.growing else results.missing
    if missing:
        raise Refusal(Check.MISSING_RESULTS, _what_is_missing(results, missing))


def _what_is_missing(results: Results, missing: Counter[str]) -> str:
    """The words for the candidate that lacks the most results, with one that it lacks."""
    scan = results.scan
    name = min(missing, key=lambda name: (-missing[name], name))
    if name in results.empty:
        fault = scan.findings.first_missing[results.place, name]
        instance = fault.message(scan.places)
    else:
        found = scan.partitions.summaries(partial(first_lacking, name, scan.draws))
        example = min(chain.from_iterable(found)).text.replace(SEPARATOR, "/")
        instance = f"{scan.source} has no row of {quoted(name)} for {quoted(example)}"
    lacks = f"{quoted(name)} lacks {counted(missing[name], 'result')}"
    if len(missing) > 1:
        lacks += f", and {len(missing):,} of the {len(results.candidates):,} candidates lack some"
    return f"{instance}; {lacks}"


def refuse_sorted_by_result(results: Results) -> None:
    """Refuse a growing input whose rows are sorted by a candidate's results.

    Which examples are the first matters only where candidates have different numbers of them.
    """
    if not results.scan.growing:
        return
    losses = results.losses
    if not isinstance(losses, Prefixes):
        return
    for name, row in losses.rows.items():
        cells = as_bounds(row)[1][0]
        if _is_sorted(cells) or _is_one_block(cells, results.scan):
            raise Refusal(
                Check.SORTED_BY_RESULT,
                f"{results.scan.source} seems to be sorted by the results of {quoted(name)}, so "
                "its first rows are no random sample; put the rows in the order in which they "
                "were drawn",
            )


def _is_sorted(cells: NDArray[np.int32]) -> bool:
    """Whether the cells are in order, and too varied for that to be chance."""
    steps = np.diff(cells)
    if (steps < 0).any() and (steps > 0).any():
        return False
    _, ties = np.unique(cells, return_counts=True)
    log_orders = math.lgamma(len(cells) + 1) - sum(math.lgamma(n + 1) for n in ties.tolist())
    return log_orders > -math.log(BY_CHANCE / 2)


def _is_one_block(cells: NDArray[np.int32], scan: Scan) -> bool:
    """Whether a candidate's results are all alike, and the ids rise just as far as they go, and
    then start again. A sort leaves them so."""
    if len(cells) < ENOUGH or not scan.schema.ids or (cells != cells[0]).any():
        return False
    [ids] = scan.partitions.summaries(
        lambda partition: partition.examples.texts[: len(cells) + 1].to_pylist()
    )
    rises = [(len(a), a) < (len(b), b) for a, b in pairwise(ids)]
    return len(ids) > len(cells) and all(rises[:-1]) and not rises[-1]
