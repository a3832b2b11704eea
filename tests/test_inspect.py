"""The example that races models on an Inspect task, with real Inspect and its mock model."""

import json
import runpy

import pytest
from inspect_ai.model import get_model

import riskproof
from riskproof.lean.toolchain import PROJECT

EXAMPLE = str(PROJECT / "examples/race_inspect.py")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # where Inspect keeps its traces


def test_the_example_finds_the_best_model():
    result = runpy.run_path(EXAMPLE, run_name="__main__")["result"]
    assert result.selected == "large" and result.excess_risk <= 0.01
    assert result.evaluations < 300


def test_each_score_reaches_its_own_model_and_sample_and_a_failed_one_is_unknown(tmp_path):
    example = runpy.run_path(EXAMPLE)

    def evens_only(messages, *_):
        number = int(messages[-1].text.split()[-1])
        if number % 5 == 0:
            raise RuntimeError("the provider is down")
        return example["mock"]("any", 1 - number % 2).api.outputs(messages)

    models = {
        "evens": get_model("mockllm/evens", custom_outputs=evens_only),
        "perfect": example["mock"]("perfect", 1),
    }
    result = example["race_on"](example["doubling"], models, batch=8, log=tmp_path / "race.log")
    assert result.selected == "perfect" and result.excess_risk <= 0.01
    lines = [json.loads(line) for line in (tmp_path / "race.log").read_text().splitlines()[1:]]
    assert sum(len(line["results"]) for line in lines) == result.evaluations
    for line in lines:
        numbers = [index + 1 for index in line["examples"]]
        evens = [None if number % 5 == 0 else 1 - number % 2 for number in numbers]
        assert line["results"] == (evens if line["candidate"] == "evens" else [1] * len(numbers))
    assert riskproof.verify(result, data=tmp_path / "race.log").verified
