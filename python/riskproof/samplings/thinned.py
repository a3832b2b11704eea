"""A fixed benchmark, of which a race saw a random part."""

from riskproof.messages.text import counted
from riskproof.samplings.sampling import Sampling


class Thinned(Sampling):
    """A fixed benchmark, of which a race saw a random part.

    The examples are the whole population, and each came up in an independent random round.
    """

    name = "thinned"
    looks_again = True
    is_benchmark = True

    def description(self) -> str:
        return f"a fixed benchmark of {counted(self.sample.examples, 'example')}"

    def assumption(self) -> str:
        return (
            "Nothing of the examples. The seed was chosen before any result was seen, and no "
            "result depends on when or with which others its example was evaluated."
        )

    def population(self) -> str:
        return "on this benchmark"
