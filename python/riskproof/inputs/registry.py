"""The formats of files, and the harnesses whose logs are read. A file's first bytes say which.

Each has a module with a function `read(file, reading)`, which is imported only if it is needed.
"""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs.formats import json_text, streams
from riskproof.inputs.formats.streams import File
from riskproof.inputs.harnesses.runs import Log
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Table


class Format(NamedTuple):
    """A kind of file that holds a table."""

    module: str
    start: bytes
    """A pattern for the first bytes."""
    suffixes: tuple[str, ...]
    """In a folder, a file so named must be a table."""


WORKBOOK = Format("workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0", (".xlsx", ".xlsm", ".xls", ".ods"))
BINARY = (
    WORKBOOK,
    Format("parquet", rb"PAR1\x15", (".parquet", ".pq")),
    Format("feather", rb"ARROW1\0|FEA1\0|\xff{4}", (".feather", ".arrow", ".arrows", ".ipc")),
    Format("npy", rb"\x93NUMPY", (".npy",)),
)
JSON = Format("json_file", b"", streams.JSON_LINES)
CSV = Format("csv_file", b"", (".csv", ".tsv"))


class LogFormat(NamedTuple):
    """A kind of log. Its module's `read` gives None if the file turns out to be something else."""

    module: str
    format: Format
    words: Sequence[bytes]
    """A log has one of these within `HEAD_BYTES`, or else the pattern, which is slower to find."""
    pattern: bytes | None = None

    def may_be(self, head: bytes) -> bool:
        """Whether a file that starts so has the marks of such a log."""
        if any(word in head for word in self.words):
            return True
        return self.pattern is not None and re.search(self.pattern, head) is not None


HEAD_BYTES = 2**22
_BARE_LIST = rb'\A(\xef\xbb\xbf)?\s*(\{\s*"[^"]*"\s*:\s*)?\[\s*["\]]'
_PROMPTFOO_CSV = [b"Grader Reason", b"Named Scores", b"[PASS]", b"[FAIL]"]
HARNESSES = (
    LogFormat("inspect_ai", WORKBOOK, [b"_journal/", b"header.json"], rb"_epoch_\d+\.json"),
    LogFormat("inspect_ai", JSON, [], rb'"eval"\s*:\s*\{'),
    LogFormat("promptfoo", JSON, [b'"testPassCount"', b'"promptIdx"'], rb'\A\s*\{\s*"evalId"'),
    LogFormat("promptfoo", CSV, _PROMPTFOO_CSV, rb"(?i)\A.*named scores"),
    LogFormat("helm", JSON, [b'"train_trial_index"']),
    LogFormat("lm_eval", JSON, [b'"doc_id"']),
    LogFormat("terminal_bench", JSON, [b'"trial_name"']),
    LogFormat("swe_bench", JSON, [b'"resolved_ids"', b'"resolved"'], _BARE_LIST),
)
INSPECT_SUFFIX = ".eval"


def is_table_name(path: str) -> bool:
    """Whether a path has the suffix of a table or a log."""
    suffixes = (suffix for each in (*BINARY, JSON, CSV) for suffix in each.suffixes)
    return streams.suffix(path) in (*suffixes, INSPECT_SUFFIX)


def open_file(path: str, reading: Reading, stack: streams.OpenFiles) -> tuple[File, Format]:
    """Open a file, and tell its format by its first bytes.

    `stack` keeps any temporary copy for as long as the table is read.
    """
    file = stack.open(path)
    if re.match(rb"\x80[\x02-\x05]", file.start):
        raise InputError(f"{file.source} is a pickle, which could run code; save it as Parquet")
    found = next((each for each in BINARY if re.match(each.start, file.start)), None)
    if found is None:
        if reading.encoding is not None:
            file = streams.decoded(file, reading.encoding, stack)
        found = JSON if file.is_json else CSV
    if reading.sheet is not None and found is not WORKBOOK:
        raise InputError(f"{file.source} is not a spreadsheet; leave out --sheet")
    return file, found


def read_table(file: File, found: Format, reading: Reading) -> Table:
    """Read a file as a table of this format."""
    if found is JSON and _is_lm_eval_summary(file):
        raise streams.NotATable(
            f"{file.source} has only the means of a run of lm-evaluation-harness; run that with "
            "--log_samples, and pass its folder"
        )
    with streams.as_utf8(file):
        table: Table = import_module(f"riskproof.inputs.formats.{found.module}").read(file, reading)
    return table


def _is_lm_eval_summary(file: File) -> bool:
    """Whether a file has only the means of a run of lm-evaluation-harness."""
    if not re.match(rb'\s*\{\s*"results"\s*:\s*\{', file.start):
        return False
    with file.open() as content:
        return b'"n-shot"' in content.read(HEAD_BYTES)


def read_log(file: File, found: Format, reading: Reading) -> Log | None:
    """Read a file as the log of a harness, or return None if it is not one."""
    with file.open() as content:
        head = content.readline(HEAD_BYTES)
        if not (found is JSON and json_text.is_object(head)):  # a log's first value shows it
            head += content.read(HEAD_BYTES - len(head))
    for kind in HARNESSES:
        if kind.format is found and kind.may_be(head):
            reader = import_module(f"riskproof.inputs.harnesses.{kind.module}")
            with streams.as_utf8(file):
                log: Log | None = reader.read(file, reading)
            if log:
                return log
    if streams.suffix(file.source) == INSPECT_SUFFIX:
        raise InputError(f"{file.source} is named as a log of Inspect, but is none")
    return None
