"""A ranking as the terms of `Formal/Certificate/Ranking`."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.rounding import decimal
from riskproof.bounds.search import hoeffding_bounds
from riskproof.bounds.statistics import Difference
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Bins
from riskproof.bounds.witnesses import HALF, Hoeffding, UpperBound
from riskproof.kinds.kernel import depth
from riskproof.kinds.ranking.claims import Tables, confirmed, interval_log_inv_alpha
from riskproof.kinds.ranking.record import Certificate, Tested, Win, Witness
from riskproof.lean.source import boolean, lean_file, number, stratified_summary, upper_bound
from riskproof.samplings import Sampling, sampling_of


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness.

    It lists the candidates from the best observed.
    """
    assert certificate.witness is not None
    sampling = sampling_of(certificate)
    tables = Tables(certificate, certificate.witness)
    wins, rounds = confirmed(certificate, certificate.witness)
    if rounds:
        steps = depth(log_inv_alpha(min(rounds), certificate.delta))
    else:
        steps = depth(interval_log_inv_alpha(certificate))
    indexes = {certificate.candidates[p].name: index for index, p in enumerate(tables.order)}
    beaten = [{indexes[win.rival]: (win, tested) for win, tested in wins[p]} for p in tables.order]
    claims = sampling.test.terms() | {"paired": boolean(certificate.paired)}
    # The kernel's own values of log(1/alpha) are a little higher than Python's.
    ample = log_inv_alpha(2 * max(rounds, default=1), certificate.delta)
    rows = []
    for index, (position, needed) in enumerate(zip(tables.order, _needed(beaten), strict=True)):
        c = certificate.candidates[position]
        upper_bounds = certificate.witness[position]
        won = (
            f"⟨{rival:d}, {beaten[index][rival][1].shares:d}, "
            f"{_win(sampling, *beaten[index][rival], ample, steps)}⟩"
            for rival in needed
        )
        own = None if certificate.paired else sampling.losses(c)
        rows.append(
            (
                *map(number, (index, c.best_rank, c.worst_rank)),
                "[" + ",\n    ".join(won) + "]",
                *_interval(sampling, own, upper_bounds, steps),
            )
        )
    hints = {
        "listed": number(len(rows)),
        "rounds": f"[{', '.join(map(number, reversed(rounds)))}]",
        "risks": _table(tables.risks, 0),
        "successes": _table(tables.successes or [0], 0),
        "unplaced": number(tables.unplaced),
    }
    return lean_file(sampling.test.kind("Ranking"), claims, hints, rows)


def _win(sampling: Sampling, win: Win, tested: Tested, ample: Decimal, steps: int) -> str:
    """The fields of a `Win` that show it."""
    versus = sampling.summarize(win.differences, Difference)
    bound = tested.limit
    if sampling.test.general:
        return sampling.test.evidence(versus, bound, steps)
    if sampling.test.allows_hoeffding:
        versus, bound = _by_total(sampling, versus, ample) or (versus, bound)
    return f"{stratified_summary(versus)}, {upper_bound(bound, steps)}"


def _interval(
    sampling: Sampling, own: StratifiedSummary | None, upper_bounds: Witness, steps: int
) -> list[str]:
    """The fields of a `Candidate` that show its interval, if it has a summary of its own."""
    if sampling.test.general:
        risk = sampling.test.evidence(own, upper_bounds.risk, steps)
        return [risk, sampling.test.evidence(own and own.mirror(), upper_bounds.success, steps)]
    return [
        stratified_summary(own) if own else "[]",
        upper_bound(upper_bounds.risk, steps),
        upper_bound(upper_bounds.success, steps),
    ]


def _needed(beaten: Sequence[Mapping[int, tuple[Win, Tested]]]) -> list[list[int]]:
    """For each candidate, the rivals that Lean's `closure` does not reach through its other wins.

    A chain stands in for a win only if each of its links was tested at as hard a level.
    """
    rounds = {tested.shares for wins in beaten for _, tested in wins.values()}
    matrices = {shares: [0] * len(beaten) for shares in rounds}
    needed: list[list[int]] = [[] for _ in beaten]
    for index in reversed(range(len(beaten))):
        for rival, (_, tested) in sorted(beaten[index].items()):
            if not matrices[tested.shares][index] >> rival & 1:
                needed[index].append(rival)
                for shares, rows in matrices.items():
                    if shares <= tested.shares:
                        rows[index] |= 1 << rival | rows[rival]
    return needed


def _by_total(
    sampling: Sampling, versus: StratifiedSummary, log_inv_alpha: Decimal
) -> tuple[StratifiedSummary, UpperBound] | None:
    """A histogram's total, if that alone shows a win. It costs Lean a third as much."""
    if not (isinstance(versus.plain, Bins) and versus.possible()):
        return None
    total = versus.total()
    [found] = hoeffding_bounds([total], sampling.weight, log_inv_alpha, margins=1)
    return (sampling.plain(total), Hoeffding(HALF)) if found.bound <= HALF else None


def _table(values: Sequence[int], start: int) -> str:
    """A balanced search tree of values that are in order, and whose first has the index `start`."""
    if values[0] == values[-1]:
        return f"(.leaf {number(decimal(values[0]))})"
    half = len(values) // 2
    low = _table(values[:half], start)
    high = _table(values[half:], start + half)
    return f"(.node {start + half:d} {low} {high})"
