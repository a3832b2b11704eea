"""A certificate together with what happened in this run."""

from riskproof.certificate import Certificate
from riskproof.report import render


class Result(Certificate, frozen=True):
    """What `certify`, `bound` and `verify` return. It prints as the report.

    It has the fields of its `Certificate` and three more. They are never saved, because a file
    cannot vouch for its own checking.
    """

    verified: bool = False
    """Whether Lean's kernel checked the claims."""
    counted: bool = False
    """Whether the errors were counted from data, and not taken as given."""
    notes: tuple[str, ...] = ()
    """How the data was read: columns left out, empty predictions and the like."""

    @classmethod
    def of(
        cls,
        certificate: Certificate,
        *,
        verified: bool = False,
        counted: bool = False,
        notes: tuple[str, ...] = (),
    ) -> "Result":
        """Attach the outcome of a run to a certificate."""
        fields = {name: getattr(certificate, name) for name in Certificate.__struct_fields__}
        return cls(**fields, verified=verified, counted=counted, notes=notes)

    def __repr__(self) -> str:
        return render(self, verified=self.verified, counted=self.counted, notes=self.notes)
