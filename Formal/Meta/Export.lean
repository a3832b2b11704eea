import Lean.PrettyPrinter
import Formal.Meta.Term

/-!
# The export

`#export_statements` prints, as one line of JSON, what the compiled library states. The tests in
`python/statements` run it afresh each time, and check the statements independently.

* `headlines`: the theorems of `Formal.Main` and then of the modules under it, in order, each stated
  as text and as a term.
* `comments`: those modules' section comments.
* `theorems`: every theorem with its docstring, its source position and the theorems that it cites.
* `definitions`: the meaning of each constant of the library that the headlines rest on.
-/

namespace RiskProof.Meta

open Lean Meta

/-- The theorems that a person wrote and that other modules can cite, in the order of the source. -/
def publicTheorems : MetaM (Array (Name × Nat)) := do
  let env ← getEnv
  let found ← (auditedDeclarations env).filterMapM fun name => do
    if isPrivateName name || env.isProjectionFn name || isInstanceCore env name then return none
    unless wasOriginallyTheorem env name do return none
    return (← findDeclarationRanges? name).map (name, ·.selectionRange.pos.line)
  return found.qsort (·.2 < ·.2)

/-- The members of `theorems` that `name` cites, directly or through private and generated
declarations. The state holds the constants already visited. -/
partial def citations (env : Environment) (theorems : NameSet) (name : Name) :
    StateM NameSet (Array Name) := do
  let some info := env.find? name | return #[]
  let mut cited := #[]
  for used in info.getUsedConstantsAsSet do
    if !inLibrary env used || (← get).contains used then continue
    modify (·.insert used)
    if theorems.contains used then cited := cited.push used
    else if used.isInternalDetail then cited := cited ++ (← citations env theorems used)
  return cited

/-- Add the meanings of the constants mentioned so far, and of those that the meanings mention. -/
partial def definitions (done : NameMap Json := {}) : ExportM (NameMap Json) := do
  let some name := (← get).toList.find? (!done.contains ·) | return done
  definitions (done.insert name (toJson (← (← meaning? name).mapM exportTerm)))

/-- `Formal.Main`, and then the modules under it by name. -/
def headlineModules (env : Environment) : Array Name :=
  (env.header.moduleNames.filter (`Formal.Main).isPrefixOf).qsort (·.toString < ·.toString)

/-- The whole export. -/
def exportLibrary : ExportM Json := do
  let env ← getEnv
  let found ← publicTheorems
  let names := NameSet.ofArray (found.map (·.1))
  let theorems ← found.mapM fun (name, line) => return (name.toString, json% {
    doc : $(← findDocString? env name), module : $(← findModuleOf? name), line : $line,
    cites : $((citations env names name).run' {} |>.run) })
  let modules := headlineModules env
  let headlines ← modules.flatMapM fun module => found.filterMapM fun (name, _) => do
    if (← findModuleOf? name) != some module then return none
    let text := (← PrettyPrinter.ppSignature name).fmt.pretty
    return some <| json% {
      name : $name, text : $text, term : $(← exportTerm (← getConstInfo name).type) }
  let definitions := (← definitions).toList.map fun (name, term) => (name.toString, term)
  let comments := modules.flatMap fun module =>
    ((getModuleDoc? env module).getD #[]).map fun comment => json% {
      module : $module, line : $(comment.declarationRange.pos.line), text : $(comment.doc) }
  return json% {
    headlines : $headlines, comments : $comments, theorems : $(Json.mkObj theorems.toList),
    definitions : $(Json.mkObj definitions) }

/-- Print the export of the imported library, with the definitions of any further names given. -/
elab "#export_statements" further:ident* : command => Elab.Command.liftTermElabM do
  let names ← further.mapM (realizeGlobalConstNoOverload ·)
  IO.println (← exportLibrary.run' (.ofArray names)).compress

end RiskProof.Meta
