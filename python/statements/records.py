"""The Lean values that certificates are built from, read from Lean's own notation.

A result of the package is read from the file that `verify` gives to the kernel.
"""

import re
from collections import deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

from statements.terms import NAMESPACE
from statements.values import Data

CONSTRUCTORS = {
    "Bin.mk": "low:Nat high:Nat count:Nat least:Nat most:Nat",
    "Bin.at": "v:Nat n:Nat",
    "Summary.total": "least:Decimal most:Decimal",
    "Summary.binary": "least:Nat most:Nat",
    "Summary.ternary": "ones:Nat halves:Nat zeros:Nat",
    "Summary.bins": "scale:Nat bins:[Bin]",
    "Layer.mk": "cap:Nat examples:Nat summary:Summary",
    "Layer.each": "weight:Nat n:Nat summary:Summary",
    "Stake.mk": "size:Decimal share:Decimal",
    "Sampling.independent": "",
    "Sampling.weighted": "stakes:[Stake] heaviest:Nat",
    "Sampling.anytime": "stakes:[Stake] pool:Nat share:Decimal",
    "Sampling.sized": "cap:Nat",
    "Sampling.sizedAnytime": "stakes:[Stake] cap:Nat",
    "Sampling.blocks": "count:Nat",
    "Design.mk": "sampling:Sampling delta:Decimal",
    "Selection.Plan.mk": "toDesign:Design paired:Bool complete:Bool tried:Nat",
    "Selection.Candidate.mk": (
        "errorsAtLeast:Decimal errors:Decimal losses:[Layer] versus:[Layer] lower:Decimal "
        "upper:Decimal isSelected:Bool contender:Bool risk:Hint success:Hint lead:Hint"
    ),
    "Selection.Certificate.mk": (
        "toPlan:Selection.Plan examples:Nat eta:Decimal selected:Nat excessRisk:Decimal "
        "candidates:[Selection.Candidate] unlisted:[[Layer]]"
    ),
    "Comparison.Plan.mk": "toDesign:Design tried:Nat",
    "Comparison.Candidate.mk": "versus:[Layer] lower:Decimal upper:Decimal gain:Hint loss:Hint",
    "Comparison.Certificate.mk": (
        "toPlan:Comparison.Plan examples:Nat candidates:[Comparison.Candidate]"
    ),
    "Evidence.mean": "digest:[Layer] limit:Hint",
    "Requirements.Requirement.mk": "sampling:Sampling numerator:Nat denominator:Nat",
    **{f"Requirements.Procedure.{name}": "" for name in ("gate", "holm")},
    **{f"Requirements.Verdict.{name}": "" for name in ("passed", "failed", "undecided")},
    "Requirements.Plan.mk": (
        "delta:Decimal tried:Nat procedure:Requirements.Procedure "
        "requirements:[Requirements.Requirement]"
    ),
    "Requirements.Row.mk": (
        "verdict:Requirements.Verdict lower:Decimal upper:Decimal above:Evidence below:Evidence "
        "upperCut:[Requirements.Cut] lowerCut:[Requirements.Cut]"
    ),
    "Requirements.Cut.mk": "value:Nat evidence:Evidence",
    "Requirements.Candidate.mk": "verdict:Requirements.Verdict shares:Nat rows:[Requirements.Row]",
    "Requirements.Certificate.mk": "toPlan:Requirements.Plan candidates:[Requirements.Candidate]",
    "Benchmark.Plan.mk": "examples:Nat tried:Nat delta:Decimal lastRound:Nat rates:[Decimal]",
    "Benchmark.Grounds.counted": "lead:Decimal",
    "Benchmark.Grounds.sampled": "round:Nat place:Nat scale:Nat bins:[Bin]",
    "Benchmark.Candidate.mk": "grounds:Benchmark.Grounds",
    "Benchmark.Certificate.mk": (
        "toPlan:Benchmark.Plan selected:Nat gap:Decimal candidates:[Benchmark.Candidate]"
    ),
    "GeneralSelection.Certificate.mk": (
        "toPlan:Selection.Plan eta:Decimal selected:Nat excessRisk:Decimal candidates:[Hint]"
    ),
    "GeneralComparison.Certificate.mk": "toPlan:Comparison.Plan candidates:[Hint]",
    "GeneralRanking.Certificate.mk": "toPlan:Ranking.Plan candidates:[Hint]",
    "Ranking.Plan.mk": "toDesign:Design paired:Bool tried:Nat",
    "Ranking.Win.mk": "rival:Nat shares:Nat versus:[Layer] limit:Hint",
    "Ranking.Candidate.mk": (
        "index:Nat bestRank:Nat worstRank:Nat wins:[Ranking.Win] losses:[Layer] risk:Hint "
        "success:Hint"
    ),
    "Ranking.Certificate.mk": "toPlan:Ranking.Plan examples:Nat candidates:[Ranking.Candidate]",
}
"""The fields of each, with their types. A `Hint` is left out, since only the checker reads it."""
FIELDS = {name: dict(f.split(":") for f in text.split()) for name, text in CONSTRUCTORS.items()}
PARENTS = "toPlan", "toDesign"
BRACKETS = dict(["()", "[]", "{}", "⟨⟩"])


def decimal(value: Any) -> Data:
    """A `Decimal`, from text or from any number that has finitely many places."""
    value = Fraction(Decimal(value) if isinstance(value, str) else value)
    places = next(n for n in range(100) if 10**n % value.denominator == 0)
    return Data("RiskProof.Decimal.mk", int(value * 10**places), places)


def fraction(number: Data) -> Fraction:
    """The value of a `Decimal`."""
    digits, places = number
    return Fraction(digits, 10**places)


def bins(*rows: tuple[int, ...]) -> list[Data]:
    """A list of `Bin`s, from each one's low, high, count, least and most."""
    return [Data("RiskProof.Bin.mk", *row) for row in rows]


def record(type_: str, **fields: Any) -> Data:
    """A structure, given its parents' fields beside its own. Text is read as Lean."""
    return _constructed(f"{type_}.mk", fields)


def read(type_: str, value: Any) -> Any:
    """A value of this type, from Lean's notation or from the nearest Python value."""
    if isinstance(value, Data) or type_ == "Hint":
        return value if isinstance(value, Data) else None
    match value:
        case str() if type_ in ("Nat", "Decimal"):
            return int(value) if type_ == "Nat" else decimal(value)
        case "true" | "false":
            return value == "true"
        case "none":
            return []
        case str():
            return read(type_, _parsed(value))
        case list():
            return [read(type_[1:-1], member) for member in value]
        case dict():
            return record(type_, **value)
        case ("nat_lit", number):
            return read(type_, number)
        case ("some", member):
            return read(type_, [member])
        case (head, *arguments):
            name = f"{type_}.{head.rpartition('.')[2]}"
            return _constructed(name, dict(zip(FIELDS[name], arguments, strict=False)))
    return decimal(value) if type_ == "Decimal" else value


def field(data: Data, name: str) -> Any:
    """A field of a structure or of its parents."""
    own = dict(zip(FIELDS[data.constructor.removeprefix(NAMESPACE)], data, strict=True))
    return own[name] if name in own else field(data[0], name)


def saved(source: str) -> list[Data]:
    """The certificate of a Lean file, and then those of its groups."""
    [kind] = re.findall(r"^open RiskProof (\w+)", source, re.MULTILINE)
    parts = re.findall(r"def from\d+ : List Candidate := (.*?)\n(?:\n|end)", source, re.DOTALL)
    [header] = re.findall(r"def certificate : Certificate where\n(.*?)\n\n", source, re.DOTALL)
    fields: dict[str, Any] = dict(re.findall(r"(\w+) := (.*)", header))
    fields["candidates"] = [row for part in parts for row in _parsed(part)]
    groups = re.findall(r"^  \((\{.*\}),$", source, re.MULTILINE)
    return [read(f"{kind}.Certificate", each) for each in (fields, *groups)]


def _constructed(name: str, given: dict[str, Any]) -> Data:
    values = [
        record(type_, **given) if key in PARENTS else read(type_, given.get(key))
        for key, type_ in FIELDS[name].items()
    ]
    match name, values:
        case "Layer.each", _:
            return _each(*values)
        case "Bin.at", (v, n):
            return bins((v, v, n, n * v, n * v))[0]
    return Data(NAMESPACE + name, *values)


def _each(weight: int, n: int, summary: Data) -> Data:
    """Lean's `Layer.each`, which the interpreter cannot unfold. A test compares the two."""
    match summary.constructor.rpartition(".")[2], summary:
        case "bins", (scale, rows):
            pass
        case "ternary", counts:
            scale, rows = 2, [(v, v, k, v * k, v * k) for v, k in enumerate(counts[::-1])][::-1]
        case form, ends:
            scale, rows = 1, [(0, 1, n, *(ends if form == "binary" else (0, n)))]
    heavier = bins(*((low, high, *(weight * k for k in rest)) for low, high, *rest in rows))
    return record("Layer", cap=weight, examples=weight * n, summary=(".bins", scale, heavier))


def _parsed(text: str) -> Any:
    """An application is a tuple, `⟨a, b⟩` is `.mk a b`, and `{ a := b }` is a dictionary."""
    tokens = deque(re.findall(r"[\w.]+|:=|\S", re.sub(r"/-.*?-/", "", text)))

    def application() -> Any:
        words = []
        while tokens and tokens[0] not in (",", *BRACKETS.values()):
            words.append(atom())
        constructor = isinstance(words[0], str) and words[0].startswith(".")
        return tuple(words) if constructor or len(words) > 1 else words[0]

    def atom() -> Any:
        if (opening := tokens.popleft()) not in BRACKETS:
            return opening
        members = []
        while tokens[0] != BRACKETS[opening]:
            members.append(application())
            if tokens[0] == ",":
                tokens.popleft()
        tokens.popleft()
        if opening == "{":
            return {name: rest[0] if len(rest) == 1 else tuple(rest) for name, _, *rest in members}
        return members if opening == "[" else members[0] if opening == "(" else (".mk", *members)

    return application()
