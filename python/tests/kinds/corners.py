"""Small and awkward samples, under every sampling, and the three verbs as one."""

from functools import partial
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

import riskproof
from riskproof.inputs.reading import Reading
from riskproof.kinds import kind_of

VERBS = {
    "selection": partial(riskproof.certify, losses=True),
    "comparison": partial(riskproof.compare, losses=True, baseline="1"),
    "ranking": partial(riskproof.rank, losses=True),
}


def binary(examples, risks=(0.1, 0.45, 0.13), seed=0):
    """Right-or-wrong losses that share some of their hard examples."""
    random, shape = np.random.default_rng(seed), (examples, len(risks))
    shared = random.random((examples, 1))
    return (np.where(random.random(shape) < 0.5, shared, random.random(shape)) < risks) * 1.0


def graded(examples, seed=0):
    """Thirds, which no number of billionths is."""
    return (
        binary(examples, seed=seed) * np.random.default_rng(seed).integers(2, 4, (examples, 1)) / 3
    )


def holed(losses, shares=(0.1, 0.05, 0), seed=1):
    """Each candidate lacks about its share of the results."""
    return np.where(np.random.default_rng(seed).random(losses.shape) < shares, np.nan, losses)


def ids(*sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def given_sizes(verb, losses, **options):
    """A certificate of clusters that weigh by their sizes with no cap, as saved ones may be."""
    with patch.object(Reading, "weighs_by_size", True):
        return verb(losses, **options)


def samplings(examples):
    """The options for each sampling. Every row is in a group, or a cluster."""
    rows = np.arange(examples)
    unequal = rows - (rows % 3 == 2)
    return {
        "independent": {},
        "anytime": {"anytime": True},
        "groups": {"by": ((rows % 7 == 6) & (rows < 700)) * 1},  # too few for blocks
        "equal clusters": {"cluster": rows // 3},
        "clusters": {"cluster": unequal},
        "clusters at any time": {"cluster": unequal, "anytime": True},
        "capped clusters": {"cluster": unequal, "cluster_size": 3},
        "capped clusters at any time": {"cluster": unequal, "cluster_size": 2, "anytime": True},
    }


SAMPLES = {
    "binary": (binary(300), {}),
    "graded": (graded(300), {}),
    "one example": (np.array([[0.0, 1.0]]), {}),
    "all right": (np.zeros((60, 2)), {}),
    "all wrong": (np.ones((60, 2)), {}),
    "opposite": (np.tile([0.0, 1.0], (60, 1)), {}),
    "worse": (np.tile([1.0, 0.0], (60, 1)), {}),
    "identical": (graded(60)[:, [1, 1]], {}),
    "rare": (binary(9000, (0.0002, 0.003)), {}),
    "least delta": (binary(9000, (0.05, 0.9)), {"delta": "1e-300"}),
    "greatest delta": (binary(30), {"delta": "0." + "9" * 30}),
    "more tried": (binary(300), {"tried": 40}),
    "most tried": (graded(9000)[:, :2], {"tried": 2**1000}),
    "excluded": (
        np.column_stack([binary(300)[:, :2], [np.nan] + [0] * 299]),
        {"missing": "exclude"},
    ),
}
LAYOUTS = {
    "one group": {"by": ids(200)},
    "a group of one": {"by": ids(1, 199)},
    "groups of prime sizes": {"by": ids(2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 71)},
    "one cluster": {"cluster": ids(200)},
    "clusters of one": {"cluster": np.arange(200)},
    "very unequal clusters": {"cluster": ids(120, 20, 21, *[1] * 39)},
    "very unequal capped clusters": {"cluster": ids(120, 20, 19, *[1] * 41), "cluster_size": 120},
    "one capped cluster": {"cluster": ids(200), "cluster_size": 200},
    "the greatest cap": {"cluster": np.arange(200) // 2, "cluster_size": 10**9},
}


def corners():
    """A name, the losses and the options of each."""
    for name, (losses, options) in SAMPLES.items():
        for sampling, more in samplings(len(losses)).items():
            yield f"{name}, {sampling}", losses, options | more
    for name, options in LAYOUTS.items():
        yield f"binary, {name}", binary(200), options
        yield f"graded, {name}", graded(200), options


def assert_sound(certificate, losses):
    """Python's own verdicts, with the witness and without."""
    certificate.check_well_formed()
    checks = kind_of(certificate).checks()
    assert checks.is_witnessed(certificate)
    assert not list(checks.overclaims(certificate))
    assert not list(checks.overclaims(checks.searched(replace(certificate, witness=None))))
    assert not list(checks.miscounts(certificate, losses))
