"""What names suggest, where a column's cells cannot tell. Patterns match a name's plain form."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache

from riskproof.errors import InputError
from riskproof.text import quoted, quoted_list

_EXAMPLE = "example|sample|question|item|instance|problem|doc"
_GROUP = "task|subtask|subset|dataset|benchmark|subject|category|split|topic|language|source"
_METRIC = "f1|auc|bleu|rouge_?[12l]?|precision|recall|exact_match"
_COUNTED = "(is_|n_|num_)?"
_RATE = "(_(rate|pct|percent|%))?"
_NAMED = "(_?(name|id|type))?"


class Hint(Enum):
    """A name has the first hint whose pattern it matches."""

    # What identifies or holds an example.
    ID = rf"(({_EXAMPLE}|image|row|task|prompt|query|case|record|q)_?)?id|uu?id"
    EXAMPLE = rf"({_EXAMPLE}|text|sentence)(_(text|hash))?"
    TEXT = r"(prompt|input|query|context|passage|document)(_(text|hash))?|file_?name|path|url|hash"
    INDEX = r"index|idx|row|#"
    POSITION = r"unnamed_0(_\d+)?|index_level_\d+"
    UNNAMED = r"unnamed_\d+"
    # Results. Only `RIGHT` and `WRONG` say which way is better.
    CANDIDATE = (
        r"(model|candidate|system|method|checkpoint|config|variant|agent|classifier)(_?(name|id))?"
    )
    RIGHT = rf"({_COUNTED}correct|(top_?1_)?acc(uracy)?|top_?1|exact_match|passed|solved){_RATE}"
    WRONG = rf"({_COUNTED}(errors|wrong|incorrect|mistakes)|error_rate|top_?1_err(or)?){_RATE}"
    SCORE = rf"(scores?|em|pass|pass_1|success|reward){_RATE}"
    LOSS = rf"(loss|losses|error|err|failed){_RATE}"
    PREDICTION = r"(y_)?pred|prediction|predicted(_label)?|output|response"
    METRIC = rf"(macro_|micro_|roc_)?({_METRIC})|top_?[2-9]\d?(_err|_acc\w*)?|acc_norm"
    TRUTH = r"y|(y_)?true|(ground_)?truth|(gold|true|label|class)(_\w+)?|target|expected"
    ANSWER = r"answer"  # the right one, or the candidate's
    # What tells rows apart.
    SPLIT = r"(is|in)_(train|test|val)\w*"
    GROUP = rf"({_GROUP}|difficulty|fold){_NAMED}"
    MEASURE = rf"(metric|filter|judge|scorer){_NAMED}"
    SETTING = rf"temp(erature)?|top_[pk]|(n_|num_)?(few_?)?shots?|max_tokens|template{_NAMED}"
    COUNTER = (
        r"(epoch|rep|repeat|repetition|trial|run|seed|attempt|rollout|sample)"
        r"(_?(id|idx|index|no|num|number))?"
    )
    SIZE = (
        r"n|total|support|(n|num|total)_(total|examples|samples|questions|items)|examples|samples"
    )
    # What is said of a row besides.
    DETAIL = (
        r"(\w+_)?(weights?|cost|price|conf|confidence|prob|proba|probability|logprobs?|latency"
        r"|time|duration|seconds|tokens|length|size|count|params|stderr|std|date|timestamp"
        r"|crop_pct)(_(s|ms|sec|usd|score))?|proba?_\w+|rank|notes?|comments?|remarks?"
        r"|completion|reasoning|explanation|\w+_(response|output|at)|(request|response|trace)_id"
    )
    CLUSTER = r"\w+_(id|uid|hash)|patient|user|speaker|author|session|conversation|cluster"
    DERIVED = rf"(\w+_)?(correct|acc|accuracy|top_?1|score|errors?|err|loss|{_METRIC})(_\w+)?"
    # Only a reader gives these.
    NESTED = 1
    """Lists or objects."""
    RESULT = 2
    """A candidate's results, beyond doubt."""
    FILE = 3
    """The name of the file, as a column that the file does not have."""
    TASK = 4
    """A group that may share its examples with another."""


_HINTS = re.compile("|".join(f"(?P<{h.name}>{h.value})" for h in Hint if isinstance(h.value, str)))
_WORDS = re.compile(r"[^\W_]+|[#%]")

COUNT = re.compile(rf"{_COUNTED}(correct|passed|solved|errors|wrong|incorrect|mistakes|failed)")
PERCENT = re.compile(r".*(pct|percent|%)")
RATE = re.compile(r".*(acc|accuracy|top_?\d|exact_match|em|pass_1|err|rate)")

# The rest is for cells.
SUMMARY = (
    r"(?i)^((grand|overall|macro|micro|weighted)[ _-]|sub)?"
    r"(totals?|sum|mean|average|avg|overall|accuracy):?$"
)
"""What a spreadsheet's last rows have in place of an id."""
VERDICTS = {"yes", "no", "y", "n", "pass", "fail", "passed", "failed", "success", "failure"}
VERDICTS |= {"correct", "incorrect", "right", "wrong", "c", "i", "ok", "✓", "✔", "✗", "✘"}
_SPLIT = re.compile(
    r"(?i)(?<![a-z])(?:(?P<test>test(ing)?|holdout|held.?out)|(?P<validation>val(id(ation)?)?|dev|eval)"
    r"|(?P<train>train(ing)?|trn))(?![a-z])"
)


def plain(name: str) -> str:
    """`Question ID` and `question-id` are both `question_id`."""
    return "_".join(_WORDS.findall(name.lower()))


@lru_cache(maxsize=2**10)
def hint(name: str) -> Hint | None:
    found = _HINTS.fullmatch(plain(name))
    return Hint[str(found.lastgroup)] if found else None


def split_of(text: str) -> str | None:
    """Which of the usual splits of a data set a text names, as `mnist-val` does."""
    found = _SPLIT.search(text)
    return found and found.lastgroup


def without_split(text: str) -> str:
    return "_".join(word for word in plain(text).split("_") if not split_of(word))


def held_out(texts: Sequence[str]) -> str | None:
    """The one to read, if these texts name several splits."""
    named = {split_of(text): text for text in reversed(texts) if text}
    if len(named.keys() - {None}) < 2 or (None in named and "train" not in named):
        return None
    return next(named[split] for split in _SPLIT.groupindex if split in named)


def find(names: Sequence[str], name: str) -> int | None:
    """The column of exactly that name, or else the only one of that plain form."""
    if name in names:
        return names.index(name)
    wanted = plain(name)
    found = [position for position, other in enumerate(names) if plain(other) == wanted]
    return found[0] if len(found) == 1 else None


def require(source: str, names: Sequence[str], name: str) -> int:
    if (position := find(names, name)) is None:
        raise InputError(f"{source} has no column {quoted(name)}; it has {quoted_list(names, 8)}")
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
