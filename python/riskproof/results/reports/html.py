"""The report as HTML: a view for notebooks, and a page that needs no other file."""

from base64 import b64encode

import jinja2

from riskproof.messages.text import printable
from riskproof.results.reports.content import Report, brief

NOTEBOOK_ROWS = 20

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("riskproof.results.reports"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["printable"] = printable


def notebook(report: Report, *, plotted: bool) -> str:
    """The statements, the leading rows and the plot. As an image, its styles stay its own."""
    tables = [(s.table, brief(s.table, NOTEBOOK_ROWS)) for s in report.findings.sections]
    plot = b64encode(_svg(report)).decode() if plotted else None
    return _TEMPLATES.get_template("notebook.html").render(report=report, tables=tables, plot=plot)


def page(report: Report, certificate_json: str) -> str:
    """The whole report, with the plot and the certificate inside it."""
    svg = _svg(report).decode()
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        plot=svg[svg.index("<svg") :],
        certificate=b64encode(certificate_json.encode()).decode(),
    )


def _svg(report: Report) -> bytes:
    """The report's plot as SVG."""
    from riskproof.results.reports.plot import image

    return image(report.findings, "svg")
