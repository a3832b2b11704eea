"""From the logs of one harness to tables: one for each run of each candidate."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from riskproof.errors import InputError
from riskproof.inputs.cells import matches_condition
from riskproof.inputs.harnesses import measures, sampling
from riskproof.inputs.harnesses.candidates import candidates
from riskproof.inputs.harnesses.layout import Layout
from riskproof.inputs.harnesses.questions import full_id
from riskproof.inputs.harnesses.runs import Harness, Log, Row, Run, grouped
from riskproof.inputs.harnesses.summaries import Reconciliation
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.table import Table
from riskproof.messages.text import counted, quoted, quoted_list


def tables_of(logs: Sequence[Log], others: Sequence[str], reading: Reading) -> list[Table]:
    """The tables of an input's logs. `others` are its other files."""
    harness = _harness_of(logs)
    source = logs[0].runs[0].source
    if reading.candidate or reading.cells == "predictions":
        raise InputError(
            f"{source} is a harness's log, which has its own candidates and scores; "
            "leave out --candidate and --label"
        )
    if reading.metric or reading.thresholded:
        raise Refusal(
            Check.NO_PREDICTIONS,
            f"{source} is a harness's log, which has grades and no predictions or labels; choose "
            "one of its own metrics with --value NAME, or save the predictions as a table",
        )
    if reading.human is not None:
        raise InputError(f"{source} is a harness's log; for --human, save the grades as a table")
    runs = harness.complete([run for log in logs for run in log.runs], others, reading)
    runs = _of_chosen_task(runs, reading)
    owners, on_candidates = candidates(runs, harness)
    layout = Layout(harness, runs, reading)

    reconciliation = Reconciliation(harness)
    rows = {}
    for run in runs:
        of_variant = layout.of_variant(run)
        for metric, own_reading in layout.read_of(run.task).items():
            reconciliation.add(run, of_variant, layout.figures(run, metric), own_reading)
        rows[run] = layout.chosen(run, of_variant)
    on_sample = sampling.parts(owners.values(), harness, reading)
    tables = [
        layout.table(owner, run, rows[run])
        for owner, own in owners.items()
        for run in own
        if rows[run]
    ]
    if not tables:
        matching = " that match --where" if reading.where else ""
        raise Refusal(Check.NO_EXAMPLES, f"{source} has no examples{matching}")
    notes = [
        *_contents(layout, owners, rows),
        *reconciliation.notes(),
        *on_sample,
        *on_candidates,
        *(note for run in runs for note in run.notes),
    ]
    repeats = None if layout.rate is None else str(layout.rate)
    return [replace(tables[0], notes=notes, repeats=repeats), *tables[1:]]


def _harness_of(logs: Sequence[Log]) -> Harness:
    for log in logs:
        if log.harness != logs[0].harness:
            raise InputError(
                f"{logs[0].runs[0].source} and {log.runs[0].source} are logs of different "
                "harnesses, whose examples cannot be matched; pass those of one"
            )
    return logs[0].harness


def _of_chosen_task(runs: list[Run], reading: Reading) -> list[Run]:
    task = dict(reading.where).get("task")
    if task is None or not any(run.task for run in runs):
        return runs
    chosen = [run for run in runs if matches_condition(run.task, task)]
    if not chosen:
        known = quoted_list(list(dict.fromkeys(run.task for run in runs)), 12)
        raise InputError(f"the logs have no task {quoted(task)}; they have {known}")
    return chosen


def _contents(
    layout: Layout, owners: Mapping[str, Sequence[Run]], rows: Mapping[Run, Sequence[Row]]
) -> Iterator[str]:
    """What the report says was read."""
    harness = layout.harness
    of_task = defaultdict[str, set[str]](set)
    times = set[int]()
    for own in owners.values():
        for runs in grouped(own, lambda run: run.task):
            answers = Counter([row.id for run in runs for row in rows[run]])
            of_task[runs[0].task].update(answers)
            times.update(answers.values())
    ids = {full_id(task, id) for task, own_ids in of_task.items() for id in own_ids}
    examples = len({layout.examples.get(id, id) for id in ids})
    parts = [counted(len(owners), harness.candidate), counted(examples, harness.example)]
    if len(layout.metrics[0]) > 1:
        parts[-1] += f" in {counted(len(layout.metrics[0]), 'task')}"
    if max(times) > 1:
        least = f"{min(times)} to " if len(times) > 1 else ""
        use = f"for {layout.rate}" if layout.rate else "averaged"
        parts.append(f"{least}{counted(max(times), harness.counter or 'repeat')} {use}")
    yield f"{harness.name}: {', '.join(parts)}."
    if not layout.reading.measures:
        yield from measures.notes(layout.metrics[0], "metric", "--value")
    if harness.variant:
        flag = f"--where {harness.variant}=NAME"
        yield from measures.notes(layout.variants, harness.variant, flag)
    if examples < len(ids) and not layout.reading.id:
        yield f"The logs have {len(ids):,} ids, but ids with the same question are one example."
