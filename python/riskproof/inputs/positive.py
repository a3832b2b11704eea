"""The refusals that ask which class is the positive one."""

from collections.abc import Sequence

from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted, quoted_list


def require_usual_positive(subject: str, classes: Sequence[str]) -> None:
    """Refuse classes of which none is plainly the positive one.

    With no `--positive`, the classes must be 0 and 1. None are given if they are too many.
    """
    if classes and set(classes) <= {"0", "1"}:
        return
    message = f"{subject} has {_listed(classes)}; say which is positive with --positive CLASS"
    if len(classes) not in (1, 2):
        message += ", and it is set against all the others"
    raise Refusal(Check.WHICH_POSITIVE, message, proposals=[{"positive": c} for c in classes])


def other_positive(subject: str, positive: str, classes: Sequence[str]) -> Refusal:
    """The refusal of a positive class that is none of the classes."""
    return Refusal(
        Check.WHICH_POSITIVE,
        f"{subject} has {_listed(classes)}, but not the positive class {quoted(positive)}",
        proposals=[{"positive": name} for name in classes if len(classes) > 1],
    )


def _listed(classes: Sequence[str]) -> str:
    """Some classes, in words."""
    if not classes:
        return "many classes"
    return f"the {'class' if len(classes) == 1 else 'classes'} {quoted_list(classes, 12)}"
