"""The verbs `compare` and `rank`, which set candidates against each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from riskproof.api.certifying import certify
from riskproof.api.docstrings import with_arguments_of
from riskproof.api.loading import Request, load_sample
from riskproof.api.proving import check_in_kernel
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.inputs.reading import Match, Missing, Reading, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds.comparison import Comparison
from riskproof.kinds.ranking import Ranking
from riskproof.results.envelope import Envelope

if TYPE_CHECKING:
    from riskproof.losses import Losses


@with_arguments_of(certify)
def compare(
    data: Any,
    *,
    baseline: str,
    delta: Number = "0.05",
    tried: int | None = None,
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
) -> Comparison:
    """Bound each other candidate's gain over a baseline: the baseline's true risk less its own.

    With probability at least 1 - δ, every gain lies in its interval. The arguments that are
    shared with `certify` mean the same.

    Args:
        data: A path or several; a mapping, frame or 2-D array; a lazy frame; or fitted estimators.
            It must have a result for each example, so a leaderboard will not do.
        baseline: The candidate to beat. Name it before you see the results.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> old, new = [1] * 150 + [0] * 1850, [1] * 100 + [0] * 1900
    >>> [gain] = compare({"old": old, "new": new}, losses=True, baseline="old").candidates
    >>> gain.verdict, round(gain.gain_lower, 3), round(gain.gain_upper, 3)
    ('better', Decimal('0.018'), Decimal('0.033'))
    """
    from riskproof.kinds.comparison.search import strongest

    request = Request.of(data, locals())
    settings = Settings.read("auto", delta, "0", tried, anytime)

    def search(found: Losses, settings: Settings, reading: Reading) -> Envelope:
        return strongest(found, str(baseline), settings, reading)

    certificate, found = load_sample(request, settings, search, "comparison")
    result = Comparison.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result


@with_arguments_of(certify)
def rank(
    data: Any,
    *,
    delta: Number = "0.05",
    tried: int | None = None,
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
) -> Ranking:
    """Give every candidate's best and worst possible rank by true risk, where 1 is the best.

    With probability at least 1 - δ, all the ranges hold at once. The arguments that are shared
    with `certify` mean the same.

    Args:
        data: The results, in any form that `certify` takes. Rows give narrower ranges than a
            leaderboard does, as candidates are then compared in pairs.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> ranks = rank({"a": "91.2%", "b": "93.4%", "c": "70%"}, scores=True, examples=500)
    >>> [(c.name, c.best_rank, c.worst_rank) for c in ranks.candidates]
    [('a', 1, 2), ('b', 1, 2), ('c', 3, 3)]
    """
    from riskproof.kinds.ranking.search import strongest

    request = Request.of(data, locals())
    settings = Settings.read("auto", delta, "0", tried, anytime)
    certificate, found = load_sample(request, settings, strongest, "ranking")
    result = Ranking.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result
