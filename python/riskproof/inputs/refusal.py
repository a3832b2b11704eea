"""The table of checks, and the error that one raises. It is `docs/reference/checks.md`."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs.reading import Keywords
from riskproof.messages.keywords import as_keywords
from riskproof.messages.text import quoted, quoted_list


class Check(Enum):
    """The reasons to refuse an input. Each says what the input has, and what settles that."""

    # The header and the options give no schema, or more than one.
    WHICH_SHEET = "A workbook with several tables.", "`--sheet NAME`"
    REPEATED_NAME = "Two columns with one name.", "Rename one."
    UNDECLARED_CELLS = (
        "Nothing that says whether the cells are predictions, scores or losses.",
        "`--label COL`, `--scores` or `--losses`",
    )
    WHICH_RESULT = (
        "Several columns that could be the result, or none. Or one that is named like the result, "
        "beside columns of unknown name that could be candidates.",
        "`--value COL`, or `--only '*' --only COL` if each is a candidate",
    )
    WRONG_DIRECTION = (
        "A name that says loss under `--scores`, or the reverse.",
        "The other option, or naming the column with `--value` or `--only`",
    )
    LABEL_BESIDE_SCORES = (
        "Scores or losses beside a label, where they may be predictions or probabilities.",
        "Leave out `--scores`, or give `--ignore label`. Turn probabilities into predictions.",
    )
    NO_ID = (
        "Several candidates in a long table or in files, and no id to match their rows by.",
        "`--id COL`, or `--examples M` for a leaderboard",
    )
    COUNTER_AS_ID = (
        "A counter such as `epoch` among several `--id` columns.",
        "`--repeats average` in its place, or `--repeats draws`",
    )
    CHOSEN_BY_RESULT = (
        "`--where`, `--by` or `--cluster` on the candidates' names, or on their results.",
        "`--only NAME` for a candidate. Add `--ignore COL` if the column only looks like results.",
    )
    NO_PREDICTIONS = (
        "A metric such as `f1`, but no labels, or a leaderboard or a log.",
        "`--label COL`. Pass each example's label and prediction.",
    )
    CROSS_VALIDATION = (
        "The scores of a cross-validation, such as scikit-learn's `cv_results_`.",
        "Score fitted models on held-out examples, as with `riskproof.refit`.",
    )
    UNLIKE_FILES = (
        "Files that hold different metrics, or wide tables with different candidates.",
        "Give the columns one name, if they are one thing.",
    )

    # Cells that cannot be counted.
    NO_EXAMPLES = "No rows, or none that match `--where`.", ""
    BAD_CELL = (
        "A score or loss that is no number in its range, a missing label, or a repeated header.",
        "Correct it. Or `--range LO HI`, or `--ignore COL` if the column is no candidate",
    )
    RESPELLED_NUMBER = "`007` for the label `7`, or `1.1` for `1.10`.", "`--match`"
    BAD_ID = (
        "An empty id, name or group. Or a row such as `Total` or `ALL`, other than at the end.",
        "Fill it in, or remove the row.",
    )
    UNNAMED_COLUMN = "In a wide table, cells in a column with no name.", "Name it."

    # Columns that are not what their role takes them for.
    SPLIT_ROWS = (
        "Training and test rows, whether a column, a nested field or a path marks them.",
        "`--where split=test`",
    )
    SPLITS_AS_CANDIDATES = (
        "Candidates that are named like splits, such as `m_train` and `m_test`.",
        "`--only` for the held-out one, or for each",
    )
    WEIGHTS = "Weights that differ from row to row.", "`--ignore COL`, to weigh all rows equally"
    FAILED_CALLS = (
        "A result in a row that a column such as `judge_failed` or `error` marks as failed.",
        "Empty those results, or `--ignore COL` to count them as they stand",
    )
    SET_ASIDE_RESULTS = (
        "A column that its name set aside, such as `reasoning`, whose cells could be results.",
        "`--ignore COL`, or `--only '*' --only COL` if it is a candidate",
    )
    UNLISTED_COLUMN = (
        "In the recount of a certificate with no schema, a column that it does not list, and that "
        "is never right.",
        "`--ignore COL` if it is no candidate. If it is one, make a new certificate.",
    )
    QUANTITIES = (
        "Predictions of which most are wrong and not whole numbers.",
        "Certify a loss of your own. Or `--ignore COL`, or `--match number`",
    )
    LABEL_IN_SENTENCE = (
        "Predictions of which many have the label among other words.",
        "Extract the answers, or `--match text` to count them as errors",
    )
    OTHER_CLASSES = (
        "Two classes in the labels and two in the predictions, which differ, such as -1 for 0. Or "
        "as many on each side, of which none is shared. Checked for up to 100 candidates.",
        "Write them alike, or `--ignore COL` if it is no candidate",
    )
    COPY_OF_LABEL = (
        "Predictions that equal the label on all of 100 or more rows, where every other candidate "
        "makes 10 errors or more.",
        "`--ignore COL`, or `--only '*' --only COL` if it is a candidate",
    )
    UNLIKE_SCORES = (
        "One column of 0 and 1, and another that is nearly all fractions, as confidences are.",
        "`--ignore COL`, or `--only '*' --only COL` if it is a candidate",
    )

    WHICH_POSITIVE = (
        "A metric of one class, and labels that are not 0 and 1. Or a `--positive` that no label "
        "has, or that the labels write in two ways.",
        "`--positive CLASS`",
    )
    NO_CLASS = (
        "Under a metric of one class, a prediction that is neither of two classes, such as a "
        "probability. Or the positive class, written in another way.",
        "Correct it, or `--match text` to count it as not positive. `--metric auc` or `brier` for "
        "probabilities",
    )

    # Rows that are not one independent example each.
    REPEATED_EXAMPLES = (
        "Two rows with the same candidate and id.",
        "`--repeats`, or `--candidate COL` or `--id COL` for a column that tells them apart",
    )
    UNLIKE_REPEATS = (
        "Repeats that differ in a setting, a metric, a task or the label.",
        "`--candidate COL`, `--id COL` or `--where`. Or `--ignore COL` if they are repeats",
    )
    NO_PASS_RATE = (
        "Under pass@K or pass^K, an example with fewer than K repeats, or a partial score.",
        "A smaller K, or `--repeats average`",
    )
    UNLIKE_EXAMPLES = (
        "One id with two labels, questions, tasks, groups or clusters.",
        "Another `--id`, or `--ignore COL` if it only describes the run",
    )
    SHARED_ID = (
        "Examples that share a second id, a row number, a text, or a cluster such as `patient_id`. "
        "Or that share one of ten or more numbered subjects.",
        "`--cluster COL`, `--id COL --repeats average`, or `--ignore COL` if they are unrelated",
    )
    OVERSIZED_CLUSTER = (
        "A cluster with more examples than `--cluster-size`.",
        "Leave that option out, so that clusters weigh equally. Never take a cap from the sample.",
    )
    UNFINISHED_CLUSTER = (
        "Under `--anytime`, a cluster that gains an example after another has begun, or a log of "
        "clusters that was stopped early.",
        "Draw and score whole clusters, one after another.",
    )
    COUNTED_REPEATS = (
        "A counter such as `epoch`, but no id that says which rows are one example.",
        "`--id COL --repeats average`, or `--ignore COL`",
    )
    ROWS_OF_MEANS = (
        "Fractions with no id, where each row may sum up a candidate, a fold or a data set.",
        "Pass the result of each example. Or `--id COL`, or `--examples M` for a leaderboard",
    )

    # Results that are not all there.
    WRONG_SIZE = (
        "`--examples`, or a column such as `n_total`, that is not the number of examples.",
        "`--examples M` with `--missing`, or `--ignore COL`",
    )
    NOTHING_SHARED = "Candidates of which no two have an example in common.", "Another `--id`"
    ONE_SIDED = (
        "Only each candidate's failures, or only its successes.",
        "Add the other rows. For successes, `--examples M --missing error`",
    )
    MISSING_RESULTS = (
        "A missing score or row. Or empty predictions, if a candidate has ten or more, and they "
        "are over 5% of its rows.",
        "[`--missing`](inputs.md#missing-results)",
    )
    NOT_A_PREFIX = (
        "Under `--anytime`, missing results that are not just a candidate's last ones.",
        "[`--missing`](inputs.md#missing-results)",
    )
    SORTED_BY_RESULT = (
        "Under `--anytime`, candidates that lack the last examples, in rows sorted by a result.",
        "Put the rows in the order in which they were drawn, or `--missing unknown`",
    )
    UNSHARED_GRADES = (
        "Under `--human`, candidates that humans graded on different examples.",
        "Grade the same examples for all. Or `--only NAME`, or `--missing unknown`",
    )
    CHOSEN_GRADES = (
        "Under `--human`, graded examples that the judge grades plainly unlike the rest.",
        "Draw the examples to grade [at random](../how-to/correct-a-judge.md).",
    )

    # Leaderboards.
    NOT_A_COUNT = (
        "In a leaderboard, a figure that is no share of the examples, such as AUC or F1. Or a rate "
        "that fits no count, or rows that look like examples.",
        "Pass the result of each example, or correct `--examples` or `--places`",
    )
    UNKNOWN_UNIT = "Numbers that could be counts, fractions or percentages.", "`--unit`"
    SEVERAL_DATA_SETS = (
        "A leaderboard whose rows are for different data sets or tasks.",
        "`--where COL=VALUE`, or `--candidate COL` for a column that tells candidates apart",
    )

    # The logs of harnesses.
    CUT_LOG = (
        "A run that is cut, half written or without its samples, or has another number of them "
        "than its own summary says.",
        "Pass the whole log. Or move the run out of the folder, and give `--tried`",
    )
    WHICH_METRIC = (
        "A log with several metrics or filters, of which it puts none first. Or a metric of "
        "unknown direction.",
        "`--value NAME` or `--where filter=NAME`. `--scores` or `--losses`",
    )
    UNLIKE_SUMMARY = (
        "Scores whose mean is not the figure that the harness reported, for no known cause.",
        "`--value NAME` with `--scores` or `--losses`, if the figure is no mean or counts 0 as "
        "right",
    )
    UNLIKE_QUESTIONS = "Logs that give one id to different questions.", "Pass them apart."
    HIDDEN_TESTS = (
        "Tests of promptfoo that may be repeats, as the log hides their variables.",
        "Pass the JSON of a run with no repeats.",
    )
    NOT_SHUFFLED = (
        "A run of a part of its data set, which the log does not say was drawn at random.",
        "`--shuffled`, if it was",
    )
    STOPPED_EARLY = (
        "A run that was stopped early, or that passed over samples, as its results came in.",
        "`--anytime`, if it ran the first samples",
    )

    @property
    def code(self) -> str:
        """What messages and the manual call it, such as `split-rows`."""
        return self.name.lower().replace("_", "-")


class Advice(NamedTuple):
    """A way to read a refused input, which has been tried and passes every check."""

    words: str
    """What it reads."""
    keywords: Keywords
    """The arguments to add or replace. One that is None or False is to be left out."""


class Refusal(InputError):
    """A check refused the input. `advice` has up to three ways to read it, likeliest first."""

    def __init__(
        self,
        check: Check,
        message: str,
        columns: Sequence[str] = (),
        proposals: Sequence[Keywords] = (),
    ) -> None:
        super().__init__(f"{message} [{check.code}]")
        self.check = check
        self.columns = columns
        """Those that are in question."""
        self.proposals = proposals
        """Keywords that might settle it. They have not been tried."""
        self.advice: Sequence[Advice] = ()

    def __str__(self) -> str:
        lines = [super().__str__()]
        for words, keywords in self.advice:
            lines += [f"To read {words}:", f"    {as_keywords(keywords)}"]
        return "\n".join(lines)

    def __reduce__(self) -> tuple[object, ...]:
        return Refusal, (self.check, ""), {**vars(self), "args": self.args}


class UnknownMeasure(InputError):
    """A measure names nothing that the input has."""

    def __init__(self, source: str, name: str, offered: Sequence[str]) -> None:
        has = f"it has {quoted_list(offered, 20)}" if offered else "it has none"
        super().__init__(f"{source} has no column or metric {quoted(name)}; {has}")
        self.source = source
        self.name = name
        self.offered = list(offered)

    def __reduce__(self) -> tuple[object, ...]:
        return UnknownMeasure, (self.source, self.name, self.offered)
