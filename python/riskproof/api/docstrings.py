"""Sharing the descriptions of arguments between docstrings, so that each is written once."""

import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SECTION = re.compile(r"^Args:\n((?: {4}.*\n)+)", re.MULTILINE)
_ENTRY = re.compile(r"^ {4}(\w+): .*\n(?: {8}.*\n)*", re.MULTILINE)


def with_arguments_of(source: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """A decorator that completes a function's `Args:` with the descriptions that `source` has.

    A description of its own is kept. All are listed in the order of its signature.
    """

    def complete(function: _Function) -> _Function:
        if function.__doc__ is None:  # python -OO strips docstrings
            return function
        entries = _entries(source) | _entries(function)
        parameters = inspect.signature(function).parameters
        section = "Args:\n" + "".join(entries[name] for name in parameters)
        function.__doc__ = _SECTION.sub(lambda _: section, _docstring(function))
        return function

    return complete


def _docstring(function: Callable[..., Any]) -> str:
    """A function's docstring, without its indentation and with a final line break."""
    return f"{inspect.getdoc(function)}\n"


def _entries(function: Callable[..., Any]) -> dict[str, str]:
    """The lines of the docstring that describe each argument."""
    [section] = _SECTION.findall(_docstring(function))
    return {entry[1]: entry[0] for entry in _ENTRY.finditer(section)}
