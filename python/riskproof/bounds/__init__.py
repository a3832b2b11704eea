"""Confidence bounds from summaries of a sample. Python searches for them, and Lean tests them."""
