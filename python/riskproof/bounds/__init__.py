"""Numbers only: summaries in, limits out. Python searches here, and Lean's checker tests."""
