"""Blocks: means over groups, AUC, and the humans' score with a judge's help."""

import json
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from batches import misjudged
from hypothesis import given, settings
from hypothesis import strategies as st
from loaded import load_losses
from msgspec.structs import replace
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.inputs.arrays import strings
from riskproof.inputs.count import blocks, dealing
from riskproof.limits import BILLION

RUNS = 40
UNLUCKY = 75
"""Two sorted classes of this size are dealt badly by the fixed shuffle."""
AUC, HUMAN = {"metric": "auc"}, {"human": "human", "scores": True}


def in_groups(sizes=(130, 400), rates=(0.3, 0.1), seed=0):
    random, group = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    losses = random.random((2, len(group))) < np.take(rates, group) * [[1], [2]]
    return pd.DataFrame(
        {"id": range(len(group)), "group": group + 2, "a": losses[0], "b": losses[1]}
    )


def scored(positives=60, negatives=140, auc=0.85, seed=0):
    """The scores of `a` have this true AUC, and those of `b` a worse one."""
    random, label = np.random.default_rng(seed), np.repeat([1, 0], [positives, negatives])
    a = random.normal(label * 2**0.5 * NormalDist().inv_cdf(auc))
    return pd.DataFrame({"id": range(len(a)), "label": label, "a": a, "b": random.normal(a, 3)})


def graded(humans=60, rows=400, truth=0.56, passes=(0.3, 0.98), seed=0):
    """The judge passes wrong answers and right ones with these chances."""
    random = np.random.default_rng(seed)
    right = random.random(rows) < truth
    judge = random.random(rows) < np.take(passes, right)
    human = np.where(np.arange(rows) < humans, right, np.nan)
    return pd.DataFrame({"id": range(rows), "judge": judge * 1, "human": human})


def two_graded():
    return pd.concat(
        [graded(truth=0.9).assign(model="a"), graded(truth=0.3, seed=1).assign(model="b")],
        ignore_index=True,
    )


SAMPLES = {
    "group-blocks": (in_groups(), {"losses": True, "by": "group"}),
    "class-blocks": (scored(), AUC),
    "judged-blocks": (two_graded(), HUMAN),
}


def text(result):
    return " ".join(str(result).split())


def observed(result):
    return 1 - result.to_frame()["observed"].to_numpy()


def dealt(strata, ids, count):
    examples = dealing.Examples(strata, ids, lambda places: np.zeros((1, len(places))), [0])
    return dealing.deal(examples, count).block


def block_values(table, **options):
    """The upper ends of the first candidate's."""
    [[piece]] = load_losses(table, **options)[0].blocks.ledgers.summaries(list)
    return piece.units()[0] / BILLION


# The dealing


def test_the_dealing_never_changes():
    strata = np.repeat([0, 1], [4, 7])
    assert dealt(strata, None, 3).tolist() == [1, 2, 0, 0, 0, 2, 0, 2, 1, 1, 0]
    assert dealt(strata, strings([*"abcdéf", "17", "71", "q-1", "a", "a"]), 3).tolist() == [
        0,
        0,
        1,
        2,
        0,
        0,
        1,
        1,
        0,
        2,
        2,
    ]


def test_draws_that_share_an_id_are_scattered_and_not_spread_evenly():
    """Blocks with one draw of each id would hide the variance between ids."""
    ids = np.arange(1000) % 2
    block = dealt(np.zeros(1000, int), strings(list(map(str, ids))), 500)
    assert set(np.bincount(block)) == {2}
    assert np.mean(np.bincount(block, ids) == 1) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("sampling", SAMPLES)
def test_with_ids_the_order_of_the_rows_changes_nothing(sampling):
    table, options = SAMPLES[sampling]
    result = riskproof.certify(table, **options)
    by_result = table.sort_values([*table.columns.intersection(["model", "a", "judge"])[::-1]])
    assert result.sampling == sampling
    again = riskproof.certify(by_result.reset_index(drop=True), **options)
    assert again.candidates == result.candidates
    assert "sorted file" not in text(again)


def test_sorted_scores_are_dealt_without_bias_and_would_not_be_by_one_shuffle(monkeypatch):
    def bias():
        errors = []
        for seed in range(RUNS // 2):
            table = by_result(scored(UNLUCKY, UNLUCKY, 0.7, seed), "a")
            auc = roc_auc_score(table.label, table.a)
            errors.append(1 - block_values(table, **AUC).mean() - auc)
        return abs(np.mean(errors))

    assert bias() < 0.015
    monkeypatch.setattr(dealing, "_follow_results", lambda *_: False)
    assert bias() > 0.04


@pytest.mark.parametrize("sampling", SAMPLES)
def test_the_report_names_the_assumption_and_says_when_the_ids_follow_the_results(sampling):
    table, options = SAMPLES[sampling]
    if "model" in table:
        table = table[table.model == "b"]
    table = table.sort_values("a" if "a" in table else "judge").assign(id=range(len(table)))
    report = text(riskproof.certify(table.reset_index(drop=True), **options))
    assert "of their ids that dealt them into blocks is unrelated to the results" in report
    assert "The ids follow the results" in report


# Groups


def test_a_block_is_the_mean_of_its_groups_means(monkeypatch):
    monkeypatch.setattr(blocks, "SUMS_AT_ONCE", 1)
    table = in_groups().assign(a=np.random.default_rng(0).random(530).round(3))
    table["block"] = dealt(table.group.to_numpy() - 2, strings(list(map(str, table.id))), 130)
    expected = table.groupby(["block", "group"]).a.mean().groupby("block").mean()
    found = block_values(table, losses=True, by="group", ignore=["block", "b"])
    assert found == pytest.approx(expected, abs=3e-9)


@pytest.mark.parametrize(
    ("sizes", "rates", "prototype"),
    [
        ((1000, 1000), (0.2, 0.2), 1.95),
        ((1000, 1000), (0.05, 0.95), 1.05),
        ((300, 2700), (0.25, 0.03), 3.06),
    ],
)
def test_margins_over_groups_are_near_those_of_the_exact_test(sizes, rates, prototype):
    random = np.random.default_rng(0)
    wrong = [
        random.permutation(size) < size * rate for size, rate in zip(sizes, rates, strict=True)
    ]
    result = riskproof.certify(
        {"a": np.concatenate(wrong)}, losses=True, by=np.repeat([0, 1], sizes)
    )
    assert 100 * (float(result.winner.upper) - np.mean(rates)) < 1.15 * prototype


@pytest.mark.parametrize("sizes", [(120, 120), (120, 600), (240, 250, 1200), (480,) * 5])
@pytest.mark.parametrize("rate", [0.03, 0.5])
def test_the_fewest_blocks_are_no_wider_than_stakes(sizes, rate, monkeypatch):
    table = in_groups(sizes, [rate] * len(sizes)).drop(columns="b")
    new = riskproof.certify(table, losses=True, by="group")
    monkeypatch.setattr(blocks, "BLOCKS_PER_GROUP", blocks.BLOCKS_PER_GROUP + 1)
    old = riskproof.certify(table, losses=True, by="group")
    assert (new.sampling, old.sampling) == ("group-blocks", "groups")
    assert new.winner.upper - new.winner.lower < old.winner.upper - old.winner.lower


def test_a_certificate_of_stakes_on_large_groups_is_still_recounted(unproved, monkeypatch):
    table, options = SAMPLES["group-blocks"]
    with monkeypatch.context() as earlier:
        earlier.setattr(blocks, "MAX_DEALT", 0)
        old = riskproof.certify(table, **options)
    assert old.sampling == "groups"
    assert "Recounted" in text(riskproof.verify(old, data=table))


def test_the_observed_balanced_accuracy_is_scikit_learns():
    table = scored(150, 700)
    result = riskproof.certify({"a": (table.a > 0.7) * 1}, label=table.label, by="label")
    assert result.sampling == "group-blocks"
    assert observed(result) == pytest.approx([balanced_accuracy_score(table.label, table.a > 0.7)])


# AUC


@settings(max_examples=15)
@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3), st.floats(-1e9, 1e9)), max_size=40))
def test_the_observed_auc_is_scikit_learns_and_decides_the_selection(rows):
    table = pd.DataFrame([(True, 1, 0.5), (False, 2, 0.25), *rows], columns=["label", "a", "b"])
    result = riskproof.certify(table.assign(a=table.a + 0.5), **AUC)
    expected = [roc_auc_score(table.label, table[name]) for name in "ab"]
    assert observed(result) == pytest.approx(expected, abs=1e-9)
    assert expected["ab".index(result.selected)] == pytest.approx(max(expected), abs=1e-9)


def test_a_block_is_the_share_of_its_pairs_that_are_misordered():
    table = scored(33, 150).round(0).assign(a=lambda table: table.a + 0.5)
    found = block_values(table, **AUC)
    table["block"] = dealt(1 - table.label.to_numpy(), strings(list(map(str, table.id))), 33)
    expected = [1 - roc_auc_score(own.label, own.a) for _, own in table.groupby("block")]
    assert found == pytest.approx(expected, abs=2e-9)


def test_missing_scores_count_at_their_worst_or_are_left_open():
    table = scored()[["id", "label", "a"]]
    gaps = table.assign(a=table.a.mask(table.id % 20 == 0))
    lead = 100 * (2 * table.label - 1)
    best, worst = (roc_auc_score(table.label, gaps.a.fillna(end)) for end in (lead, -lead))
    assert observed(riskproof.certify(gaps, missing="error", **AUC)) == pytest.approx([worst])
    result, whole = (
        riskproof.certify(gaps, missing="unknown", **AUC),
        riskproof.certify(table, **AUC),
    )
    assert result.to_frame()["unknown"].tolist() == pytest.approx([best - worst])
    assert result.winner.lower <= whole.winner.lower < whole.winner.upper <= result.winner.upper


def test_a_gain_in_auc_is_observed_on_all_the_pairs():
    table = scored()
    gain = roc_auc_score(table.label, table.a) - roc_auc_score(table.label, table.b)
    assert f"observed {gain:+.3f}" in text(riskproof.compare(table, baseline="b", **AUC))


# A judge


def test_a_block_corrects_its_humans_grade_by_half_of_the_judges_difference():
    table = graded()
    found = block_values(table, **HUMAN)
    table["block"] = dealt(table.human.isna().to_numpy() * 1, strings(list(map(str, table.id))), 60)
    own = table.dropna().set_index("block").sort_index()
    others = table[table.human.isna()].groupby("block").judge.mean()
    score = own.human + (others - own.judge) / 2
    assert 2 * found - 0.5 == pytest.approx(1 - score, abs=5e-9)


def test_the_report_says_how_the_judge_did():
    table = graded(200, 1500, passes=(0.1, 0.98))
    result, both = riskproof.certify(table, **HUMAN), table.dropna()
    alone = riskproof.certify(table.drop(columns="judge"), **HUMAN)
    assert f"agrees with {(both.judge == both.human).mean():.1%} of the 200" in text(result)
    assert "mean human score" in text(result).partition("all of these")[0]
    assert "humans graded a random sample" in text(result)
    assert "must be a random sample" in text(alone)
    assert result.winner.upper - result.winner.lower < alone.winner.upper - alone.winner.lower
    assert "did not help" not in text(result)
    assert "did not help" in text(riskproof.certify(graded(passes=(0.5, 0.5)), **HUMAN))


def test_a_judge_of_few_more_examples_is_not_used():
    table = graded(300)
    result, alone = (
        riskproof.certify(table, **HUMAN),
        riskproof.certify(table[["id", "human"]], **HUMAN),
    )
    assert (result.winner.lower, result.winner.upper) == (alone.winner.lower, alone.winner.upper)
    assert "the judge is not used" in text(result)


@pytest.mark.parametrize("verdict", [0, 1])
def test_humans_who_graded_only_what_the_judge_passed_or_failed_are_refused(verdict):
    table = graded(2000, 2000, passes=(0.6, 0.99))
    chosen = table[table.judge == verdict].index[:150]
    with pytest.raises(InputError, match="chosen-grades"):
        riskproof.certify(table.assign(human=table.human[chosen]), **HUMAN)


@pytest.mark.parametrize("sampling", SAMPLES)
def test_a_pilot_needs_about_as_many_examples_again_for_its_own_gap(sampling):
    table, options = SAMPLES[sampling]
    if "model" in table:
        table = pd.concat([graded(seed=k).assign(model=f"m{k}") for k in (0, 1)], ignore_index=True)
    else:
        table = table.assign(b=np.roll(table.a, 1))
    pilot = riskproof.certify(table, **options)
    estimate = riskproof.plan(table, gap=pilot.excess_risk, **options).examples_if_leads_hold
    assert estimate == pytest.approx(pilot.examples, rel=0.15)


# Coverage


def tied(seed):
    """Three scores, with a true AUC of 0.76."""
    random = np.random.default_rng(seed)
    scores = [random.choice([0.1, 0.5, 0.9], 80, p=p) for p in ([0.1, 0.3, 0.6], [0.5, 0.3, 0.2])]
    return pd.DataFrame({"label": np.repeat([1, 0], 80), "a": np.concatenate(scores)})


def by_result(table, column):
    return (
        table.sort_values(column).drop(columns=["id", "b"], errors="ignore").reset_index(drop=True)
    )


COVERED = {
    "a lenient judge": (lambda seed: graded(seed=seed), HUMAN, 0.44),
    "a useless judge": (lambda seed: graded(passes=(0.5, 0.5), seed=seed), HUMAN, 0.44),
    "tied scores": (tied, AUC, 1 - 0.76),
    "a class of five": (lambda seed: scored(5, 200, seed=seed).drop(columns="b"), AUC, 0.15),
    "sorted scores": (lambda seed: by_result(scored(UNLUCKY, UNLUCKY, 0.7, seed), "a"), AUC, 0.3),
    "sorted groups": (
        lambda seed: by_result(in_groups((130, 195), seed=seed), "a"),
        {"losses": True, "by": "group"},
        0.2,
    ),
}


@pytest.mark.parametrize("case", COVERED)
def test_intervals_cover(case):
    sample, options, risk = COVERED[case]
    winners = [riskproof.certify(sample(seed), delta=0.2, **options).winner for seed in range(RUNS)]
    assert np.mean([not c.lower <= risk <= c.upper for c in winners]) <= 0.2


# Certificates


def overclaimed(certificate):
    """The same, with the first candidate's limit on its risk a tenth of the interval lower."""
    first, limits = certificate.candidates[0], certificate.witness[0]
    bound = first.upper - (first.upper - first.lower) / 10
    witness = replace(limits, risk=replace(limits.risk, bound=bound))
    return replace(certificate, witness=(witness, *certificate.witness[1:]))


def test_every_kind_is_recounted_and_proved_and_no_tighter_limit_is(unproved, tmp_path):
    for table, options in SAMPLES.values():
        for verb, more in [("certify", {}), ("compare", {"baseline": "b"}), ("rank", {})]:
            getattr(riskproof, verb)(table, **options, **more).save(tmp_path / "c.json")
            riskproof.verify(tmp_path / "c.json", data=table)
    selections = unproved[::3]
    by_group = scored().assign(group=lambda table: table.id % 2 + 2)
    gates = [
        (by_group, {"require": "auc >= baseline - 0.1", "baseline": "b", "by": "group"}),
        (two_graded(), {"require": "judge >= 0.5", "human": "human"}),
    ]
    for table, options in gates:
        riskproof.verify(riskproof.gate(table, **options), data=table)
    assert [c.verdict for c in unproved[-1].candidates] == ["passed", "failed"]
    # The correction takes this one's limit below zero.
    flawless = graded(200, 2000).assign(human=lambda table: 0 * table.human + 1)
    flawless["judge"] = 1 * (flawless.id % 100 >= np.where(flawless.id < 200, 58, 42))
    assert riskproof.certify(flawless, delta=0.5, verify=True, **HUMAN).winner.upper < 1e-5
    assert misjudged(unproved, True) == []
    assert misjudged(list(map(overclaimed, selections)), False) == []


def test_a_gate_says_that_it_is_about_the_humans_grades():
    result = riskproof.gate(graded(), require="judge >= 0.3", human="human")
    assert "judge >= 0.3 with the humans' grades ('human') in place of 'judge'" in text(result)


@pytest.mark.parametrize("sampling", SAMPLES)
def test_a_recount_rejects_other_ids_and_another_number_of_blocks(sampling, unproved, tmp_path):
    table, options = SAMPLES[sampling]
    result = riskproof.certify(table, **options)
    with pytest.raises(CertificateRejected, match="not the data's"):
        riskproof.verify(result, data=table.assign(id=table.id + 1000))
    fields = json.loads(result.to_json())
    (tmp_path / "c.json").write_text(json.dumps(fields | {"blocks": fields["blocks"] - 1}))
    with pytest.raises(CertificateRejected):
        riskproof.verify(tmp_path / "c.json")


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (
            scored(),
            AUC | {"anytime": True},
            "no theorem covers AUC",
        ),
        (scored(), AUC | {"method": "kl"}, "no theorem covers the method"),
        (scored(), AUC | {"by": np.arange(200) % 2}, "no theorem covers AUC"),
        (scored(), AUC | {"cluster": np.arange(200) // 2}, "no theorem covers AUC"),
        (scored(60, 0), AUC, "both classes"),
        (graded(), HUMAN | {"anytime": True}, "no theorem covers"),
        (graded(300), HUMAN | {"anytime": True}, "no theorem covers"),
        (graded(), HUMAN | {"cluster": np.arange(400) // 2}, "no theorem covers"),
        (graded(0), HUMAN, "no example has a grade"),
    ],
)
def test_what_no_theorem_covers_is_refused(table, options, words):
    with pytest.raises(InputError, match=words):
        riskproof.certify(table, **options)
