import Formal
import Formal.Meta.Docstrings
import Formal.Meta.Export

/-! `lake build` runs the axiom audit and the docstring linter by building this file. -/

#audit_library
#lint_docstrings
