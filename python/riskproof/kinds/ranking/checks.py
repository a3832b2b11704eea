"""What `verify` needs of a ranking: see `riskproof.kinds.kind.Checks`."""

from riskproof.kinds.ranking.claims import miscounts, overclaims
from riskproof.kinds.ranking.literal import lean_source
from riskproof.kinds.ranking.search import is_witnessed, searched

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]
