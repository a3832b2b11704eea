"""What names suggest, where a column's cells cannot tell. Patterns match a name's plain form."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache

from riskproof.errors import InputError
from riskproof.text import quoted, quoted_list

_EXAMPLE = "example|sample|question|item|instance|problem|doc"
_METRIC = "f1|auc|bleu|rouge_?[12l]?|precision|recall|exact_match"
_COUNTED = "(is_|n_|num_)?"
_RATE = "(_(rate|pct|percent|%))?"
_NAMED = "(_?(name|id|type))?"


class Hint(Enum):
    """A name has the first hint whose pattern it matches."""

    # What identifies or holds an example.
    ID = rf"(({_EXAMPLE}|image|row|task|prompt|query|case|record|q)_?)?id|uu?id"
    EXAMPLE = rf"({_EXAMPLE}|text|sentence)(_(text|hash))?"
    TEXT = (
        r"(prompt|input|query|context|passage|document|image|img|audio)(_(text|hash|path))?"
        r"|file_?name|path|url|hash"
    )
    INDEX = r"index|idx|row|#"
    POSITION = r"unnamed_0(_\d+)?|index_level_\d+|null_dask_index"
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
    TRUTH = (
        r"y|gt|(y_)?true|(ground_)?truth|gold|label|class|target|expected|(label|class)_(name|id)"
        r"|(gold|true|correct|original|expected)_(label|class|answer|option|choice)"
    )
    ANSWER = r"(\w+_)?(answer|response|output)"  # the right one, or the candidate's
    # What tells rows apart.
    SPLIT = r"(is_|in_)?(train(ing)?|test|val|validation|hold_?out|held_?out)(_?set)?|in_sample"
    GROUP = rf"(task|subtask|subset|dataset|benchmark|category|split|fold){_NAMED}|subject(_name)?"
    ORIGIN = r"source|domain|topic|language|difficulty|level|year"
    MEASURE = rf"(metric|filter){_NAMED}"
    SETTING = (
        rf"temp(erature)?|top_[pk]|(n|num)_(few_?)?shots?|shots|(template|judge|scorer){_NAMED}"
    )
    COUNTER = (
        r"(epoch|rep|repeat|repetition|replicate|iteration|trial|run|(random_)?seed|attempt|rollout"
        r"|sample)(_?(id|idx|index|no|num|number))?|generation_id"
    )
    SIZE = (
        r"n|total|support|((n|num|total)_)?(examples|samples|questions|items)|(n|num)_total"
        r"|(sample|test|eval)_size"
    )
    # What is said of a row besides.
    DETAIL = (
        r"(\w+_)?(weights?|cost|price|conf|confidence|certainty|prob|proba|probability|logprobs?"
        r"|latency|time|duration|elapsed|seconds|tokens|length|size|count|params|stderr|std|date"
        r"|timestamp|crop_pct)(_(s|m|b|ms|sec|usd|score))?|(proba?|logprobs?|ci)_\w+"
        r"|\w+_at|(request|response|trace)_id|(is|has)_(?!correct|right)\w+|rank|age"
        r"|notes?|comments?|remarks?|completion|reasoning|explanation|steps|valid|parsed|answered"
        r"|w|mask|oracle|max|mean"
    )
    CLUSTER = r"\w+_(id|uid|hash)|(patient|user|speaker|author|session|cluster)(_n\w+)?"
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
_LONGEST_NAME = 200
"""The patterns are slow on a longer one, which is a sentence and no hint."""
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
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
_SPLIT = re.compile(
    r"(?<![^_])(?:(?P<test>test(ing)?|hold_?out|held_?out)|(?P<validation>val(id(ation)?)?|dev|eval)"
    r"|(?P<train>train(ing)?|trn|in_sample))(?:_?set)?(?![^_\d])"
)


def plain(name: str) -> str:
    """`Question ID`, `questionId` and `question-id` are all `question_id`."""
    return "_".join(_WORDS.findall(_CAMEL.sub("_", name).lower()))


@lru_cache(maxsize=2**10)
def hint(name: str) -> Hint | None:
    found = len(name) <= _LONGEST_NAME and _HINTS.fullmatch(plain(name))
    return Hint[str(found.lastgroup)] if found else None


def split_of(text: str) -> str | None:
    """Which of the usual splits of a data set a text names, as `mnist-val` does."""
    found = _SPLIT.search(plain(text))
    return found and found.lastgroup


def without_split(text: str) -> str:
    return plain(_SPLIT.sub("", plain(text)))


def splits_among(texts: Iterable[str]) -> list[str]:
    """Texts that differ only in the split that they name, with the held-out one first."""
    stems: dict[str, dict[str, str]] = {}
    for text in texts:
        if split := split_of(text):
            stems.setdefault(without_split(text), {}).setdefault(split, text)
    found = next((splits for splits in stems.values() if len(splits) > 1), {})
    return [found[split] for split in _SPLIT.groupindex if split in found]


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
