"""What the names of columns say about them. Patterns match a name's plain form."""

import re
from collections import Counter
from collections.abc import Iterable

from riskproof.errors import InputError
from riskproof.tables.table import Heading
from riskproof.text import quoted, quoted_list

_EXAMPLE = "example|sample|question|item|instance|problem|doc"
ID = re.compile(rf"(({_EXAMPLE}|image|row|task|prompt|query|case|record|q)_?)?id|uu?id")
EXAMPLE = re.compile(_EXAMPLE)
"""These identify the examples if no column is an id."""
INDEX = re.compile(r"index|idx|row|#|unnamed_0(_\d+)?|index_level_\d+")
UNNAMED = re.compile(r"(unnamed_\d+)?")
CANDIDATE = re.compile(
    r"(model|candidate|system|method|checkpoint|config|variant|agent|classifier)(_?(name|id))?"
)
GROUP = re.compile(r"task|subset|dataset|benchmark|subject|category|split")
"""Ids often start again in each of these."""
MEASURE = re.compile(r"metric|filter|doc_hash")
"""Rows that differ in these are never repeats of one another."""
DESCRIPTIVE = re.compile(
    rf"{_EXAMPLE}|{GROUP.pattern}|prompt|input|text|sentence|context|source|topic|language"
    r"|difficulty|notes|comments?|remarks?|date|timestamp|file_?name|path|url"
)
SIZE = re.compile(r"n|total|((n|num)_)?(examples|samples|questions)")

_COUNTED = r"(is_|n_|num_)?"
_RATE = r"(_(rate|pct|percent|%))?"
RIGHT = re.compile(
    rf"({_COUNTED}correct|acc|accuracy|top_?1(_acc|_accuracy)?|exact_match|passed|solved){_RATE}"
)
WRONG = re.compile(
    rf"({_COUNTED}(errors|wrong|incorrect|mistakes)|error_rate|top_?1_err(or)?){_RATE}"
)
"""`RIGHT` and `WRONG` say which way is better. A bare `score` or `error` does not."""
VALUE = {
    "scores": re.compile(rf"{RIGHT.pattern}|(scores?|em|pass|pass_1|success|reward){_RATE}"),
    "losses": re.compile(rf"{WRONG.pattern}|(loss|losses|error|err|failed){_RATE}"),
    "predictions": re.compile(r"(y_)?pred|prediction|predicted(_label)?|output|response"),
}
COUNT = re.compile(rf"{_COUNTED}(correct|passed|solved|errors|wrong|incorrect|mistakes|failed)")
PERCENT = re.compile(r".*(pct|percent|%)")
RATE = re.compile(r".*(acc|accuracy|top_?\d|exact_match|em|pass_1|err|rate)")

SUMMARIES = frozenset(
    spelling
    for word in ("Total", "Totals", "Sum", "Mean", "Average", "Avg", "Overall", "Accuracy")
    for spelling in (word, word.lower(), word.upper())
)
"""What a spreadsheet's last rows have in place of an id."""


def plain(name: str) -> str:
    """`Question ID` and `question-id` are both `question_id`."""
    return "_".join(re.findall(r"[^\W_]+|[#%]", name.lower()))


def find(table: Heading, name: str) -> int | None:
    """The column of exactly that name, or else the only one of that plain form."""
    if name in table.names:
        return table.names.index(name)
    wanted = plain(name)
    found = [position for position, other in enumerate(table.names) if plain(other) == wanted]
    return found[0] if len(found) == 1 else None


def require(table: Heading, name: str) -> int:
    if (position := find(table, name)) is None:
        raise InputError(
            f"{table.source} has no column {quoted(name)}; it has {quoted_list(table.names, 8)}"
        )
    return position


def numbered(names: Iterable[str]) -> list[str]:
    """Distinct names: the second `a` becomes `a #2`."""
    names = list(names)
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} #{seen[name]}" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct
