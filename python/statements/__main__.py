"""Run every check, and write docs/reference/theorems.md."""

from riskproof.lean.toolchain import find_toolchain
from statements.export import export
from statements.page import PAGE, page
from statements.registry import all_checks

if __name__ == "__main__":
    library = export(find_toolchain())
    reports = {check: check.run(library) for check in all_checks()}
    PAGE.write_text(page(library, reports), encoding="utf-8", newline="\n")
