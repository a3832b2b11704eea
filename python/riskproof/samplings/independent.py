"""Independent examples."""

from riskproof.samplings.sampling import DRAWS, FIXED, Sampling


class Independent(Sampling):
    """A fixed number of independent draws from one population."""

    name = "independent"
    is_plain = True

    def assumption(self) -> str:
        return f"{DRAWS}, and {FIXED}."
