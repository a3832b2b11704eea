"""HELM: a folder for each run, with `per_instance_stats.json` and `run_spec.json`. The questions
are in `scenario_state.json`, if that was kept."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File
from riskproof.inputs.harnesses.runs import (
    Harness,
    Log,
    Row,
    Run,
    as_log,
    canonical_text,
    digest,
    metrics_of,
)
from riskproof.inputs.reading import Reading
from riskproof.text import quoted_list

HELM = Harness(
    "HELM",
    example="instance",
    counter="trial",
    variant="perturbation",
    usual_variant="none",
    companions=r"(run_spec|scenario(_state)?|stats|instances|display_(predictions|requests))\.json",
)
_BOOKKEEPING = re.compile(
    r"(num|finish_reason|training|inference)_.*|batch_size|prompt_truncated|logprob|max_prob"
)


def read(file: File, reading: Reading) -> Log | None:
    if re.fullmatch(HELM.companions, Path(file.source).name):
        return None
    with as_log(file.source, HELM):
        _, entries = next(json_text.values(file, "run fewer instances at a time"))
        first = entries[0] if isinstance(entries, list) and entries else None
        if not isinstance(first, dict) or not isinstance(first.get("stats"), list):
            return None
        folder = Path(file.source).parent
        if not (folder / "run_spec.json").is_file():
            raise InputError(
                f"{file.source} has no run_spec.json beside it, to name its model and scenario"
            )
        spec, rows = json_text.document(folder / "run_spec.json"), list(_rows(entries, folder))
        return Log(HELM, [_run(file.source, spec, rows, reading)])


def _run(source: str, spec: Any, rows: list[Row], reading: Reading) -> Run:
    found = metrics_of(rows)
    metrics = [name for name in found if not _BOOKKEEPING.fullmatch(name)]
    asked = [name for each in spec["metric_specs"] for name in each["args"].get("names") or []]
    scenario, _, options = spec["name"].partition(":")
    subset = ",".join(f"{k}={v}" for k, v in sorted(spec["scenario_spec"]["args"].items()))
    splits, notes = sorted({row.fields["split"] for row in rows} - {""}), []
    if len(splits) > 1 and "split" not in reading.describing:
        notes.append(f"Pooled the splits {quoted_list(splits)} (--where split=test reads one).")
    return Run(
        source,
        str(spec["adapter_spec"]["model"]),
        f"{scenario}:{subset}" if subset else scenario,
        rows,
        metrics,
        next((name for name in [*asked, "exact_match"] if name in metrics), None),
        settings={"model_deployment": spec["adapter_spec"].get("model_deployment")},
        arguments=dict(option.partition("=")[::2] for option in options.split(",")),
        notes=notes,
    )


def _rows(entries: Any, folder: Path) -> Iterator[Row]:
    """Each class of metrics writes an entry of its own for an answer."""
    scores, splits, questions = dict[Any, dict[str, Any]](), dict[str, str](), dict[str, str]()
    if (states := folder / "scenario_state.json").is_file():
        for state in json_text.document(states)["request_states"]:
            id, perturbation = (instance := state["instance"])["id"], instance.get("perturbation")
            scores[_key(id, state["train_trial_index"], perturbation)] = {}
            splits[id] = instance.get("split", "")
            if not perturbation:
                answers = sorted(
                    repr(each["output"].get("text")) for each in instance["references"]
                )
                questions[id] = digest(instance["input"], answers)
    for entry in entries:
        id = entry["instance_id"]
        own = scores.setdefault(_key(id, entry["train_trial_index"], entry.get("perturbation")), {})
        if stats := entry["stats"]:
            splits.setdefault(id, stats[0]["name"].get("split", ""))
        for stat in entry["stats"]:
            name, mean = stat["name"]["name"], stat.get("mean")
            if own.setdefault(name, mean) != mean:
                own[name] = f"{own[name]} or {mean}"  # refused, if it is the metric taken
    for number, ((id, trial, perturbation, _), own) in enumerate(scores.items(), 1):
        fields = {"trial": trial, "perturbation": perturbation, "split": splits.get(id, "")}
        yield Row(number, str(id), own, fields, questions.get(id))


def _key(id: str, trial: int, perturbation: Any) -> tuple[str, int, str, str]:
    if not perturbation:
        return id, int(trial), "none", ""
    return id, int(trial), str(perturbation["name"]), canonical_text(perturbation)
