"""The robust loss of each model on each example."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.inputs.formats.indexes import check_order
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted, quoted_list
from riskproof.robust import inputs
from riskproof.robust.inputs import Flags, Floats
from riskproof.robust.linear import ArgMax
from riskproof.robust.models import BlackBox, named, read
from riskproof.robust.threat import Threat, signs

TILE_CELLS = 2**19


class NotLinear(InputError):
    """The refusal of a model that can only be asked for its answers, with no threshold."""


@dataclass(frozen=True)
class RobustLosses:
    """Robust losses, or upper bounds on them."""

    names: tuple[str, ...]
    matrix: Flags
    """One row per example and one column per model."""
    upper_only: tuple[str, ...]
    """The models whose columns are only upper bounds."""
    notes: tuple[str, ...]

    def losses(self) -> Losses:
        """These losses in the form that every input takes."""
        return Losses.of_mistakes(self.names, self.matrix.T)


def robust_losses(
    models: Any, data: Any, y: Any, radius: Number, cut: Number | None
) -> RobustLosses:
    """The losses that `certify_robust` counts. The arguments are the same."""
    threat = Threat(radius, cut)
    check_order([("X", data), ("y", y)])
    x = inputs.finite("X", data)
    if x.ndim < 2 or not x.size:
        raise InputError(f"X must have one row of features per example, not the shape {x.shape}")
    labels = inputs.labels("y", y, len(x))
    parsed = {name: read(name, model, data, x.shape[1:]) for name, model in named(models).items()}
    linear = {name: model for name, model in parsed.items() if isinstance(model, ArgMax)}
    black_boxes = {name: model for name, model in parsed.items() if isinstance(model, BlackBox)}
    if black_boxes and cut is None:
        raise NotLinear(
            f"without a threshold the models must be linear classifiers, which is not known of "
            f"{quoted_list(list(black_boxes))}; give a threshold, or pass a riskproof.Linear"
        )
    found = _Evaluation(x, labels, threat)
    if linear:
        found.add_linear(linear)
    if black_boxes:
        found.add_black_boxes(black_boxes)
    return RobustLosses(
        tuple(parsed),
        np.column_stack([found.lost[name] for name in parsed]),
        tuple(name for name in parsed if name in found.upper_only),
        tuple(found.notes),
    )


class _Evaluation:
    """Losses, found a block of rows at a time."""

    def __init__(self, x: Floats, labels: list[Hashable], threat: Threat) -> None:
        self.x = x
        self.labels = labels
        self.threat = threat
        self.step = max(1, TILE_CELLS // x[0].size)
        self.rows_of: dict[Hashable, list[int]] = defaultdict(list)
        for row, label in enumerate(labels):
            self.rows_of[label].append(row)
        self.lost: dict[str, Flags] = defaultdict(lambda: np.zeros(len(x), bool))
        self.upper_only: set[str] = set()
        self.notes: list[str] = []

    def add_linear(self, models: Mapping[str, ArgMax]) -> None:
        """Add the exact losses of linear models.

        A block holds one label, so that its margins are one matrix product.
        """
        for name, model in models.items():
            self._check_answers(name, model.classes)
        step = min(self.step, max(1, TILE_CELLS // max(len(m.classes) for m in models.values())))
        ambiguous: set[str] = set()
        for label, members in self.rows_of.items():
            for start in range(0, len(members), step):
                rows = np.array(members[start : start + step])
                boxes = list(self.threat.boxes(self.x[rows]))
                for name, model in models.items():
                    lost = np.concatenate([model.losses(each, label) for each in boxes])
                    self.lost[name][rows] = lost.any(axis=0)
                    if (lost != lost[0]).any():
                        ambiguous.add(name)
        if ambiguous:
            self.upper_only |= ambiguous
            self.notes.append(
                "Some losses depend on whether the radius and threshold mean their decimal or "
                "their binary values, so the worse was taken; strings such as '0.1' are exact."
            )
        unknown = {k for m in models.values() for k in self.rows_of.keys() - m.classes.keys()}
        if unknown:
            self.notes.append(
                "Labels that are not among a model's classes count as its errors: "
                f"{quoted_list(sorted(map(str, unknown)))}."
            )

    def add_black_boxes(self, models: Mapping[str, BlackBox]) -> None:
        """Add the losses of models of which only the answers are known.

        A loss is an error at the example itself, or any coordinate whose sign can change.
        """
        straddling = 0
        for start in range(0, len(self.x), self.step):
            rows = slice(start, start + self.step)
            x, labels = self.x[rows], self.labels[rows]
            straddles = self.threat.straddles(x)
            shown = signs(x, self.threat.cuts[0])
            straddling += int(straddles.sum())
            for name, model in models.items():
                title = f"the answers of model {quoted(name)}"
                answers = inputs.labels(title, model.predict(shown.copy()), len(x))
                self._check_answers(name, set(answers))
                wrong = [answer != label for answer, label in zip(answers, labels, strict=True)]
                self.lost[name][rows] = straddles | np.array(wrong)
        two_valued = ((self.x == self.x.min()) | (self.x == self.x.max())).all()
        if straddling or not two_valued:
            self.upper_only.update(models)
        if straddling:
            self.notes.append(
                f"In {counted(straddling, 'example')} a coordinate can cross the threshold, which "
                f"counts as an error for a model not known to be linear: {quoted_list([*models])}."
            )

    def _check_answers(self, name: str, answers: Collection[Hashable]) -> None:
        """Refuse answers that cannot be labels, which would otherwise all count as errors."""
        kinds = {_kind(label) for label in self.rows_of}
        for answer in answers:
            if _kind(answer) not in kinds:
                raise InputError(
                    f"model {quoted(name)} can answer {quoted(answer)}, but y holds no "
                    f"{_kind(answer)}; it must be a classifier with the same labels as y"
                )


def _kind(label: Hashable) -> str:
    """What sort of value a label is, in words."""
    if isinstance(label, str | bytes):
        return "text" if isinstance(label, str) else "bytes"
    return "fractions" if isinstance(label, float) and not label.is_integer() else "whole numbers"
