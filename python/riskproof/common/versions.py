"""The formats of a certificate, and all in which an older one is read differently."""

from typing import Literal, NamedTuple

from riskproof.errors import InputError
from riskproof.messages.text import quoted


class Format(NamedTuple):
    """The rules of one format. The defaults are those of the current one."""

    number: int
    names_kind: bool = True
    """Whether it names its kind and sampling. If not, it selects, on independent examples."""
    has_moments: bool = False
    """Whether it has the method `kl+paired`, which compares candidates by moments."""
    has_histograms: bool = True
    """Whether it can have histograms and a witness."""
    excluding_is_incomplete: bool = True
    """Whether `--missing exclude` shares δ as if some candidates that were tried were unlisted."""
    has_line_per_record: bool = True
    """Whether its JSON has a line for each record. If not, it has one for each number."""

    # How its data is counted again

    match: Literal["number"] | None = None
    """How predictions were matched with labels, if the certificate does not say."""
    refuses_one_sided: bool = True
    """Whether a list of nothing but failures, or successes, was refused."""
    reads_lm_eval_results: bool = True
    """Whether lm-eval's results named the candidates. If not, their folders and times did."""


FORMAT_1 = Format(
    1,
    names_kind=False,
    has_moments=True,
    has_histograms=False,
    excluding_is_incomplete=False,
    has_line_per_record=False,
    match="number",
    refuses_one_sided=False,
    reads_lm_eval_results=False,
)
CURRENT = Format(2)
_KNOWN = {each.number: each for each in (FORMAT_1, CURRENT)}


def format_of(number: int) -> Format:
    """The rules of the format that a certificate names."""
    if number not in _KNOWN:
        raise InputError(
            f"its format is {quoted(number)}; this version reads 1 to {CURRENT.number}"
        )
    return _KNOWN[number]
