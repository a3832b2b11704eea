"""Checks on cells that cannot be counted, or that cannot be meant as they would be counted."""

from riskproof.inputs.count.findings import NO_ID, Fault
from riskproof.inputs.count.partition import CANDIDATE, EXAMPLE, GROUP
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted, quoted_list

ENOUGH = 10
"""Fewer rows or values than this show no pattern."""


def refuse_bad_cells(scan: Scan) -> None:
    """Refuse a cell that the scan could not read as a result or an id."""
    if scan.findings.faults:
        fault = min(scan.findings.faults.values())
        check = Check.BAD_ID if fault.problem == NO_ID else Check.BAD_CELL
        raise Refusal(check, fault.message(scan.places), [fault.column])


def refuse_no_examples(scan: Scan) -> None:
    """Refuse an input of which no row is left."""
    if scan.empty_tables and scan.schema.graded_alone:
        message = f"{scan.empty_tables[0]} has no row with a grade in {quoted(scan.reading.human)}"
        raise Refusal(Check.NO_EXAMPLES, message)
    if scan.empty_tables and not scan.reading.where:
        raise Refusal(Check.NO_EXAMPLES, f"{scan.empty_tables[0]} has no examples")
    if not scan.findings.rows:
        raise Refusal(Check.NO_EXAMPLES, f"{scan.source} has no examples that match --where")


def refuse_respelled_numbers(scan: Scan) -> None:
    """Refuse a prediction that is its label's number in another spelling."""
    if scan.findings.respelled:
        message = min(scan.findings.respelled.values()).message(scan.places)
        proposals = [{"match": "number"}, {"match": "text"}]
        raise Refusal(Check.RESPELLED_NUMBER, message, proposals=proposals)


def refuse_bad_ids(scan: Scan) -> None:
    """Refuse a row that names no example, candidate, group or cluster."""
    schema = scan.schema
    noun = "cluster" if scan.reading.by is None else "group"
    columns = {EXAMPLE: schema.ids, CANDIDATE: schema.candidate, GROUP: [str(schema.grouping)]}
    for (kind, key), pair in scan.key_stats.pairs.items():
        named = columns.get(key, [key])
        if kind == "void" and len(named) == 1:
            problem = f"names no {noun}; every example needs one" if key == GROUP else NO_ID
            fault = Fault(pair.row, named[0], pair.text, problem)
            raise Refusal(Check.BAD_ID, fault.message(scan.places))


def refuse_quantities(results: Results) -> None:
    """Refuse predictions that seem to be quantities, and not classes.

    A regression's predictions, or probabilities, are hardly ever exactly right.
    """
    found = _often(results, "quantity", 1 / 2)
    if found:
        raise Refusal(
            Check.QUANTITIES,
            f"{results.scan.source}: {quoted_list(found)} holds quantities, not classes; work out "
            "a loss from 0 to 1 for each example, on a scale fixed beforehand, and certify those "
            "with --losses. If only the exact number is right, give --match number",
            found,
        )


def refuse_labels_in_sentences(results: Results) -> None:
    """Refuse predictions that often have their label among other words."""
    if results.scan.findings.rows < ENOUGH:
        return
    found = _often(results, "wordy", 1 / 10)
    if found:
        raise Refusal(
            Check.LABEL_IN_SENTENCE,
            f"{results.scan.source}: many cells of {quoted_list(found)} have their label among "
            "other words; extract the answers, or give --match text to count these as errors",
            found,
        )


def _often(results: Results, kind: str, share: float) -> list[str]:
    """The columns in which over this share of the predictions are of some kind, unless the options
    have said that they are meant so."""
    scan = results.scan
    if scan.reading.match:
        return []
    least = max(share * scan.findings.rows, 1)
    return sorted(
        column
        for (own_kind, column), count in scan.findings.predictions.items()
        if own_kind == kind and count > least and column not in scan.affirmed
    )


def refuse_other_classes(results: Results) -> None:
    """Refuse a candidate that has as many classes as the labels, but not the same ones.

    Classes that are written in another way than the label's would all count as errors.
    """
    scan = results.scan
    label = scan.schema.label
    if not results.value.has_classes or label is None or scan.reading.match:
        return
    classes = scan.findings.profiles[label].classes
    for name in results.candidates:
        predicted = scan.findings.predicted[name]
        if predicted.rows < max(results.rows(name), ENOUGH) or name in scan.affirmed:
            continue
        if len(classes) == 2:
            differ = predicted.classes != classes
        else:
            are_classes = 2 < len(classes) <= predicted.rows / 4
            differ = are_classes and classes.isdisjoint(predicted.classes)
        if differ and len(predicted.classes) == len(classes):
            raise Refusal(
                Check.OTHER_CLASSES,
                f"{scan.source}: {quoted(name)} has {len(classes)} classes, as {quoted(label)} "
                "has, but they are not the same ones; write them as the labels are written, or "
                "give --ignore COL if it is no candidate",
            )
