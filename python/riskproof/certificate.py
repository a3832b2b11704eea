"""The certificate and its JSON form. `docs/certificate.md` describes the format."""

import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Literal

import msgspec

from riskproof import limits
from riskproof.errors import InputError
from riskproof.files import StrPath, write_atomically
from riskproof.reading import Reading
from riskproof.robust.record import Robustness
from riskproof.text import quoted, shorten

FORMAT = 1


class Candidate(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One candidate: its errors on the examples, and bounds on its true risk."""

    name: str
    errors: int
    lower: Decimal
    upper: Decimal


class Certificate(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Error counts and the bounds claimed from them.

    Constructing one checks that it is well formed. Whether its claims follow from its counts is
    for `riskproof.verify` to say.
    """

    format: int
    method: Literal["hoeffding"]
    examples: int
    tried: int
    delta: Decimal
    eta: Decimal
    selected: str
    excess_risk: Decimal
    contenders: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    reading: Reading | None = None
    robust: Robustness | None = None

    def __post_init__(self) -> None:
        limits.examples(self.examples)
        limits.tried(self.tried)
        limits.delta(self.delta)
        limits.proportion("eta", self.eta)
        limits.proportion("excess_risk", self.excess_risk)
        limits.candidates(len(self.candidates))
        names: set[str] = set()
        for candidate in self.candidates:
            name = quoted(candidate.name)
            if candidate.name in names:
                raise InputError(f"two candidates are named {name}")
            names.add(candidate.name)
            limits.whole(f"the errors of {name}", candidate.errors, 0, self.examples)
            limits.proportion(f"the lower bound of {name}", candidate.lower)
            limits.proportion(f"the upper bound of {name}", candidate.upper)
        for name in (self.selected, *self.contenders):
            if name not in names:
                raise InputError(f"{quoted(name)} is not one of the candidates")
        if len(set(self.contenders)) < len(self.contenders):
            raise InputError("a contender is listed twice")
        if self.robust:
            self.robust.check(self)

    @property
    def winner(self) -> Candidate:
        """The selected candidate."""
        return next(c for c in self.candidates if c.name == self.selected)

    def to_json(self) -> str:
        """The certificate as JSON, with every decimal as a string."""
        fields = msgspec.to_builtins(self, builtin_types=(Decimal,))
        claims = {key: fields[key] for key in Certificate.__struct_fields__ if key in fields}
        return json.dumps(claims, indent=1, default=lambda number: f"{number:f}") + "\n"

    def save(self, path: StrPath) -> None:
        """Write the certificate to a JSON file, atomically."""
        write_atomically(path, self.to_json())


def load(path: StrPath) -> Certificate:
    """Read a well-formed certificate from a JSON file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(limits.MAX_CERTIFICATE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limits.MAX_CERTIFICATE_BYTES:
        raise InputError(f"{path} is over {limits.MAX_CERTIFICATE_BYTES >> 20} MB, the limit")
    try:
        fields = json.loads(content, parse_float=Decimal, object_pairs_hook=_without_repeats)
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"its format is {quoted(fields['format'])}; this version reads {FORMAT}"
            )
        return msgspec.convert(fields, Certificate)
    except (ValueError, ArithmeticError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid certificate: {shorten(str(error), 200)}") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Refuse repeated keys: a person and a parser could each believe a different one."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quoted(key)} appears twice")
    return fields
