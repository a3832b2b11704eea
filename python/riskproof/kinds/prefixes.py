"""Whether histograms count the examples that their candidates are said to have.

At any time, Lean takes a histogram of any first few examples, as a bound from those is true. But
the report shows the candidate's own `examples` and `errors` beside that bound.
"""

from collections.abc import Iterator

from riskproof.bounds.summaries import Histogram, exact
from riskproof.certificate import Envelope
from riskproof.kinds.counts import Counted
from riskproof.samplings.sample import Histograms
from riskproof.text import counted, quoted


def unlike_losses(certificate: Envelope, candidate: Counted) -> Iterator[str]:
    """Describe how a candidate's histogram contradicts its examples or its errors."""
    histogram, name = candidate.histogram, quoted(candidate.name)
    if not isinstance(histogram, Histogram):
        return
    own, total = candidate.examples or certificate.examples, histogram.loss()
    if histogram.examples != own:
        yield f"the histogram of {name} has {counted(histogram.examples, 'example')}, not {own:,}"
    elif total.most < exact(candidate.fewest_errors) or total.least > exact(candidate.errors):
        yield f"the histogram of {name} does not fit its errors"


def unlike_differences(
    certificate: Envelope, differences: Histograms | None, first: Counted, second: Counted
) -> Iterator[str]:
    """Describe differences that are not over the examples that two candidates share."""
    shared = min(each.examples or certificate.examples for each in (first, second))
    if isinstance(differences, Histogram) and differences.examples != shared:
        yield (
            f"the differences of {quoted(first.name)} and {quoted(second.name)} have "
            f"{counted(differences.examples, 'example')}, but the two share {shared:,}"
        )
