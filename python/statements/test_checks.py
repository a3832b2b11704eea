"""Every headline theorem passes its checks, and none with a closed form goes without."""

from functools import cache

import pytest

from riskproof.lean.toolchain import PROJECT
from statements.page import COMMAND, PAGE, page
from statements.registry import all_checks, unchecked


@pytest.fixture(scope="module")
def run(library):
    return cache(lambda check: check.run(library))


@pytest.mark.parametrize("check", all_checks(), ids=str)
def test_the_statement_passes(run, check):
    run(check)  # each check makes its own assertions


def test_every_closed_form_has_a_check(library):
    assert unchecked(library) == [], "add checks of these theorems to statements/checks"


def test_the_page_of_theorems_is_up_to_date(library, run):
    current = page(library, {check: run(check) for check in all_checks()})
    assert PAGE.read_text(encoding="utf-8") == current, f"run: {COMMAND}"


def test_the_export_has_every_theorem_of_the_source_where_it_stands(library):
    written = [
        (".".join(path.relative_to(PROJECT).with_suffix("").parts), n, text.split()[1])
        for path in [PROJECT / "Formal/Main.lean", *sorted(PROJECT.glob("Formal/Main/**/*.lean"))]
        for n, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if text.startswith("theorem ")
    ]
    theorems, headlines = library.exported["theorems"], library.exported["headlines"]
    places = (theorems[f"RiskProof.Main.{name}"] for name in library)
    assert written == [(at["module"], at["line"], n) for at, n in zip(places, library, strict=True)]
    assert all(headline["text"].startswith(headline["name"]) for headline in headlines)
