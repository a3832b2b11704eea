"""Options as a Python caller writes them. Messages are written with the command line's flags."""

import re
from collections.abc import Mapping

_SWITCHES = ("scores", "losses", "anytime", "shuffled", "realizable", "verify")
_OTHERS = (
    *("label", "id", "candidate", "value", "ignore", "only", "exclude", "where", "missing"),
    *("repeats", "match", "sheet", "encoding", "examples", "unit", "places", "range", "by"),
    *("cluster", "cluster-size", "tried", "baseline", "method", "max-risk", "max-regression"),
    *("metric", "positive", "human", "require", "scale", "gap"),
    *("thresholds", "maximize", "minimize"),
)
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CHOICE = (
    "unknown|error|exclude|average|draws|text|number|count|fraction|percent"
    "|accuracy|precision|recall|specificity|f1|brier|auc"
)
_VALUE = rf"(?:{_QUOTED}|(?:COL )?LO HI|\w+=\w+|[A-Z]+|\d+|{_CHOICE})(?!\w)"
_MENTION = (
    rf"{_QUOTED}|(?<![\w/-])--(?P<flag>{'|'.join(_SWITCHES + _OTHERS)})(?![\w-])"
    rf"(?P<values> {_VALUE}(?: --(?P=flag) {_VALUE})*)?"
)


def with_keywords(message: str) -> str:
    """A message with `missing='error'` for `--missing error`. Quoted text is left as it is."""
    return re.sub(_MENTION, _as_keyword, message)


def as_keywords(keywords: Mapping[str, object]) -> str:
    """Arguments as they stand in a call."""
    return ", ".join(f"{name}={_plainest(value)!r}" for name, value in keywords.items())


def _plainest(value: object) -> object:
    """A value, or the only item of a list."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _as_keyword(mention: re.Match[str]) -> str:
    """One mention of a flag and its values, written as a Python keyword."""
    if mention["flag"] is None:
        return mention[0]
    name = mention["flag"].replace("-", "_")
    given = mention["values"] or ""
    if name in _SWITCHES:
        return f"{name}=True{given}"
    values = [_as_value(name, value) for value in re.findall(rf"(?<= ){_VALUE}", given)]
    if not values:
        return f"`{name}`"
    return f"{name}={values[0]}" if len(values) == 1 else f"{name}=[{', '.join(values)}]"


def _as_value(name: str, value: str) -> str:
    """One value of a flag, written in Python."""
    if name == "where":
        column, _, cell = value.strip("'\"").partition("=")
        return repr({column: cell})
    if value == "LO HI":
        return "(LO, HI)"
    if value == "COL LO HI":
        return "{COL: (LO, HI)}"
    return repr(value) if re.fullmatch(_CHOICE, value) else value
