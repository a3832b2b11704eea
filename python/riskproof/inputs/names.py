"""The one table of column names, and what each says. Patterns match a name's plain form."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import lru_cache

from riskproof.errors import InputError
from riskproof.messages.text import quoted, quoted_list


class Hint(StrEnum):
    """What a column is taken for. Certificates store these words."""

    # What identifies or holds an example.
    ID = auto()
    EXAMPLE = auto()
    """The example's own text, which serves as its id if there is no other."""
    TEXT = auto()
    INDEX = auto()
    POSITION = auto()
    """A row number that pandas or the like added."""
    CLUSTER = auto()
    SUBJECT = auto()
    """A topic, or else the person or document that a row comes from."""
    # Results. Only `RIGHT` and `WRONG` settle which way is better.
    CANDIDATE = auto()
    RIGHT = auto()
    WRONG = auto()
    SCORE = auto()
    LOSS = auto()
    PREDICTION = auto()
    METRIC = auto()
    TRUTH = auto()
    ANSWER = auto()
    """Someone's answer, as in `gpt_answer`."""
    DERIVED = auto()
    """Someone's score or loss, as in `gpt_correct`."""
    SUMMARY = auto()
    """What the other columns of a row come to, as in `any_correct`."""
    # What tells rows apart.
    SPLIT = auto()
    GROUP = auto()
    TOPIC = auto()
    MEASURE = auto()
    """Says which metric a row holds."""
    SETTING = auto()
    COUNTER = auto()
    # What is said of a row besides.
    SIZE = auto()
    WEIGHT = auto()
    FAILURE = auto()
    DETAIL = auto()
    NOTE = auto()
    """Like a detail, under a word that could also name a candidate."""
    UNNAMED = auto()
    UNKNOWN = auto()
    # Only a reader gives these.
    NESTED = auto()
    """Lists or objects."""
    RESULT = auto()
    """A candidate's results, beyond doubt."""
    FILE = auto()
    """The name of the file, as a column that the file does not have."""
    TASK = auto()
    """A group that may share its examples with another."""


_EXAMPLE = "example|sample|question|item|instance|problem|doc"
_OF_WHOLE_SET = (
    r"f1|f_?beta|(roc_|pr_)?auc(_roc)?|au(roc|prc|pr)|bleu|chrf|rouge_?[12l]?|precision|recall"
    r"|specificity|sensitivity|mcc|kappa|m?ap|ndcg|mrr|m?iou|wer|cer|balanced_acc(uracy)?"
)
_OF_EXAMPLE = (
    "exact_match|faithfulness|relevanc[ey]|similarity|correctness|coherence|fluency|helpfulness"
    "|groundedness|toxicity|hallucination"
)
_GRADE = "correct|acc|accuracy|top_?1|score"
_FAULT = "errors?|err|loss|wrong"
_COUNTED = "(is_|n_|num_)?"
_RATE = "(_(rate|pct|percent|%))?"
_NAMED = "(_?(name|id|type))?"
_ANSWER = "label|class|answer|output|response|option|choice|value"
_REPETITION = "epoch|rep|repeat|repetition|replicate|trial|rollout"
_NUMBERED = "(_?(id|idx|index|no|num|number))?"

NAMES = {
    Hint.ID: (
        rf"(({_EXAMPLE}|image|row|task|prompt|query|case|record|q)_?)?id|uu?id"
        r"|(example|question|item|problem|case)_(no|nr|num|number)"
    ),
    Hint.EXAMPLE: rf"({_EXAMPLE}|text|sentence)(_(text|hash))?",
    Hint.TEXT: (
        r"(prompt|(user_)?inputs?|query|(retrieved_)?contexts?|passage|document|image|img|audio)(_(text|hash|path))?"
        r"|file_?name|path|url|hash"
    ),
    Hint.INDEX: r"index|idx|row|#|no|nr",
    Hint.POSITION: r"unnamed_0(_\d+)?|index_level_\d+|null_dask_index",
    Hint.UNNAMED: r"unnamed_\d+",
    Hint.CANDIDATE: (
        r"(model|candidate|system|method|checkpoint|config|variant|agent|classifier)(_?(name|id))?"
    ),
    Hint.RIGHT: (
        rf"({_COUNTED}correct|(top_?1_)?acc(uracy)?|top_?1|exact_match|passed|solved){_RATE}"
    ),
    Hint.WRONG: (
        rf"({_COUNTED}(errors|wrong|incorrect|mistakes)|error_rate|top_?1_err(or)?){_RATE}"
    ),
    Hint.SCORE: rf"(scores?|em|pass|pass_1|success|reward){_RATE}",
    Hint.LOSS: rf"(loss|losses|error|err|failed){_RATE}",
    Hint.PREDICTION: (
        rf"(y_)?(preds?|predictions?|predicted)(_({_ANSWER}))?|y_?hat|(model_)?(output|response)"
        r"|(model|extracted)_answer|actual_output"
    ),
    Hint.METRIC: (
        rf"(macro_|micro_|weighted_)?({_OF_WHOLE_SET}|(answer_|context_)?({_OF_EXAMPLE}))(_score)?"
        r"|context_(precision|recall)|top_?[2-9]\d?(_err|_acc\w*)?|acc_norm"
    ),
    Hint.TRUTH: (
        r"labels?|(y_)?(true|actual)|y_test|gt|(ground_)?truth|gold|class|target|expected"
        rf"|(label|class)_(name|id)|(gold|true|correct|original|expected|actual|target)_({_ANSWER})"
    ),
    Hint.SUMMARY: (
        rf"(any|all|max|min|mean|avg|average|overall|oracle|best(?=_))(_({_GRADE}|{_FAULT}))?"
    ),
    Hint.FAILURE: (
        r"(judge|grader|scorer|api|parse|parsing|request|tool|is|has|had)_(error|failed|failure)"
        r"|error_(message|msg|type|code)|timed_out|timeout|exception|errored|crashed|status"
    ),
    Hint.ANSWER: r"\w+_(answer|response|output)",
    Hint.SPLIT: (
        r"(is_|in_)?(train(ing)?|test|val|validation|hold_?out|held_?out)(_?set)?|in_sample"
    ),
    Hint.GROUP: rf"(task|subtask|subset|dataset|benchmark|category|split|fold){_NAMED}",
    Hint.SUBJECT: r"subj|subject(_name)?|source",
    Hint.TOPIC: r"domain|topic|language|lang|difficulty|level|year|sex|gender|race|country|region",
    Hint.MEASURE: rf"(metric|filter){_NAMED}",
    Hint.SETTING: (
        rf"temp(erature)?|top_[pk]|(n|num)_(few_?)?shots?|shots|(template|judge|scorer){_NAMED}"
    ),
    Hint.COUNTER: (
        rf"({_REPETITION}|iteration|run|(random_)?seed|attempt|sample){_NUMBERED}|generation_id"
    ),
    Hint.SIZE: (
        r"n|total|support|((n|num|total)_)?(examples|samples|questions|items)|(n|num)_total"
        r"|(sample|test|eval)_size"
    ),
    Hint.WEIGHT: r"((sample|sampling|example|row|instance|survey|importance)_)?weights?|w",
    Hint.DETAIL: (
        r"(\w+_)?(cost|price|conf|confidence|certainty|prob|proba|probability|logprobs?|latency"
        r"|time|duration|elapsed|seconds|tokens|words|chars|length|size|count|params|stderr|std"
        r"|date|timestamp|crop_pct)(_(s|m|b|ms|sec|usd|score))?|(proba?|logprobs?|ci)_\w+"
        r"|\w+_at|(request|response|trace)_id|(is|has)_(?!correct|right)\w+|y_score|rank|age"
        r"|e_?mail|steps|valid|parsed|answered|mask"
    ),
    Hint.NOTE: r"notes?|comments?|remarks?|completion|reasoning|explanation|answer",
    Hint.CLUSTER: r"\w+_(id|uid|hash)|(patient|user|speaker|author|session|cluster)(_n\w+)?",
    Hint.DERIVED: (
        rf"(\w+_)?(({_GRADE}|loss|f1|auc|bleu|precision|recall|exact_match)(_\w+)?"
        r"|(errors?|err|wrong)(_[^_]+)?)"
    ),
}
"""A name has the first hint whose pattern it matches."""

MAY_NAME_A_CANDIDATE = (
    *(Hint.EXAMPLE, Hint.TEXT, Hint.NOTE, Hint.SUMMARY, Hint.TRUTH, Hint.ANSWER, Hint.DERIVED),
    *(Hint.RIGHT, Hint.WRONG, Hint.SCORE, Hint.LOSS, Hint.METRIC, Hint.PREDICTION),
    *(Hint.CANDIDATE, Hint.SPLIT, Hint.UNKNOWN),
)
"""Hardly any candidate is called `latency` or `fold`, so such a column must look more like one."""
BESIDE_ANOTHER = {"error": Hint.FAILURE, "failed": Hint.FAILURE, "sample": Hint.COUNTER}
"""What these names say if another column is the result, or the id."""

_HINTS = "|".join(f"(?P<{hint}>{pattern})" for hint, pattern in NAMES.items())
_LONG_NUMBER = re.compile(r"\d{3,}")
_LONGEST_NAME = 200
"""The patterns are slow on a longer one, which is a sentence and no hint."""
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORDS = re.compile(r"[^\W_]+|[#%]")

# These tell apart names that have one hint. See `fits`.
FINEST_ID = r"(example|question|item|instance|problem|query|case|q)_?id"
COARSEST_ID = r"(doc|task|prompt|sample)_?id"
PLANNED_REPEAT = rf"({_REPETITION}|sample){_NUMBERED}"
ANSWERS_TO_ONE = r"n|((n|num)_)?samples"
"""Beside a row's result, these count the answers to its question."""
DATA_SET = rf"(dataset|benchmark|task|subtask|subset|split|fold){_NAMED}"
OF_SCORES = rf"(\w+_)?({_GRADE})(_\w+)?"
OF_LOSSES = rf"(\w+_)?({_FAULT}|losses)(_\w+)?"
NO_SHARE = rf"(\w+_)?({_OF_WHOLE_SET})([_\d].*)?"
"""A figure that is no share of the examples."""
COUNT = rf"{_COUNTED}(correct|passed|solved|errors|wrong|incorrect|mistakes|failed)"
ACCURACY = rf"({_COUNTED}correct|(top_?1_)?acc(uracy)?|top_?1){_RATE}"
"""A score that is called accuracy. Others, such as `passed`, go by their own names."""
ANY_FAULT = rf"({_FAULT}|losses){_RATE}"
"""A loss whose name does not say what went wrong."""
_CHANCE = "prob|probs|proba|probas|probability|probabilities|score|scores|logit|logits"
PROBABILITY = rf"(y_)?(pred_|predict_|predicted_)?({_CHANCE})|p|p_?hat|decision_function"
"""A classifier's probability of the positive class, or another score that rises with it."""
OF_A_CLASS = "(p|prob|proba|probability)_"
"""Before the name of a class, as in `proba_1`."""
SOMEONES_PROBABILITY = rf"(?!(\w+_)?(conf|confidence|max|top)_)\w+_({_CHANCE})"
"""The same of some candidate. A confidence is in the predicted class, whichever that is."""
PERCENT = r".*(pct|percent|%)"
RATE = r".*(acc|accuracy|top_?\d|exact_match|em|pass_1|err|rate)"

# The rest is for cells.
SUMMARY = (
    r"(?i)^((grand|overall|macro|micro|weighted)[ _-]|sub)?"
    r"(totals?|sum|mean|average|avg|overall|all|accuracy):?$"
)
"""What a spreadsheet's last rows have in place of an id."""
_YES = ("1", "true", "yes", "y", "t")
_NO = ("0", "false", "no", "n", "f")
_SPLIT = re.compile(
    r"(?<![^_])(?:(?P<test>test(ing)?|hold_?out|held_?out)|(?P<validation>val(id(ation)?)?|dev|eval)"
    r"|(?P<train>train(ing)?|trn|in_sample))(?:_?set)?(?![^_\d])"
)


def plain(name: str) -> str:
    """A name in one spelling: `Question ID`, `questionId` and `question-id` are `question_id`."""
    return "_".join(_WORDS.findall(_CAMEL.sub("_", name).lower()))


def fits(name: str, pattern: str) -> bool:
    """Whether a name's plain form has this pattern."""
    return len(name) <= _LONGEST_NAME and bool(re.fullmatch(pattern, plain(name)))


def hint(name: str) -> Hint:
    """What the table of names says of a column."""
    return _hint(_LONG_NUMBER.sub("100", name))  # thousands of names may differ only in a number


@lru_cache(maxsize=2**10)
def _hint(name: str) -> Hint:
    """What a column's name suggests that it holds."""
    if len(name) > _LONGEST_NAME:
        return Hint.UNKNOWN
    found = re.fullmatch(_HINTS, plain(name))
    return Hint(str(found.lastgroup)) if found else Hint.UNKNOWN


def split_of(text: str) -> str | None:
    """Which of the usual splits of a data set a text names, as `mnist-val` does."""
    found = _SPLIT.search(plain(text))
    return found.lastgroup if found else None


def without_split(text: str) -> str:
    """A name in its plain form, less any word for a split."""
    return plain(_SPLIT.sub("", plain(text)))


def splits_among(texts: Iterable[str]) -> list[str]:
    """Texts that differ only in the split that they name, with the held-out one first."""
    stems: dict[str, dict[str, str]] = {}
    for text in texts:
        split = split_of(text)
        if split:
            stems.setdefault(without_split(text), {}).setdefault(split, text)
    found = next((splits for splits in stems.values() if len(splits) > 1), {})
    return [found[split] for split in _SPLIT.groupindex if split in found]


def held_out(column: str, hint: Hint, values: Sequence[str]) -> str | None:
    """The value that marks the held-out rows, if a column's values mark splits of the data."""
    if len(values) < 2:
        return None
    if hint is Hint.SPLIT and all(value.lower() in _YES + _NO for value in values):
        wanted = _NO if split_of(column) == "train" else _YES
        return next((value for value in values if value.lower() in wanted), None)
    splits = splits_among(values)
    if splits:
        return splits[0]
    others = [value for value in values if plain(value) != "train"]
    if plain(column) == "split" and (len(others) < len(values) or all(map(str.isdigit, values))):
        return max(others, default=None)
    return others[0] if len(values) == 2 and len(others) == 1 else None


def find(names: Sequence[str], name: str) -> int | None:
    """The column of exactly that name, or else the only one of that plain form."""
    if name in names:
        return names.index(name)
    wanted = plain(name)
    found = [position for position, other in enumerate(names) if plain(other) == wanted]
    return found[0] if len(found) == 1 else None


def require(source: str, names: Sequence[str], name: str) -> int:
    """The position of a column, which must be there."""
    position = find(names, name)
    if position is None:
        raise InputError(f"{source} has no column {quoted(name)}; it has {quoted_list(names, 8)}")
    return position


def numbered(names: Iterable[str]) -> list[str]:
    """Distinct names: the second `a` becomes `a #2`."""
    names = list(names)
    taken = set(names)
    seen = Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} #{seen[name]}" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct
