"""Writing a certificate as a Lean file. Only its numbers go in: no name, nor any other text."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

import riskproof.bounds.witnesses as witnesses
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Binary, Bins, Moments, Rational, Summary, Ternary, Total
from riskproof.bounds.witnesses import UpperBound

PART_LENGTH = 4_000
"""Each part is a theorem of its own, so that Lean can report progress and free its memory. The
kernel's work on a candidate goes with the length of its text, so a part ends at this length."""
EXACT_LENGTH = 500
"""An exact test is short to write, and takes the kernel as long as so much other text."""
MAX_PARTS = 800
"""With more, joining their theorems would take more memory than it frees."""
PLACES = 40
"""A total over a cluster's size is rounded outward to so many, which is too fine to change what η
selects. Half of any other total needs fewer."""
NO_EVIDENCE = ".mean [] ⟨1, .kl⟩"
"""An `Evidence` for the bound 1."""

TEMPLATE = """\
import Formal.Certificate.{kind}.{module}

/-!
# A riskproof certificate

Candidates are numbered from 0, in the certificate's order. Their fields are those of `Candidate` in
`Formal/Certificate/{kind}/Data.lean`.
To check this file, run `lake env lean FILE` in a built copy of the riskproof project.
-/

open RiskProof {kind}

set_option maxRecDepth 100000

section
{parts}
end

noncomputable def parts : List (List Candidate) := [{part_names}]

noncomputable def certificate : Certificate where
{certificate}
  candidates := parts.flatten

/-- Hints for the checker, which it does not trust. -/
noncomputable def witness : Witness where
{witness}

section
theorem header : checkHeader certificate witness = true := by decide +kernel

{checks}
end

theorem accepted : check certificate witness = true :=
  check_of_parts (parts := parts) rfl header ⟨{check_names}, trivial⟩
{more}
/-- On one event of probability at least `1 - delta`, fixed before the data is seen: if the sample
has these digests, then the claims hold. The files in `Formal/Main` spell this out. -/
theorem guarantee : {guarantee}

#print axioms guarantee
"""

CHECK = """\
theorem {name}_ok : {name}.all (checkCandidate certificate witness) = true := by decide +kernel
#print "checked {count:d}\""""


def lean_file(
    kind: str,
    certificate: dict[str, str],
    witness: dict[str, str],
    rows: Sequence[Sequence[str]],
    more: str = "",
    guarantee: str = "Guarantee certificate := guarantee_of_check accepted",
) -> str:
    """A proof of the guarantee, if the checker in the Lean namespace `kind` accepts these terms.

    `more` goes before the last theorem, which `guarantee` states and proves.
    """
    lines = [f"  /- {position} -/ ⟨{', '.join(row)}⟩" for position, row in enumerate(rows)]
    parts = {f"from{part.start}": part for part in _parts(lines)}
    return TEMPLATE.format(
        kind=kind,
        module="Joint" if kind == "Selection" else "Sound",
        more=more,
        guarantee=guarantee,
        parts="\n\n".join(
            f"noncomputable def {name} : List Candidate := [\n" + ",\n".join(lines[part]) + "]"
            for name, part in parts.items()
        ),
        part_names=", ".join(parts),
        certificate="\n".join(f"  {field} := {term}" for field, term in certificate.items()),
        witness="\n".join(f"  {field} := {term}" for field, term in witness.items()),
        checks="\n\n".join(
            CHECK.format(name=name, count=part.stop - part.start) for name, part in parts.items()
        ),
        check_names=", ".join(f"{name}_ok" for name in parts),
    )


def _parts(lines: Sequence[str]) -> Iterator[slice]:
    """Runs of candidates that each take the kernel about as long."""
    lengths = [len(line) + EXACT_LENGTH * line.count(".exact") for line in lines]
    enough = max(PART_LENGTH, sum(lengths) / MAX_PARTS)
    start = length = 0
    for stop, own in enumerate(lengths, 1):
        length += own
        if length >= enough or stop == len(lines):
            yield slice(start, stop)
            start, length = stop, 0


def number(value: Decimal | Rational, *, up: bool = False) -> str:
    """A decimal literal. A fraction that needs over `PLACES` places is rounded down, or up."""
    if isinstance(value, Fraction):
        digits = (math.ceil if up else math.floor)(value * 10**PLACES)
        text = f"{Decimal(digits):f}".rjust(PLACES + 1, "0")
        return f"{text[:-PLACES]}.{text[-PLACES:]}".rstrip("0").removesuffix(".")
    return f"{Decimal(value):zf}"  # Lean has no -0


def boolean(truth: bool) -> str:
    return "true" if truth else "false"


def summary(described: Summary, examples: int) -> str:
    """A `Summary`."""
    match described:
        case Binary(least, most):
            return f".binary {least:d} {most:d}"
        case Total(least, most):
            return f".total {number(least)} {number(most, up=True)}"
        case Ternary(ones, halves, zeros):
            return f".ternary {ones:d} {halves:d} {zeros:d}"
        case Bins(scale, bins):
            return f".bins {scale:d} [{', '.join(bin_term(*each) for each in bins)}]"
        case Moments(squares=squares, cubes=cubes, fourths=fourths):
            total = described.total(examples)
            sums = total.least, total.most, squares, examples + cubes, fourths
            return f".moments {' '.join(map(number, sums))}"


def bin_term(low: int, high: int, count: int, least: int, most: int) -> str:
    """A `Bin`. Lean's time to read it goes with its numbers, and raw literals are the quickest."""
    if low == high and least == most == count * low:
        return f"Bin.at (nat_lit {low:d}) (nat_lit {count:d})"
    return "Bin.mk" + "".join(f" (nat_lit {n:d})" for n in (low, high, count, least, most))


def stratified_summary(described: StratifiedSummary) -> str:
    """A `Digest`."""
    strata = (
        f"⟨{number(cap)}, {number(examples)}, {summary(each, examples)}⟩"
        if times == 1
        else f"Layer.each {number(times)} {examples:d} ({summary(each, examples)})"
        for cap, examples, each, times in described.strata
    )
    return f"[{', '.join(strata)}]"


def upper_bound(found: UpperBound, depth: int) -> str:
    """A `Limit`. `depth` is that of its continued fractions."""
    match found:
        case witnesses.Trivial() | witnesses.Kl():
            test = "kl"
        case witnesses.Share() | witnesses.Stretches():  # no tests of a mean, so any will do
            test = "kl"
        case witnesses.Corrected():  # the kernel scales the bound back
            return upper_bound(replace(found.limit, bound=found.bound), depth)
        case witnesses.Hoeffding():
            test = "hoeffding"
        case witnesses.Binomial():
            test = f"binomial {depth:d}"
        case witnesses.TwoLimits():
            test = f"twoLimits {depth:d} {number(found.rate)}"
        case witnesses.Exact():
            test = "exact"
        case witnesses.WorstCase():
            test = f"worstCase {found.floor:d} {found.ceiling:d}"
        case witnesses.Bet():
            test = f"bet {number(found.stake)}"
        case witnesses.SharpenedBet():
            test = f"blocks {number(found.stake)} {found.above:d} {found.below:d}"
    return f"⟨{number(found.bound)}, .{test}⟩"
