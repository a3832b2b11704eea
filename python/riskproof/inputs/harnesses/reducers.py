"""The pass rate that a log takes of an example's repeats, if it does not average them."""

import re
from collections.abc import Sequence

from riskproof.inputs.harnesses.runs import Figure, Run
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.repeats import PassRate
from riskproof.messages.text import quoted_list


def rate_of(run: Run, figure: Figure) -> PassRate | None:
    """The rate that a figure's reducer takes of results that pass or fail, if it takes one."""
    reducer = figure.reducer or ""
    found = re.fullmatch(r"pass_(at|k)_([1-9]\d{0,5})", reducer)
    if found:
        return PassRate(int(found[2]), needs_all=found[1] == "k")
    if not reducer or not run.rows:
        return None
    repeats = len(run.rows) // len(run.ids)
    if repeats > 1 and reducer in ("max", "at_least_1", f"at_least_{repeats}"):
        return PassRate(repeats, needs_all=reducer == f"at_least_{repeats}")
    return None


def shared_rate(first_figures: Sequence[tuple[Run, Figure]]) -> PassRate | None:
    """The rate that every run puts first. Runs that differ in theirs are refused."""
    rates = {rate_of(run, figure): run for run, figure in first_figures}
    if len(rates) > 1:
        named = [str(rate or "average") for rate in rates]
        raise Refusal(
            Check.WHICH_METRIC,
            f"{quoted_list([run.source for run in rates.values()])} sum up their repeats in "
            f"different ways, as {quoted_list(named)}; choose one with --repeats",
            ["repeats"],
            [{"repeats": name} for name in named],
        )
    return next(iter(rates), None)
