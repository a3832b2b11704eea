"""What every kind of certificate records of a candidate, and when that is well formed."""

from decimal import Decimal
from typing import TYPE_CHECKING

import msgspec

from riskproof.bounds.statistics import Loss, Statistic
from riskproof.common import validation
from riskproof.common.validation import LossSum
from riskproof.errors import InputError
from riskproof.messages.text import quoted, shorten
from riskproof.results.envelope import Envelope
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms, each_stratum


def check_histograms(
    histograms: Histograms, name: str, certificate: Envelope, statistic: type[Statistic]
) -> None:
    """Refuse histograms that are malformed, or not one for each stratum."""
    listed = len(histograms) if isinstance(histograms, tuple) else None
    if listed != sampling_of(certificate).histograms:
        raise InputError(f"{name} must be a list with one for each layer, or one if there are none")
    counts_cells = sampling_of(certificate).counts_cells
    for histogram in each_stratum(histograms):
        if bool(histogram.cells) != counts_cells:
            raise InputError(f"{name} must have cells if the metric is a ratio, and otherwise bins")
        statistic.check(histogram, name, certificate.examples)


class Counted(
    msgspec.Struct,
    frozen=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    repr_omit_defaults=True,
):
    """A candidate and its losses. A kind's candidate declares the other fields in its turn."""

    name: str
    errors: LossSum
    """Its total loss, or an upper bound on it if `errors_at_least` is given."""

    if TYPE_CHECKING:

        @property
        def errors_at_least(self) -> LossSum | None: ...
        @property
        def histogram(self) -> Histograms | None: ...
        @property
        def examples(self) -> int | None: ...

    @property
    def fewest_errors(self) -> LossSum:
        """A lower bound on its total loss."""
        return self.errors if self.errors_at_least is None else self.errors_at_least

    @property
    def is_whole(self) -> bool:
        """Whether its total loss is a whole number that is known exactly."""
        return self.fewest_errors == self.errors == int(self.errors)

    def all_histograms(self) -> list[Histograms]:
        """The histograms of its losses, and of its differences from other candidates."""
        return [] if self.histogram is None else [self.histogram]

    def total(self) -> str:
        """Its total loss, as text."""
        return total_text(self.fewest_errors, self.errors)

    def check_well_formed(self, certificate: Envelope) -> None:
        """Refuse numbers that are out of range."""
        name = quoted(self.name)
        if self.examples is not None:
            validation.whole(f"the examples of {name}", self.examples, 1, certificate.examples)
        validation.total(
            f"the errors of {name}", self.errors, 0, self.examples or certificate.examples
        )
        if self.errors_at_least is not None:
            validation.total(f"errors_at_least of {name}", self.errors_at_least, 0, self.errors)
        if self.histogram is not None:
            described = f"the histogram of {name}"
            check_histograms(self.histogram, described, certificate, Loss)

    def check_losses(self, certificate: Envelope) -> None:
        """Refuse counts that give no interval by the certificate's method."""
        name = quoted(self.name)
        whole = all(t == int(t) for t in (self.errors, self.fewest_errors))
        if self.histogram is None and certificate.layers:
            raise InputError(f"with layers, {name} must have a histogram")
        if self.histogram is None and certificate.method.startswith("exact") and not whole:
            raise InputError(
                f"the errors of {name} must be whole for the method {certificate.method}"
            )


def total_text(fewest: LossSum, most: LossSum) -> str:
    """A total loss as text, which is a range if the total is not known exactly."""
    low, high = (f"{Decimal(total):,f}" for total in (fewest, most))
    return high if low == high else f"{low} to {high}"


def too_strong(claim: str, claimed: Decimal, supported: Decimal) -> str:
    """The message for a claim that is stronger than the counts support."""
    said, due = shorten(f"{claimed:f}"), shorten(f"{supported:f}")
    return f"{claim} is {said}, but the counts support only {due}"


def check_names(candidates: tuple[Counted, ...], certificate: Envelope) -> set[str]:
    """Check each candidate, and return their names, which must differ."""
    validation.candidates(len(candidates))
    sampling = sampling_of(certificate)
    sampling.check_listed(len(candidates))
    names: set[str] = set()
    for candidate in candidates:
        if candidate.name in names:
            raise InputError(f"two candidates are named {quoted(candidate.name)}")
        names.add(candidate.name)
        candidate.check_well_formed(certificate)
        sampling.check_counts(candidate)
    if all(c.examples not in (None, certificate.examples) for c in candidates):
        raise InputError("some candidate must have all of the certificate's examples")
    return names
