"""Damaged files of the kinds and metrics that have no oracle: Python and the kernel agree."""

import numpy as np
import pytest
import release_tables
from batches import misjudged

import riskproof
from riskproof.kinds import kind_of

from .mutations import accepted_after_damage

CHANCE, ROWS = np.random.default_rng(0), np.arange(300)
LABELS = CHANCE.random(300) < 0.4
SCORES = {name: LABELS + CHANCE.normal(0, noise, 300) for name, noise in (("a", 0.4), ("b", 1))}
CLASSES = {name: scores > 0.5 for name, scores in SCORES.items()}
RIGHT = {name: classes == LABELS for name, classes in CLASSES.items()}
JUDGED = {"judge": RIGHT["b"], "human": np.where(ROWS % 3, np.nan, RIGHT["a"])}


def raced():
    return riskproof.race(
        lambda name, rows: RIGHT[name][rows], list(RIGHT), ROWS, scores=True, benchmark=True
    )


MAKERS = {
    "precision": lambda: riskproof.certify(CLASSES, label=LABELS, metric="precision"),
    "f1 by groups": lambda: riskproof.certify(CLASSES, label=LABELS, metric="f1", by=ROWS % 2),
    "f1 on clusters": lambda: riskproof.compare(
        CLASSES, label=LABELS, metric="f1", baseline="a", cluster=ROWS // 2
    ),
    "ranks by recall": lambda: riskproof.rank(CLASSES, label=LABELS, metric="recall"),
    "auc": lambda: riskproof.compare(SCORES, label=LABELS, metric="auc", baseline="a"),
    "groups in blocks": lambda: riskproof.certify(RIGHT, scores=True, by=ROWS % 2),
    "judged": lambda: riskproof.certify(JUDGED, scores=True, value="judge", human="human"),
    "gate": lambda: riskproof.gate(
        release_tables.release(240), require=release_tables.REQUIRE, baseline="prod"
    ),
    "thresholds": lambda: riskproof.choose(
        {"score": SCORES["a"], "label": LABELS},
        thresholds="score",
        require="precision >= 0.7",
        maximize="recall",
    ),
    "benchmark": raced,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MAKERS)
def test_a_damaged_file_is_refused_or_else_the_kernel_accepts_it(name, tmp_path, tries=40):
    honest = MAKERS[name]()
    accepted = accepted_after_damage(honest, tmp_path / "c.json", name, tries)
    witnessed = [kind_of(each).checks().searched(each) for each in (honest, *accepted[:2])]
    assert misjudged(witnessed, True) == []
