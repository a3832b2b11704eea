"""An independent second opinion on what the Lean library states.

A proof can be right while its statement is wrong. `export` reads the statements from the compiled
library. `symbolic` turns their closed forms into sympy, and `interpreter` evaluates them whole on
finite models. `checks` holds what is asked of each theorem, and `page` writes
docs/reference/theorems.md.
"""
