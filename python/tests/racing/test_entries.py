"""What is entered in a race: copies are refused, and a log knows its examples and candidates."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import namedtuple
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import riskproof
from riskproof import InputError
from riskproof.racing.fingerprints import Fingerprints

RELEASED = Path(__file__).parents[1] / "data/released/format-2"
Pair = namedtuple("Pair", "x y")


@dataclass
class Record:
    text: str


class Plain:
    def __init__(self, text):
        self.text = text

    def ask(self):
        return self.text

    @cached_property
    def length(self):
        return len(self.text)


class Slotted:
    __slots__ = ("text",)

    def __init__(self, text):
        self.text = text


class OnDemand:
    """A data set that makes each example when it is asked for."""

    def __init__(self, numbers):
        self.numbers, self.loaded = numbers, set()

    def __len__(self):
        return len(self.numbers)

    def __getitem__(self, index):
        self.loaded.add(index)
        return np.full(3, self.numbers[index]), "label"


def each(make):
    return lambda numbers: [make(n) for n in numbers]


def cyclic(n):
    example = Plain(n)
    example.itself = example
    return example


FORMS = {
    "numbers": list,
    "iterator": iter,
    "text": each(str),
    "large integers": each(lambda n: 2**70 + n),
    "dicts": each(lambda n: {"q": n, "tags": {"a", "b"}, "gap": float("nan")}),
    "dicts with numbers as keys": each(lambda n: {n: None}),
    "pairs": each(lambda n: (np.full(3, n), np.int64(1))),
    "named pairs": each(lambda n: Pair([n], "y")),
    "dataclasses": each(lambda n: Record(str(n))),
    "objects": each(Plain),
    "slots": each(Slotted),
    "cycles": each(cyclic),
    "long": each(lambda n: {"context": "x" * 5000, "q": n}),
    "paths": each(lambda n: Path(f"{n}.png")),
    "vector": np.array,
    "images": lambda numbers: np.multiply.outer(numbers, np.ones((2, 2))),
    "array of text": lambda numbers: np.array([[str(n), "a"] for n in numbers]),
    "array of objects": lambda numbers: np.array(each(Plain)(numbers)),
    "structured": lambda numbers: np.array([(n, 0.5) for n in numbers], "i1,f8"),
    "series": pd.Series,
    "pandas": lambda numbers: pd.DataFrame({"q": map(str, numbers), "when": pd.Timestamp(0)}),
    "pandas of lists": lambda numbers: pd.DataFrame({"q": [[n] for n in numbers], "gap": pd.NA}),
    "beyond floats": lambda numbers: pd.DataFrame({"q": [2**60 + n for n in numbers], "x": 0.5}),
    "polars": lambda numbers: pl.DataFrame({"q": numbers, "a": "yes"}),
    "arrow": lambda numbers: pa.table({"q": numbers}),
    "on demand": OnDemand,
}


def race(examples=range(20), candidates="ab", evaluate=None, **options):
    """Tied candidates, so that every example is used."""
    candidates = list(candidates) if isinstance(candidates, str) else candidates
    evaluate = evaluate or (lambda _, batch: [0] * len(batch))
    return riskproof.race(evaluate, candidates, examples, losses=True, **options)


def never(candidate, batch):
    raise AssertionError("nothing should be evaluated")


@pytest.mark.parametrize("form", FORMS)
def test_a_copy_is_named_unless_it_is_a_draw(form):
    make, copied = FORMS[form], [*range(19), 7]
    assert race(make(list(range(20)))).evaluations == 40
    with pytest.raises(InputError, match=r'examples\[19\] is a copy of examples\[7\].*="draws"'):
        race(make(copied), evaluate=None if form == "on demand" else never)
    drawn = race(make(copied), repeats="draws")
    assert drawn.evaluations == 40
    assert "Equal examples were taken as independent draws." in drawn.notes


def test_examples_that_cannot_be_read_are_copies_only_of_themselves():
    examples = [Plain(threading.Lock()) for _ in range(20)]
    assert race(examples).evaluations == 40
    with pytest.raises(InputError, match=r"examples\[20\] is a copy of examples\[0\]"):
        race(examples * 2)


def test_a_data_set_is_loaded_no_further_than_the_race_goes():
    examples = OnDemand(range(10**6))
    result = race(examples, [0, 1], lambda loss, batch: [loss] * len(batch))
    assert len(examples.loaded) == result.examples < 100


def test_repeats_are_not_averaged():
    with pytest.raises(InputError, match="average repeated runs within evaluate"):
        race(repeats="average")


@pytest.mark.parametrize(
    "given",
    [
        np.ma.array([0, 1, 0, 0], mask=[0, 1, 0, 0]),
        np.ma.array([0, 1, 0, 0], np.float32, mask=[0, 1, 0, 0]),
        np.ma.array([0, 1, 0, 0], object, mask=[0, 1, 0, 0]),
        [False, np.ma.masked, False, False],
        [0, np.ma.array(1, mask=True), 0, 0],
        pd.Series([False, None, False, False], dtype="boolean"),
        pd.array([0, None, 0, 0], dtype="Int64"),
        pl.Series([0, None, 0, 0]),
    ],
)
def test_a_masked_result_is_missing(given, tmp_path):
    with pytest.raises(InputError, match="cannot go on without a result"):
        race(evaluate=lambda *_: given, batch=4, log=tmp_path / "log")
    [line] = (tmp_path / "log").read_text().splitlines()[1:]
    assert json.loads(line)["results"] == [0, 0, 0]


@pytest.mark.parametrize("form", FORMS)
def test_a_log_resumes_on_equal_examples_and_on_no_others(form, tmp_path):
    make, log = FORMS[form], tmp_path / "log"
    race(make(list(range(20))), log=log)
    assert race(make(list(range(20))), evaluate=never, log=log).evaluations == 40
    with pytest.raises(InputError, match="another race, with other examples"):
        race(make([*range(19), 20]), log=log)


def test_the_verdict_says_when_nothing_was_evaluated(tmp_path):
    results = [race(budget=budget, log=tmp_path / "log") for budget in (8, 40, 40)]
    verdicts = [" ".join(str(result).partition("\n\n")[0].split()) for result in results]
    assert ["Nothing was evaluated" in verdict for verdict in verdicts] == [False, False, True]
    assert results[1].to_json() == results[2].to_json()


def defined(source, prompt):
    exec(source.replace("TEXT", repr(prompt)), names := {"cache": cache})
    return names["candidate"]


CANDIDATES = {
    "text": str,
    "dict": lambda prompt: {"model": "m", "prompt": prompt},
    "dataclass": Record,
    "object": Plain,
    "slots": Slotted,
    "nested": lambda prompt: SimpleNamespace(steps=[Plain({prompt, "other", "words"})]),
    "array": lambda prompt: Plain(np.frombuffer(prompt.encode(), np.uint8)),
    "pattern": re.compile,
    "partial": lambda prompt: partial(print, end=prompt),
    "method": lambda prompt: Plain(prompt).ask,
    "closure": lambda prompt: lambda question: prompt + question,
    "literal": partial(defined, "def candidate(q): return q in {TEXT, 'a', 'b'}"),
    "default": partial(defined, "def candidate(q, prompt=TEXT): return prompt + q"),
    "global": partial(defined, "P = {'a': TEXT}\ndef candidate(qs): return [P[q] for q in qs]"),
    "helper": partial(defined, "def helper(): return TEXT\ndef candidate(): return helper()"),
    "cached": partial(defined, "@cache\ndef candidate(q): return TEXT + q"),
    "class attribute": partial(defined, "class C: prompt = TEXT\ncandidate = C()"),
}


@pytest.mark.parametrize("form", CANDIDATES)
def test_a_log_is_refused_for_a_changed_prompt(form, tmp_path):
    make, log = CANDIDATES[form], tmp_path / "log"
    race(candidates={"a": make("Be brief."), "b": make("Think.")}, log=log)
    same = {"a": make("Be brief."), "b": make("Think.")}
    assert race(candidates=same, evaluate=never, log=log).evaluations == 40
    content = log.read_bytes()
    with pytest.raises(InputError, match="another version of 'b';"):
        race(candidates=same | {"b": make("Guess.")}, log=log)
    assert log.read_bytes() == content


def test_a_candidate_whose_fingerprint_is_removed_is_not_checked(tmp_path):
    race(candidates={"a": 1, "b": 2}, log=(log := tmp_path / "log"))
    log.write_text(re.sub(r',"b":"\w+"', "", log.read_text()))
    assert race(candidates={"a": 1, "b": 3}, evaluate=never, log=log).evaluations == 40


def fitted():
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    x = np.random.default_rng(0).random((40, 2))
    models = (
        RandomForestClassifier(2, random_state=0),
        KNeighborsClassifier(),
        make_pipeline(StandardScaler(), SVC()),
    )
    return [model.fit(x, x[:, 0] > 0.5) for model in models]


def fingerprints():
    values = [make("Think.") for make in CANDIDATES.values()]
    values += [FORMS[form]([1, 2]) for form in ("dicts", "pairs", "cycles", "structured", "pandas")]
    return [Fingerprints().of(value) for value in (*values, *fitted())]


def test_fingerprints_are_the_same_in_another_process():
    folders = Path(riskproof.__file__).parents[1], Path(__file__).parent
    environment = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "PYTHONHASHSEED": "1"}
    program = "import test_entries; print(*test_entries.fingerprints())"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | environment, text=True
    )
    assert printed.split() == fingerprints()


def test_using_a_candidate_does_not_change_its_fingerprint():
    models, plain = fitted(), Plain("text")
    counting = defined("n = 0\ndef candidate():\n global n\n n += 1", "")
    before = Fingerprints().of([models, plain, counting])
    for model in models:
        model.predict([[0.5, 0.5]])
    counting()
    assert plain.length == 4
    assert Fingerprints().of([models, plain, counting]) == before


@pytest.mark.parametrize(
    ("entered", "message"),
    [
        (
            {"candidates": {"a": 1, "b": Plain(threading.Lock())}},
            "candidate 'b' has changed, as a 'lock' .* let evaluate hold the rest",
        ),
        (
            {"examples": [object() for _ in range(20)]},
            r"examples\[0\] has changed, as a 'object' .* pass the examples' ids",
        ),
    ],
)
def test_what_cannot_be_read_can_race_but_has_no_log(entered, message, tmp_path):
    assert race(**entered).evaluations == 40
    with pytest.raises(InputError, match=message):
        race(**entered, evaluate=never, log=tmp_path / "log")
    assert not (tmp_path / "log").exists()


def test_a_log_of_format_1_resumes_and_recounts(tmp_path):
    table, log = pd.read_csv(RELEASED / "predictions.csv"), tmp_path / "log"
    whole = (RELEASED / "race.log").read_text()
    log.write_text(beginning := "".join(whole.splitlines(keepends=True)[:10]))
    candidates = {name: (name, threading.Lock()) for name in ("old", "new", "tiny")}

    def evaluate(candidate, rows):
        return (table[candidate[0]] == table["label"])[rows]

    resumed = riskproof.race(evaluate, candidates, range(241), 0.02, scores=True, log=log)
    assert log.read_text().startswith(beginning)
    assert resumed.selected == json.loads((RELEASED / "race.json").read_text())["selected"]
    assert "format 1" in resumed.notes[-1]
    assert riskproof.verify(resumed, data=log).counted
    shutil.copy(RELEASED / "race.log", log)
    assert riskproof.race(never, candidates, range(241), 0.02, scores=True, log=log).replayed
    assert log.read_text() == whole
    with pytest.raises(InputError, match="other examples"):
        riskproof.race(never, candidates, range(1, 242), scores=True, log=log)
