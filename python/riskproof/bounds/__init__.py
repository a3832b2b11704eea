"""From counts to bounds. Python searches for the numbers here, and Lean's checker tests them."""
