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
    """The ids may number a leaderboard's rows, or the files be parts of one candidate's results."""
    if doubt.reading.examples is not None:
        yield {"ignore": doubt.free(Hint.ID)}
    yield from find_an_id(doubt)
    if doubt.free(Hint.FILE) and not doubt.free(Hint.CANDIDATE):
        results = doubt.free(*LIKE_THE_RESULT) or doubt.free(Hint.UNKNOWN)
        has_label = bool(doubt.free(Hint.TRUTH))
        for column in results[:1]:
            is_score = doubt.hint(column) is Hint.RIGHT and not has_label
            yield {"only": [column], "scores": True} if is_score else {"only": [column]}


def settle_repeats(doubt: Doubt) -> Proposals:
    """The rows are repeats, or some column tells apart their candidates or their examples."""
    reading = doubt.reading
    ids = list(reading.id) or (doubt.free(Hint.ID) or doubt.free(Hint.EXAMPLE))[:1]
    naming = list(reading.candidate) or doubt.free(Hint.CANDIDATE)
    is_long = bool(naming or reading.value or doubt.free(*LIKE_THE_RESULT))
    files = doubt.free(Hint.FILE)

    def varied(*hints: Hint) -> list[str]:
        found = [column for column in doubt.free(*hints) if column not in ids]
        if doubt.columns:
            return [column for column in found if column in doubt.columns]
        return [column for column in found if doubt.profile(column).varies]

    # A counter may differ only from file to file, and just the first has been looked at.
    counters = doubt.free(Hint.COUNTER, Hint.TASK) if files else varied(Hint.COUNTER, Hint.TASK)
    counters = [column for column in counters if not doubt.columns or column in doubt.columns]
    numbered = [c for c in (*counters, *varied(Hint.ID)) if _has_few_numbers(doubt, c)]
    if numbered or (doubt.columns and counters):
        yield {"repeats": "average"}
        yield LAST_RESORT
    others = varied(Hint.UNKNOWN, Hint.TEXT, Hint.DETAIL, Hint.CLUSTER, Hint.ID)
    few_valued = doubt.naming(others)[:2] if is_long else []
    settings = [*varied(Hint.SETTING), *(c for c in counters if c not in numbered), *few_valued]
    if is_long:
        yield from ({"candidate": [*(naming or files), column]} for column in settings)
    if naming and files:
        yield {"candidate": [*naming, *files]}
    for column in (*varied(*_GROUPS), *([] if is_long else files)):
        yield {"id": [column, *ids]}
    for column in varied(Hint.MEASURE, Hint.GROUP):
        yield from ({"where": {column: value}} for value in doubt.profile(column).values[:1])
    for column in varied(Hint.ID, Hint.EXAMPLE):
        yield {"id": [column]}
    if not is_long and doubt.hint(ids[0]) is Hint.EXAMPLE and not reading.id:
        yield from (doubt.as_candidates([c]) for c in ids if len(doubt.profile(c).values) < 10)
    if settings or varied(*_GROUPS) or (files and not is_long):
        yield LAST_RESORT
    yield from ({"id": [column, *ids]} for column in few_valued)
    if not doubt.columns and ("id" not in doubt.guessed or doubt.hint(ids[0]) is not Hint.UNKNOWN):
        yield from ({"repeats": "average"}, {"repeats": "draws"})


def _has_few_numbers(doubt: Doubt, column: str) -> bool:
    values = doubt.profile(column).values
    return bool(values) and all(map(str.isdigit, values))


def settle_unlike_examples(doubt: Doubt) -> Proposals:
    """The column is the better id, or only describes the run."""
    hint = doubt.hint(doubt.columns[0])
    if hint is Hint.EXAMPLE:
        yield {"id": list(doubt.columns)}
    if hint in (Hint.GROUP, Hint.EXAMPLE):
        yield {"ignore": list(doubt.columns)}


def settle_shared_id(doubt: Doubt) -> Proposals:
    """The examples are related, or are one, or only happen to share a value."""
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
    """A score may be of one example, but an accuracy that is a fraction hardly is."""
    yield from ({"value": c} for c in doubt.columns if not names.RATE.fullmatch(names.plain(c)))


def settle_missing(doubt: Doubt) -> Proposals:
    """Counting a baseline's missing results as errors would let a regression through."""
    yield {"missing": "unknown"}
    if not doubt.sketch.comparing:
        yield from ({"missing": "error"}, {"missing": "exclude"})


def take_missing_as_unknown(doubt: Doubt) -> Proposals:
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
