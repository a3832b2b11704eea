"""Made-up logs: `python benchmarks/log_samples.py KIND MODELS EXAMPLES FOLDER`.

The records are those that the tools wrote for the tests, with texts of the usual length.
"""

import hashlib
import json
import random
import sys
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FIXTURES = Path(__file__).resolve().parents[1] / "python/tests/data/logs"
TASK_SIZE = 250
"""Of each of lm-evaluation-harness's tasks, as a subject of MMLU has about so many questions."""
TIME = "2025-01-01T00-00-00.000000"
WORDS = "the of a is to and number each which energy cell market therefore 12 x² 3.5"
PROSE = " ".join(random.Random(0).choices([*WORDS.split() * 8, "step:\n", '"so"'], k=200_000))


class Answer(NamedTuple):
    id: int
    question: str
    prompt: str
    """With five worked examples."""
    response: str
    right: bool


def text(generator: random.Random, length: int) -> str:
    start = generator.randrange(len(PROSE) - 2 * length)
    return PROSE[start : start + generator.randint(length // 2, 3 * length // 2)]


def answers(model: int, examples: int) -> Iterator[Answer]:
    """Model 1 is the best, and all find the same questions hard."""
    shared, own = random.Random(0), random.Random(model + 1)
    skill = 0.8 if model == 1 else own.uniform(0.4, 0.6)
    for id in range(examples):
        question, right = f"{id}. {text(shared, 250)}", shared.random() + own.random() < 2 * skill
        yield Answer(id, question, text(shared, 2500) + question, text(own, 600), right)


def accuracy(run: list[Answer]) -> float:
    return sum(answer.right for answer in run) / len(run)


@cache
def fixture(pattern: str) -> str:
    return min(FIXTURES.glob(pattern)).read_text("utf-8")


def save(path: Path, document: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document, indent=2), "utf-8")


def save_lines(path: Path, records: Iterable[Any]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), "utf-8")


def lm_eval(folder: Path, model: str, run: list[Answer]) -> None:
    first = json.loads(fixture("lm_eval/again/*/samples_words*").splitlines()[0])
    results = json.loads(fixture("lm_eval/again/*/results*"))
    tasks = {f"task{k}": run[k : k + TASK_SIZE] for k in range(0, len(run), TASK_SIZE)}
    for key in ("configs", "versions", "n-shot", "higher_is_better"):
        results[key] = dict.fromkeys(tasks, results[key]["words"])
    results["results"] = {task: {"exact_match,none": accuracy(tasks[task])} for task in tasks}
    results["n-samples"] = {
        task: {"original": len(part), "effective": len(part)} for task, part in tasks.items()
    }
    save(folder / model / f"results_{TIME}.json", results | {"model_name": model})
    for task, part in tasks.items():
        records = (
            first
            | {
                "doc_id": number,
                "doc": {"question": answer.question, "answer": "42"},
                "arguments": {"gen_args_0": {"arg_0": answer.prompt, "arg_1": {"until": ["Q:"]}}},
                "resps": [[answer.response]],
                "doc_hash": hashlib.sha256(answer.question.encode()).hexdigest(),
                "exact_match": float(answer.right),
            }
            for number, answer in enumerate(part)
        )
        save_lines(folder / model / f"samples_{task}_{TIME}.jsonl", records)


def inspect_log(model: str, run: list[Answer]) -> dict[str, Any]:
    log = json.loads(fixture("inspect/json/*"))
    first, log["samples"] = json.dumps(log["samples"][0]), []
    for answer in run:
        asked = first.replace('"1 times 2?"', json.dumps(answer.question))
        sample = json.loads(asked.replace('"-1"', json.dumps(answer.response)))
        sample["scores"]["match"]["value"] = "C" if answer.right else "I"
        log["samples"].append(sample | {"id": answer.id})
    dataset = {"samples": len(run), "sample_ids": [answer.id for answer in run]}
    log["eval"] |= {"model": model, "task_id": model, "dataset": dataset, "config": {"epochs": 1}}
    log["results"] |= {"total_samples": len(run), "completed_samples": len(run)}
    log["results"]["scores"][0]["metrics"]["accuracy"]["value"] = accuracy(run)
    log.pop("reductions", None)
    return log


def inspect_json(folder: Path, model: str, run: list[Answer]) -> None:
    save(folder / f"{model}.json", inspect_log(model, run))


def inspect_eval(folder: Path, model: str, run: list[Answer]) -> None:
    """Packed with deflate, as a script cannot unpack zstd with zipfile before Python 3.14."""
    samples = (header := inspect_log(model, run)).pop("samples")
    summarized = ("id", "epoch", "input", "target", "metadata", "scores", "total_time", "uuid")
    members = {
        "_journal/start.json": {key: header[key] for key in ("version", "eval", "plan")},
        **{f"samples/{sample['id']}_epoch_1.json": sample for sample in samples},
        "summaries.json": [{key: sample[key] for key in summarized} for sample in samples],
        "header.json": header,
    }
    with zipfile.ZipFile(folder / f"{model}.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, document in members.items():
            archive.writestr(name, json.dumps(document, ensure_ascii=False))


def promptfoo(folder: Path, model: str, run: list[Answer]) -> None:
    log = json.loads(fixture("promptfoo/repeat.json"))
    first = log["results"]["results"][0]
    log["results"]["results"] = [
        first
        | {
            "provider": {"id": model},
            "prompt": {"raw": answer.prompt, "label": "five-shot"},
            "response": {"output": answer.response},
            "vars": {"question": answer.question},
            "testCase": first["testCase"] | {"vars": {"question": answer.question}},
            "testIdx": answer.id,
            "success": answer.right,
        }
        for answer in run
    ]
    [prompt, *_], passed = log["results"]["prompts"], sum(answer.right for answer in run)
    prompt["metrics"] |= {"testPassCount": passed, "testFailCount": len(run) - passed}
    log["results"]["prompts"] = [prompt]
    save(folder / f"{model}.json", log)


def helm(folder: Path, model: str, run: list[Answer]) -> None:
    spec, state, [entry, *_] = (
        json.loads(fixture(f"helm/trials/*/{name}.json"))
        for name in ("run_spec", "scenario_state", "per_instance_stats")
    )
    spec["adapter_spec"] |= {"model": model, "model_deployment": model}
    first, stat = state["request_states"][0], entry["stats"][0]
    names = [*(f"num_{k}" for k in range(25)), "exact_match"]  # one metric needs no --value
    state["request_states"] = [
        first
        | {
            "instance": first["instance"] | {"id": f"id{a.id}", "input": {"text": a.question}},
            "request": first["request"] | {"prompt": a.prompt},
            "result": first["result"] | {"completions": [{"text": a.response, "tokens": []}]},
        }
        for a in run
    ]
    entries = [
        entry
        | {
            "instance_id": f"id{a.id}",
            "stats": [
                stat | {"name": stat["name"] | {"name": name}, "mean": float(a.right)}
                for name in names
            ],
        }
        for a in run
    ]
    means = [stat | {"name": stat["name"] | {"name": n}, "mean": accuracy(run)} for n in names]
    save(folder / model / "stats.json", means)
    save(folder / model / "run_spec.json", spec)
    save(folder / model / "scenario_state.json", state)
    save(folder / model / "per_instance_stats.json", entries)


def swe_bench(folder: Path, model: str, run: list[Answer]) -> None:
    verdicts = {f"project__project-{10_000 + answer.id}": answer.right for answer in run}
    report = json.loads(fixture("swe_bench/large*")) | {
        "total_instances": len(run),
        "resolved_instances": sum(verdicts.values()),
        "submitted_ids": [*verdicts],
        "completed_ids": [*verdicts],
        "empty_patch_ids": [],
        "resolved_ids": [id for id, right in verdicts.items() if right],
        "unresolved_ids": [id for id, right in verdicts.items() if not right],
    }
    save(folder / f"{model}.json", report)


def plain(folder: Path, model: str, run: list[Answer]) -> None:
    records = (
        {"id": a.id, "question": a.question, "response": a.response, "correct": a.right}
        for a in run
    )
    save_lines(folder / f"{model}.jsonl", records)


if __name__ == "__main__":
    kind, models, examples, target = sys.argv[1:]
    writers = (lm_eval, inspect_eval, inspect_json, promptfoo, helm, swe_bench, plain)
    write = {writer.__name__: writer for writer in writers}[kind]
    (draft := Path(f"{target}.draft")).mkdir(parents=True, exist_ok=True)
    for model in range(int(models)):
        write(draft, f"model{model}", list(answers(model, int(examples))))
    draft.rename(target)
