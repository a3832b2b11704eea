"""Advice as whole commands: the one that was refused, with other reading options."""

import argparse
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from riskproof.messages.text import printable

if TYPE_CHECKING:
    from riskproof.inputs.refusal import Advice


def advice_lines(advice: Sequence["Advice"], arguments: argparse.Namespace) -> Iterator[str]:
    """For each piece of advice, a line that says what it reads, and a line that can be pasted."""
    gated = any(getattr(arguments, gate, None) for gate in ("max_risk", "max_regression"))
    for words, keywords in advice:
        if not (gated and keywords.get("range")):  # no gate takes a range
            yield ""
            yield printable(f"To read {words}:")
            yield whole_command(arguments.parser, vars(arguments) | _as_parsed(dict(keywords)))


def _as_parsed(keywords: dict[str, Any]) -> dict[str, Any]:
    """Python keywords in the form that the parser gives them."""
    if keywords.get("where"):
        keywords["where"] = [f"{column}={value}" for column, value in keywords["where"].items()]
    return keywords


def whole_command(parser: argparse.ArgumentParser, values: dict[str, Any]) -> str:
    """The shell command that parses to these values. Defaults are left out."""
    words = parser.prog.split()
    for action in sorted(parser._actions, key=lambda action: bool(action.option_strings)):
        value = values.get(action.dest)
        if value is not None and value is not False and value != parser.get_default(action.dest):
            words += _words(action, value)
    return " ".join(map(_for_shell, words))


def _words(action: argparse.Action, value: Any) -> list[str]:
    """The words that give one option this value."""
    if isinstance(value, list) and value and isinstance(value[0], list):  # as --scale repeats
        return [word for each in value for word in _words(action, each)]
    items = list(map(str, value if isinstance(value, list | tuple) else [value]))
    if not action.option_strings:
        return [f"./{path}" if path.startswith("-") and path != "-" else path for path in items]
    flag = action.option_strings[0]
    if action.nargs == 0:
        return [flag]
    if action.nargs is not None:
        return [flag, *items]
    pairs = ([f"{flag}={item}"] if item.startswith("-") else [flag, item] for item in items)
    return [word for pair in pairs for word in pair]


def _for_shell(word: str) -> str:
    """A word, quoted so that the shell gives it back.

    Neither a terminal nor a CI runner finds a command in it.
    """
    if word.isprintable():
        # A word with `#` is in quotes, so two more quotes part `##[` and change nothing.
        return re.sub("#(?=#)", "#''", shlex.quote(word))
    content = word.encode(errors="surrogateescape")
    escaped = "".join(chr(b) if bytes([b]).isalnum() else f"\\x{b:02x}" for b in content)
    return f"$'{escaped}'"
