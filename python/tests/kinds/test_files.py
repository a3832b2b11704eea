"""Edited files: a recount notices every count, and what is hostile is refused in a sentence."""

import copy
import json

import numpy as np
import pytest
from kinds.corners import VERBS, binary, graded, ids, samplings
from loaded import load_losses

import riskproof
from riskproof.api import proving
from riskproof.kinds import kind_of

BILLION = 10**9
COUNTS = {"examples", "clusters", "errors", "errors_at_least", "disagreements", "bins"}
CAPPED = {"cluster": np.arange(300) // 3, "cluster_size": 3}


def saved(kind, sampling, losses=None, **more):
    losses = binary(300) if losses is None else losses
    return json.loads(VERBS[kind](losses, **samplings(300)[sampling], **more).to_json())


@pytest.fixture
def verify(tmp_path):
    def run(fields, **options):
        (tmp_path / "c.json").write_text(json.dumps(fields))
        return riskproof.verify(tmp_path / "c.json", **options)

    return run


def with_value(fields, path, value):
    fields = inner = copy.deepcopy(fields)
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return fields


def miscounted(value, path=()):
    """Each place that holds a count, with a wrong one. Bins keep their totals where they can."""
    if path and path[-1] == "bins":
        yield (*path, 0, 3), value[0][3] + 1
        yield (*path, 0, 2), value[0][2] + 1
        if len(value) > 1:
            yield path, value[1:]
            first, second, *rest = value
            yield path, [[*first[:2], *second[2:]], [*second[:2], *first[2:]], *rest]
    elif path and path[-1] in COUNTS:
        yield path, int(float(value)) + 1
    elif path[:1] == ("layers",) and path[-1] == "name":
        yield path, str(int(value) + 2)
    elif path and path[-1] == "slack":
        yield path, 0
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from miscounted(inner, (*path, step))


@pytest.mark.parametrize("sampling", samplings(300))
@pytest.mark.parametrize("kind", VERBS)
def test_a_recount_catches_every_edited_count(kind, sampling, verify, monkeypatch):
    options = {k: v for k, v in samplings(300)[sampling].items() if k != "anytime"}
    for losses in (binary(300), graded(300)):
        honest = saved(kind, sampling, losses)
        monkeypatch.setattr(proving, "prove", lambda _: None)
        result = verify(honest, data=losses, **options)
        found = load_losses(losses, result.reading, **options)
        monkeypatch.setattr(
            "riskproof.api.verification.recount.load",
            lambda _, __, use, ___, found=found: use(*found, False),
        )
        monkeypatch.setattr(kind_of(result).checks(), "overclaims", lambda _: iter(()))
        statuses = set()
        for path, value in miscounted(honest):
            with pytest.raises(riskproof.RiskproofError) as caught:
                verify(with_value(honest, path, value), data=losses, **options)
            statuses.add(caught.value.status)
        assert statuses - {2} == {1}
        monkeypatch.undo()


@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.parametrize(
    ("made", "checked", "message"),
    [
        ({"by": ids(100, 200)}, {"by": ids(101, 199)}, "groups or clusters are not"),
        ({"by": ids(150, 150)}, {"by": np.arange(300) % 2}, "histogram of '.' is not"),
        ({"cluster": np.arange(300) // 3}, {"cluster": np.arange(300) // 6}, "clusters are not"),
        ({"cluster": np.arange(300) // 3}, {"cluster": np.arange(300) % 100}, "not the data's"),
        (CAPPED, CAPPED | {"cluster_size": 4}, "clusters are not"),
        ({"cluster": CAPPED["cluster"]}, CAPPED, "clusters are not"),
        ({}, {"cluster": np.arange(300) // 3}, "groups or clusters are not"),
    ],
)
def test_a_recount_notices_the_same_rows_in_other_units(kind, made, checked, message):
    with pytest.raises(riskproof.CertificateRejected, match=message):
        riskproof.verify(VERBS[kind](binary(300), **made), data=binary(300), **checked)


@pytest.mark.parametrize("kind", VERBS)
def test_a_recount_notices_rows_that_are_paired_otherwise(kind):
    shuffled = np.column_stack([binary(300)[::-1, 0], binary(300)[:, 1:]])
    with pytest.raises(riskproof.CertificateRejected, match="differ"):
        riskproof.verify(VERBS[kind](binary(300), anytime=True), data=shuffled)


GAINS, RANKS = saved("comparison", "independent"), saved("ranking", "independent")
GROUPS, CLUSTERS = saved("selection", "groups"), saved("comparison", "capped clusters")
MEANS = saved("comparison", "clusters")
FIRST, WIN = ("candidates", 0), RANKS["candidates"][0]["wins"][0]
MANY = [{"name": str(n), "examples": 1} for n in range(501)]
MALFORMED = [
    *(
        (GAINS, (*FIRST, "gain_lower"), value, "gain_lower")
        for value in ("NaN", float("nan"), "-Infinity", 2, "-1.1", "1e-999999999", None, True)
    ),
    (GAINS, (*FIRST, "gain_upper"), "sNaN", "gain_upper"),
    (GAINS, (*FIRST, "differences"), [], "one for each layer"),
    (GAINS, (*FIRST, "differences", "bins"), [], "number of bins"),
    (GAINS, (*FIRST, "name"), "1", "two candidates are named"),
    (GAINS, ("candidates",), [], "two candidates"),
    (GAINS, ("tried",), 1, "two candidates"),
    (GAINS, ("method",), "exact", "needs the method"),
    (GAINS, ("kind",), "ranking", "unknown field"),
    (GAINS, ("kind",), "selection", "unknown field"),
    (GAINS, ("kind",), None, "unknown field"),
    (GAINS, ("format",), 1, "1 names none"),
    (GAINS, ("pool",), 300, "has no pool"),
    (GAINS, ("sampling",), "groups", "needs the key layers"),
    (GAINS, ("clusters",), 3, "has no clusters"),
    (RANKS, ("kind",), "comparison", "unknown field|missing"),
    (RANKS, ("candidates",), [], "number of candidates"),
    (RANKS, ("tried",), 101, "ranks by pairs"),
    (RANKS, ("method",), "exact", "only the method exact.paired"),
    (RANKS, ("method",), "kl", "needs an exact method"),
    (RANKS, (*FIRST, "best_rank"), 0, "best_rank"),
    (RANKS, (*FIRST, "worst_rank"), 10**400, "worst_rank"),
    (RANKS, (*FIRST, "wins"), [WIN, WIN], "different other"),
    (RANKS, (*FIRST, "wins", 0, "rival"), "0", "different other"),
    (RANKS, (*FIRST, "wins", 0, "rival"), "z", "different other"),
    (RANKS, ("witness", 0, "wins", 0, "shares"), 0, "shares"),
    (GROUPS, ("groups",), [], "groups must be the layers"),
    (GROUPS, ("groups", 0, "upper"), "NaN", "upper bound in"),
    (GROUPS, ("layers",), [], "needs the key layers"),
    (GROUPS, ("layers",), MANY, "number of layers"),
    (GROUPS, ("layers", 0, "examples"), 10**400, "number of examples"),
    (GROUPS, ("layers", 0, "examples"), 1, "add up"),
    (GROUPS, ("layers", 0, "name"), "1", "different names"),
    (GROUPS, ("method",), "kl", "needs an exact method"),
    (GROUPS, (*FIRST, "histogram"), None, "must have a histogram"),
    (GROUPS, (*FIRST, "histogram"), [], "one for each layer"),
    (GROUPS, (*FIRST, "errors"), 0, "errors of '0' must be"),
    (MEANS, ("clusters",), 301, "number of clusters"),
    (MEANS, ("clusters",), 199, "count each cluster once"),
    (MEANS, ("cluster_size",), 3, "has no cluster_size"),
    (MEANS, ("sampling",), "independent", "has no clusters"),
    (MEANS, ("reading", "cluster_size"), 3, "that of the certificate"),
    (MEANS, (*FIRST, "histogram"), None, "must have a histogram"),
    (MEANS, (*FIRST, "errors"), 0, "do not fit the means"),
    (MEANS, (*FIRST, "errors"), 300, "do not fit the means"),
    (CLUSTERS, ("sampling",), "clusters", "has no cluster_size"),
    (CLUSTERS, ("cluster_size",), None, "needs the key cluster_size"),
    (CLUSTERS, ("cluster_size",), 2, "that of the certificate"),
    (CLUSTERS | {"reading": None}, ("cluster_size",), 1, "cluster_size must be from 2"),
    (CLUSTERS, ("clusters",), 0, "number of clusters"),
    (CLUSTERS, ("clusters",), 30, "number of clusters"),
    (CLUSTERS, ("clusters",), 300, "number of clusters"),
    *(
        (CLUSTERS, ("layers", 0, "name"), name, "largest one's size")
        for name in ("0", "x", "9" * 5000, "101")
    ),
]


@pytest.mark.parametrize(("fields", "path", "value", "message"), MALFORMED)
def test_a_malformed_file_is_refused(fields, path, value, message, verify):
    with pytest.raises(riskproof.InputError, match=message):
        verify(with_value(fields, path, value))


def test_a_gain_may_be_a_whole_number(verify):
    assert verify(with_value(GAINS, (*FIRST, "gain_lower"), -1)).verified
    with pytest.raises(riskproof.CertificateRejected, match="gain_lower of '0' is 1,"):
        verify(with_value(GAINS, (*FIRST, "gain_lower"), 1))


def test_more_wins_than_the_candidates_tried_can_have_are_rejected(verify):
    fields = saved("ranking", "independent", binary(300, (0.05, 0.35, 0.65, 0.95)))
    with pytest.raises(riskproof.CertificateRejected, match="tried is 2"):
        verify(fields | {"tried": 2, "witness": None})


def test_two_candidates_that_each_beat_the_other_early_on_are_rejected(verify):
    fields = saved("ranking", "anytime", binary(300, (0.5, 0.5))) | {"witness": None}
    longest = fields["candidates"][0] | {"name": "2", "best_rank": 1, "worst_rank": 3}
    for own, rival in zip(fields["candidates"], "10", strict=True):
        own["wins"] = [
            {"rival": rival, "differences": {"bins": [[-BILLION, -BILLION, 50, -50 * BILLION]]}}
        ]
        own.update(best_rank=4, examples=50, errors=25)
    with pytest.raises(riskproof.CertificateRejected, match="rank of '0'"):
        verify(fields | {"tried": 3, "candidates": [*fields["candidates"], longest]})


@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.parametrize("witness", [[], [{}], [{}] * 3, [{}] * 50])
def test_a_witness_of_any_length_is_only_a_hint(kind, witness, verify, unproved):
    verify(saved(kind, "groups") | {"witness": witness})
    [witnessed] = unproved
    assert not list(kind_of(witnessed).checks().overclaims(witnessed))


def test_a_witness_with_a_round_for_every_win_is_searched_again(verify, unproved):
    fields = saved("ranking", "independent", np.arange(300)[:, None] < np.arange(0, 300, 30))
    wins = [tested for each in fields["witness"] for tested in each.get("wins", ())]
    for earlier, tested in enumerate(wins):
        tested["shares"] = 90 - earlier
    verify(fields)
    assert len(wins) == 45
    assert {tested.shares for each in unproved[0].witness for tested in each.wins} == {90}


def test_groups_whose_weights_would_fill_the_memory_are_refused(verify):
    sizes = range(1_900_000, 1_900_500)
    histogram = [{"bins": [[0, 0, size, 0]]} for size in sizes]
    nobody = {"errors": 0, "best_rank": 1, "worst_rank": 40, "histogram": histogram}
    fields = saved("ranking", "groups") | {
        "examples": sum(sizes),
        "tried": 40,
        "layers": [{"name": str(size), "examples": size} for size in sizes],
        "candidates": [{"name": str(k)} | nobody for k in range(40)],
    }
    with pytest.raises(riskproof.InputError, match="too many for the kernel"):
        verify(fields)
