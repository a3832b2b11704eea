"""Reading and editing the logs of harnesses, for the tests in `inputs/logs`."""

import json
from pathlib import Path

import pytest
from loaded import load_losses

import riskproof

SMALL = {"mock/small": 2.666667}
PROMPTS = {
    "small/Double {{n}}": 3,
    "small/Think, then double {{n}}": 1.5,
    "large/Double {{n}}": 1,
    "large/Think, then double {{n}}": 1,
}
AS_ERRORS = {"missing": "error"}
EXACT = {"value": "exact_match"}
FLEXIBLE = {"value": "acc", "where": {"filter": "flexible"}}


def count(data, **options):
    return load_losses(data, **options)[0]


def read(data, **options):
    found = count(data, **options)
    return found.examples, {name: round(float(e), 6) for name, e in found.errors.items()}


def refusal(data, **options):
    with pytest.raises(riskproof.InputError) as caught:
        count(data, **options)
    return str(caught.value)


def advice(data, check, **options):
    """The keywords that are advised when this check refuses the logs."""
    with pytest.raises(riskproof.InputError) as caught:
        count(data, **options)
    assert caught.value.check is check
    return [dict(each.keywords) for each in caught.value.advice]


def notes(data, **options):
    return "\n".join(count(data, **options).notes)


def save(path, document):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(document))
    return path


def only(pattern):
    [path] = Path().glob(pattern)
    return path


def edit(path, change):
    document = json.loads(Path(path).read_text())
    change(document)
    return save(path, document)


def edit_lines(path, change):
    records = list(map(json.loads, Path(path).read_text().splitlines()))
    for number, record in enumerate(records):
        change(number, record)
    Path(path).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path
