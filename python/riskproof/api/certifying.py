"""The verbs `certify` and `bound`, which select a candidate and bound its risk.

The docstring of `certify` describes every argument that several verbs share.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from riskproof.api.docstrings import with_arguments_of
from riskproof.api.loading import Request, load_sample
from riskproof.api.proving import check_in_kernel
from riskproof.common import validation
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import MethodName, Settings
from riskproof.common.validation import Number
from riskproof.inputs.reading import Match, Missing, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds.selection import Result


def certify(
    data: Any,
    *,
    delta: Number = "0.05",
    eta: Number = "0",
    tried: int | None = None,
    method: MethodName = "auto",
    anytime: bool = False,
    verify: bool = False,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    range: tuple[Number, Number] | None = None,
    metric: MetricName | None = None,
    positive: object = None,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    id: str | Sequence[str] | None = None,
    candidate: str | Sequence[str] | None = None,
    value: str | None = None,
    human: str | ArrayLike | None = None,
    ignore: str | Sequence[str] | None = None,
    only: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    missing: Missing | None = None,
    repeats: str | None = None,
    by: str | ArrayLike | None = None,
    cluster: str | ArrayLike | None = None,
    cluster_size: int | None = None,
    examples: int | None = None,
    unit: Unit | None = None,
    places: int | None = None,
    match: Match | None = None,
    shuffled: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Result:
    """Select a candidate, and bound its true risk and its gap to the best.

    With probability at least 1 - δ, all at once: every candidate's true risk lies in its interval,
    the selected one is within `excess_risk` of the best, and at least one of the `contenders` is
    the best. Choose the options before you see the results.

    Args:
        data: A path or several; a mapping, frame or 2-D array; a lazy frame; or fitted estimators.
            A table has one row per example and one column per candidate, or one row per
            candidate and example, or with `examples` one row per candidate.
        delta: The probability δ that the guarantee may fail. A float stands for the digits that
            it prints as, so 0.05 is exactly 1/20.
        eta: Select the first candidate whose error rate is within η of the lowest.
        tried: How many candidates K were tried on these examples, if more than the data has.
        method: "exact", "kl" or "hoeffding" for intervals alone. "auto" is "exact", and spends
            half of δ on comparing candidates row by row if the input has rows.
        anytime: Make the result hold however often you repeat the call on a growing sample, and
            whenever you stop. A candidate may then lack the last few examples.
        verify: Also have Lean's kernel check the result.
        label: The cells are predictions, and these are the right answers: a column's name, or an
            array. A column named "label" needs no argument.
        scores: The cells are from 0 to 1, and 1 is right.
        losses: The cells are from 0 to 1, and 1 is wrong.
        range: The least and greatest scores or losses that there can be, if not 0 and 1.
        metric: What is measured of predictions: "accuracy" (the default), "precision", "recall",
            "specificity" or "f1" of classes; "brier" of probabilities of the positive class; or
            "auc" of any scores that rise with it.
        positive: The class that is set against the rest. It is 1 if the labels are 0 and 1, or
            false and true.
        names: The names of a 2-D array's columns, or of a list of estimators.
        X: The held-out inputs, on which estimators are to predict.
        y: Their right answers. It is the same as `label`.
        id: The column, or columns, that identify the example.
        candidate: The column, or columns, that name the candidate in a long table or a leaderboard.
        value: The column that holds the results, if only one does. In a log, the metric's name.
        human: People's grades of a random sample of the rows, which correct a judge's grades in
            `value`: a column's name, or an array. The other rows are left empty.
        ignore: A column, or several, that have no bearing on the results and are no candidates.
        only: Keep only these candidates, by name or by a pattern with `*`. The others still count
            as tried.
        exclude: Leave out these candidates, by name or by a pattern with `*`. They still count as
            tried.
        where: Read only the rows that have these values, such as `{"task": "math"}`. Choosing rows
            by their results breaks the guarantee.
        missing: What a missing result means. "unknown" allows for whatever it was, "error" counts
            it as the worst, and "exclude" leaves out its candidate. By default it is refused.
        repeats: What rows with the same id are. "average" makes them one example, and "draws" takes
            each as an independent draw. "pass@K" and "pass^K", with a number for K, estimate the
            chance that any, or all, of K attempts succeed. By default such rows are refused.
        by: The group of each example: a column's name, or an array. Each group weighs equally.
            "label" groups by the true label.
        cluster: The cluster of each example: a column's name, or an array. A cluster is one
            independent unit, and each weighs equally.
        cluster_size: The most examples that any cluster could have, fixed beforehand. Each example
            then weighs equally, and not each cluster.
        examples: How many examples each candidate was scored on, as a leaderboard must be told.
        unit: What a leaderboard's numbers are, if that is in doubt: "count", "fraction" or
            "percent".
        places: The decimal places that a leaderboard was rounded to. By default, as written.
        match: Compare predictions with labels as "text", so that 007 differs from 7, or each as a
            "number".
        shuffled: A log of the first items of a data set is a random sample of it, as the items
            were in random order.
        sheet: The sheet to read of a spreadsheet.
        encoding: The encoding of text that is not UTF-8, such as "cp1252".

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    A long table and a leaderboard:

    >>> rows = {"model": ["a", "a", "b", "b"], "id": [1, 2, 2, 1], "score": [1, 0.5, 1, 1]}
    >>> certify(rows, scores=True).selected
    'b'
    >>> certify({"a": "91.2%", "b": "93.4%"}, scores=True, examples=500).winner.errors
    33

    A column for each candidate:

    >>> result = certify({"a": [1] * 150 + [0] * 1850, "b": [1] * 138 + [0] * 1862}, losses=True)
    >>> result.selected, result.winner.upper, result.excess_risk
    ('b', Decimal('0.084402'), Decimal('0.000000'))
    """
    from riskproof.kinds.selection.search import strongest

    request = Request.of(data, locals())
    settings = Settings.read(method, delta, eta, tried, anytime)
    certificate, found = load_sample(request, settings, strongest, "selection")
    result = Result.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result


@with_arguments_of(certify)
def bound(
    *,
    examples: int,
    errors: int,
    tried: int = 1,
    delta: Number = "0.05",
    method: MethodName = "exact",
    verify: bool = False,
) -> Result:
    """Bound the true risk of a candidate that made `errors` errors on `examples` examples.

    The bound holds however the candidate was picked from the `tried` candidates.

    Args:
        examples: How many examples it was scored on.
        errors: How many of them it got wrong.
        tried: How many candidates K were tried on these examples.
        method: "exact" for the binomial test, or the looser "kl" or "hoeffding".

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> bound(examples=2000, errors=138, tried=2).winner
    Candidate(name='candidate', errors=138, lower=Decimal('0.056856'), upper=Decimal('0.082772'))
    """
    from riskproof.kinds.selection.search import strongest
    from riskproof.losses import Losses

    settings = Settings.read(method, delta, "0", tried)
    examples = validation.examples(examples)
    losses = Losses(examples, {"candidate": validation.whole("errors", errors, 0, examples)})
    result = Result.of(strongest(losses, settings, reading=None))
    return check_in_kernel(result) if verify else result
