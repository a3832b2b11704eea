"""The code blocks and links of the README, the changelog, the manual and the benchmarks."""

import re
from typing import NamedTuple

from riskproof.lean.toolchain import PROJECT


def _pages(pattern):
    return sorted(path.relative_to(PROJECT).as_posix() for path in PROJECT.glob(pattern))


MANUAL = _pages("docs/**/*.md")
PAGES = ["README.md", "CHANGELOG.md", *MANUAL, *_pages("benchmarks/*.md")]
FENCED = re.compile(r'^```(\w+)(?: title="([^"]*)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    file: str  # the name under which the page asks you to save it, or ""
    text: str


def read(page):
    return (PROJECT / page).read_text(encoding="utf-8")


def blocks(page):
    return [Block(*found) for found in FENCED.findall(read(page))]


def code(page, *languages):
    """The text of each block in one of these languages."""
    return [block.text for block in blocks(page) if block.language in languages]


def broken_links(page):
    """The links within the project that lead to no file, or to no heading of a page."""
    broken = []
    for link in re.findall(r"\]\((?!http)([^)]+)\)", _prose(page)):
        path, _, anchor = link.partition("#")
        target = (PROJECT / page).parent / path if path else PROJECT / page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in _anchors(target)
        ):
            broken.append(link)
    return broken


def _prose(page):
    return FENCED.sub("", read(page))


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
