"""Proposals on what the examples are, and on results that are missing."""

from collections import Counter

from riskproof.inputs import names
from riskproof.inputs.advice.sketch import LAST_RESORT, Doubt, Proposals
from riskproof.inputs.count.scanner import ROW_NUMBERS
from riskproof.inputs.names import Hint
from riskproof.inputs.roles import LIKE_THE_RESULT

_MAY_IDENTIFY = (Hint.UNKNOWN, Hint.TEXT, Hint.EXAMPLE, Hint.CLUSTER, Hint.ID, Hint.SPLIT)
_GROUPS = (Hint.GROUP, Hint.SUBJECT, Hint.TOPIC)


def find_an_id(doubt: Doubt) -> Proposals:
    """Name another column as the id. Or the table is wide, and calls a candidate `model`."""
    others = doubt.free(*_MAY_IDENTIFY, Hint.GROUP) + doubt.free(*ROW_NUMBERS)
    fitting = [column for column in others if not doubt.profile(column).could_be_scores]
    yield from ({"id": [column]} for column in fitting[:4])
    naming = doubt.free(Hint.CANDIDATE)
    if naming and not doubt.free(*LIKE_THE_RESULT):
        yield doubt.as_candidates(naming)


def find_shared_examples(doubt: Doubt) -> Proposals:
    """Propose readings for candidates that share no example.

    The ids may number a leaderboard's rows, or the files be parts of one candidate's results.
    """
    if doubt.reading.examples is not None:
        yield {"ignore": doubt.free(Hint.ID)}
    yield from find_an_id(doubt)
    if doubt.free(Hint.FILE) and not doubt.free(Hint.CANDIDATE):
        results = doubt.free(*LIKE_THE_RESULT) or doubt.free(Hint.UNKNOWN)
        has_label = bool(doubt.free(Hint.TRUTH))
        for column in results[:1]:
            is_score = doubt.hint(column) is Hint.RIGHT and not has_label
            yield {"only": [column], "scores": True} if is_score else {"only": [column]}


def advise_on_repeats(doubt: Doubt) -> Proposals:
    """Propose readings for rows that have the same id.

    The rows are repeats, or some column tells apart their candidates or their examples.

    The columns in doubt are those that are known to differ between the rows.
    """
    counters = _differing(doubt, Hint.COUNTER, Hint.ID, Hint.EXAMPLE)
    counters = [column for column in counters if _has_few_numbers(doubt, column)]
    if counters or doubt.reading.repeats == "draws":
        yield {"repeats": "average"}
        yield LAST_RESORT
    apart = [*_as_other_candidates(doubt, counters), *_as_other_examples(doubt)]
    yield from apart
    if apart and not doubt.free(Hint.FILE):  # files may well be repeats
        yield LAST_RESORT
    # If advice chose an id of unknown name, that it recurs only shows that it is none.
    is_guess = "id" in doubt.guessed and doubt.hint(doubt.reading.id[0]) is Hint.UNKNOWN
    if doubt.reading.repeats is None and not is_guess:
        yield from ({"repeats": "average"}, {"repeats": "draws"})


def _as_other_candidates(doubt: Doubt, counters: list[str]) -> Proposals:
    """Propose that rows with one id are of different candidates."""
    if not _is_long(doubt):
        texts = [] if doubt.reading.id or doubt.free(Hint.ID) else doubt.free(Hint.EXAMPLE)[:1]
        for column in texts:
            if 0 < len(doubt.profile(column).values) < 10:
                yield doubt.as_candidates([column])
        return
    naming = list(doubt.reading.candidate) or doubt.free(Hint.CANDIDATE)
    files = doubt.free(Hint.FILE)
    others = _differing(doubt, Hint.TEXT, Hint.CLUSTER, Hint.ID)
    if doubt.reading.repeats is None:
        others += doubt.free(Hint.UNKNOWN, Hint.DETAIL)
    for column in (*_differing(doubt, Hint.SETTING, Hint.COUNTER), *doubt.naming(others)[:2]):
        if column not in counters:
            yield {"candidate": [*(naming or files), column]}
    if naming and files and doubt.reading.repeats is None:
        yield {"candidate": [*naming, *files]}


def _as_other_examples(doubt: Doubt) -> Proposals:
    """Propose that rows with one id are of different examples."""
    shared = [c for c in doubt.free(Hint.ID) + doubt.free(Hint.EXAMPLE) if c not in doubt.columns]
    ids = list(doubt.reading.id) or shared[:1]
    files = [] if _is_long(doubt) else doubt.free(Hint.FILE)
    yield from ({"id": [column, *ids]} for column in (*_differing(doubt, *_GROUPS), *files))
    for column in _differing(doubt, Hint.MEASURE, Hint.GROUP):
        yield from ({"where": {column: value}} for value in doubt.profile(column).values[:1])
    yield from ({"id": [column]} for column in _differing(doubt, Hint.ID, Hint.EXAMPLE))


def _differing(doubt: Doubt, *hints: Hint) -> list[str]:
    """The columns with these hints among those that the refusal names."""
    return [column for column in doubt.columns if doubt.hint(column) in hints]


def _is_long(doubt: Doubt) -> bool:
    """Whether the table seems to have a row for each candidate and example."""
    reading = doubt.reading
    return bool(reading.candidate or reading.value or doubt.free(Hint.CANDIDATE, *LIKE_THE_RESULT))


def _has_few_numbers(doubt: Doubt, column: str) -> bool:
    """Whether a column has only a few values, and all are whole numbers."""
    values = doubt.profile(column).values
    return bool(values) and all(map(str.isdigit, values))


def advise_on_unlike_examples(doubt: Doubt) -> Proposals:
    """Propose readings for an id whose rows differ in another column.

    The column is the better id, or only describes the run.
    """
    hint = doubt.hint(doubt.columns[0])
    if hint is Hint.EXAMPLE:
        yield {"id": list(doubt.columns)}
    if hint in (Hint.GROUP, Hint.EXAMPLE):
        yield {"ignore": list(doubt.columns)}


def advise_on_shared_id(doubt: Doubt) -> Proposals:
    """Propose readings for examples that share a second id.

    The examples are related, or are one, or only happen to share a value.
    """
    [column] = doubt.columns
    hint = doubt.hint(column)
    if hint not in ROW_NUMBERS:
        yield {"cluster": column}
    yield {"id": [column], "repeats": "average"}
    if hint not in (Hint.TEXT, *ROW_NUMBERS):
        yield LAST_RESORT
    yield {"ignore": [column]}


def find_what_is_repeated(doubt: Doubt) -> Proposals:
    """Name the id that a counter's repeats share, or read one repeat."""
    [counter] = doubt.columns
    for column in doubt.free(*_MAY_IDENTIFY, Hint.GROUP)[:3]:
        profile = doubt.profile(column)
        is_unique = len(profile.values) == profile.rows or doubt.hint(column) is Hint.ID
        if profile.varies and not (profile.could_be_scores or is_unique):
            yield {"id": [column], "repeats": "average"}
    yield LAST_RESORT
    yield from ({"where": {counter: value}} for value in doubt.profile(counter).values[:1])
    yield {"ignore": [counter]}


def vouch_for_examples(doubt: Doubt) -> Proposals:
    """Propose readings for rows that may each be a mean.

    A score may be of one example, but an accuracy that is a fraction hardly is.
    """
    yield from ({"value": c} for c in doubt.columns if not names.fits(c, names.RATE))


def advise_on_missing(doubt: Doubt) -> Proposals:
    """Propose ways to take missing results.

    Counting a baseline's missing results as errors would let a regression through.
    """
    yield {"missing": "unknown"}
    if not doubt.sketch.comparing:
        yield from ({"missing": "error"}, {"missing": "exclude"})


def take_missing_as_unknown(doubt: Doubt) -> Proposals:
    """Propose to allow for whatever the missing results were."""
    yield {"missing": "unknown"}


def choose_a_data_set(doubt: Doubt) -> Proposals:
    """Read a leaderboard's rows for one data set, or let a column tell its candidates apart."""
    naming = list(doubt.reading.candidate) or doubt.free(Hint.CANDIDATE)
    for column in doubt.columns:
        if doubt.hint(column) in (*_GROUPS, Hint.MEASURE):
            counts = doubt.profile(column).counts or Counter()
            commonest = sorted(counts, key=lambda value: (-counts[value], value))
            yield from ({"where": {column: value}} for value in commonest[:3])
        elif naming and doubt.hint(column) in (Hint.UNKNOWN, Hint.SETTING, Hint.DETAIL):
            yield {"candidate": [*naming, column]}
