"""Reading an input as the verbs do, with no search after it."""

from riskproof.api.loading import Request, load
from riskproof.inputs.reading import Reading


def load_losses(data, reading=None, *, X=None, anytime=False, **keywords):
    """The losses, and the reading with its schema. The keywords replace those of `reading`."""
    request = Request(data, keywords, features=X)
    return load(request, reading or Reading(), lambda *found: found[:2], anytime, "selection")
