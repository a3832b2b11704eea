"""What every kind of certificate has, and its JSON form. See `docs/reference/certificate.md`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

import msgspec

from riskproof.common import validation
from riskproof.common.files import StrPath, without_repeats, write_atomically
from riskproof.common.versions import format_of
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.messages.text import printable_json, shorten
from riskproof.robust.record import Robustness
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import SamplingName, StratumSize

_FIRST = ("format", "kind", "sampling")
_digits = "{:f}".format
_encode = json.JSONEncoder(default=_digits).encode

Method: TypeAlias = Literal["hoeffding", "kl", "exact", "kl+paired", "exact+paired"]


class _Opening(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The keys that go before a kind's own. msgspec puts keyword-only ones after them."""

    format: int
    method: Method
    examples: int
    tried: int
    delta: Decimal


class Envelope(_Opening, frozen=True, kw_only=True):
    """The plan, and what was counted. A kind's record adds its counts and claims."""

    kind: str | None = None
    """The question that it answers. Format 1 names none: it is a selection."""
    sampling: SamplingName | None = None
    """How the examples are drawn. In format 1, independently."""
    layers: tuple[StratumSize, ...] = ()
    """The parts of the sample that are counted apart: groups, or clusters of like size."""
    strata: tuple[StratumSize, ...] = ()
    """The parts of the sample that were dealt into blocks, unless they are the `layers`."""
    blocks: int | None = None
    """How many blocks the examples were dealt into."""
    clusters: int | None = None
    """How many there are."""
    cluster_size: int | None = None
    """The most examples that any cluster could have, if that was fixed beforehand."""
    pool: int | None = None
    """At any time, the most examples that could ever be used, if that was fixed beforehand."""
    reading: Reading | None = None
    robust: Robustness | None = None

    _UNSAVED: ClassVar[tuple[str, ...]] = ()
    ABOUT_A_BENCHMARK: ClassVar[bool] = False
    """Whether its claims are about its own examples, and not about a population."""

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        rules = format_of(self.format)
        if any((name is not None) != rules.names_kind for name in (self.kind, self.sampling)):
            raise InputError("every format but 1 must name a kind and a sampling, and 1 names none")
        if self.method == "kl+paired" and not rules.has_moments:
            raise InputError("only format 1 has the method kl+paired")
        validation.examples(self.examples)
        validation.tried(self.tried)
        validation.delta(self.delta)
        self._check_sampling()
        if self.reading:
            self.reading.check()
        if self.robust:
            self.robust.check()
            if self.reading:
                raise InputError("robust losses are counted from models, so they have no reading")

    def _check_sampling(self) -> None:
        """Refuse a sampling that no theorem covers for this kind and method."""
        sampling = sampling_of(self)
        if sampling.is_benchmark != self.ABOUT_A_BENCHMARK:
            raise InputError(f"no theorem covers a {self.kind} with the sampling {sampling.name}")
        if not sampling.is_plain and (self.robust or not self.method.startswith("exact")):
            raise InputError(f"the sampling {sampling.name} needs an exact method and plain losses")
        sampling.check()

    def to_json(self) -> str:
        """The certificate as JSON, with every decimal as a string."""
        fields = msgspec.to_builtins(self, builtin_types=(Decimal,))
        keys = [key for key in fields if key not in self._UNSAVED]
        if not format_of(self.format).has_line_per_record:
            saved = {key: fields[key] for key in keys}
            return printable_json(json.dumps(saved, indent=1, default=_digits) + "\n")
        keys.sort(key=lambda key: (key not in _FIRST, key == "witness"))
        members = ",\n".join(f' "{key}": {_lines(fields[key])}' for key in keys)
        return printable_json("{\n" + members + "\n}\n")

    def save(self, path: StrPath) -> None:
        """Write the certificate to a JSON file, atomically, unless `verify` could not read it."""
        self.check_well_formed()
        text = self.to_json()
        if len(text) > validation.MAX_CERTIFICATE_BYTES:
            raise InputError(
                f"{path} would be over {validation.MAX_CERTIFICATE_BYTES >> 20} MB, the limit for "
                "a certificate; give the candidates shorter names"
            )
        write_atomically(path, text)


def _lines(value: object) -> str:
    """A value as JSON. A list of records has a line for each."""
    if isinstance(value, tuple) and value and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(map(_encode, value)) + "\n ]"
    return _encode(value)


@contextmanager
def fields_in(path: StrPath) -> Iterator[dict[str, Any]]:
    """The JSON object in a file. A fault that the caller finds in it is laid to the file too."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(validation.MAX_CERTIFICATE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > validation.MAX_CERTIFICATE_BYTES:
        raise InputError(f"{path} is over {validation.MAX_CERTIFICATE_BYTES >> 20} MB, the limit")
    try:
        parsed = json.loads(content, parse_float=Decimal, object_pairs_hook=without_repeats)
        fields = msgspec.convert(parsed, dict)
        if isinstance(fields.get("format"), int):
            format_of(fields["format"])  # a later format may have keys that this version lacks
        yield fields
    except (ValueError, ArithmeticError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid certificate: {shorten(str(error), 200)}") from None
