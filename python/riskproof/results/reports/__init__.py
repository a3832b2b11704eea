"""Showing a report: in the terminal, as Markdown, as a plot, and as HTML."""
