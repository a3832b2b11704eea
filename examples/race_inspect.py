"""Race models on an Inspect task: `python examples/race_inspect.py`.

Inspect runs one evaluation at a time, so each round of the race is one, with a task for each batch.
Its mock model stands in for real ones, such as "openai/gpt-4o", so this needs no key or network.
"""

import random

from inspect_ai import Task, eval, task_with
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import match

import riskproof


def race_on(task, models, **options):
    """Race by the first score of the task that `task()` makes. Its samples need ids."""
    with riskproof.Race(models, task().dataset, scores=True, missing="unknown", **options) as race:
        while batches := {f"batch{n}": batch for n, batch in enumerate(race.ask())}:
            tasks = [
                task_with(task(), name=name, dataset=batch.examples, model=batch.candidate)
                for name, batch in batches.items()
            ]
            for log in eval(tasks, max_tasks=len(tasks), fail_on_error=False, display="none"):
                scored = log.reductions[0].samples if log.reductions else []
                scores = {score.sample_id: score.as_float() for score in scored}
                batch = batches[log.eval.task]
                race.tell(batch, [scores.get(sample.id) for sample in batch.examples])
    return race.result()


def doubling():
    samples = [Sample(f"Double {n}", target=str(2 * n), id=n) for n in range(1, 1001)]
    return Task(samples, scorer=match(numeric=True))


def mock(name, accuracy):
    """A model that is right on about this share of the questions."""

    def answer(messages, *_):
        number = int(messages[-1].text.split()[-1])
        is_right = random.Random(f"{name} {number}").random() < accuracy
        output = ModelOutput.from_content(name, str(2 * number if is_right else 0))
        output.usage = ModelUsage()  # or else Inspect downloads a tokenizer to count with
        return output

    return get_model(f"mockllm/{name}", custom_outputs=answer)


if __name__ == "__main__":
    accuracies = {"small": 0.3, "medium": 0.6, "large": 0.9}
    models = {name: mock(name, accuracy) for name, accuracy in accuracies.items()}
    result = race_on(doubling, models, gap=0.01, min_batch=25)
    print(result)
