"""The statistical choices that a caller makes."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self, TypeAlias, get_args

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import quoted, quoted_list

MethodName: TypeAlias = Literal["auto", "exact", "kl", "hoeffding"]
METHODS = get_args(MethodName)


@dataclass(frozen=True)
class Settings:
    """The statistical choices, which must be made before the results are seen."""

    method: str
    delta: Decimal
    eta: Decimal
    tried: int | None
    anytime: bool = False
    """Whether the result must hold however often it is looked at."""
    pool: int | None = None
    """If so, the most examples that could ever be used, if that is known."""

    @property
    def takes_means(self) -> bool:
        """Whether the method holds for a mean of any losses, and needs nothing else of them."""
        return self.method in ("kl", "hoeffding")

    @classmethod
    def read(
        cls,
        method: str,
        delta: validation.Number,
        eta: validation.Number,
        tried: int | None,
        anytime: bool = False,
    ) -> Self:
        """Check a caller's arguments."""
        if method not in METHODS:
            raise InputError(f"method must be one of {quoted_list(METHODS)}, not {quoted(method)}")
        tried = None if tried is None else validation.tried(tried)
        return cls(
            method, validation.delta(delta), validation.proportion("eta", eta), tried, bool(anytime)
        )
