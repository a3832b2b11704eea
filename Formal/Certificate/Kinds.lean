import Formal.Certificate.Selection.Sound

/-! Every kind of certificate. The Lean file of a certificate imports this module. -/
