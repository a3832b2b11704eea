"""What the samplings of clusters share. The examples of one cluster may depend on each other."""

from riskproof.errors import InputError
from riskproof.messages.text import counted, quoted
from riskproof.samplings.sample import Counts
from riskproof.samplings.sampling import Sampling


class Clusters(Sampling):
    """Examples in clusters, which are the independent units."""

    @property
    def clusters(self) -> int:
        """How many clusters there are."""
        assert self.sample.clusters is not None
        return self.sample.clusters

    def check_counts(self, candidate: Counts) -> None:
        if self._lacks(candidate):
            raise InputError(f"with clusters, {quoted(candidate.name)} must have every example")

    def description(self) -> str:
        examples = counted(self.sample.examples, "example")
        return f"{examples} in {counted(self.clusters, 'cluster')}, which are the independent units"

    def assumption(self) -> str:
        return f"{self._draws()} All candidates were fixed before seeing the examples."

    def _draws(self) -> str:
        """What the theorem assumes of the clusters, in whole sentences."""
        return (
            "The clusters are independent draws from the population of interest, though the "
            "examples within one may depend on each other."
        )

    def fresh_examples(self) -> str:
        return "fresh examples, in clusters like these,"


class ClustersAtAnyTime(Clusters):
    """Clusters that come one after another, and are looked at as often as one likes."""

    looks_again = True

    def description(self) -> str:
        return f"{super().description()}; the result holds whenever you stop between clusters"

    def assumption(self) -> str:
        return (
            f"{self._draws()} Each cluster was complete when it was first seen, new ones are only "
            "added at the end, and all candidates were fixed before the first look."
        )
