"""What `verify` needs of a selection: see `riskproof.kinds.kind.Checks`."""

from riskproof.kinds.selection.claims import overclaims
from riskproof.kinds.selection.literal import lean_source
from riskproof.kinds.selection.recount import miscounts
from riskproof.kinds.selection.witness import is_witnessed, searched

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]
