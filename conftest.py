"""Fixtures shared by the package's tests and the end-to-end tests."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from riskproof.errors import LeanUnavailable
from riskproof.lean.process import run_step
from riskproof.lean.toolchain import PROJECT, built_library, find_toolchain

sys.path.append(str(PROJECT / "python/tests"))
pytest.register_assert_rewrite("statements")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

SUITES = {PROJECT, PROJECT / "python", PROJECT / "tests"}
SLOW = ("tests", "python/statements")
"""The folders whose tests start whole processes, or build or run much of Lean."""


def pytest_configure(config):
    config.addinivalue_line("markers", 'slow: takes seconds or minutes; -m "not slow" skips it')


def pytest_xdist_auto_num_workers(config):
    """A whole suite runs on every core. For less, starting the workers would not pay."""
    is_whole_suite = any(Path(argument).resolve() in SUITES for argument in config.args)
    return os.cpu_count() if is_whole_suite else 0


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Build the checkout and the cache before workers start, so that they only read both."""
    if hasattr(session.config, "workerinput") or not session.config.getoption("numprocesses"):
        return
    with suppress(LeanUnavailable):  # each test that needs Lean fails with the cause
        toolchain = find_toolchain()
        command = [str(toolchain.folder / "lake"), "build"]
        run_step("Building the library", command, cwd=PROJECT, env=toolchain.environment())
        built_library(toolchain)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(item.path.is_relative_to(PROJECT / path) for path in SLOW):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def toolchain():
    """The pinned Lean, installed if need be."""
    return find_toolchain()


@pytest.fixture(scope="session")
def lake(toolchain):
    """Run lake, in the checkout unless told otherwise."""

    def run(*arguments, cwd=PROJECT, input=None):
        return subprocess.run(
            [toolchain.folder / "lake", *arguments],
            cwd=cwd,
            env=toolchain.environment(),
            input=input,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    return run


@pytest.fixture(scope="session")
def library(toolchain):
    """What the Lean library states, exported from a fresh build."""
    from statements.export import export

    return export(toolchain)


@pytest.fixture
def unproved(monkeypatch):
    """Collects what would go to the kernel, as starting Lean for each is slow. See `batches.py`."""
    monkeypatch.setattr("riskproof.api.proving.prove", (certificates := []).append)
    return certificates


@pytest.fixture
def short_exact_tests(monkeypatch):
    """Leaves each certificate a fiftieth of its exact tests, which take the kernel seconds."""
    monkeypatch.setattr("riskproof.kinds.kernel.Budget.STEPS", 300)
