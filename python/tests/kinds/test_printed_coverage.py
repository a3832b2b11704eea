"""How often the sentence that a report prints is false of the population that it names."""

import re
from functools import cache

import numpy as np
import pytest
from loaded import load_losses
from scipy import stats

import riskproof

CLASSES = np.array(["cat", "dog", "okapi"])
SHARES = [0.6, 0.395, 0.005]
RECALLS = {"old": np.array([0.8, 0.7, 0.9]), "new": np.array([0.95, 0.9, 0.1])}
"""The new model is better on the common classes, and worse on the mean over all three."""


def verdict(result):
    return " ".join(str(result).partition("\n\n")[0].split())


def drawn(seed, examples=300):
    """Predictions on a sample of the population, which lacks the rare class 22% of the time."""
    random = np.random.default_rng(seed)
    labels = random.choice(3, examples, p=SHARES)
    table = {"label": CLASSES[labels]}
    for name, recalls in RECALLS.items():
        right = random.random(examples) < recalls[labels]
        table[name] = CLASSES[np.where(right, labels, (labels + 1) % 3)]
    return table


def classes_in(sentence):
    listed = re.search(
        r"mean per-class recall over the \d classes in the sample (\S.*?\))", sentence
    )
    return np.isin(CLASSES, re.findall(r"'(\w+)'", listed[1]))


def failure_rates_by_class(runs):
    """Of the printed bound: on the classes that it names, and if it were read as of them all."""
    failures = []
    for seed in range(runs):
        result = riskproof.certify(drawn(seed), only="new", by="label")
        sentence = verdict(result)
        assert "accuracy" not in str(result) and "every class" not in str(result)
        least = float(re.search(r"at least ([\d.]+)%", sentence)[1]) / 100
        recalls = RECALLS["new"]
        failures.append([recalls[classes_in(sentence)].mean() < least, recalls.mean() < least])
    return np.mean(failures, axis=0)


def test_a_bound_by_class_holds_of_the_classes_that_it_names_and_not_of_all():
    as_printed, of_all = failure_rates_by_class(80)
    assert as_printed <= 0.05 and of_all > 0.1


def test_a_gain_by_class_holds_of_the_classes_that_it_names_and_not_of_all():
    gains, failures = RECALLS["new"] - RECALLS["old"], []
    for seed in range(80):
        sentence = verdict(riskproof.compare(drawn(seed), baseline="old", by="label"))
        named = gains[classes_in(sentence)].mean()
        if decided := re.search(r"is (better|worse) than old, by (\S+) to (\S+)", sentence):
            sign = 1 if decided[1] == "better" else -1
            low, high = sorted(sign * float(end) for end in decided.groups()[1:])
        else:
            worse, high = map(float, re.findall(r"at most (\S+) points", sentence))
            low = -worse
        failures.append([not low <= 100 * gain <= high for gain in (named, gains.mean())])
    as_printed, of_all = np.mean(failures, axis=0)
    assert as_printed <= 0.05 and of_all > 0.1


EXAMPLES, USUAL_SCORE = 199, 0.9951
"""An example scores this, or else 0. With no zeros the mean is printed as 1.00, and only 199 right
answers round to that."""
READING = {"scores": True, "examples": EXAMPLES, "unit": "fraction"}


def board(zeros):
    return {"model": ["m"], "score": [f"{USUAL_SCORE * (1 - zeros / EXAMPLES):.2f}"]}


@cache
def printed_bound(zeros, method):
    result = riskproof.certify(board(zeros), **READING, method=method)
    return float(re.search(r"mean score is at least ([\d.]+)%", verdict(result))[1]) / 100


@cache
def bound_from_a_count(zeros, method):
    errors = load_losses(board(zeros), **READING)[0].errors["m"]
    return 1 - float(riskproof.bound(examples=EXAMPLES, errors=errors, method=method).winner.upper)


def worst_failure_rate(bound, method):
    """The exact chance that a bound is above the true mean, at the worst share of zeros."""
    zeros, shares = np.arange(20), np.linspace(0.001, 0.05, 2000)[:, None]
    bounds = np.array([bound(count, method) for count in zeros.tolist()])
    too_high = bounds > USUAL_SCORE * (1 - shares)
    return (stats.binom.pmf(zeros, EXAMPLES, shares) * too_high).sum(axis=1).max()


@pytest.mark.parametrize("method", ["kl", "hoeffding"])
def test_a_leaderboards_mean_of_fractional_scores_is_covered(method):
    assert worst_failure_rate(printed_bound, method) <= 0.025


def test_it_would_not_be_if_it_were_read_as_a_count():
    assert worst_failure_rate(bound_from_a_count, "kl") > 0.06
