import Lake
open Lake DSL

package riskproof where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`linter.missingDocs, true⟩, ⟨`warningAsError, true⟩]

@[default_target]
lean_lib Formal

input_dir sources where
  path := "Formal"
  filter := .extension "lean"
  text := true

/-- The axiom audit. It needs `sources` so that it also runs when a file is added. -/
@[default_target]
lean_lib Audit where
  roots := #[`Formal.Meta.Audit, `Formal.Meta.Sweep]
  needs := #[sources]
