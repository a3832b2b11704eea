"""Counting a certificate's data again, from a table, a race's log or the models."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from riskproof.api.loading import Request, load
from riskproof.api.verification import reject
from riskproof.common.files import paths_in
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading, Recount
from riskproof.kinds import benchmark, kind_of
from riskproof.kinds.benchmark.record import NOT_ITS_LOG
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted
from riskproof.racing import leads
from riskproof.racing.log import course_in, read
from riskproof.results.envelope import Envelope
from riskproof.results.reports.roles import roles_note
from riskproof.robust.classifiers import are_models
from riskproof.robust.record import Robustness
from riskproof.samplings import sampling_of


class Recounted(NamedTuple):
    """What a recount that matched has checked, besides the counts."""

    notes: tuple[str, ...]
    radius_checked: bool = False
    pool_checked: bool = False
    replaced: tuple[str, ...] = ()
    """The keys of the certificate's `reading` that it did not follow."""


def recount(certificate: Envelope, request: Request) -> Recounted:
    """Reject a certificate whose counts are not those of the request's data."""
    if certificate.robust and (request.features is not None or are_models(request.data)):
        return _from_models(certificate, certificate.robust, request)
    paths = paths_in(request.data)
    course = course_in(paths[0]) if len(paths) == 1 else None
    if isinstance(certificate, benchmark.Certificate):
        if course is None or not course.benchmark:
            raise InputError(NOT_ITS_LOG)
        return _from_benchmark_log(certificate, paths[0], request)
    return _from_table(certificate, request, None if course is None else course.examples)


def _from_benchmark_log(
    certificate: benchmark.Certificate, path: str, request: Request
) -> Recounted:
    """Recount a race on a benchmark from its log."""
    reading = (certificate.reading or Reading()).updated(request.keywords)
    results = read(path, None if reading.missing == "exclude" else reading.missing)
    if reading != certificate.reading or reading != results.reading():
        reject(["the log says how it is read, and the certificate or the options say otherwise"])
    reject(leads.miscounts(certificate, results))
    return Recounted(("Recounted: the counts match the log.",))


def _from_models(certificate: Envelope, robust: Robustness, request: Request) -> Recounted:
    """Recount robust losses from the models."""
    from riskproof.robust.recount import recount as recount_robust

    has_options = Reading().updated({**request.keywords, "label": None}) != Reading()
    if has_options or request.names is not None:
        raise InputError("models take only X and y; to name them, pass a mapping")
    miscounts = partial(kind_of(certificate).checks().miscounts, certificate)
    failures, notes = recount_robust(
        robust, request.data, request.features, request.keywords["label"], miscounts
    )
    reject(failures)
    matched = "Recounted: the counts match the models at this radius and threshold."
    return Recounted((matched, *notes), radius_checked=True)


def _from_table(certificate: Envelope, request: Request, pool: int | None) -> Recounted:
    """Recount from a table, or from the log of a race, which then has this `pool`."""
    kind = kind_of(certificate)
    stored = certificate.reading or Reading()
    asked = stored.updated(request.keywords)

    def compared(found: Losses, reading: Reading, _: bool) -> Recounted:
        reject(_contradictions(stored, reading))
        reject(kind.checks().miscounts(certificate, found))
        reject(_other_plan(certificate, found, pool))
        other_roles = [] if reading.schema == stored.schema else [roles_note(reading)]
        notes = ("Recounted: the counts match the data.", *other_roles, *found.notes)
        replaced = _replaced(stored, asked, reading) if certificate.reading else ()
        return Recounted(notes, pool_checked=pool is not None, replaced=replaced)

    sampling = sampling_of(certificate)
    listed = kind.names(certificate)
    reading = Recount.of(
        stored,
        certificate.format,
        listed,
        given_sizes=sampling.is_given_sizes,
        dealt=sampling.is_dealt,
    )
    return load(request, reading, compared, sampling.looks_again)


def _contradictions(stored: Reading, used: Reading) -> Iterator[str]:
    """Describe how the recount's scale or rows differ from those that the report states."""
    low, high = stored.range or (0, 1)
    used_low, used_high = used.range or (0, 1)
    if (low, high) != (used_low, used_high):
        yield (
            f"its results range from {low} to {high}, but the data is read from {used_low} to "
            f"{used_high}"
        )
    is_reversed = {stored.cells, used.cells} == {"scores", "losses"}
    if is_reversed or (stored.range and stored.cells != used.cells):
        yield f"the data is read as {used.cells}, but its reading does not say so"
    if (stored.metric, stored.positive) != (used.metric, used.positive):
        yield "the data is read for another metric, or another positive class, than its reading has"
    chosen = {value for _, value in used.where}  # another file may name the column otherwise
    for column, value in stored.where:
        if value not in chosen:
            yield f"it is about the rows where {quoted(column)} is {quoted(value)}, and no others"


def _other_plan(certificate: Envelope, found: Losses, pool: int | None) -> Iterator[str]:
    """Describe what the data contradicts in the plan. `pool` is that of a race's log."""
    if certificate.tried < found.candidates:
        tried = counted(certificate.tried, "candidate")
        yield f"it claims {tried} tried, but the data has {found.candidates:,}"
    if pool and certificate.pool and pool != certificate.pool:
        yield f"it claims a pool of {certificate.pool:,} examples, but the race had {pool:,}"


def _replaced(stored: Reading, asked: Reading, used: Reading) -> tuple[str, ...]:
    """The keys for which the caller's options, or the data's own columns, stood in."""
    options = [key for key in Reading.__struct_fields__ if key != "schema"]
    keys = [key for key in options if getattr(asked, key) != getattr(stored, key)]
    if stored.schema and used.schema != stored.schema:
        keys.append("schema")
    return tuple(keys)
