import Lean.Elab.Command

/-!
# The axiom audit

Lean derives excluded middle from `Classical.choice`, so `#print axioms` cannot tell classical logic
from choice. `#audit` can: it follows each declaration's dependencies, does not look inside
`Classical.em` and `Classical.propDecidable`, and fails if it still reaches any axiom other than
`propext` and `Quot.sound`.

It sees only what is imported and has a name. `#audit_imports` and `#audit_examples` refuse the
rest.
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
  unless ← MonadLog.hasErrors do logInfo m!"audit passed: {names.size} declarations"

/-- The folder `Formal`, for a command that runs in `Formal/Meta`. -/
def libraryFolder : CommandElabM System.FilePath := do
  let some library := (System.FilePath.parent (← getFileName)).bind (·.parent)
    | throwError "expected to run in Formal/Meta"
  return library

/-- Fail if a source file of the library is not imported, since `#audit` would miss it. -/
elab "#audit_imports" : command => do
  let library ← libraryFolder
  let imported := (← getEnv).header.moduleNames
  for file in ← library.walkDir do
    let parts := (file.withExtension "").components.drop library.components.length
    let module := parts.foldl Name.str `Formal
    if file.extension == some "lean" && isAudited module && !imported.contains module then
      logError m!"{module} escapes the audit: import it in Formal.lean"

open Parser in
/-- The lines on which `source` has the keyword `example`. Lean's own tokenizer finds it, whatever
comes before it, and passes over comments, strings and longer names. -/
def exampleLines (env : Environment) (source : String) : Array Nat := Id.run do
  let input := mkInputContext source ""
  let run (parser : ParserFn) (start : String.Pos.Raw) :=
    parser.run input { env, options := {} } (getTokenTable env)
      { mkParserState "" with pos := start }
  let mut lines := #[]
  let mut position := (run whitespace 0).pos
  while !input.atEnd position do
    let state := run (tokenFn []) position
    if state.hasError then
      -- A symbol of some notation that is not open here.
      position := (run whitespace (input.next position)).pos
      continue
    let token := state.stxStack.back
    if token.isToken "example" then lines := lines.push (input.fileMap.toPosition position).line
    position := if token.isToken "/--" || token.isToken "/-!"
      then (run (andthenFn (finishCommentBlock false 1) whitespace) (position + "/--")).pos
      else state.pos
  return lines

/-- Fail if a source file has an `example`. It leaves no declaration, so `#audit` would miss it. -/
elab "#audit_examples" : command => do
  for file in ← (← libraryFolder).walkDir do
    unless file.extension == some "lean" do continue
    for line in exampleLines (← getEnv) (← IO.FS.readFile file) do
      logError m!"{file}:{line}: an example escapes the audit: make it a named theorem"

/-- The three checks as one command, so that `#audit` reports success only if all pass. -/
macro "#audit_library" : command => `(#audit_imports #audit_examples #audit)

end RiskProof.Meta
