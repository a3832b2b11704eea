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

/-- The axiom audit, the docstring linter and the export. It needs `sources` so that the audit also
runs when a file is added. -/
@[default_target]
lean_lib Audit where
  roots := #[`Formal.Meta]
  globs := #[.submodules `Formal.Meta]
  needs := #[sources]
