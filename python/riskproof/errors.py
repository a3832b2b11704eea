"""The errors that riskproof raises, each with its exit status."""

from typing import ClassVar

from riskproof.messages.keywords import with_keywords


class RiskproofError(Exception):
    """Base class of riskproof's errors."""

    status: ClassVar[int]

    @property
    def in_shell(self) -> str:
        """The message as it was written, with the flags of the command line."""
        return super().__str__()

    def __str__(self) -> str:
        return with_keywords(self.in_shell)


class CertificateRejected(RiskproofError):
    """A well-formed certificate claims more than its counts, or the data, support."""

    status = 1


class InputError(RiskproofError, ValueError):
    """The data, a certificate or an argument is malformed, ambiguous or past a limit."""

    status = 2


class LeanUnavailable(RiskproofError):
    """Lean could not be set up, or stopped without a verdict."""

    status = 3


class RiskTooHigh(RiskproofError):
    """A release gate failed: the risk or the regression could be larger than it allows."""

    status = 4


class Undecided(RiskTooHigh):
    """A gate on requirements did not pass, as the examples show neither a pass nor a failure."""

    status = 5
