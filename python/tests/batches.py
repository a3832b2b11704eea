"""The kernel's verdicts on many certificates, from one run of Lean."""

import re
import subprocess

from riskproof.kinds import kind_of
from riskproof.lean.toolchain import built_library, find_toolchain


def _judgement(certificate, verdict):
    """Its definitions, and one theorem in place of all the checks that its own file makes."""
    whole = kind_of(certificate).checks().lean_source(certificate)
    source = whole[whole.index("open RiskProof") : whole.index("section\ntheorem header")]
    checks = "check certificate witness"
    if joint := re.search(r"JointGuarantee (\S+)", whole):
        source += whole[whole.index("noncomputable def groups") : whole.index("theorem groups_ok")]
        checks += " && groups.all (fun group => check group.1 group.2) && "
        checks += f"Decimal.ble (.sum (certificate.delta :: groups.map (·.1.delta))) {joint[1]}"
    return f"{source}theorem judged : ({checks}) = {str(verdict).lower()} := by decide +kernel"


def misjudged(certificates, verdict):
    """The certificates on whose witness the checker does not give this verdict."""
    assert certificates, "there is nothing to judge"
    return _failing(certificates, [_judgement(each, verdict) for each in certificates])


def refuted(claims):
    """The propositions, in Lean, that the kernel does not find true."""
    assert claims, "there is nothing to judge"
    theorems = [f"open RiskProof\ntheorem judged : {each} := by decide +kernel" for each in claims]
    return _failing(claims, theorems)


def _failing(subjects, judgements):
    source = "import Formal.Certificate.Kinds\n" + "".join(
        f'namespace C{n}\n{judgement}\n#print "judged"\nend C{n}\n'
        for n, judgement in enumerate(judgements)
    )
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
    return [c for c, complaint in zip(subjects, complaints, strict=True) if complaint]
