"""The examples of some runs. The harness's ids define them: an id must stand for one question, and
two ids are one example only if the logs have the whole of both questions, and they are the same."""

from collections.abc import Mapping, Sequence

from riskproof.inputs.harnesses.runs import Question, Run
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted


def full_id(task: str, id: str) -> str:
    """An id with its task, as ids start again in each."""
    return f"{task}/{id}" if task else id


def differ(one: Question, other: Question) -> bool:
    """Whether the logs show that these are two questions."""
    if one.whole and other.whole:
        return one.whole != other.whole
    return one.text != other.text


def examples(runs_of: Mapping[str, Sequence[Run]]) -> dict[str, str]:
    """For each full id whose whole question is known, the first under which it was asked."""
    tasks = {task: _whole_questions(runs) for task, runs in runs_of.items()}
    # If a task has the same content in two contexts, then the context is part of the question.
    contextual = set()
    for questions in tasks.values():
        contexts: dict[str | None, str] = {}
        for question in questions.values():
            if contexts.setdefault(question.whole, question.context) != question.context:
                contextual.add(question.whole)
    found = {}
    earliest = dict[object, str]()
    for task, questions in tasks.items():
        for id, question in questions.items():
            context = question.context if question.whole in contextual else None
            own = full_id(task, id)
            found[own] = earliest.setdefault((question.whole, context), own)
    return found


def _whole_questions(runs: Sequence[Run]) -> dict[str, Question]:
    """The questions of one task, by id, as far as the logs have all of each."""
    asked: dict[str, Question] = {}
    for run in runs:
        for row in run.rows:
            if row.question is None:
                continue
            known = asked.setdefault(row.id, row.question)
            if known != row.question and differ(known, row.question):
                raise _two_questions(runs, run, row.id)
    whole = {id: question for id, question in asked.items() if question.whole}
    if len(asked) > 1 and len(set(asked.values())) == 1:
        return {}  # a text that every id has is a placeholder
    return whole


def _two_questions(runs: Sequence[Run], run: Run, id: str) -> Refusal:
    first = next(each for each in runs for row in each.rows if row.id == id and row.question)
    return Refusal(
        Check.UNLIKE_QUESTIONS,
        f"{run.source}: the question with the id {quoted(full_id(run.task, id))} differs, in its "
        f"text or hash, from that in {first.source}, so the candidates were not asked the same "
        "questions; run them on the same data, or pass these logs apart",
    )
