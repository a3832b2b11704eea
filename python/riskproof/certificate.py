"""The certificate and its JSON form. `docs/certificate.md` describes the format."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from riskproof import limits
from riskproof.errors import InputError
from riskproof.files import StrPath, without_repeats, write_atomically
from riskproof.limits import Total
from riskproof.reading import Reading
from riskproof.robust.record import Robustness
from riskproof.text import quoted, shorten

FORMAT = 1


Method: TypeAlias = Literal["hoeffding", "kl", "exact", "kl+paired", "exact+paired"]
Moments: TypeAlias = tuple[Decimal, Decimal, Decimal]


class Candidate(
    msgspec.Struct,
    frozen=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    repr_omit_defaults=True,
):
    """One candidate: its errors on the examples, and bounds on its true risk."""

    name: str
    errors: Total
    """Its total loss, or an upper bound on it if `errors_at_least` is given."""
    lower: Decimal
    upper: Decimal
    errors_at_least: Total | None = None
    disagreements: int | None = None
    """On how many examples exactly one of it and the selected candidate is wrong."""
    moments: Moments | None = None
    """Upper bounds on the sums of D², D³ and D⁴; D is the selected one's loss less its own."""

    @property
    def fewest_errors(self) -> Total:
        """A lower bound on its total loss."""
        return self.errors if self.errors_at_least is None else self.errors_at_least

    @property
    def counted(self) -> bool:
        """Whether its total loss is a whole number that is known exactly."""
        return self.fewest_errors == self.errors == int(self.errors)

    def total(self) -> str:
        """Its total loss, as text."""
        most, fewest = (f"{Decimal(total):,f}" for total in (self.errors, self.fewest_errors))
        return most if most == fewest else f"{fewest} to {most}"

    def with_interval(self, lower: Decimal, upper: Decimal) -> "Candidate":
        """The same counts with these bounds."""
        return msgspec.structs.replace(self, lower=lower, upper=upper)

    def check(self, method: Method, examples: int) -> None:
        """Refuse numbers that are out of range, or that the method has no use for."""
        name = quoted(self.name)
        limits.total(f"the errors of {name}", self.errors, 0, examples)
        limits.proportion(f"the lower bound of {name}", self.lower)
        limits.proportion(f"the upper bound of {name}", self.upper)
        if self.errors_at_least is not None:
            limits.total(f"errors_at_least of {name}", self.errors_at_least, 0, self.errors)
        if method.startswith("exact") and any(
            t != int(t) for t in (self.errors, self.fewest_errors)
        ):
            raise InputError(f"the errors of {name} must be whole for the method {method}")
        if self.disagreements is not None:
            limits.whole(f"the disagreements of {name}", self.disagreements, 0, examples)
            if method != "exact+paired":
                raise InputError("only the method exact+paired has disagreements")
        if self.moments is not None:
            for moment, least in zip(self.moments, (0, -examples, 0), strict=True):
                limits.total(f"the moments of {name}", moment, least, examples)
            if method != "kl+paired":
                raise InputError("only the method kl+paired has moments")


class Certificate(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Error counts and the bounds claimed from them. `riskproof.verify` says if they follow."""

    format: int
    method: Method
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

    def check(self) -> None:
        """Refuse a certificate that is not well formed."""
        limits.examples(self.examples)
        limits.tried(self.tried)
        limits.delta(self.delta)
        limits.proportion("eta", self.eta)
        limits.proportion("excess_risk", self.excess_risk)
        limits.candidates(len(self.candidates))
        if self.method.endswith("paired") and self.tried < 2:
            raise InputError(f"the method {self.method} needs tried to be at least 2")
        names: set[str] = set()
        for candidate in self.candidates:
            if candidate.name in names:
                raise InputError(f"two candidates are named {quoted(candidate.name)}")
            names.add(candidate.name)
            candidate.check(self.method, self.examples)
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
        if len(text := self.to_json()) > limits.MAX_CERTIFICATE_BYTES:
            raise InputError(
                f"{path} would be over {limits.MAX_CERTIFICATE_BYTES >> 20} MB, the limit for a "
                "certificate; give the candidates shorter names"
            )
        write_atomically(path, text)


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
        fields = json.loads(content, parse_float=Decimal, object_pairs_hook=without_repeats)
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"its format is {quoted(fields['format'])}; this version reads {FORMAT}"
            )
        certificate = msgspec.convert(fields, Certificate)
        certificate.check()
        return certificate
    except (ValueError, ArithmeticError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid certificate: {shorten(str(error), 200)}") from None
