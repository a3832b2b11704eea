"""What holds of every table: its order and its results decide nothing, and chance refuses none."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loaded import load_losses

from riskproof.inputs.refusal import Refusal

SEEDS = st.integers(0, 2**32 - 1)
SIZES = [12, 13, 20, 50, 200, 1500, 5000]
CLASSES = [[0, 1], [0, 1, 2], list(range(10)), ["cat", "dog"], [*"ABCD"], list(range(100, 900))]
EXTRAS = {
    "latency": lambda draw, n: draw.uniform(0.2, 6, n).round(3),
    "n_words": lambda draw, n: draw.integers(2, 40, n),
    "total_tokens": lambda draw, n: draw.integers(20, 900, n),
    "category": lambda draw, n: draw.choice(["law", "art", "maths", "history"], n),
    "subject": lambda draw, n: draw.choice([a + b for a in "pqrstu" for b in "vwxyz"], n),
    "language": lambda draw, n: draw.choice(["en", "de", "fr"], n),
    "difficulty": lambda draw, n: draw.choice(["easy", "hard"], n),
    "notes": lambda draw, n: draw.choice(["", "", "check this", "long"], n),
    "question": lambda draw, n: [f"What is item {k} for?" for k in draw.permutation(n)],
    "created_at": lambda draw, n: [f"2026-03-{day:02}" for day in draw.integers(1, 29, n)],
}
UNKNOWN_EXTRAS = {
    "site": lambda draw, n: draw.choice([f"s{k}" for k in range(15)], n),
    "wall": lambda draw, n: draw.random(n),
    "hops": lambda draw, n: draw.integers(0, 12, n),
    "cached": lambda draw, n: draw.integers(0, 2, n),
}
"""In a wide table these would be candidates."""


def honest(seed, rates=None):
    """A random table, its options and its number of candidates. `rates` are the shares right."""
    draw = np.random.default_rng(seed)
    size, names = draw.choice(SIZES), ["small", "large", "tuned", "gpt-4o"][: draw.integers(1, 5)]
    kind, is_long = draw.choice(["classes", "flags", "grades"]), draw.random() < 0.5
    classes = np.array(CLASSES[draw.integers(len(CLASSES))])
    table = {"id": draw.permutation(size)} if is_long or draw.random() < 0.7 else {}
    extras = EXTRAS | UNKNOWN_EXTRAS if is_long else EXTRAS
    table |= {name: make(draw, size) for name, make in extras.items() if draw.random() < 0.3}
    if kind == "classes":
        table["label"] = draw.choice(classes, size)
    described = list(table)
    for name, rate in zip(names, rates or draw.uniform(0.2, 0.9, 4), strict=False):
        right = draw.random(size) < rate
        if kind == "classes":
            table[name] = np.where(right, table["label"], draw.choice(classes, size))
        else:
            table[name] = right * (1 if kind == "flags" else draw.integers(1, 11, size) / 10)
    frame = pd.DataFrame(table)
    if is_long:
        value = "prediction" if kind == "classes" else "score"
        frame = frame.melt(described, var_name="model", value_name=value)
    return frame, {} if kind == "classes" else {"scores": True}, len(names)


def outcome(frame, options):
    """The schema and the counts, or the check that refused the table."""
    try:
        losses, reading = load_losses(frame.reset_index(drop=True), **options)
    except Refusal as refusal:
        return refusal.check
    first = min(losses.errors)
    moments = dict(zip(losses.errors, np.round(losses.moments(first), 4).tolist(), strict=True))
    return reading.schema, losses.examples, dict(losses.errors), moments


@settings(max_examples=300)
@given(SEEDS)
def test_an_honest_table_is_never_refused(seed):
    frame, options, candidates = honest(seed)
    losses, _ = load_losses(frame, **options)
    assert losses.examples * (candidates if "model" in frame else 1) == len(frame)
    assert losses.candidates == candidates
    for name, errors in losses.errors.items():
        rows = frame[frame["model"] == name] if "model" in frame else frame
        cells = rows[name] if name in rows else rows.iloc[:, -1]
        right = cells == rows["label"] if "label" in rows else cells
        assert float(errors) == pytest.approx(len(rows) - right.sum())


@given(SEEDS, st.sampled_from([None, "answer", "reasoning", "cost", "fold", "y_true", "split"]))
def test_the_order_of_the_rows_changes_nothing(seed, odd_name):
    """Even a table that is refused, as it gives a candidate an odd name, is so in every order."""
    frame, options, _ = honest(seed)
    frame = frame.rename(columns={"small": odd_name or "small"})
    expected = outcome(frame, options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("riskproof.inputs.formats.memory.BATCH_ROWS", 1000)
        assert outcome(frame.sample(frac=1, random_state=seed), options) == expected
        for column in np.random.default_rng(seed).choice(frame.columns, 2):
            assert outcome(frame.sort_values(column), options) == expected


@given(SEEDS, st.lists(st.sampled_from([0, 0.01, 0.5, 0.95]), min_size=4, max_size=4))
def test_the_results_never_change_the_schema_or_k(seed, rates):
    frame, options, candidates = honest(seed)
    losses, reading = load_losses(honest(seed, rates)[0], **options)
    assert losses.candidates == candidates
    assert reading.schema == load_losses(frame, **options)[1].schema


@pytest.mark.parametrize(
    "cells",
    [np.arange(40) * 1000 + 7, ["no answer"] * 40, [f"It may be {n}th" for n in range(40)]],
)
def test_a_candidate_that_is_never_right_counts_whatever_it_holds(cells):
    table = {"label": np.arange(40) % 4, "good": np.arange(40) % 8, "broken": cells}
    assert load_losses(table)[0].errors == {"good": 20, "broken": 40}
