import Formal.Meta.Audit

/-!
# The docstring linter

Lean's `linter.missingDocs` covers definitions, structures and their fields. It passes over
theorems, instances and modules, so `#lint_docstrings` covers those too.
-/

namespace RiskProof.Meta

open Lean Elab Command

/-- Whether `name` is a public theorem or instance that stands in the source. A generated one has no
position of its own, or one inside the declaration that it comes from. -/
def needsDocstring (name : Name) (declarations : Array DeclarationRange) : CommandElabM Bool := do
  let env ← getEnv
  let some ranges := declRangeExt.find? env name | return false
  let generated := declarations.any fun outer =>
    outer.pos.lt ranges.range.pos && !outer.endPos.lt ranges.range.endPos
  return !generated && !isPrivateName name && !env.isProjectionFn name &&
    (wasOriginallyTheorem env name || Meta.isInstanceCore env name)

/-- Fail if an imported module of the project, or a public theorem or instance of one, has no
docstring. -/
elab "#lint_docstrings" : command => do
  let env ← getEnv
  for module in env.header.moduleNames, data in env.header.moduleData do
    unless (`Formal).isPrefixOf module do continue
    if (getModuleDoc? env module).all (·.isEmpty) then logError m!"{module} has no module docstring"
    let ranges := data.constNames.filterMap fun name => (declRangeExt.find? env name).map (·.range)
    for name in data.constNames do
      if (← findDocString? env name).isNone && (← needsDocstring name ranges) then
        logError m!"{name} has no docstring, in {module}"

end RiskProof.Meta
