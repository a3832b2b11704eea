"""What `verify` needs of a comparison: see `riskproof.kinds.kind.Checks`."""

from riskproof.kinds.comparison.claims import miscounts, overclaims
from riskproof.kinds.comparison.literal import lean_source
from riskproof.kinds.comparison.search import is_witnessed, searched

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]
