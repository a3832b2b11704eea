"""Showing a report: in the terminal, as a plot, and as HTML."""
