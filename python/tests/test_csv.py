"""CSV files as people save them: the right counts, or a message that names the cause."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof.tables import csv_file

CLEAN = "id,label,a,b\nq1,1,1,2\nq2,2,2,2\nq3,2,1,\nq4,3,3,3\n"


@pytest.fixture
def certify(tmp_path):
    def run(content, **options):
        path = tmp_path / "results.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return riskproof.certify(path, **options)

    return run


def counts(result):
    return result.examples, {c.name: c.errors for c in result.candidates}


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "classic Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace("q1;1;", "q1;1,0;"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", ", "),
    "spaces and quotes": CLEAN.replace("q2,2,2", 'q2, 2, "2"'),
    "blank rows": "\n" + CLEAN.replace("q3", "\n,,,\n  \n , ,\nq3") + "\n,,,\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "float labels": CLEAN.replace("q1,1,", "q1,1.0,").replace("q4,3,", "q4,3e0,"),
    "a word among numbers": CLEAN.replace("q3,2,1,", "q3,2.0,refused,NA"),
    "a cell of several lines": CLEAN.replace("q3,2,1,", 'q3,2,"no,\nI, for one, do, not",'),
    "capital headers": CLEAN.replace("id,label", "ID,Label"),
    "an index from pandas": ",label,a,b\n0,1,1,2\n1,2,2,2\n0,2,1,\n1,3,3,3\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_forms_of_one_file_give_one_result(certify, form):
    assert counts(certify(SAME_AS_CLEAN[form])) == (4, {"a": 1, "b": 2})


def test_the_report_says_how_the_file_was_read(certify):
    assert certify("id,label,a,note\n1,cat,Cat,hard\n\n2,dog,dog,\n").notes == (
        "Left out as not a candidate: 'id'.",
        "An empty prediction counts as an error (1 here).",
        "A prediction that differs from its label only in capitalization counts as an error "
        "(1 here).",
        "Never right, so perhaps not a candidate: 'note'.",
        "Skipped 1 blank row.",
    )


def test_scores_and_losses_are_opposites(certify):
    content = "a,b\n1,0\n1.0,TRUE\n1,false\n"
    assert counts(certify(content, scores=True)) == (3, {"a": 0, "b": 2})
    assert counts(certify(content, losses=True)) == (3, {"a": 3, "b": 1})


def test_long_numbers_stay_distinct_and_accents_compose(certify):
    content = "answer,a\n9007199254740993,9007199254740992\ncaf\u00e9,cafe\u0301\n"
    assert counts(certify(content, label="answer")) == (2, {"a": 1})


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("label,a", {}, "has no examples"),
        ("label,a\n\n", {}, "has no examples"),
        ("id,label\n1,1\n", {}, "no column of a candidate"),
        ("a,b\n1,0\n", {}, "--scores"),
        ("Results\n" + CLEAN, {}, "header must be the first line"),
        (CLEAN, {"label": "gold"}, "no column 'gold'"),
        (CLEAN, {"scores": True}, "look like predictions"),
        (CLEAN, {"scores": True, "losses": True}, "only one of"),
        ("1,0\n1,1\n", {"scores": True}, "looks like data"),
        ("label,a,a\n1,1,1\n", {}, "2 columns are named 'a'"),
        ("label,a,\n1,1,2\n", {}, "row 2, column 3: '2' is under no name"),
        ("label,a\n1,1\n \n\n,1\n", {}, "row 5, column 'label': '' is a missing label"),
        ("label,a\nNA,NA\n", {}, "'NA' is a missing label"),
        ("a,b\n1,1\n1,1.6\n", {"scores": True}, "row 3, column 'b': '1.6' is not from 0 to 1"),
        ("a,b\n1,\n", {"losses": True}, "row 2, column 'b': '' is not from 0 to 1"),
        (CLEAN + "q5,1", {}, "row 6 has 2 cells, but the header has 4"),
        (CLEAN + "q5,1,1,1,1", {}, "row 6 has 5 cells"),
        (CLEAN + "q2,1,1,1\n", {}, "rows 3 and 6 have the same 'id'"),
        (CLEAN + "Total,8,7,7\n", {}, "row 6 has the id 'Total'"),
        (CLEAN + CLEAN, {}, "row 6 repeats the header"),
        (CLEAN.replace("q2,2,2,", 'q2,2,2,"'), {}, "row 3 opens a quote"),
        (CLEAN.encode("utf-16"), {}, "not UTF-8"),
        (CLEAN.encode() + b"q5,1,1,1\n" * 5000 + b"caf\xc3", {}, "not UTF-8"),
        ("label," + ",".join(f"m{k}" for k in range(20_001)), {}, "to 20,000"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and value.isprintable() else "",
)
def test_what_would_be_miscounted_is_refused(certify, content, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        certify(content, **options)


def test_counts_and_row_numbers_carry_across_blocks(certify, monkeypatch):
    monkeypatch.setattr(csv_file, "BLOCK_BYTES", 4096)
    content = "label,a\n" + "1,1\n \n2,x\n\n" * 5000
    assert counts(certify(content)) == (10_000, {"a": 5000})
    with pytest.raises(riskproof.InputError, match="row 20002,"):
        certify(content + ",1\n")


CLASSES = st.sampled_from(["cat", "a,b", 'say "hi"', "x;y", "0", "1", "-2", "猫"])


@given(st.lists(st.tuples(CLASSES, CLASSES, CLASSES | st.just("")), min_size=1, max_size=30))
def test_counts_match_a_plain_loop(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("label", "a", "b"), *rows])
    expected = {"a": sum(y != a for y, a, _ in rows), "b": sum(y != b for y, _, b in rows)}
    assert counts(riskproof.certify(path)) == (len(rows), expected)
