"""The report as HTML: a table for notebooks, and a page that needs no other file."""

from base64 import b64encode

import jinja2

from riskproof.reports.content import Report, leading
from riskproof.text import printable

NOTEBOOK_ROWS = 10

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("riskproof.reports"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["printable"] = printable


def notebook(report: Report) -> str:
    """The statements and the leading candidates."""
    rows = leading(report.table.rows, NOTEBOOK_ROWS)
    return _TEMPLATES.get_template("notebook.html").render(report=report, rows=rows)


def page(report: Report, certificate_json: str) -> str:
    """The whole report, with the plot and the certificate inside it."""
    from riskproof.reports.plot import image

    svg = image(report.intervals, "svg").decode()
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        plot=svg[svg.index("<svg") :],
        certificate=b64encode(certificate_json.encode()).decode(),
    )
