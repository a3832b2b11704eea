"""Checks for the metrics that set one class against the rest."""

from decimal import Decimal

from riskproof.inputs.cells import meaning
from riskproof.inputs.count.labels import class_name, is_much_like
from riskproof.inputs.count.profile import FEW
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.positive import other_positive, require_usual_positive
from riskproof.inputs.reading import Keywords
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.schema import USUAL_POSITIVE
from riskproof.messages.text import quoted, quoted_list


def refuse_unclear_positive(scan: Scan) -> None:
    """Refuse labels whose positive class is not clear.

    The positive class is the user's choice. It is never taken from how often it occurs.
    """
    positive = scan.schema.positive
    reading = scan.reading
    if positive is None:
        return
    subject = f"{scan.source}: {quoted(scan.schema.label)}"
    classes = _labels(scan)
    if reading.positive is None:
        require_usual_positive(subject, classes)
    if not scan.findings.positives:
        raise other_positive(subject, positive, classes)
    alike = [name for name in classes if is_much_like(name, positive)]
    if len(alike) > 1 and not reading.match:
        raise Refusal(
            Check.WHICH_POSITIVE,
            f"{subject} has the classes {quoted_list(alike)}; write them alike if they are one",
            proposals=[{"match": "text"}],
        )


def refuse_stray_predictions(results: Results) -> None:
    """Refuse predictions that are no class.

    What is no class would count as not positive, and so as right on every negative example.
    """
    scan = results.scan
    positive = results.value.positive
    if positive is None or not results.value.has_classes:
        return
    labels = _labels(scan)
    # If the sample has just one class, the predictions may name the other.
    allowed = set(labels)
    is_binary = 0 < len(labels) <= 2
    for column, profile in sorted(scan.findings.strays.items()):  # files may differ in its name
        strays = [text for text in profile.values if _name(text, scan) not in allowed]
        if (labels and profile.counts is None) or any(map(_is_fraction, strays)):
            raise _no_classes(results, column)
        if scan.reading.match:
            continue
        for text in strays:
            if is_much_like(text, positive):
                problem = f"is not written as the positive class {quoted(positive)} is"
            elif is_binary and len(allowed | {_name(text, scan)}) > 2:
                problem = f"is none of the labels {quoted_list(labels)}"
            else:
                allowed.add(_name(text, scan))
                continue
            raise Refusal(
                Check.NO_CLASS,
                f"{scan.source}: {quoted(column)} has a prediction that {problem}; write the "
                "predictions as the labels are written, and leave empty any that are missing",
                [column],
                [{"match": "text"}],
            )


def _no_classes(results: Results, column: str) -> Refusal:
    """The refusal of a column that holds scores where classes are needed."""
    scan = results.scan
    proposals: list[Keywords] = [{"metric": "auc"}, {"metric": "brier"}]
    return Refusal(
        Check.NO_CLASS,
        f"{scan.source}: {quoted(column)} holds fractions, or over {FEW} values that are no label, "
        f"but {results.value.metric} needs predicted classes. If they are a classifier's scores, "
        "apply a threshold that was fixed beforehand, or let `choose` find one with "
        "--thresholds COL",
        [column],
        [] if scan.reading.measures else proposals,
    )


def refuse_classes_as_probabilities(results: Results) -> None:
    """Refuse probabilities that may be classes.

    A 1 may be the class 1, or certainty of the positive class. These differ if that is not 1.
    """
    scan, value = results.scan, results.value
    if value.metric != "brier" or _name(str(value.positive), scan) == USUAL_POSITIVE:
        return
    for column in value.columns:
        if not results.fractions[column] and {"0", "1"} & set(_labels(scan)):
            raise Refusal(
                Check.NO_CLASS,
                f"{scan.source}: {quoted(column)} has only 0 and 1, so it seems to hold predicted "
                f"classes; the Brier score needs the probability of {quoted(value.positive)}",
                [column],
            )


def _labels(scan: Scan) -> list[str]:
    """The classes in sorted order, or none if they are many."""
    assert scan.schema.label is not None
    return sorted({_name(text, scan) for text in scan.findings.profiles[scan.schema.label].values})


def _name(text: str, scan: Scan) -> str:
    """The name of the class that a cell stands for."""
    return class_name(text, decimal_comma=True, match=scan.reading.match)


def _is_fraction(text: str) -> bool:
    """Whether a cell is a number that is not whole."""
    number = meaning(text, True)
    return isinstance(number, Decimal) and number != number.to_integral_value()
