"""What a report says of how an input was read, besides the roles of its columns."""

from collections import Counter
from collections.abc import Iterator

from riskproof.inputs.count.profile import FEW
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.scanner import IDENTIFYING
from riskproof.inputs.names import Hint
from riskproof.losses import Losses
from riskproof.messages.text import counted, option, quoted, quoted_list

_POOLED = (Hint.GROUP, Hint.SUBJECT, Hint.TOPIC, Hint.SETTING, Hint.MEASURE, Hint.TASK)


def of_scan(scan: Scan) -> Iterator[str]:
    """Notes on the rows that were read and skipped."""
    if scan.is_stacked:
        yield f"Stacked the rows of {len(scan.schemas):,} files."
    ends = scan.reading.range
    if ends:
        yield f"Read the cells on a scale from {ends[0]:f} to {ends[1]:f}."
    if scan.schema.positive is not None:
        labels = scan.findings.profiles[str(scan.schema.label)]
        against = f"Set the class {quoted(scan.schema.positive)} against all the others"
        if labels.counts is None:
            yield f"{against}, of over {FEW} classes."
        elif len(labels.classes) > 2:
            yield f"{against}. The labels are {quoted_list(labels.values, 10)}."
    if scan.findings.blank_rows:
        yield f"Skipped {counted(scan.findings.blank_rows, 'blank row')}."
    if scan.findings.total_rows:
        yield f"Skipped {counted(len(scan.findings.total_rows), 'summary row')} at the end."


def of_results(results: Results) -> Iterator[str]:
    """Notes on what the examples are, and on results that were averaged, missing or odd."""
    scan = results.scan
    yield from _pooled(scan)
    if not scan.schema.ids and not any(hint in IDENTIFYING for hint in scan.keyed.values()):
        yield "No column identifies the examples, so repeats went unchecked."
    if results.value.human in results.value.columns:
        yield (
            f"With no judge, read only the rows with a grade in {quoted(results.value.human)}, "
            "which must be a random sample."
        )
    if results.rate and results.extra:
        yield (
            f"Estimated each example's {results.rate} from its repeats. They must be independent "
            "attempts, and their number must not depend on their results."
        )
    elif results.extra:
        extra = counted(results.extra, "extra result")
        yield f"Averaged the repeats ({extra}): each example counts once."
    yield from _counted_as_errors(results)
    yield from _alike_groups(results.losses)
    yield from _never_right(results)


def _alike_groups(losses: Losses) -> Iterator[str]:
    """A note on any groups whose names are nearly the same."""
    loose = {name: name.casefold().rstrip(".") for name in losses.strata}
    times = Counter(loose.values())
    alike = [name for name in loose if times[loose[name]] > 1]
    if alike:
        yield (
            "Groups that differ only in capitalization or a final period are kept apart: "
            f"{quoted_list(alike)}."
        )


def _never_right(results: Results) -> Iterator[str]:
    """A note on any candidates that are wrong on every example."""
    losses = results.losses
    totals = {name: losses.errors_at_least.get(name, most) for name, most in losses.errors.items()}
    never = [name for name, errors in totals.items() if errors == losses.size(name)]
    if never and not (results.scan.reading.measures or results.rate):
        yield f"Never right, so perhaps not a candidate: {quoted_list(never)}."


def _pooled(scan: Scan) -> Iterator[str]:
    """Notes on columns, such as a task, whose values were pooled."""
    for column, hint in scan.aside.items():
        profile = scan.findings.profiles[column]
        is_fixed = ("across", column) not in scan.key_stats.pairs
        if hint not in _POOLED or not profile.varies or not (is_fixed or hint is Hint.TASK):
            continue
        number = f"over {FEW}" if profile.counts is None else len(profile.values)
        ways = "--where reads one"
        if is_fixed and scan.schema.grouping is None:
            ways = f"{option('--by', column)} treats them as groups, and {ways}"
        yield f"Pooled {number} values of {quoted(column)} ({ways})."


def _counted_as_errors(results: Results) -> Iterator[str]:
    """Notes on empty, missing or nearly right results that count as errors."""
    scan = results.scan
    listed = results.losses.errors
    if scan.reading.missing != "unknown" and results.unanswered:
        yield f"An empty prediction counts as an error ({results.unanswered.total():,} here)."
    near = sum(n for (kind, _), n in scan.findings.predictions.items() if kind == "near")
    if near and results.value.allows_no_answer:
        yield (
            "A prediction that differs from its label only in capitalization or a final period "
            f"counts as an error ({near:,} here)."
        )
    lacking = results.absent if results.value.allows_no_answer else results.missing
    missing = sum(count for name, count in lacking.items() if name in listed)
    if scan.reading.missing == "error" and missing:
        yield f"A missing result counts as an error ({missing:,} here)."
