"""promptfoo's CSV, in which a row is a test, and each prompt has several columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.arrays import as_text
from riskproof.inputs.names import find
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.table import Table
from riskproof.messages.text import quoted, quoted_list

_STATUSES = {"PASS": True, "FAIL": False, "ERROR": None, "": None}
_PROMPT = re.compile(r"\[[^]]+\] ")
_VERDICT = ["Status", "Score", "Named Scores"]
_INLINE_VERDICT = re.compile(r"\[(PASS|FAIL)\] +\S")


def _lowered(names: Sequence[str]) -> list[str]:
    return [name.lower() for name in names]


def prompt_columns(table: Table, reading: Reading) -> list[int]:
    """The positions of the prompts. One with no verdict is refused, as it would pass for a
    variable, or for a column of predictions."""
    names = list(table.names)
    plain = _lowered(names)
    verdict = _lowered(_VERDICT)
    judged = [p for p in range(len(names)) if plain[p + 1 : p + 4] == verdict]
    if not judged and (reading.affirmed or reading.value):
        return []
    unjudged = [name for p, name in enumerate(names) if _PROMPT.match(name) and p not in judged]
    if not judged and not unjudged and find(names, reading.label or LABEL) is not None:
        unjudged = [name for name in _with_inline_verdicts(table) if name not in reading.describing]
    if unjudged:
        advice = "pass promptfoo's JSON"
        if not judged:
            advice += ", or name the results with --only"
        raise InputError(
            f"{table.source} looks like promptfoo's, but {quoted(unjudged[0])} is not followed by "
            f"the columns {quoted_list(_VERDICT)}; {advice}"
        )
    return judged


def _with_inline_verdicts(table: Table) -> Iterator[str]:
    """The columns whose answers start with their verdict, as older versions wrote them."""
    for batch in islice(filter(len, table.batches()), 1):
        yield from (n for p, n in enumerate(table.names) if _INLINE_VERDICT.match(batch.text(p, 0)))


def results(table: Table, prompts: Sequence[int]) -> Iterator[tuple[int, Any]]:
    """The cells as the results of promptfoo's JSON. Scores are rounded, so only verdicts count."""
    names = table.names
    plain = _lowered(table.names)
    first = int(plain[0] == "description")
    for batch in table.batches():
        cells = [as_text(column).to_pylist() for column in batch.fetch(range(len(names)))]
        for number, *row in zip(batch.rows.tolist(), *cells, strict=True):
            if not any(row):
                continue
            variables = dict(zip(names[first : prompts[0]], row[first:], strict=False))
            test = {"vars": variables, "description": row[0] if first else None}
            for position in prompts:
                status = row[position + 1].strip()
                if status not in _STATUSES:
                    raise InputError(
                        f"{table.source}: row {number} has the status {quoted(status)}, "
                        "which is not PASS, FAIL or ERROR"
                    )
                provider, _, prompt = names[position].removeprefix("[").partition("] ")
                result = {
                    "provider": {"id": provider},
                    "prompt": {"label": prompt},
                    "promptIdx": position,
                    "testIdx": number,
                    "testCase": test,
                    "success": _STATUSES[status],
                    "gradingResult": {"reason": row[plain.index("grader reason", position)]},
                }
                yield number, result
