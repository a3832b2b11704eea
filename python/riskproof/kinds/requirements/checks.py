"""What `verify` needs of requirements: see `riskproof.kinds.kind.Checks`."""

from riskproof.kinds.requirements.claims import overclaims
from riskproof.kinds.requirements.counting import miscounts
from riskproof.kinds.requirements.literal import lean_source
from riskproof.kinds.requirements.search import is_witnessed, searched

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]
