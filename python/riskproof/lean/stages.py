"""Cutting a certificate's long Lean file into modules that several cores can check at once.

One run of Lean checks its theorems one after another, however many threads it has.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

FEW_DECLARATIONS = 12
"""Up to so many in a section take less time than starting Lean again."""


class Module(NamedTuple):
    """A Lean module that imports those of all earlier stages."""

    name: str
    text: str


def stages(source: str, cores: int) -> list[list[Module]]:
    """The file as stages of modules. The last stage is one module, and ends as the file does.

    The declarations in a `section` of the file must not need one another. Blank lines part them.
    """
    opening, *rest = re.split(r"^(?:section|end)\n", source, flags=re.MULTILINE)
    sections = [text.split("\n\n") for text in rest[0::2]]
    if cores == 1 or all(len(section) <= FEW_DECLARATIONS for section in sections):
        return [[Module("Certificate", source)]]

    found: list[list[Module]] = []
    for section, sequel in zip(sections, rest[1::2], strict=True):
        for texts in _dealt(section, cores), [sequel]:
            imports = "".join(f"import {module.name}\n" for stage in found for module in stage)
            names = (f"Stage{len(found)}Core{core}" for core in range(len(texts)))
            modules = zip(names, texts, strict=True)
            found.append([Module(name, imports + opening + text) for name, text in modules])
    return found


def _dealt(declarations: Sequence[str], cores: int) -> list[str]:
    """The declarations, dealt in turn to each core."""
    hands = min(cores, len(declarations))
    return ["\n\n".join(declarations[first::hands]) for first in range(hands)]
