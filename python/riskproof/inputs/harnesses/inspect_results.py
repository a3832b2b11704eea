"""The `results` in the header of a log of Inspect: its headline, and a figure for each score."""

import math
from collections.abc import Sequence
from typing import Any

from riskproof.inputs.harnesses.runs import Figure
from riskproof.inputs.harnesses.summaries import figure_value
from riskproof.messages.text import quoted

_MEANS = ("accuracy", "mean")
_SPREADS = ("stderr", "bootstrap_stderr", "std", "var")
_PERPLEXITY = "perplexity_per_seq"
"""The exponential of the mean score."""


def headline(results: Any, metrics: Sequence[str]) -> str | None:
    """The score that Inspect shows first. In a log that names none, that is its first."""
    scores = results.get("scores") or []
    named = results.get("headline")
    if named:
        name = _name(named["scorer"], named["score"])
    elif scores:
        name = _name(scores[0]["scorer"], scores[0]["name"])
    else:
        return None
    return name if name in metrics else None


def notes(results: Any) -> list[str]:
    """A note if the headline is another statistic than a mean."""
    named = results.get("headline")
    if not named or named["metric"].rpartition("/")[2] in _MEANS:
        return []
    statistic = quoted(named["metric"])
    score = quoted(_name(named["scorer"], named["score"]))
    return [f"Inspect's headline is the {statistic} of {score}, but only a mean is bounded."]


def of_perplexity(results: Any) -> list[str]:
    """The scores that are a text's negative log-likelihood for each token."""
    return [score["name"] for score in results.get("scores") or [] if _PERPLEXITY in _values(score)]


def figures(results: Any, metrics: Sequence[str]) -> list[Figure]:
    """One for each score and reducer: its mean if Inspect took that, or else its first metric."""
    found = []
    for score in results.get("scores") or []:
        name = _name(score["scorer"], score["name"])
        values = _values(score)
        if name not in metrics or not values:
            continue
        reducer = None if score.get("reducer") == "mean" else score.get("reducer")
        mean = next((key for key in values if key in _MEANS), None)
        if mean:
            found.append(Figure(name, values[mean], reducer=reducer))
        elif values.get(_PERPLEXITY, 0) > 0:
            found.append(Figure(name, math.log(values[_PERPLEXITY]), reducer=reducer))
        else:
            first = "all" if "all" in values else next(iter(values))  # `grouped` puts "all" last
            found.append(Figure(name, values[first], statistic=first, reducer=reducer))
    return found


def _name(scorer: str, score: str) -> str:
    return scorer if score == scorer else f"{scorer}.{score}"


def _values(score: Any) -> dict[str, float]:
    """A score's metrics, without the packages that define them."""
    values = {}
    for key, metric in (score.get("metrics") or {}).items():
        name = key.rpartition("/")[2]
        value = figure_value(metric.get("value"))
        if value is not None and name not in _SPREADS:
            values[name] = value
    return values
