"""Clusters of random sizes: which risk a report is about, and how often its sentence is false."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kinds.corners import VERBS, binary, given_sizes, ids

import riskproof
from riskproof.inputs.refusal import Check, Refusal

RELEASED = Path(__file__).parents[1] / "data/released/format-2"
RUNS, DOCUMENTS, CAP = 60, 150, 100
LONG = 0.01
"""The share of documents that have 100 rows. The others have 1 to 5."""
RATES = np.array([[0.05, 0.2], [0.7, 0.0]])
"""Each candidate's error rate in a short document, and in a long one."""
SHARES = np.array([1 - LONG, LONG])
RISKS = {
    "mean per-cluster error rate (each cluster weighing equally)": SHARES @ RATES,
    "error rate over all examples (in clusters of at most 100)": np.average(
        RATES, axis=0, weights=SHARES * [3, CAP]
    ),
}
"""What a verdict may be about. The first candidate is better by one, and worse by the other."""
PER_CLUSTER, PER_EXAMPLE = RISKS
WEIGHINGS = {PER_CLUSTER: {}, PER_EXAMPLE: {"cluster_size": CAP}}


def documents(seed, number=DOCUMENTS):
    """The losses on a sample of documents, and the document of each row."""
    random = np.random.default_rng(seed)
    is_long = random.random(number) < LONG
    clusters = ids(*np.where(is_long, CAP, random.integers(1, 6, number)))
    return random.random((len(clusters), 2)) < RATES[is_long * 1][clusters], clusters


def verdict(result):
    return " ".join(str(result).partition("\n\n")[0].split()[1:])


def is_true(sentence, risks):
    """Whether a verdict of `certify`, or of `compare` with the baseline 1, holds of these risks."""
    figures = [float(each) / 100 for each in re.findall(r"[\d.]+(?=%\.| to \d| points)", sentence)]
    gain = risks[1] - risks[0]
    if "undecided" in sentence:
        return -figures[0] <= gain <= figures[1]
    if found := re.search("0 is (better|worse) than 1", sentence):
        return figures[0] <= (gain if found[1] == "better" else -gain) <= figures[1]
    risk = risks[int(re.search(r"(\d) (did best|is the best)", sentence)[1])]
    gap = figures[0] if "within" in sentence else 0
    return risk <= figures[-1] and risk - risks.min() <= gap


def verdicts(verb, runs=RUNS, **options):
    for seed in range(runs):
        losses, clusters = documents(seed)
        yield verdict(verb(losses, cluster=clusters, **options))


@pytest.mark.parametrize("about", RISKS, ids=["per cluster", "per example"])
@pytest.mark.parametrize("kind", ["selection", "comparison"])
def test_the_printed_verdict_is_true_of_the_risk_that_it_names(kind, about):
    sentences = list(verdicts(VERBS[kind], **WEIGHINGS[about]))
    assert all(about in sentence for sentence in sentences)
    assert np.mean([not is_true(sentence, RISKS[about]) for sentence in sentences]) <= 0.05


@pytest.mark.parametrize("kind", ["selection", "comparison"])
def test_neither_equal_weights_nor_the_sampled_sizes_would_cover_the_risk_per_example(kind):
    for verb in VERBS[kind], partial(given_sizes, VERBS[kind]):
        false = [not is_true(sentence, RISKS[PER_EXAMPLE]) for sentence in verdicts(verb)]
        assert np.mean(false) > 0.15


@pytest.mark.parametrize("about", RISKS, ids=["per cluster", "per example"])
@pytest.mark.parametrize("kind", ["selection", "comparison"])
def test_the_verdict_is_true_at_every_look(kind, about):
    false = []
    for seed in range(20):
        losses, clusters = documents(seed, 400)
        looks = (
            VERBS[kind](losses[seen], cluster=clusters[seen], anytime=True, **WEIGHINGS[about])
            for seen in (clusters < number for number in (25, 100, 200, 400))
        )
        false.append(not all(is_true(verdict(look), RISKS[about]) for look in looks))
    assert np.mean(false) <= 0.05


@pytest.mark.parametrize("about", RISKS, ids=["per cluster", "per example"])
def test_with_enough_documents_each_risk_has_its_own_winner(about):
    losses, clusters = documents(0, 30_000)
    result = riskproof.rank(losses, losses=True, cluster=clusters, **WEIGHINGS[about])
    first = RISKS[about].argmin()
    assert f"{first} ranks first of the 2 candidates by {about}" in verdict(result)
    assert first == (about == PER_EXAMPLE)


def test_one_large_cluster_weighs_as_one():
    clusters = ids(*[1] * 2000, 1000)
    losses = binary(len(clusters), (0.1, 0.12))
    result = riskproof.certify(losses, losses=True, cluster=clusters)
    alone = riskproof.certify(losses[:2001], losses=True)
    assert (result.examples, result.clusters) == (3000, 2001)
    assert result.winner.errors == losses[:, 0].sum()
    assert 0 < result.winner.upper - alone.winner.upper < 0.001


def test_a_ranking_is_planned_by_the_cap_and_not_by_the_sizes_drawn(monkeypatch):
    monkeypatch.setattr("riskproof.kinds.ranking.search.MAX_PAIRED_STRATA", 20)
    for clusters in ids(*[1] * 60), ids(*[1, 2, 3, 4] * 6):
        rank = partial(riskproof.rank, binary(60), losses=True, cluster=clusters)
        assert [rank(cluster_size=cap).paired for cap in (4, 5)] == [True, False]


@pytest.mark.parametrize("kind", ["certify", "compare", "rank"])
def test_a_saved_certificate_says_that_it_is_given_the_sizes(kind, unproved):
    result = riskproof.verify(RELEASED / f"{kind}-clusters.json", data=RELEASED / "documents.csv")
    assert (result.sampling, result.cluster_size, len(unproved)) == ("clusters", None, 1)
    assert "given the sampled clusters' sizes" in verdict(result)


@pytest.mark.parametrize(
    ("options", "sampling", "keys"),
    [
        ({}, "cluster-means", set()),
        ({"anytime": True}, "cluster-means+anytime", set()),
        ({"cluster_size": 9}, "capped-clusters", {"layers", "cluster_size"}),
        (
            {"cluster_size": 9, "anytime": True},
            "capped-clusters+anytime",
            {"layers", "cluster_size"},
        ),
    ],
)
def test_a_new_certificate_names_its_sampling(options, sampling, keys):
    result = riskproof.certify(binary(60), losses=True, cluster=ids(*[2, 4] * 10), **options)
    fields = json.loads(result.to_json())
    assert (fields["sampling"], fields["examples"], fields["clusters"]) == (sampling, 60, 20)
    assert fields.keys() & {"layers", "cluster_size"} == keys
    text = " ".join(str(result).split())
    assert ("complete when it was first seen" in text) == ("anytime" in options)
    assert ("has more than 9 examples" in text) == ("cluster_size" in options)


ROWS = np.arange(24)
WIDE = pd.DataFrame({"id": ROWS, "site": ROWS // 4 + 2, "a": ROWS % 3 // 2, "b": ROWS % 5 // 4})
TALL = WIDE.melt(["id", "site"], var_name="model", value_name="loss")


def by_site(frame, **options):
    return riskproof.certify(frame, losses=True, cluster="site", **options)


@pytest.mark.parametrize("frame", [WIDE, TALL], ids=["wide", "long"])
@pytest.mark.parametrize(("repeats", "size"), [("average", 4), ("draws", 8)])
def test_a_cap_counts_examples_and_no_advice_proposes_one(frame, repeats, size):
    twice = pd.concat([frame, frame], ignore_index=True)
    assert by_site(twice, repeats=repeats, cluster_size=size).examples == 6 * size
    with pytest.raises(Refusal) as caught:
        by_site(twice, repeats=repeats, cluster_size=size - 1)
    assert caught.value.check is Check.OVERSIZED_CLUSTER
    assert [keywords for _, keywords in caught.value.advice] == [{"cluster_size": None}]
    assert f"{size} examples" not in str(caught.value).partition("\n")[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster_size": 4}, "needs cluster=COL"),
        ({"cluster_size": 4, "by": "site"}, "needs cluster=COL"),
        ({"cluster_size": 0, "cluster": "site"}, "must be from 1"),
        ({"cluster_size": 4.5, "cluster": "site"}, "whole number"),
    ],
)
def test_a_cap_is_a_positive_number_for_clusters(options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.certify(WIDE, losses=True, **options)


def test_a_recount_under_another_cap_is_rejected():
    with pytest.raises(riskproof.CertificateRejected, match="clusters are not the data's"):
        riskproof.verify(by_site(WIDE, cluster_size=4), data=WIDE, cluster_size=5)


def test_at_any_time_a_cluster_is_not_taken_up_again():
    in_order = [WIDE, WIDE[::-1], TALL, TALL.sort_values("id", kind="stable")]
    assert {by_site(frame, anytime=True).clusters for frame in in_order} == {6}
    late = pd.concat([WIDE.drop(5), WIDE[5:6]], ignore_index=True)
    assert by_site(late).clusters == 6
    with pytest.raises(Refusal, match="row 23 adds an example") as caught:
        by_site(late, anytime=True)
    assert (caught.value.check, caught.value.advice) == (Check.UNFINISHED_CLUSTER, [])


def test_at_any_time_no_candidate_may_lag_unless_its_results_are_unknown():
    with pytest.raises(Refusal) as caught:
        by_site(TALL[:-2], anytime=True)
    assert caught.value.check is Check.MISSING_RESULTS
    lagging = by_site(TALL[:-2], anytime=True, missing="unknown").candidates[1]
    assert lagging.errors - lagging.errors_at_least == 2
