"""The grammar of requirements: what it reads, what it refuses, and that nothing breaks it."""

import random
from decimal import Decimal

import pytest

from riskproof.errors import InputError
from riskproof.requirements import Measure, Requirement, parse_measure, parse_requirement

LONG = "0.123456789012345678901234567891"


@pytest.mark.parametrize(
    ("text", "measure", "comparison", "offset", "factor"),
    [
        ("precision >= 0.9", Measure("precision", built_in=True), ">=", "0.9", "0"),
        ('"precision" >= 0.9', Measure("precision"), ">=", "0.9", "0"),
        ("refused <= 2%", Measure("refused"), "<=", "0.02", "0"),
        ("correct >= baseline - 0.02", Measure("correct"), ">=", "-0.02", "1"),
        ("latency <= 1.1 * baseline", Measure("latency"), "<=", "0", "1.1"),
        ("cost <= 1.1 * baseline + 3", Measure("cost"), "<=", "3", "1.1"),
        ("p95(latency) <= 4", Measure("latency", Decimal("0.95")), "<=", "4", "0"),
        ('p99.9("a ""b""") <= 4', Measure('a "b"', Decimal("0.999")), "<=", "4", "0"),
        (f"reward >= -{LONG}", Measure("reward"), ">=", f"-{LONG}", "0"),
    ],
)
def test_canonical_text_is_read_exactly(text, measure, comparison, offset, factor):
    expected = Requirement(measure, comparison, Decimal(offset), Decimal(factor), "%" in text)
    assert parse_requirement(text) == expected
    assert str(expected) == text


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        (" correct>=baseline-.020\n", "correct >= baseline - 0.02"),
        ("cost ≤ baseline*110 %", "cost <= 1.1 * baseline"),
        ("`exact match` ≥ 9e-1", '"exact match" >= 0.9'),
        ("'pass@1' >= +0.50", "pass@1 >= 0.5"),
        ("mean(recall) >= -0", '"recall" >= 0'),
        ("median( time-ms ) <= 1E3", "p50(time-ms) <= 1000"),
        ("'baseline' >= baseline + 0", '"baseline" >= baseline'),
        ("正解 >= 80.0%", "正解 >= 80%"),
    ],
)
def test_other_spellings_have_one_canonical_text(text, canonical):
    assert str(parse_requirement(text)) == canonical


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("", "", "name of a metric"),
        ("recall", "", "put the whole requirement in quotes"),
        ("recall > 0.9", ">", "must be >= or <="),
        ("recall  =>  0.9", "=>", "must be >= or <="),
        ("exact match >= 0.9", "match", "double quotes"),
        ('"recall >= 0.9', '"', "never closed"),
        ("0.9 <= recall", "0.9", "name of a metric"),
        ("recall >= prod - 0.1", "prod", "the word baseline"),
        ("recall >= nan", "nan", "expected a number"),
        ("recall >= 0,9", ",", "no comma"),
        ("latency <= 4s", "s", "no unit"),
        ("recall >= baseline - 2%", "2", "'baseline - 0.02' or '0.98 * baseline'"),
        ("recall >= 0 * baseline", "0", "above 0"),
        ("recall >= 0.9 and f1 >= 0.8", "and", "on its own"),
        ("max(latency) <= 4", "max", "percentile"),
        ("p100(latency) <= 4", "p100", "below p100"),
        ("p95(latency) <= baseline", "baseline", "not with the baseline"),
        ("cost <= 1e99999999999999999999", "1e99999999999999999999", "below 1e30"),
        ("cost <= 1e-31", "1e-31", "30 decimal places"),
        ("__import__('os').getcwd() >= 1", "__import__", "expected mean"),
    ],
)
def test_a_mistake_is_pointed_at(text, marked, words):
    with pytest.raises(InputError) as refusal:
        parse_requirement(text)
    problem, shown, carets = refusal.value.in_shell, *refusal.value.excerpt
    assert words in problem
    assert shown[carets.index("^") : carets.rindex("^") + 1] == marked


def test_an_unknown_name_gets_the_nearest_and_the_list():
    available = ["correct", "Latency", "time to token"]
    assert parse_measure("p95(Latency)", available).name == "Latency"
    with pytest.raises(InputError) as refusal:
        parse_requirement("p95(latncy) <= 4", available)
    assert str(refusal.value).splitlines() == [
        "the input has no metric 'latncy'; did you mean 'Latency'?",
        "  | p95(latncy) <= 4",
        "  |     ^^^^^^",
        'The input has: correct, Latency, "time to token"',
    ]


@pytest.mark.parametrize("text", ["x" * 10**6, 0.9, None])
def test_what_is_too_long_or_not_text_is_refused(text):
    with pytest.raises(InputError):
        parse_requirement(text)


def test_any_text_is_refused_safely_or_survives_its_canonical_form():
    generator = random.Random(0)
    valid = [
        ["recall", ">=", "90", "%"],
        ["p95", "(", '"a b"', ")", "<=", "-", "4"],
        ["cost", "<=", "1.1", "*", "baseline", "+", "0.5"],
    ]
    pieces = [
        *(piece for requirement in valid for piece in requirement),
        *"\"'`.,e0\\\n\x00\x1b\ud800٣²é≥",
        *("mean", "p0", "1e29", "1e-30", "0e999999", "9" * 40, "::error::", "##[", LONG),
    ]
    accepted = 0
    for _ in range(5000):
        parts = list(generator.choice(valid))
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(parts) + 1)
            end = start + generator.randint(0, 1)
            parts[start:end] = generator.choices(pieces, k=generator.randint(0, 2))
        try:
            requirement = parse_requirement(generator.choice(["", " "]).join(parts))
        except InputError as refusal:
            lines = str(refusal).split("\n")
            assert len(lines) == 3
            assert all(line.isprintable() and "##[" not in line for line in lines)
            assert " ::" not in lines[1]
        else:
            accepted += 1
            assert parse_requirement(str(requirement)) == requirement
    assert 300 < accepted < 4000
