"""HELM: a folder for each run, with `per_instance_stats.json` and `run_spec.json`. The questions
are in `scenario_state.json` and the summary in `stats.json`, if those were kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, full_name
from riskproof.inputs.harnesses.runs import (
    Figure,
    Harness,
    Log,
    Question,
    Row,
    Run,
    as_log,
    canonical_text,
    digest,
    metrics_of,
    predates_schemas,
    usage_of,
)
from riskproof.inputs.harnesses.summaries import figure_value, require_count
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted_list

_BOOKKEEPING = re.compile(
    r"(num|finish_reason|training|inference)_.*|batch_size|prompt_truncated|logprob|max_prob"
)
_ORIGINAL = "none"
"""The perturbation of an instance that has none."""


def _completed(runs: Sequence[Run], others: Sequence[str], reading: Reading) -> list[Run]:
    """The runs, unless the input has another that HELM did not write to the end."""
    folders = {full_name(run.source).parent for run in runs}
    for other in map(Path, others):
        lacks_samples = (
            other.name == "run_spec.json" and full_name(str(other)).parent not in folders
        )
        if lacks_samples and not predates_schemas(reading):
            raise Refusal(
                Check.CUT_LOG,
                f"{other.parent} is a run of HELM with no results in per_instance_stats.json; run "
                "it again, or move it out of the folder and give --tried for it",
            )
    return list(runs)


HELM = Harness(
    "HELM",
    example="instance",
    counter="trial",
    variant="perturbation",
    usual_variant=_ORIGINAL,
    companions=r"(run_spec|scenario(_state)?|stats|instances|display_(predictions|requests))\.json",
    complete=_completed,
)


@dataclass(slots=True)
class _Answer:
    """What the files of a run say of one instance in one trial."""

    scores: dict[str, Any] = field(default_factory=dict)
    split: str = ""
    sub_split: str = ""
    question: Question | None = None
    failed: bool = False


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
        return Log(HELM, [_run(file.source, folder, entries, reading)])


def _run(source: str, folder: Path, entries: Any, reading: Reading) -> Run:
    spec = json_text.document(folder / "run_spec.json")
    states = _optional(folder / "scenario_state.json", {"request_states": []})["request_states"]
    rows = list(_rows(entries, states))
    asked = [name for each in spec["metric_specs"] for name in each["args"].get("names") or []]
    found = [name for name in metrics_of(rows) if not _BOOKKEEPING.fullmatch(name)]
    likeliest = [name for name in [*asked, "exact_match"] if name in found]
    metrics = list(dict.fromkeys([*likeliest, *found]))
    scenario, _, options = spec["name"].partition(":")
    subset = ",".join(f"{k}={v}" for k, v in sorted(spec["scenario_spec"]["args"].items()))
    splits = sorted({row.fields["split"] for row in rows} - {""})
    notes = []
    if len(splits) > 1 and "split" not in reading.describing:
        notes.append(f"Pooled the splits {quoted_list(splits)} (--where split=test reads one).")
    return Run(
        source,
        str(spec["adapter_spec"]["model"]),
        f"{scenario}:{subset}" if subset else scenario,
        rows,
        metrics,
        usage=usage_of(rows),
        figures=list(_figures(source, _optional(folder / "stats.json", []), rows, entries)),
        settings={"model_deployment": spec["adapter_spec"].get("model_deployment")},
        arguments=dict(option.partition("=")[::2] for option in options.split(",")),
        notes=notes,
    )


def _optional(path: Path, otherwise: Any) -> Any:
    return json_text.document(path) if path.is_file() else otherwise


def _figures(source: str, stats: Any, rows: Sequence[Row], entries: Any) -> Iterator[Figure]:
    """HELM's means for the original instances of each split, whose number is checked too."""
    ids = defaultdict[tuple[str, str], set[str]](set)
    for row in rows:
        if row.fields["perturbation"] == _ORIGINAL:
            ids[row.fields["split"], row.fields["sub_split"]].add(row.id)
    # An instance that has several values of a metric weighs that much more in HELM's mean.
    of_first = [each for each in entries if each["instance_id"] == entries[0]["instance_id"]]
    weighted = {s["name"]["name"] for each in of_first for s in each["stats"] if s["count"] > 1}
    for stat in stats:
        context = stat["name"]
        value = figure_value(stat.get("mean"))
        if value is None or context.get("perturbation"):
            continue
        name = context["name"]
        split = context.get("split", "")
        sub_split = context.get("sub_split", "")
        if name == "num_instances":
            require_count(source, len(ids[split, sub_split]), int(value), "instance")
        where = (("split", split), ("sub_split", sub_split))
        yield Figure(name, value, _ORIGINAL, where, "weighted mean" if name in weighted else None)


def _rows(entries: Any, states: Any) -> Iterator[Row]:
    """A row for each answer. Each class of metrics writes an entry of its own for it."""
    answers = defaultdict[tuple[str, int, str, str], _Answer](_Answer)
    for state in states:
        instance = state["instance"]
        perturbation = instance.get("perturbation")
        answer = answers[_key(instance["id"], state["train_trial_index"], perturbation)]
        answer.split, answer.sub_split = instance.get("split", ""), instance.get("sub_split", "")
        answer.failed |= (state.get("result") or {}).get("success") is False
        if not perturbation:
            answer.question = _question(instance)
    for entry in entries:
        key = _key(entry["instance_id"], entry["train_trial_index"], entry.get("perturbation"))
        answer = answers[key]
        if entry["stats"] and not answer.split:
            context = entry["stats"][0]["name"]
            answer.split, answer.sub_split = context.get("split", ""), context.get("sub_split", "")
        scores = answer.scores
        for stat in entry["stats"]:
            name = stat["name"]["name"]
            mean = stat.get("mean")
            if scores.setdefault(name, mean) != mean:
                scores[name] = f"{scores[name]} or {mean}"  # refused, if it is the metric taken
    for number, ((id, trial, perturbation, _), answer) in enumerate(answers.items(), 1):
        fields = {
            "trial": trial,
            "perturbation": perturbation,
            "split": answer.split,
            "sub_split": answer.sub_split,
        }
        usage = _usage(answer.scores)
        yield Row(number, str(id), answer.scores, fields, answer.question, answer.failed, usage)


def _key(id: str, trial: int, perturbation: Any) -> tuple[str, int, str, str]:
    if not perturbation:
        return id, int(trial), _ORIGINAL, ""
    return id, int(trial), str(perturbation["name"]), canonical_text(perturbation)


def _question(instance: Any) -> Question:
    """Of an image or a sound, an instance has only the location."""
    references = sorted(repr(each["output"].get("text")) for each in instance["references"])
    text = digest(instance["input"].get("text"), references)
    rest = {key: value for key, value in instance["input"].items() if key != "text" and value}
    if "multimedia_content" in rest:
        return Question(text, None)
    context = digest(instance["extra_data"]) if instance.get("extra_data") else ""
    return Question(text, digest(text, rest) if rest else text, context)


def _usage(scores: dict[str, Any]) -> dict[str, Any]:
    prompt = figure_value(scores.get("num_prompt_tokens"))
    output = figure_value(scores.get("num_output_tokens"))
    tokens = None if prompt is None or output is None else prompt + output
    return {"tokens": tokens, "seconds": scores.get("inference_runtime")}
