"""Numbers only: summaries in, bounds out. Python searches here, and Lean's checker tests."""
