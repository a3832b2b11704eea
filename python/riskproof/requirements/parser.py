"""The grammar of requirements. Text is only ever matched against it, and never evaluated.

requirement = measure (">=" | "<=") target
measure     = name | ("mean" | "median" | "p" percentile) "(" name ")"
target      = ["+" | "-"] number | multiple [("+" | "-") number]
multiple    = "baseline" | number "*" "baseline" | "baseline" "*" number
number      = decimal ["%"]
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Literal

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import quoted
from riskproof.requirements.mistakes import mistake, unknown_name
from riskproof.requirements.records import BUILT_IN_METRICS, Measure, Requirement, plain, shifted
from riskproof.requirements.tokens import Token, tokenize

MAX_LENGTH = 1000
MAX_NAME_LENGTH = 400
"""Short enough that a canonical text, which may double every quote, is within `MAX_LENGTH`."""
_PERCENTILE = re.compile(r"p([0-9]{1,2}(?:\.[0-9]{1,6})?)")
_EXACT = Context(prec=4 * validation.MAX_PLACES)


def parse_requirement(text: str, available: Collection[str] | None = None) -> Requirement:
    """Read a requirement. If the input's metrics are given as `available`, it must name one.

    >>> print(parse_requirement("latency<=baseline*1.10"))
    latency <= 1.1 * baseline
    """
    parser = _Parser(text, available)
    requirement = parser.requirement()
    parser.finish("the requirement should end here; give each requirement on its own")
    return requirement


def parse_measure(text: str, available: Collection[str] | None = None) -> Measure:
    """Read the left side of a requirement alone, as an objective is written.

    >>> parse_measure("p95(latency)")
    Measure(name='latency', quantile=Decimal('0.95'), built_in=False)
    """
    parser = _Parser(text, available)
    measure = parser.measure()
    parser.finish("expected one metric; a name with spaces or signs goes in double quotes")
    return measure


@dataclass(frozen=True)
class _Number:
    """A number in a requirement, and where it was written."""

    value: Decimal
    percent: bool
    token: Token


class _Parser:
    """A cursor over the tokens, with one method for each rule of the grammar."""

    def __init__(self, text: str, available: Collection[str] | None) -> None:
        if not isinstance(text, str):
            raise InputError(f"expected text, such as 'recall >= 0.9', not {quoted(text)}")
        if len(text) > MAX_LENGTH:
            raise InputError(f"a requirement may have at most {MAX_LENGTH:,} characters")
        self.text = text
        self.available = available
        self.tokens = tokenize(text)
        self.position = 0
        self.name_token = self.tokens[0]

    @property
    def next(self) -> Token:
        """The token that is to be read next."""
        return self.tokens[self.position]

    def take(self) -> Token:
        """Return the next token, and move past it."""
        token = self.next
        self.position += 1
        return token

    def take_sign(self, sign: str) -> bool:
        """Move past this sign if it comes next, and say whether it did."""
        found = self.next.kind == "sign" and self.next.value == sign
        if found:
            self.take()
        return found

    def error(self, problem: str, token: Token | None = None) -> InputError:
        """The error for a problem at a token, by default the next."""
        return mistake(self.text, token or self.next, problem, self.available)

    def finish(self, problem: str) -> None:
        """Check that no text is left, and then that the input has the metric."""
        if self.next.kind != "end":
            raise self.error(problem)
        name = self.name_token.value
        if self.available is not None and name not in self.available:
            raise self.error(unknown_name(name, self.available), self.name_token)

    def requirement(self) -> Requirement:
        """Read a measure, a comparison and a target."""
        measure = self.measure()
        comparison = self.comparison()
        start = self.next
        factor = self.multiple()
        if factor is None:
            return self.fixed_target(measure, comparison)
        if measure.quantile is not None:
            raise self.error("a quantile is compared with a number, not with the baseline", start)
        return Requirement(measure, comparison, self.margin(factor), factor)

    def measure(self) -> Measure:
        """Read a name, or a quantile of one."""
        first = self.name()
        if first.kind != "word" or not self.take_sign("("):
            built_in = first.kind == "word" and first.value in BUILT_IN_METRICS
            return Measure(first.value, built_in=built_in)
        quantile = self.quantile(first)
        column = self.name()
        if not self.take_sign(")"):
            raise self.error("expected ')'; a name with spaces or signs goes in double quotes")
        return Measure(column.value, quantile)

    def name(self) -> Token:
        """Read a word or a quoted name."""
        token = self.next
        if token.kind == "sign" and token.value in "\"'`":
            raise self.error("this quote is never closed")
        if token.kind not in ("word", "quoted") or not token.value:
            raise self.error("expected the name of a metric or a column, as in 'recall >= 0.9'")
        if len(token.value) > MAX_NAME_LENGTH:
            raise self.error(f"a name may have at most {MAX_NAME_LENGTH} characters")
        self.name_token = token
        return self.take()

    def quantile(self, function: Token) -> Decimal | None:
        """The share that a function's name stands for, or None for the mean."""
        if function.value == "mean":
            return None
        if function.value == "median":
            return Decimal("0.5")
        percentile = _PERCENTILE.fullmatch(function.value)
        if percentile is None or Decimal(percentile[1]) == 0:
            raise self.error(
                "expected mean, median, or a percentile above p0 and below p100, such as p95; "
                "a name with brackets goes in double quotes",
                function,
            )
        return shifted(Decimal(percentile[1]), -2)

    def comparison(self) -> Literal[">=", "<="]:
        """Read `>=` or `<=`."""
        if self.take_sign(">="):
            return ">="
        if self.take_sign("<="):
            return "<="
        if self.next.kind == "end":
            raise self.error(
                "expected >= or <=, and a target; in a shell, put the whole requirement in quotes"
            )
        if self.next.kind == "sign" and self.next.value[0] in "<>=!":
            raise self.error("the comparison must be >= or <=")
        raise self.error("expected >= or <=; a name with spaces or signs goes in double quotes")

    def multiple(self) -> Decimal | None:
        """The baseline's factor. If the target is fixed, this is None and nothing is taken."""
        if self.next.kind == "baseline":
            self.take()
            return self.positive(self.number()) if self.take_sign("*") else Decimal(1)
        if self.next.kind != "number":
            return None
        start = self.position
        factor = self.number()
        if not self.take_sign("*"):
            self.position = start
            return None
        if self.next.kind != "baseline":
            raise self.error("expected the word baseline")
        self.take()
        return self.positive(factor)

    def positive(self, factor: _Number) -> Decimal:
        """The value of a factor, which is refused if it is zero."""
        if factor.value == 0:
            raise self.error("the baseline's factor must be above 0", factor.token)
        return factor.value

    def fixed_target(self, measure: Measure, comparison: Literal[">=", "<="]) -> Requirement:
        """Read a target that does not depend on the baseline."""
        if self.next.kind in ("word", "quoted", "end"):
            raise self.error("expected a number, or the word baseline, which --baseline names")
        sign = self.plus_or_minus()
        number = self.number()
        if self.next.kind in ("word", "baseline") and self.next.start == number.token.end:
            raise self.error("a number takes no unit: it is in the units of its metric")
        if self.next.value == "," and self.tokens[self.position + 1].kind == "number":
            raise self.error("a number takes no comma: write 0.5, or 1500")
        offset = _EXACT.minus(number.value) if sign == "-" else number.value
        return Requirement(measure, comparison, offset, percent=number.percent)

    def margin(self, factor: Decimal) -> Decimal:
        """What is added to the baseline's multiple."""
        sign = self.plus_or_minus()
        if sign is None:
            return Decimal(0)
        number = self.number()
        offset = _EXACT.minus(number.value) if sign == "-" else number.value
        if number.percent:
            raise self.error(_two_readings(factor, offset), number.token)
        return offset

    def plus_or_minus(self) -> str | None:
        """Read `+` or `-`, if one comes next."""
        for sign in "+-":
            if self.take_sign(sign):
                return sign
        return None

    def number(self) -> _Number:
        """Read a number, and any percent sign after it."""
        if self.next.kind != "number":
            raise self.error("expected a number, such as 0.9 or 90%")
        token = self.take()
        percent = self.take_sign("%")
        value = validation.as_decimal(token.value)
        places = validation.MAX_PLACES - 2 if percent else validation.MAX_PLACES
        if not (value.is_finite() and value.adjusted() < validation.MAX_PLACES):
            raise self.error(f"a number must be below 1e{validation.MAX_PLACES}", token)
        if int(value.as_tuple().exponent) < -places:
            raise self.error(f"this number may have at most {places} decimal places", token)
        if percent:
            value = shifted(value, -2)
        return _Number(Decimal(plain(value)), percent, token)


def _two_readings(factor: Decimal, offset: Decimal) -> str:
    """The problem with `baseline - 2%`, and how to write each thing that it could mean."""
    anything = Measure("")
    in_points = Requirement(anything, ">=", offset, factor)
    relative = Requirement(anything, ">=", Decimal(0), _EXACT.add(factor, offset))
    return (
        "a percentage here could be points or a share of the baseline; "
        f"write '{in_points.target}' or '{relative.target}'"
    )
