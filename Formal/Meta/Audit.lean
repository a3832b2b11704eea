import Lean.Elab.Command

/-!
# The axiom audit

Lean derives excluded middle from `Classical.choice`, so `#print axioms` cannot tell classical logic
from choice. `#audit` can: it follows each declaration's dependencies, does not look inside
`Classical.em` and `Classical.propDecidable`, and fails if it still reaches any axiom other than
`propext` and `Quot.sound`.
-/

namespace RiskProof.Meta

open Lean Elab Command

/-- What the library may rest on. The audit does not look inside these. -/
def accepted : List Name := [``propext, ``Quot.sound, ``Classical.em, ``Classical.propDecidable]

/-- A chain of dependencies from `name` to an axiom that is not accepted. The state holds the
constants already visited. -/
partial def pathToAxiom (env : Environment) (name : Name) :
    StateM NameHashSet (Option (List Name)) := do
  if accepted.contains name || (← get).contains name then return none
  modify (·.insert name)
  match env.find? name with
  | none | some (.axiomInfo _) => return some [name]
  | some info =>
    for used in info.getUsedConstantsAsSet do
      if let some path ← pathToAxiom env used then return some (name :: path)
    return none

/-- Whether a module belongs to the mathematical part of the library. -/
def isAudited (module : Name) : Bool :=
  (`Formal).isPrefixOf module && !(`Formal.Meta).isPrefixOf module

/-- Every declaration, private and generated ones included, of the audited modules that are imported
and of the current file. -/
def auditedDeclarations (env : Environment) : Array Name :=
  let imported := (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if isAudited module then data.constNames else #[]
  env.constants.foldStage2 (fun names name _ => names.push name) imported

/-- Fail, printing the path, if an audited declaration depends on an axiom that is not accepted. -/
elab "#audit" : command => do
  let env ← getEnv
  let names := auditedDeclarations env
  let paths := (names.filterMapM (pathToAxiom env)).run' {} |>.run
  for path in paths do
    logError m!"forbidden axiom: {" → ".intercalate (path.map toString)}"
  if paths.isEmpty then logInfo m!"audit passed: {names.size} declarations"

/-- Fail if a source file of the library is not imported, since `#audit` would miss it. -/
elab "#audit_imports" : command => do
  let some library := (System.FilePath.parent (← getFileName)).bind (·.parent)
    | throwError "expected to run in Formal/Meta"
  let imported := (← getEnv).header.moduleNames
  for file in ← library.walkDir do
    let parts := (file.withExtension "").components.drop library.components.length
    let module := parts.foldl Name.str `Formal
    if file.extension == some "lean" && isAudited module && !imported.contains module then
      logError m!"{module} escapes the audit: import it in Formal.lean"

end RiskProof.Meta
