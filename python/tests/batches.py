"""The kernel's verdicts on many certificates, from one run of Lean."""

import re
import subprocess

from riskproof.kinds.selection.literal import lean_source
from riskproof.lean.toolchain import built_library, find_toolchain


def misjudged(certificates, verdict):
    """The certificates on whose witness the checker does not give this verdict."""
    source = "import Formal.Certificate.Kinds\n"
    for n, certificate in enumerate(certificates):
        whole = lean_source(certificate)
        source += f"""namespace C{n}
{whole[whole.index("open RiskProof") : whole.index("theorem header")]}
theorem judged : check certificate witness = {str(verdict).lower()} := by decide +kernel
#print "judged"
end C{n}
"""
    toolchain = find_toolchain()
    library = built_library(toolchain)
    output = subprocess.run(
        [toolchain.folder / "lean", "--stdin", "--threads=1", "-DElab.async=false"],
        cwd=library,
        env=toolchain.environment() | {"LEAN_PATH": str(library / ".lake/build/lib/lean")},
        input=source,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout
    *complaints, rest = re.split(r"^judged\n", output, flags=re.MULTILINE)
    assert not rest
    return [c for c, complaint in zip(certificates, complaints, strict=True) if complaint]
