"""What every kind of certificate has, and its JSON form. See `docs/certificate.md`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

import msgspec

from riskproof import limits
from riskproof.errors import InputError
from riskproof.files import StrPath, without_repeats, write_atomically
from riskproof.reading import Reading
from riskproof.robust.record import Robustness
from riskproof.text import quoted, shorten

FORMAT = 1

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

    reading: Reading | None = None
    robust: Robustness | None = None

    _UNSAVED: ClassVar[tuple[str, ...]] = ()

    def check(self) -> None:
        """Refuse a certificate that is not well formed."""
        limits.examples(self.examples)
        limits.tried(self.tried)
        limits.delta(self.delta)
        if self.robust:
            self.robust.check()

    def to_json(self) -> str:
        """The certificate as JSON, with every decimal as a string."""
        fields = msgspec.to_builtins(self, builtin_types=(Decimal,))
        saved = {key: value for key, value in fields.items() if key not in self._UNSAVED}
        return json.dumps(saved, indent=1, default=lambda number: f"{number:f}") + "\n"

    def save(self, path: StrPath) -> None:
        """Write the certificate to a JSON file, atomically."""
        if len(text := self.to_json()) > limits.MAX_CERTIFICATE_BYTES:
            raise InputError(
                f"{path} would be over {limits.MAX_CERTIFICATE_BYTES >> 20} MB, the limit for a "
                "certificate; give the candidates shorter names"
            )
        write_atomically(path, text)


@contextmanager
def fields_in(path: StrPath) -> Iterator[dict[str, Any]]:
    """The JSON object in a file. A fault that the caller finds in it is laid to the file too."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(limits.MAX_CERTIFICATE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limits.MAX_CERTIFICATE_BYTES:
        raise InputError(f"{path} is over {limits.MAX_CERTIFICATE_BYTES >> 20} MB, the limit")
    try:
        parsed = json.loads(content, parse_float=Decimal, object_pairs_hook=without_repeats)
        fields = msgspec.convert(parsed, dict)
        if fields.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"its format is {quoted(fields['format'])}; this version reads {FORMAT}"
            )
        yield fields
    except (ValueError, ArithmeticError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid certificate: {shorten(str(error), 200)}") from None
