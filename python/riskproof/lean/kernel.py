"""Running Lean's kernel on a certificate."""

import re
import subprocess
import sys

from riskproof.certificate import Certificate
from riskproof.errors import CertificateRejected, LeanUnavailable
from riskproof.lean.source import lean_source
from riskproof.lean.toolchain import built_library, find_toolchain
from riskproof.text import shorten

TIME_LIMIT_SECONDS = 900
SLOW_CANDIDATES = 1000
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
# The two ways in which `decide +kernel` says that the checker returned false.
REFUTED = re.compile(r"= true is false|\(kernel\) application type mismatch")


def check(certificate: Certificate) -> None:
    """Return only if Lean proved the certificate's guarantee from the standard axioms."""
    toolchain = find_toolchain()
    library = built_library(toolchain)
    if len(certificate.candidates) > SLOW_CANDIDATES:
        print(f"Checking {len(certificate.candidates):,} candidates in Lean.", file=sys.stderr)
    try:
        run = subprocess.run(
            [toolchain.folder / "lean", "--stdin"],
            input=lean_source(certificate),
            cwd=library,
            env=toolchain.environment() | {"LEAN_PATH": str(library / ".lake/build/lib/lean")},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
        )
    except OSError as error:
        raise LeanUnavailable(f"could not run Lean: {error}") from None
    except subprocess.TimeoutExpired:
        raise LeanUnavailable(f"Lean gave no verdict in {TIME_LIMIT_SECONDS} seconds") from None

    axioms = re.fullmatch(
        r"(?:checked \d+\n)*'guarantee' depends on axioms: \[(.*)\]\s*", run.stdout
    )
    if run.returncode == 0 and axioms and set(axioms[1].split(", ")) <= STANDARD_AXIOMS:
        return
    output = " ".join((run.stdout + run.stderr).split())
    if REFUTED.search(output):
        raise CertificateRejected("certificate rejected: Lean's checker does not accept its claims")
    raise LeanUnavailable(
        f"Lean gave no verdict (exit status {run.returncode}): {shorten(output, 300)}; "
        f"if {library} is damaged, delete it and try again"
    )
