"""Reading goes one way: readers yield tables, tables become losses, and neither knows of bounds."""

import re
from pathlib import Path

import pytest

import riskproof

PLUMBING = {"errors", "files", "limits", "progress", "reading", "shards", "text"}
MAY_IMPORT = {
    "losses.py": PLUMBING,
    "tables/*.py": {*PLUMBING, "losses", "tables"},
    "readers/*.py": {*PLUMBING, "tables", "readers"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    source = "".join(p.read_text("utf-8") for p in Path(riskproof.__file__).parent.glob(layer))
    imported = set(re.findall(r"from riskproof(?:\.| import )(\w+)", source))
    assert set() < imported <= MAY_IMPORT[layer]
