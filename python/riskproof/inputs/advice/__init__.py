"""Advice on a refused input: options with which it is read. It may guess, as it decides nothing.

Each proposal is tried on the whole input. If another check refuses it, that check's proposals are
added in turn, so that a piece of advice never leads to a second refusal.
"""

import heapq
import math
import time
from collections.abc import Callable, Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from riskproof.errors import RiskproofError
from riskproof.inputs.advice import examples, results
from riskproof.inputs.advice.sketch import LAST_RESORT, Doubt, Proposals, Sketch
from riskproof.inputs.advice.words import describe
from riskproof.inputs.reading import Keywords, Reading
from riskproof.inputs.refusal import Advice, Check, Refusal
from riskproof.losses import Losses

MAX_ADVICE = 3
MAX_TRIALS = 40
PATIENT_SECONDS = 3
"""After this long, one piece of advice is enough."""
MAX_SECONDS = 60
LATER_PROPOSAL = 0.25
"""A step costs 1, and this much more for each proposal that was likelier."""
FURTHER_COST = 1.2
"""Advice that costs so much more than the likeliest is not worth reading."""

PROPOSERS: dict[Check, Callable[[Doubt], Proposals]] = {
    Check.UNDECLARED_CELLS: results.say_what_cells_are,
    Check.NO_PREDICTIONS: results.name_the_label,
    Check.NO_CLASS: results.advise_on_no_classes,
    Check.WHICH_RESULT: results.choose_the_result,
    Check.LABEL_BESIDE_SCORES: results.advise_on_label,
    Check.BAD_CELL: results.advise_on_bad_cell,
    Check.SPLITS_AS_CANDIDATES: results.keep_held_out,
    Check.WEIGHTS: results.ignore,
    Check.FAILED_CALLS: results.ignore,
    Check.SET_ASIDE_RESULTS: results.advise_on_set_aside,
    Check.QUANTITIES: results.advise_on_no_classes,
    Check.LABEL_IN_SENTENCE: results.advise_on_no_classes,
    Check.COPY_OF_LABEL: results.advise_on_odd_candidate,
    Check.UNLIKE_SCORES: results.advise_on_odd_candidate,
    Check.WRONG_SIZE: results.ignore,
    Check.NO_ID: examples.find_an_id,
    Check.NOTHING_SHARED: examples.find_shared_examples,
    Check.REPEATED_EXAMPLES: examples.advise_on_repeats,
    Check.UNLIKE_REPEATS: examples.advise_on_repeats,
    Check.UNLIKE_EXAMPLES: examples.advise_on_unlike_examples,
    Check.SHARED_ID: examples.advise_on_shared_id,
    Check.COUNTED_REPEATS: examples.find_what_is_repeated,
    Check.ROWS_OF_MEANS: examples.vouch_for_examples,
    Check.MISSING_RESULTS: examples.advise_on_missing,
    Check.NOT_A_PREFIX: examples.advise_on_missing,
    Check.SORTED_BY_RESULT: examples.take_missing_as_unknown,
    Check.SEVERAL_DATA_SETS: examples.choose_a_data_set,
}
"""These add to the proposals that a check makes itself, by a look at the columns."""


class _Trial(NamedTuple):
    """A set of keywords to try. The cheapest trial is the likeliest to be meant."""

    cost: float
    turn: int
    keywords: Keywords
    guessed: frozenset[str]
    """The options that proposals have set."""
    met: frozenset[tuple[Check, tuple[str, ...]]]
    """The refusals that it is meant to settle."""


def advise(
    refusal: Refusal,
    given: Keywords,
    attempt: Callable[[Keywords], tuple[Losses, Reading, object]],
    sketch: Sketch,
) -> list[Advice]:
    """Up to three ways to read the input, likeliest first. `attempt` reads it with keywords."""
    started = time.monotonic()
    turns = count()
    refused = _Trial(cost=0, turn=0, keywords=given, guessed=frozenset(), met=frozenset())
    pending = sorted(_next_trials(refused, refusal, sketch, turns))
    tried = [given]
    advice = dict[str, Advice]()
    most_cost = math.inf
    while pending and len(advice) < MAX_ADVICE and len(tried) <= MAX_TRIALS:
        trial = heapq.heappop(pending)
        seconds = time.monotonic() - started
        if trial.cost > most_cost or seconds > (PATIENT_SECONDS if advice else MAX_SECONDS):
            break
        if any(not _changes(earlier, trial.keywords) for earlier in tried):
            continue
        tried.append(trial.keywords)
        try:
            losses, reading, _ = attempt(trial.keywords)
        except Refusal as another:
            for further in _next_trials(trial, another, sketch, turns):
                heapq.heappush(pending, further)
            continue
        except RiskproofError:
            continue
        if _is_plausible(losses, reading, trial.guessed):
            words = describe(losses, reading)
            advice.setdefault(words, Advice(words, _changes(given, trial.keywords)))
            most_cost = min(most_cost, trial.cost + FURTHER_COST)
    return list(advice.values())


def _next_trials(
    trial: _Trial, refusal: Refusal, sketch: Sketch, turns: Iterator[int]
) -> Iterator[_Trial]:
    """The trials that might settle a refusal that another trial met.

    None if the trial was meant to settle this very refusal. A column of words may have to wait its
    turn, as until another is known to be the id.
    """
    cause = refusal.check, tuple(refusal.columns)
    if cause in trial.met and refusal.check is not Check.BAD_CELL:
        return
    reading = sketch.reading(trial.keywords)
    propose = PROPOSERS.get(refusal.check)
    guesses = propose(Doubt(refusal.columns, reading, sketch, trial.guessed)) if propose else ()
    cost = trial.cost + 1
    for proposal in chain(refusal.proposals, guesses):
        if proposal is LAST_RESORT:
            cost += FURTHER_COST + 1
            continue
        keywords = _merged(trial.keywords, proposal, reading)
        yield _Trial(
            cost, next(turns), keywords, trial.guessed.union(proposal), trial.met | {cause}
        )
        cost += LATER_PROPOSAL


def _is_plausible(losses: Losses, reading: Reading, guessed: frozenset[str]) -> bool:
    """Whether a reading could be meant, as far as its columns were guessed.

    A wrong guess at the columns leaves no prediction right, or nearly every result missing.
    """
    if guessed.isdisjoint(["label", "value", "id", "candidate", "only"]):
        return True
    least = min(errors / losses.size(name) for name, errors in losses.errors.items())
    if "missing" in guessed:
        return least < 0.9
    return reading.label is None or least < 1


def _merged(keywords: Keywords, proposal: Keywords, reading: Reading) -> Keywords:
    """The keywords with a proposal applied.

    A proposal adds to what is ignored, left out or chosen by `where`, and replaces the rest.
    """
    merged = {**keywords, **proposal}
    for option in ("ignore", "exclude"):
        if option in proposal:
            merged[option] = [*getattr(reading, option), *proposal[option]]
    if proposal.get("where"):
        conditions = dict(reading.where) | proposal["where"]
        merged["where"] = {c: value for c, value in conditions.items() if value is not None} or None
    return merged


def _changes(before: Keywords, after: Keywords) -> dict[str, Any]:
    """The keywords that differ, with their later values."""
    options = {**before, **after}
    return {o: after.get(o) for o in options if not _is_same(before.get(o), after.get(o))}


def _is_same(old: Any, new: Any) -> bool:
    """Whether two values of a keyword are the same.

    An array of labels or groups is only ever passed on as it is.
    """
    if old is new or all(value is None or value is False for value in (old, new)):
        return True
    return type(old) is type(new) and bool(old == new)
