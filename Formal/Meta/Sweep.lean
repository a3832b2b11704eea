import Formal
import Formal.Meta.Audit

/-! `lake build` runs the axiom audit on the whole library by building this file. -/

#audit_imports
#audit
