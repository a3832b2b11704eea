"""Finding the pinned Lean, and building the part of the library that certificates need."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from riskproof.errors import LeanUnavailable
from riskproof.lean.cache import cached, extend
from riskproof.lean.installation import installed
from riskproof.lean.process import run_step
from riskproof.messages.progress import say

_HERE = Path(__file__).resolve().parent
# A wheel carries the Lean project. In a checkout it is the root.
PROJECT = _HERE / "project" if (_HERE / "project").is_dir() else _HERE.parents[2]
VERSION = (PROJECT / "lean-toolchain").read_text().strip().rpartition(":v")[2]
EVERY_KIND = "Formal.Certificate.Kinds"
STACK_KB = 2**17  # Lean's own 1 GB for each thread is too much where address space is capped
OTHER_PROJECT = ("LEAN_", "LAKE_", "ELAN_TOOLCHAIN")
# The project's own lakefile imports Lake, which a slim Lean lacks. With the same options, lake can
# reuse a checkout's build.
LAKEFILE = b"""\
name = "riskproof"
leanOptions = { autoImplicit = false, linter.missingDocs = true, warningAsError = true }
lean_lib = [{ name = "Formal" }]
"""


@dataclass(frozen=True)
class Toolchain:
    """A folder whose `lake` and `lean` have the pinned version."""

    folder: Path
    build: str
    """What `lake --version` prints. Compiled files only suit the build that made them."""

    def environment(self) -> dict[str, str]:
        """The user's environment, less any settings of another Lean project."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(OTHER_PROJECT)}
        path = os.pathsep.join([str(self.folder), *os.get_exec_path()])
        return inherited | {"PATH": path, "LEAN_STACK_SIZE_KB": str(STACK_KB)}


def find_toolchain(*, slim: bool = False) -> Toolchain:
    """The Lean on PATH if it is the pinned version, or else conda-forge's, installed if need be.

    A `slim` one may be able to do no more than check certificates.
    """
    lake = shutil.which("lake")
    if lake:
        for folder in dict.fromkeys([Path(lake).absolute().parent, Path(lake).resolve().parent]):
            toolchain = _pinned(folder)
            if toolchain:
                return toolchain
    prefix = installed(VERSION, slim=slim)
    toolchain = _pinned(prefix / "bin")
    if toolchain:
        return toolchain
    raise LeanUnavailable(f"the Lean in {prefix} does not run; delete that folder and try again")


_found: dict[Path, Toolchain] = {}


def _pinned(folder: Path) -> Toolchain | None:
    """The folder's toolchain, if it has the pinned version. Once it has, it is not asked again."""
    if not shutil.which("lean", path=folder):
        return None
    if folder in _found:
        return _found[folder]
    try:
        # Under elan, the lean-toolchain file of the working directory picks the version.
        answer = subprocess.run(
            [folder / "lake", "--version"],
            cwd=PROJECT,
            env=Toolchain(folder, build="").environment(),
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
        )
    except OSError:
        return None
    if answer.returncode == 0 and f"(Lean version {VERSION})" in answer.stdout:
        _found[folder] = Toolchain(folder, answer.stdout)
    return _found.get(folder)


def built_library(toolchain: Toolchain, module: str = EVERY_KIND) -> Path:
    """A cached copy of the Lean project with this module built. Other sources get another copy."""
    paths = [PROJECT / name for name in ("lake-manifest.json", "lean-toolchain")]
    paths += sorted((PROJECT / "Formal").rglob("*.lean"))
    sources = {path.relative_to(PROJECT): path.read_bytes() for path in paths}
    sources[Path("lakefile.toml")] = LAKEFILE
    fingerprint = hashlib.sha256(toolchain.build.encode())
    for path, content in sources.items():
        fingerprint.update(path.as_posix().encode() + b"\0" + content + b"\0")

    def build(draft: Path) -> None:
        for path, content in sources.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        if (PROJECT / ".lake/build").is_dir():  # a checkout's own build, which lake revalidates
            shutil.copytree(PROJECT / ".lake/build", draft / ".lake/build")
        _build(toolchain, draft, module)

    library = cached(f"library-{fingerprint.hexdigest()[:16]}", build)
    extend(library, lambda: _is_built(library, module), lambda: _build(toolchain, library, module))
    return library


def _build(toolchain: Toolchain, library: Path, module: str) -> None:
    """Build a module and its imports. Lake resumes a build that was interrupted."""
    command = [str(toolchain.folder / "lake"), "build", f"+{module}"]
    status, log = run_step(
        "Building riskproof's proofs, once", command, cwd=library, env=toolchain.environment()
    )
    if status:
        say(log, end="")
        raise LeanUnavailable("could not build riskproof's proofs; lake's messages are above")
    (library / f"{module}.built").touch()


def _is_built(library: Path, module: str) -> bool:
    return any((library / f"{name}.built").exists() for name in (module, EVERY_KIND))
