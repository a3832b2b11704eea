"""Showing a result: in the terminal, as a plot, and as HTML."""
