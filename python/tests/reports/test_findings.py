"""What the reports say: their units, verdicts and estimates, and that no bound is overstated."""

import re
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof import certify, compare, rank
from riskproof.bounds import search, stakes
from riskproof.lean.toolchain import PROJECT
from riskproof.metrics.units import FALLING_PERCENT, RISING_PERCENT, Units

NUMBER = r"[+-]?\d[\d,]*(?:\.\d+)?"
VERBS = [certify, partial(compare, baseline="0"), rank]


def wrong(rates, examples=600, seed=0):
    """Similar candidates, which err on much the same examples."""
    random = np.random.default_rng(seed)
    shared, own = random.random((examples, 1)), random.random((examples, len(rates)))
    return np.where(random.random(own.shape) < 0.8, shared, own) < rates


LOSSES = wrong([0.2, 0.19, 0.21, 0.5, 0.205])
GRADED = np.round(LOSSES * np.random.default_rng(1).random(LOSSES.shape), 2)
SCALES = {  # the input, and the values at risks 0 and 1
    "mean score ": (~LOSSES, {"scores": True}, 100, 0),
    "error rate": (LOSSES, {"losses": True}, 0, 100),
    "mean score": (np.round(10 - 9 * GRADED), {"scores": True, "range": (1, 10)}, 10, 1),
    "mean loss": (GRADED, {"losses": True}, 0, 1),
    "mean loss ": (
        np.round(7000 * GRADED) - 2000,
        {"losses": True, "range": (-2000, 5000)},
        -2000,
        5000,
    ),
}
SAMPLINGS = [{}, {"by": np.arange(600) % 7}, {"cluster": np.arange(600) // 7}, {"anytime": True}]


def flat(result):
    return " ".join(str(result).split())


def numbers(text):
    return [Fraction(number.replace(",", "")) for number in re.findall(NUMBER, text)]


def rows(result, table=0):
    block = re.findall(r"(?:^\|.*\n)+", result.to_markdown(), re.MULTILINE)[table]
    return {name: cells for name, *cells in (r[2:-2].split(" | ") for r in block.splitlines()[2:])}


def assert_just_outside(text, ends):
    (low, high), (least, most) = numbers(text), sorted(ends)
    slack = (most - least) / 10
    assert least - slack <= low <= least <= most <= high <= most + slack


@pytest.mark.parametrize("sampling", SAMPLINGS, ids=lambda sampling: "".join(sampling))
@pytest.mark.parametrize("noun", SCALES)
def test_every_printed_bound_is_on_the_safe_side(noun, sampling):
    cells, options, best, worst = SCALES[noun]
    span, noun = abs(worst - best), noun.strip()
    for option, part in ("by", "group"), ("cluster", "cluster"):
        if option in sampling:
            noun = f"mean per-{part} {noun.removeprefix('mean ')}"

    def ends(bounded):
        return [best + (worst - best) * Fraction(end) for end in (bounded.lower, bounded.upper)]

    def assert_no_better(printed, bounded):
        word, number = printed
        assert word == ("least" if best > worst else "most")
        assert (numbers(number)[0] - ends(bounded)[1]) * (worst - best) >= 0

    result = certify(cells, **options, **sampling)
    text = flat(result)
    for candidate in result.candidates:
        assert_just_outside(interval := rows(result)[candidate.name][1], ends(candidate))
        assert interval in text
    assert_just_outside(re.search(rf": true {noun} (.*?) \(", text)[1], ends(result.winner))
    assert_no_better(re.search(rf"its {noun} .*?is at (\w+) (\S+)", text).groups(), result.winner)
    gaps = re.findall(rf"within ({NUMBER})|best at most ({NUMBER})", text)
    assert len(gaps) == 2
    for [gap] in map(numbers, map("".join, gaps)):
        assert 1 <= gap / (span * Fraction(result.excess_risk)) < 1.01
    for group in result.groups:
        assert_just_outside(rows(result, 1)[group.name][2], ends(group))
    if result.groups:
        assert_no_better(
            re.search(r"each group of the sample.*? at (\w+) (\S+)", text).groups(),
            result.worst_group,
        )

    comparison = compare(cells, baseline="0", **options, **sampling)
    for c in comparison.candidates:
        _, observed, interval, verdict = rows(comparison)[c.name]
        assert_just_outside(
            interval, [span * Fraction(c.gain_lower), span * Fraction(c.gain_upper)]
        )
        assert numbers(interval)[0] < numbers(observed)[0] < numbers(interval)[1]
        assert verdict == c.verdict

    ranking = rank(cells, **options, **sampling)
    for c in ranking.candidates:
        assert numbers(rows(ranking)[c.name][1]) == sorted({c.best_rank, c.worst_rank})


RISKS = st.decimals(0, 1, places=30) | st.decimals(0, Decimal("1e-9"), places=30)
ENDS = st.lists(st.decimals(-(10**9), 10**9, places=3), min_size=2, max_size=2, unique=True)


UNITS = st.sampled_from([RISING_PERCENT, FALLING_PERCENT, Units(Fraction(0), Fraction(1))])


@given(RISKS, RISKS, UNITS | ENDS.map(lambda ends: Units(*map(Fraction, ends))))
def test_rounding_is_exact_in_any_decimal_context(first, second, units):
    lower, upper = sorted((first, second))
    with localcontext(prec=1):
        low, high = numbers(units.interval(lower, upper, units.places(lower, upper)))
        [gap] = numbers(units.gap(upper))
        least, most = numbers(units.gains(lower.copy_negate(), upper, 2))
    assert all(low <= units.value(end) <= high for end in (lower, upper))
    assert gap >= units.size(upper) <= most and least <= -units.size(lower)


def test_a_gain_that_is_barely_positive_prints_as_positive():
    units = RISING_PERCENT
    assert units.gains(Decimal("0.000013"), Decimal("0.052341"), 2) == "+0.001 to +5.24"


@pytest.mark.parametrize(
    ("rates", "verdict"),
    [
        ([0.3, 0.2], "1 is better than 0, by"),
        ([0.2, 0.3], "1 is worse than 0, by"),
        ([0.2, 0.2], "It is undecided"),
    ],
)
def test_one_comparison_is_one_sentence(rates, verdict):
    result = compare(wrong(rates), losses=True, baseline="0")
    [c], sentence = result.candidates, flat(result).partition(" With 95% confidence, all")[0]
    assert verdict in sentence
    ends = [100 * Fraction(c.gain_lower), 100 * Fraction(c.gain_upper)]
    if c.verdict == "undecided":
        worse, better = numbers(sentence)[-2:]
        assert -worse <= ends[0] and ends[1] <= better
        assert [-worse, better] == numbers(rows(result)["1"][2])
    else:
        assert_just_outside(sentence.partition(" by ")[2], map(abs, ends))


def test_a_bound_has_one_rounding_in_a_report():
    pair = ["knn_k1", "svm_C10"]
    text = flat(compare(PROJECT / "examples/digits.csv", baseline="knn_k1", only=pair))
    assert "at most 0.77 points worse, and at most 2.01 points better" in text
    assert "Gain -0.77 to +2.01 points" in text


@pytest.mark.parametrize(
    ("rates", "verdict"),
    [
        (
            [0.3, 0.1, 0.1],
            "With 95% confidence, 2 of the 2 candidates are better than 0 in error rate.",
        ),
        ([0.3, 0.1, 0.5], "1 of the 2 candidates is better than 0 in error rate, and 1 is worse."),
        (
            [0.3, 0.3, 0.5],
            "1 of the 2 candidates is worse than 0 in error rate. The other 1 is undecided.",
        ),
        ([0.3, 0.3, 0.3], "It is undecided whether any of the 2 candidates is better or worse"),
    ],
)
def test_several_comparisons_never_say_that_none_is_better(rates, verdict):
    text = flat(compare(wrong(rates), losses=True, baseline="0"))
    assert verdict in text and "none" not in text


@pytest.mark.parametrize("verb", VERBS)
def test_only_the_rows_that_show_are_formatted(verb, monkeypatch):
    result, calls = verb(wrong(np.linspace(0.1, 0.9, 300), 100), losses=True), []
    monkeypatch.setattr(Units, "observed", lambda *arguments: calls.append(arguments) or "")
    assert "more (--report and --json list them all)" in str(result)
    assert 5 <= len(calls) <= 22


def test_long_names_stay_distinct_in_the_terminal_and_the_plot():
    names = [f"{'family_' * 4}{size}{'_tuned' * 5}" for size in ("small", "large")]
    result = certify(LOSSES[:, :2], losses=True, names=names)
    shown = {line.split()[0] for line in str(result).splitlines() if line.startswith("  family")}
    labels = {label.get_text() for label in result.plot().axes[0].get_yticklabels()}
    assert len(shown) == len(labels) == 2
    assert all("..." in name for name in shown | labels)


def test_a_clear_winner_is_called_best_and_no_more_examples_are_offered():
    text = flat(certify(wrong([0.1, 0.4]), losses=True))
    assert text.startswith(
        "Verdict With 95% confidence, 0 is the best of the 2 candidates, or tied"
    )
    assert "Estimate" not in text
    twins = certify(np.repeat(wrong([0.2], 20_000), 2, axis=1), losses=True)
    assert twins.excess_risk > 0 and "Estimate" not in str(twins)


@pytest.mark.parametrize("close", [12, 30])
def test_every_contender_that_fits_is_shown(close):
    result = certify(wrong([0.9] * 10 + [0.2] * close), losses=True)
    lines = str(result).splitlines()
    assert sum(line.endswith(" yes") for line in lines) == min(len(result.contenders), 20) > 10
    assert not any(line.endswith(" no") for line in lines)
    assert max(map(len, lines)) <= 80


def test_by_label_gives_a_mean_over_classes_and_each_recall():
    labels = ["cat"] * 180 + ["dog"] * 20
    result = certify({"m": ["cat"] * 190 + ["dog"] * 10}, label=labels, by="label")
    assert "mean per-class recall" in flat(result) and "each class weighs equally" in flat(result)
    assert "Worst class dog" in flat(result) and "true recall" in flat(result)
    assert numbers(rows(result)["m"][0]) == [75]
    assert [(name, numbers(cells[1])) for name, cells in rows(result, 1).items()] == [
        ("dog", [50]),
        ("cat", [100]),
    ]


@pytest.mark.parametrize("verb", VERBS)
def test_the_assumption_is_that_of_the_sampling(verb):
    phrases = ["interest, and all", "from its own group", "clusters are independent", "at the end"]
    for sampling, phrase in zip(SAMPLINGS, phrases, strict=True):
        text = flat(verb(LOSSES, losses=True, **sampling))
        assert [each for each in phrases if each in text] == [phrase]
        assert ("Decided" in text) == ("anytime" in sampling)


@pytest.mark.parametrize("verb", VERBS)
def test_at_any_time_the_estimate_is_about_right(verb):
    losses = wrong([0.2, 0.22, 0.6], 1000)

    def report(times):
        return flat(verb(np.tile(losses, (times, 1)), losses=True, anytime=True))

    text = report(1)
    assert "safe to add examples" in text and "(no guarantee)" in text
    [enough] = numbers(re.search(r"about (\S+) examples in all", text)[1])
    assert "Decided yes" in report(int(3 * enough / 1000))
    assert "Decided not yet" in report(max(int(enough / 3000), 1))
    tied = verb(np.repeat(losses[:, :1], 2, axis=1), losses=True, anytime=True)
    assert "may be tied" in flat(tied)


@pytest.mark.parametrize("verb", VERBS)
def test_printing_searches_for_nothing(verb, monkeypatch):
    result = verb(GRADED, losses=True, anytime=True)
    monkeypatch.delattr(search, "cheap_bounds")
    monkeypatch.delattr(stakes, "staked_bounds")
    assert "Decided" in str(result)


@pytest.mark.parametrize("verb", VERBS)
def test_names_stay_text_in_every_form(verb, tmp_path):
    name = "<b>x</b> | *a* _b_ `c` [d](http://e.f) @g #1 $\\frac{$ &lt;\n# h\x1b"
    result = verb(LOSSES[:, :3], losses=True, names=["0", name, "snake_case"])
    markdown = result.to_markdown(source=name)
    assert "snake_case" in markdown and "\n# h" not in markdown
    bare = re.sub(r"\\.|\*\*[A-Za-z ]+:\*\*|<!-- -->|snake_case", "~", markdown)
    assert not re.search(r"[<>*_`\[\]$&\x1b]|@g|#1|://", bare)
    tables = [block.splitlines() for block in bare.split("\n\n") if block.startswith("|")]
    assert [len({line.count("|") for line in table}) for table in tables] == [1, 1]
    result.save_report(tmp_path / "r.html", source=name)
    for html in ((tmp_path / "r.html").read_text("utf-8"), result._repr_html_()):
        assert "&lt;b&gt;x" in html and "<b>" not in html and "\x1b" not in html
    assert "\x1b" not in str(result)


@pytest.mark.filterwarnings("error")
def test_distant_rivals_do_not_squeeze_the_contenders(tmp_path):
    result = certify(wrong([0.05, 0.051, 0.9]), losses=True)
    result.save_plot(tmp_path / "p.png")
    left, right = result.plot().axes[1].get_xlim()
    assert -20 < left < 0 < 100 * result.excess_risk <= right


def test_the_plots_draw_gains_ranks_and_leads():
    def lines(axes):
        found = (line for each in axes.collections for line in each.get_segments())
        return sorted(tuple(line[:, 0]) for line in found)

    comparison, ranking = compare(~LOSSES, scores=True, baseline="0"), rank(LOSSES, losses=True)
    assert lines(*comparison.plot().axes) == sorted(
        (float(100 * c.gain_lower), float(100 * c.gain_upper)) for c in comparison.candidates
    )
    assert lines(*ranking.plot().axes) == sorted(
        (c.best_rank, c.worst_rank) for c in ranking.candidates
    )
    result = certify(LOSSES, losses=True)
    ahead = [upper for _, upper in lines(result.plot().axes[1]) if upper > 0]
    assert len(ahead) == len(result.contenders) - 1
    assert max(ahead) == pytest.approx(100 * float(result.excess_risk), abs=1e-3)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frame_keeps_the_loss_scale(library):
    def column(result, name):
        return np.asarray(result.to_frame(library)[name]).tolist()

    result, comparison, ranking = (verb(~LOSSES, scores=True) for verb in VERBS)
    assert column(result, "upper") == [float(c.upper) for c in result.candidates]
    assert column(result, "observed") == pytest.approx(means := LOSSES.mean(axis=0))
    assert column(comparison, "gain") == pytest.approx(means[0] - means[1:])
    assert column(ranking, "worst_rank") == [c.worst_rank for c in ranking.candidates]


def test_without_the_extras_a_notebook_still_shows_and_a_frame_says_what_to_do(monkeypatch):
    monkeypatch.setattr("riskproof.results.outcome.find_spec", lambda _: None)
    result = certify(LOSSES, losses=True)
    assert "<table" in result._repr_html_() and "<img" not in result._repr_html_()
    with pytest.raises(riskproof.InputError, match="pandas is not installed"):
        result.to_frame()
