"""How the cells of an input are to be read."""

from typing import Literal, TypeAlias

import msgspec

LABEL = "label"

Cells: TypeAlias = Literal["predictions", "scores", "losses"]


class Reading(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How a table's cells were read, so that `verify` can count them again."""

    cells: Cells = "predictions"
    label: str | None = None
