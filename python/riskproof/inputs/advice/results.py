"""Proposals on which columns hold the results, and what their cells are."""

import re
from collections.abc import Sequence
from decimal import Decimal

from riskproof.inputs import names
from riskproof.inputs.advice.sketch import LAST_RESORT, Doubt, Proposals
from riskproof.inputs.names import Hint
from riskproof.inputs.roles import GRADES, LIKE_THE_RESULT

USUAL_TOPS = (5, 10, 100)
"""Of ratings. A range that is proposed starts at 0, which is safe for a scale from 1 too."""
_LIKE_A_LABEL = re.compile(r"y|answer|reference|solution|outcome|.*(label|true|truth|gold).*")
_LIKE_A_VERDICT = re.compile(r"(?i)(in)?correct|right|wrong|partial.*|good|bad|success|ok|win|tie")
_LIKELY_CANDIDATES = (Hint.NOTE, Hint.TEXT, Hint.EXAMPLE, Hint.CANDIDATE, Hint.METRIC, Hint.SPLIT)
_AS_PREDICTIONS = {"scores": False, "losses": False}
_AS_PROBABILITIES = [{**_AS_PREDICTIONS, "metric": metric} for metric in ("auc", "brier")]


def say_what_cells_are(doubt: Doubt) -> Proposals:
    """Name a label, or say which way is better."""
    results = doubt.columns or doubt.free(Hint.UNKNOWN, Hint.DERIVED)
    if doubt.reading.examples and not (doubt.columns or doubt.free(Hint.ID, Hint.EXAMPLE)):
        naming = [c for c in results if _describes(doubt, c) and _may_be_unique(doubt, c)]
        yield from ({"candidate": [column]} for column in naming[:1])  # of a leaderboard
    others = doubt.free(Hint.UNKNOWN, Hint.NOTE, Hint.TRUTH, Hint.ANSWER)
    others = [column for column in others if column not in doubt.columns]
    labels = [column for column in others if doubt.hint(column) is Hint.TRUTH]
    labels = labels or [c for c in others if _LIKE_A_LABEL.fullmatch(names.plain(c))]
    if _are_probabilities(doubt, results, labels):
        yield from _AS_PROBABILITIES
    if any(doubt.hint(column) is Hint.PREDICTION for column in results):
        yield from ({"label": column} for column in (labels or others)[:3])
        return
    are_graded = all(doubt.hint(c) in (*GRADES, Hint.METRIC, Hint.DERIVED) for c in results)
    if not are_graded and not any(doubt.profile(column).fractions for column in results):
        yield from ({"label": column} for column in labels[:2])
    if results and all(names.fits(column, names.OF_LOSSES) for column in results):
        yield {"losses": True}
    else:
        yield {"scores": True}
        if not (are_graded or labels):
            yield {"losses": True}
    if not (doubt.columns or labels or any(doubt.profile(c).could_be_scores for c in results)):
        yield from ({"label": column} for column in others[:1])


def name_the_label(doubt: Doubt) -> Proposals:
    """Take a column for the label if it is named somewhat like one."""
    if doubt.reading.label is not None or len(doubt.free(Hint.TRUTH)) == 1:
        return
    others = doubt.free(Hint.TRUTH, Hint.UNKNOWN, Hint.NOTE, Hint.ANSWER)
    for column in others:
        if doubt.hint(column) is Hint.TRUTH or _LIKE_A_LABEL.fullmatch(names.plain(column)):
            yield {"label": column}


def choose_the_result(doubt: Doubt) -> Proposals:
    """Take one column for the result, or each for a candidate."""
    columns = doubt.columns
    if "ignore" in doubt.guessed and not doubt.free(Hint.UNKNOWN, *LIKE_THE_RESULT):
        return  # advice has ignored every candidate
    named = [column for column in columns if doubt.hint(column) in LIKE_THE_RESULT]
    unknown = [column for column in columns if doubt.hint(column) is Hint.UNKNOWN]
    derived = [column for column in columns if doubt.hint(column) is Hint.DERIVED]
    likeliest = named + derived or [c for c in columns if doubt.profile(c).scores] or columns
    # A result on held-out examples comes before one that does not say, and training never does.
    likeliest = sorted(likeliest, key=lambda column: names.split_of(column) is None)
    if doubt.reading.label is None and not doubt.free(Hint.TRUTH):
        graded = [c for c in (*likeliest, *unknown) if doubt.profile(c).could_be_scores]
        likeliest = list(dict.fromkeys([*graded[:1], *likeliest]))
    one = [{"value": column} for column in likeliest if names.split_of(column) != "train"]
    if one and not doubt.reading.candidate and not doubt.free(Hint.CANDIDATE):
        naming = [c for c in doubt.naming(unknown) if not _are_alike(doubt, likeliest[0], c)]
        yield from ({**one[0], "candidate": [column]} for column in naming[:1])
    each = [doubt.as_candidates(c for c in columns if c not in unknown)] if len(columns) > 1 else []
    if named and unknown and all(_are_alike(doubt, named[0], column) for column in unknown):
        yield from (*each, *one[:2])
    else:
        yield from (*one[:1], *each, *one[1:3])


def _are_alike(doubt: Doubt, first: str, second: str) -> bool:
    """Whether two columns seem to hold the same sort of result."""
    one = doubt.profile(first)
    other = doubt.profile(second)
    if one.could_be_scores or other.could_be_scores:
        return one.could_be_scores == other.could_be_scores
    both_have_many = one.counts is None and other.counts is None
    return both_have_many or not one.classes.isdisjoint(other.classes)


def advise_on_set_aside(doubt: Doubt) -> Proposals:
    """Ignore the columns in doubt, or make candidates of them."""
    columns = doubt.columns
    is_graded = doubt.reading.cells in ("scores", "losses")
    if is_graded and any(doubt.hint(column) is Hint.TRUTH for column in columns):
        yield _AS_PREDICTIONS
    likely_hints = (*_LIKELY_CANDIDATES, Hint.DERIVED) if is_graded else _LIKELY_CANDIDATES
    likely = [column for column in columns if doubt.hint(column) in likely_hints]
    for candidates in (likely, [], list(columns)):
        proposal = dict(doubt.as_candidates(candidates)) if candidates else {}
        ignored = [column for column in columns if column not in candidates]
        if ignored:
            proposal["ignore"] = ignored
        yield proposal


def advise_on_odd_candidate(doubt: Doubt) -> Proposals:
    """Take a suspect for no candidate, or vouch for it."""
    is_column = doubt.hint(doubt.columns[0]) is not None
    yield {"ignore" if is_column else "exclude": list(doubt.columns)}
    yield doubt.as_candidates(doubt.columns)


def keep_held_out(doubt: Doubt) -> Proposals:
    """Of candidates named like splits, keep those named like the first, which is held out."""
    held_out = doubt.columns[0]
    columns = doubt.free(Hint.UNKNOWN, Hint.DERIVED)
    others = [c for c in columns if names.split_of(c) not in (None, names.split_of(held_out))]
    yield {"ignore": others} if others else {"only": [held_out]}
    yield doubt.as_candidates(doubt.columns)


def advise_on_label(doubt: Doubt) -> Proposals:
    """Read predictions. Grades may stand beside a label, but two classes suggest a probability."""
    grades = doubt.free(*GRADES, Hint.METRIC)
    yield from ({**_AS_PREDICTIONS, "value": c} for c in doubt.free(Hint.PREDICTION)[:1])
    if not grades:
        yield _AS_PREDICTIONS
    results = grades or doubt.free(Hint.UNKNOWN, Hint.DERIVED)
    if _are_probabilities(doubt, results, doubt.columns):
        yield from _AS_PROBABILITIES
    else:
        yield {"value": grades[0]} if grades else {"ignore": list(doubt.columns)}


def _are_probabilities(doubt: Doubt, results: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether these columns have fractions, beside a label of two classes."""
    has_fractions = any(doubt.profile(column).fractions for column in results)
    return has_fractions and bool(labels) and len(doubt.profile(labels[0]).classes) == 2


def advise_on_bad_cell(doubt: Doubt) -> Proposals:
    """Propose a range for a column with a bad cell, or another role.

    A column with no results in it describes the rows. A few bad cells must be mended.
    """
    if not doubt.columns or doubt.reading.cells == "predictions":
        return
    [column] = doubt.columns
    unknown = doubt.free(Hint.UNKNOWN) if doubt.hint(column) is Hint.UNKNOWN else []
    top = _top_of_ratings(doubt, unknown or [column])
    if top is not None:
        if not (doubt.reading.measures or doubt.reading.takes_probabilities):
            yield {"range": (0, top)}
        return
    yield from _as_description(doubt, column, unknown)


def _as_description(doubt: Doubt, column: str, unknown: Sequence[str]) -> Proposals:
    """Propose that a column of unknown name marks a split, a candidate, an id or nothing."""
    describing = [other for other in unknown if _describes(doubt, other)]
    if column not in describing:
        return
    held_out = names.held_out(column, Hint.UNKNOWN, doubt.profile(column).values)
    if held_out is not None:
        yield {"where": {column: held_out}}
        return
    has_id = doubt.reading.id or doubt.free(Hint.ID, Hint.EXAMPLE)
    if (has_id or doubt.free(Hint.CLUSTER)) and not doubt.reading.candidate:
        naming = doubt.naming(describing)
        yield from ({"candidate": [other]} for other in naming[:1])
        if naming and len(unknown) == len(describing) + 1:  # one column is left for the results
            yield LAST_RESORT
    if not has_id:
        ids = [c for c in describing if _may_be_unique(doubt, c) or _has_ten_values(doubt, c)]
        yield from ({"id": [other]} for other in ids[:2])
        if ids:
            yield LAST_RESORT
    yield {"ignore": describing}


def _may_be_unique(doubt: Doubt, column: str) -> bool:
    """Whether a column may have another value in every row."""
    counts = doubt.profile(column).counts
    return counts is None or max(counts.values(), default=0) == 1


def _has_ten_values(doubt: Doubt, column: str) -> bool:
    """Whether a column of few values has at least ten."""
    return len(doubt.profile(column).values) >= 10


def _top_of_ratings(doubt: Doubt, columns: list[str]) -> int | None:
    """The least usual scale that the faulty column fits, if no column is from 0 to 1."""
    if doubt.reading.range or any(doubt.profile(c).could_be_scores for c in columns):
        return None
    profile = doubt.profile(doubt.columns[0])
    if profile.scores > 3 * profile.not_scores:  # a slip of the pen
        return None
    for top in USUAL_TOPS:
        ends = Decimal(0), Decimal(top)
        if doubt.sketch.profile(doubt.columns[0], ends).could_be_scores:
            fitting = (doubt.sketch.profile(column, ends) for column in columns)
            if top == USUAL_TOPS[-1] or all(p.could_be_scores or not p.scores for p in fitting):
                return top
    return None


def _describes(doubt: Doubt, column: str) -> bool:
    """Whether a column seems to describe the examples, and not to hold results."""
    profile = doubt.profile(column)
    has_verdicts = any(map(_LIKE_A_VERDICT.fullmatch, profile.values))
    return profile.not_scores > 2 * profile.scores and not has_verdicts


def advise_on_no_classes(doubt: Doubt) -> Proposals:
    """Let a column of verdicts speak in place of the label, or leave out what is no prediction."""
    if doubt.reading.cells == "predictions" and doubt.free(Hint.RIGHT, Hint.WRONG):
        yield {"label": None}
    if all(doubt.hint(column) is Hint.UNKNOWN for column in doubt.columns):
        yield {"ignore": list(doubt.columns)}


def ignore(doubt: Doubt) -> Proposals:
    """Do without the columns in question, unless the check has a better proposal."""
    yield LAST_RESORT
    if doubt.columns:
        yield {"ignore": list(doubt.columns)}
