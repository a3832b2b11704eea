"""Robust losses against brute force in exact rationals, where rounding could matter."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof import Linear
from riskproof.robust.losses import robust_losses

FLOATS = [np.float32, np.float64]
# Sums of these tie, nearly tie, cancel, underflow and overflow.
AWKWARD = [0, 1, -1, 2, 0.1, 0.2, -0.3, 1 + 2**-52, 2**-53, 1e16, -1e16, 5e-324, 1.7e308, -1.7e308]


def exact(values):
    return [Fraction(float(value)) for value in values]


def meanings(number):
    return {Fraction(number), Fraction(str(number))}


def breakable(weights, bias, x, label, radius, cut):
    """Whether the first highest score belongs to another class at some corner of the ball."""
    for corner in itertools.product(*[(v - radius, v + radius) for v in exact(x)]):
        shown = corner if cut is None else [1 if v >= cut else -1 for v in corner]
        scores = [
            sum(w * v for w, v in zip(exact(row), shown, strict=True)) + b
            for row, b in zip(weights, exact(bias), strict=True)
        ]
        if scores.index(max(scores)) != label:
            return True
    return False


def assert_matches_brute_force(weights, bias, x, y, radius, cut):
    readings = [*itertools.product(meanings(radius), [None] if cut is None else meanings(cut))]
    truth = np.array(
        [
            [breakable(weights, bias, row, label, *reading) for reading in readings]
            for row, label in zip(x, y, strict=True)
        ]
    )
    losses = robust_losses(Linear(weights, bias), x, y, radius, cut)
    assert losses.matrix[:, 0].tolist() == truth.any(axis=1).tolist()
    assert bool(losses.upper_only) == (truth.any(axis=1) != truth.all(axis=1)).any()
    return losses.matrix[:, 0]


def neighbours(values, dtype):
    values = np.array([float(v) for v in values], dtype)
    return np.concatenate([np.nextafter(values, dtype(-9)), values, np.nextafter(values, dtype(9))])


@given(st.data(), st.sampled_from(FLOATS), st.sampled_from([0, 0.1, 0.25, "0.3", 1, "1e-330"]))
def test_awkward_models_match_brute_force(data, dtype, radius):
    def array(values, *shape):
        size = int(np.prod(shape))
        cells = st.lists(st.sampled_from(list(values)), min_size=size, max_size=size)
        return np.array(data.draw(cells)).reshape(shape)

    cut = data.draw(st.sampled_from([None, None, 0, 0.3, "0.7"]))
    classes, dim = data.draw(st.integers(2, 4)), data.draw(st.integers(1, 3))
    middle, reach = Fraction(cut or 0), Fraction(radius)
    x = array(neighbours([middle - reach, middle, middle + reach, 1, -1], dtype), 3, dim)
    weights, bias = array(AWKWARD, classes, dim), array(AWKWARD, classes)
    rows, y = np.repeat(x, classes, axis=0), [*range(classes)] * len(x)
    assert_matches_brute_force(weights, bias, rows, y, radius, cut)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("radius", [0, 0.1, 0.3, "0.1", "0.3", 0.25])
@pytest.mark.parametrize("cut", [0, 0.5, 0.3, "0.7"])
def test_points_within_an_ulp_of_the_cut(dtype, radius, cut):
    edges = [Fraction(cut) + side * Fraction(radius) for side in (-1, 1)]
    x = np.repeat(neighbours(edges, dtype), 2)[:, None]
    y = [0, 1] * (len(x) // 2)
    lost = assert_matches_brute_force([[-1], [1]], [0, 0], x, y, radius, cut)
    assert lost.any() and not lost.all()
    opaque = robust_losses(lambda signs: signs[:, 0] > 0, x, y, radius, cut)
    assert opaque.matrix[:, 0].tolist() == lost.tolist()  # with one coordinate it loses nothing


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("cut", [None, 0])
def test_margins_within_an_ulp_of_a_tie(dtype, cut):
    random = np.random.default_rng(0)
    for _ in range(10):
        weights, x = random.normal(size=(2, 4)).astype(dtype), random.normal(size=4).astype(dtype)
        ends = [(v - Fraction(1, 8), v + Fraction(1, 8)) for v in exact(x)]
        if cut is not None:
            ends = [[1 if v >= 0 else -1 for v in pair] for pair in ends]
        gaps = [a - b for a, b in zip(*map(exact, weights), strict=True)]
        least = sum(min(gap * v for v in pair) for gap, pair in zip(gaps, ends, strict=True))
        lost = [
            assert_matches_brute_force(weights, [0, bias], x[None], [0], 0.125, cut)[0]
            for bias in neighbours([least], dtype)
        ]
        assert not lost[0] and lost[2]


def test_a_long_sum_that_cancels_is_decided_exactly():
    half = np.random.default_rng(1).normal(size=2000) * np.logspace(-20, 20, 2000)
    for nudge, errors in [(5e-324, 0), (0, 0), (-5e-324, 1)]:
        model = Linear([*half, nudge, *-half[::-1]])
        result = riskproof.certify_robust(model, np.ones((1, 4001)), [1], radius=0.5, threshold=0)
        assert result.winner.errors == errors


def test_the_surrogate_never_undercounts():
    random = np.random.default_rng(2)
    weights, x = random.integers(-3, 4, (3, 4)), random.normal(size=(60, 4))
    y = (riskproof.threshold(x) @ weights.T).argmax(axis=1)
    lost = assert_matches_brute_force(weights, [0, 0, 0], x, y, 0.25, 0)
    surrogate = robust_losses(lambda s: (s @ weights.T).argmax(axis=1), x, y, 0.25, 0).matrix[:, 0]
    assert (surrogate >= lost).all() and lost.sum() < surrogate.sum() < len(x)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    random = np.random.default_rng(3)
    x, y = random.normal(size=(50, 2, 2)), random.integers(0, 3, 50)
    models = [Linear(random.normal(size=(3, 4))), lambda images: images[:, 0, 1] + 1]
    whole = robust_losses(models, x, y, 0.1, 0).matrix
    monkeypatch.setattr("riskproof.robust.losses.TILE_CELLS", 28)
    assert (robust_losses(models, x, y, 0.1, 0).matrix == whole).all() and not whole.all()
