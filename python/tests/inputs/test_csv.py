"""CSV files as people save them: the right counts, or a message that names the cause."""

import csv
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loaded import load_losses

import riskproof
from riskproof.inputs.formats import csv_file
from riskproof.inputs.reading import Reading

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
    "a comma in spaced quotes": CLEAN.replace("q2,2,2,2", 'q2, "2, b",  "2, b", "2, b"'),
    "a no-break space": CLEAN.replace("q2,2,2,2", "q2,sea\u00a0lion,sea lion,sea lion"),
    "indented quotes": "label,a,b\n" + ' "1",1,2\n "2",2,2\n "2",1,\n "3",3,3\n',
    "a quote inside a cell": CLEAN.replace("q2,2,2,2", 'q2,5" disk,5" disk,"5"" disk"'),
    "blank rows": "\n" + CLEAN.replace("q3", "\n,,,\n  \n , ,\nq3") + "\n,,,\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "float labels": CLEAN.replace("q1,1,", "q1,1.0,").replace("q4,3,", "q4,3.00,"),
    "a word among numbers": CLEAN.replace("q3,2,1,", "q3,2.0,refused,NA"),
    "a cell of several lines": CLEAN.replace("q3,2,1,", 'q3,2,"no,\nI, for one, do, not",'),
    "quotes everywhere": '"' + CLEAN.replace(",", '","').replace("\n", '"\r\n"')[:-1],
    "a title": "Results\nModel:,all\n\n" + CLEAN,
    "a row of totals": CLEAN + "Total,8,7,7\nMean,2,,\n",
    "a column of notes": CLEAN.replace("\n", ",see 2\n").replace("b,see 2", "b,Notes"),
    "Markdown": "|"
    + CLEAN.replace(",", " | ").replace("\n", "|\n|")[:-1].replace("\n", "\n|--|:-|--|--|\n", 1),
    "capital headers": CLEAN.replace("id,label", "ID,Label"),
    "an index from pandas": ",label,a,b\n0,1,1,2\n1,2,2,2\n0,2,1,\n1,3,3,3\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_forms_of_one_file_give_one_result(certify, form):
    assert counts(certify(SAME_AS_CLEAN[form])) == (4, {"a": 1, "b": 2})


def test_the_report_says_how_the_file_was_read(certify):
    assert certify("id,label,a,b\n1,cat,Cat,hard\n\n2,dog,dog,\n").notes == (
        "An empty prediction counts as an error (1 here).",
        "A prediction that differs from its label only in capitalization or a final period "
        "counts as an error (1 here).",
        "Never right, so perhaps not a candidate: 'b'.",
        "Skipped 1 blank row.",
    )


def test_a_cell_that_could_name_a_column_is_not_the_header(certify):
    assert counts(certify("text,topic,a\nx,y,0\nid,model,1\n", scores=True)) == (2, {"a": 1})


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
        ("a,b\n1,0\n", {}, "scores=True"),
        (CLEAN, {"label": "gold"}, "no column 'gold'"),
        (CLEAN, {"scores": True}, "look like predictions"),
        (CLEAN, {"scores": True, "losses": True}, "only one of"),
        ("1,0\n1,1\n", {"scores": True}, "looks like data"),
        ("label,a,a\n1,1,1\n", {}, "2 columns are named 'a'"),
        ("label,a,\n1,1,2\n", {}, "'Unnamed: 2' has cells but no name"),
        ("label,a\n1,1\n \n\n,1\n", {}, "row 5, column 'label': '' is a missing label"),
        ("label,a\nNA,NA\n", {}, "'NA' is a missing label"),
        ("a,b\n1,1\n1,1.6\n", {"scores": True}, "row 3, column 'b': '1.6' is not from 0 to 1"),
        ("a,b\n1,\n", {"losses": True}, "row 2, column 'b': the cell has no result"),
        (CLEAN + "q5,1", {}, "row 6 has 2 cells, but the header has 4"),
        (CLEAN + "q5,1,1,1,1", {}, "row 6 has 5 cells"),
        (CLEAN + "q2,1,1,1\n", {}, "row 3 and row 6 have the same 'id'"),
        (CLEAN.replace("q3", "Total"), {}, "row 4, column 'id': 'Total' is no id"),
        (CLEAN.replace("q3", "Sum") + "Sum,8,7,7\n", {}, "row 4, .* 'Sum' is no id"),
        ("label,a\ncat,cat\nTotal,1\n", {}, "row 3, .* looks like a summary"),
        (
            "question_id,sample_id,a\n1,1,1\n1,2,1\n",
            {"scores": True},
            "row 2 and row 3 have the same 'question_id'",
        ),
        ("label,a\n" + "x" * 2**25, {}, "a line of over 16 MB"),
        (CLEAN + CLEAN, {}, "row 6, .* repeats the header"),
        (CLEAN.replace("q2,2,2,", 'q2,2,2,"'), {}, "row 3 opens a quote"),
        (CLEAN.replace("q2,2,", 'q2,2,"'), {}, "row 3 opens a quote"),
        ('label,a,b\nx,x,x\nx,"x,x\nx,x,x\nx,"y,x\n', {}, "row 3 opens a quote"),
        ('label,a\rx,x\rx,"x\rx,x\rx,"y\r', {}, "row 3 opens a quote"),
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
    monkeypatch.setattr(csv_file, "CHUNK_BYTES", 4096)
    content = "label,a\n" + "1,1\n \n2,1\n\n" * 5000
    assert counts(certify(content)) == (10_000, {"a": 5000})
    with pytest.raises(riskproof.InputError, match="row 20002,"):
        certify(content + ",1\n")


@pytest.mark.parametrize("chunk_bytes", [16, 50, 2**20])
def test_a_cell_of_many_lines_is_one_row(certify, monkeypatch, chunk_bytes):
    monkeypatch.setattr(csv_file, "CHUNK_BYTES", chunk_bytes)
    essay = '"' + 'a,""b"",c\n' * 9 + '"'
    content = "label,a,b\n" + f"x,{essay},x\n{essay},{essay},{essay}\n" * 3
    assert counts(certify(content)) == (6, {"a": 3, "b": 0})
    with pytest.raises(riskproof.InputError, match="row 8 has 2 cells"):
        certify(content + "x,x\n")


def test_long_ids_that_start_alike_are_not_repeats(certify):
    content = CLEAN.replace("\nq", "\n" + "q" * 500)
    assert counts(certify(content)) == (4, {"a": 1, "b": 2})
    with pytest.raises(riskproof.InputError, match="row 2 and row 5 have the same"):
        certify(content.replace("q4", "q1"))


PLAIN = ["0", "1", "1.0", " 1", "-2", "cat", "Cat", "猫", "long" * 20 + "a", "long" * 20 + "b"]
CLASSES = st.sampled_from(
    [["0", "1", "2"], ["cat", "dog"], PLAIN, [*PLAIN, "a,b", 'say "hi"', "x\ny", 'x, "y"\r\n,z']]
)


@st.composite
def tables(draw):
    label = st.sampled_from(draw(CLASSES))
    guess = label | st.just("") if draw(st.booleans()) else label
    return draw(st.lists(st.tuples(label, guess, guess), min_size=1, max_size=40))


@settings(max_examples=200)
@given(
    tables(),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([16, 100, 2**20]),
)
def test_counts_match_a_plain_loop(tmp_path_factory, rows, quoting, line_end, chunk_bytes):
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=quoting, lineterminator=line_end)
        writer.writerows([("a", "label", "b"), *((a, y, b) for y, a, b in rows)])
    plain = [["1" if cell in ("1.0", " 1") else cell for cell in row] for row in rows]
    wrong = [(y != a, y != b) for y, a, b in plain]
    with patch.object(csv_file, "CHUNK_BYTES", chunk_bytes):
        found, _ = load_losses(path, Reading(only=("a", "b")))
    assert found.examples == len(rows)
    assert found.errors == {"a": sum(a for a, _ in wrong), "b": sum(b for _, b in wrong)}
    assert found.disagreements("a") == [0, sum(a != b for a, b in wrong)]
