"""The pass rates that `--repeats` can make of an example's repeats: pass@K and pass^K."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

PATTERN = r"pass([@^])([1-9][0-9]{0,5})"


class PassRate(NamedTuple):
    """The chance that any of K attempts at an example succeeds, or that all of them do."""

    attempts: int
    needs_all: bool

    @classmethod
    def named(cls, name: str | None) -> "PassRate | None":
        """The rate with a name such as `pass@5` or `pass^5`. None for any other name."""
        found = re.fullmatch(PATTERN, name or "")
        return None if found is None else cls(int(found[2]), found[1] == "^")

    def __str__(self) -> str:
        return f"pass{'^' if self.needs_all else '@'}{self.attempts}"

    def estimate(self, repeats: int, successes: int) -> Fraction:
        """The share of the sets of K repeats that pass. It is unbiased, and needs K or more."""
        sets = math.comb(repeats, self.attempts)
        if self.needs_all:
            return Fraction(math.comb(successes, self.attempts), sets)
        return 1 - Fraction(math.comb(repeats - successes, self.attempts), sets)
