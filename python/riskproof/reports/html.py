"""The report as HTML: a table for notebooks, and a page that needs no other file."""

from __future__ import annotations

from base64 import b64encode
from typing import TYPE_CHECKING

import jinja2

from riskproof.reports import wording
from riskproof.text import printable

if TYPE_CHECKING:
    from riskproof.result import Result

NOTEBOOK_ROWS = 10

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("riskproof.reports"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.globals["wording"] = wording
_TEMPLATES.filters["printable"] = printable


def notebook(result: Result) -> str:
    """The statements and the leading candidates."""
    return _TEMPLATES.get_template("notebook.html").render(result=result, most=NOTEBOOK_ROWS)


def page(result: Result) -> str:
    """The whole report, with the plot and the certificate inside it."""
    from riskproof.reports.plot import image

    svg = image(result, "svg").decode()
    return _TEMPLATES.get_template("page.html").render(
        result=result,
        plot=svg[svg.index("<svg") :],
        certificate=b64encode(result.to_json().encode()).decode(),
    )
