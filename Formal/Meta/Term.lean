import Lean.Meta.Eqns
import Lean.Meta.Match.MatcherInfo
import Lean.Data.Json
import Formal.Meta.Audit

/-!
# Terms as JSON

The kernel's terms, less their proofs and instances, in a form that another language can evaluate.
A term is a list whose head says what it is:

| Term | Meaning |
|---|---|
| `["var", x]`, `["nat", n]`, `["Prop"]`, `["Type"]` | a variable, a numeral, a sort |
| `["const", name, a, …]` | a constant applied to any number of arguments, types included |
| `["app", f, a]`, `["fun", x, body]`, `["let", x, value, body]` | as in Lean |
| `["all", x, type, body]`, `["implies", name, hypothesis, body]` | the two kinds of `∀` |
| `["arrow", domain, range]` | a type of functions |
| `["new", constructor, field, …]`, `["field", i, value]` | data of the library's own types |
| `["cases", value, [constructor, [x, …], body], …]` | pattern matching |

A variable is written `name#depth`, so no binder shadows another.
-/

namespace RiskProof.Meta

open Lean Meta

/-- Whether an audited module declares `name`. -/
def inLibrary (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index => isAudited env.header.moduleNames[index]!

/-- Whether `e` is a proof or an instance, which the export leaves out. -/
def isErased (e : Expr) : MetaM Bool :=
  isProof e <||> return (← isClass? (← inferType e)).isSome

/-- The state of a translation: the constants of the library that it has mentioned. -/
abbrev ExportM := StateRefT NameSet MetaM

/-- A node of a term. -/
def node (kind : String) (parts : Array Json := #[]) : Json := .arr (#[.str kind] ++ parts)

/-- The exported name of a bound variable. -/
def variableName (x : Expr) : MetaM Json := do
  let declaration ← x.fvarId!.getDecl
  return s!"{declaration.userName.eraseMacroScopes}#{declaration.index}"

/-- Inline the auxiliary definitions behind `match`, and the projections of the library's
structures. Drop casts. -/
def inlineAuxiliaries (e : Expr) : MetaM Expr :=
  Core.transform e fun e => do
    let .const name levels := e.getAppFn | return .continue
    let env ← getEnv
    let isField := inLibrary env name && env.isProjectionFn name
    if isMatcherCore env name || isField && (← getConstInfo name).hasValue then
      let value ← instantiateValueLevelParams (← getConstInfo name) levels
      return .visit (← Core.betaReduce (value.beta e.getAppArgs))
    if name == ``Eq.ndrec && e.getAppNumArgs ≥ 6 then
      return .visit (e.getAppArgs[3]!.beta (e.getAppArgs.extract 6))
    return .continue

/-- The position of a field among those of its structure that are not erased. -/
def keptIndex (type : Name) (index : Nat) : MetaM Nat := do
  let constructor := getStructureCtor (← getEnv) type
  forallTelescope constructor.type fun xs _ => do
    let earlier := xs.extract constructor.numParams (constructor.numParams + index)
    return (← earlier.filterM (notM <| isErased ·)).size

mutual

/-- Translate a term in which `inlineAuxiliaries` has nothing left to do. -/
partial def term : Expr → ExportM Json
  | .mdata _ e => term e
  | x@(.fvar _) => return node "var" #[← variableName x]
  | .lit (.natVal n) => return node "nat" #[n]
  | .sort level => return node (if level.isZero then "Prop" else "Type")
  | .proj type index e => return node "field" #[← keptIndex type index, ← term e]
  | .lam name type body info => withLocalDecl name info type fun x => do
    let body ← term (body.instantiate1 x)
    if ← isErased x then return body else return node "fun" #[← variableName x, body]
  | .letE name type value body _ => withLetDecl name type value fun x => do
    let body ← term (body.instantiate1 x)
    if ← isErased x then return body
    return node "let" #[← variableName x, ← term value, body]
  | e@(.forallE name type body info) => withLocalDecl name info type fun x => do
    let body ← term (body.instantiate1 x)
    if info.isInstImplicit then return body
    if ← isProp type then return node "implies" #[← variableName x, ← term type, body]
    if ← isProp e then return node "all" #[← variableName x, ← term type, body]
    return node "arrow" #[← term type, body]
  | e@(.app ..) | e@(.const ..) => e.withApp application
  | e => throwError "cannot export {e}"

/-- Translate the arguments that are not erased. -/
partial def terms (arguments : Array Expr) : ExportM (Array Json) :=
  arguments.filterMapM fun e => do if ← isErased e then return none else term e

/-- Translate `f` applied to `arguments`. -/
partial def application (f : Expr) (arguments : Array Expr) : ExportM Json := do
  let .const name _ := f | apply (← term f) arguments
  let env ← getEnv
  if isCasesOnRecursor env name then return ← cases (← getConstInfoInduct name.getPrefix) arguments
  if let (``Exists, #[premise, claim]) := (name, arguments) then
    if ← isProp premise then return node "const" #[toJson ``And, ← term premise, ← term claim]
  if inLibrary env name then
    if let some (.ctorInfo constructor) := env.find? name then
      return node "new" (#[toJson name] ++ (← terms (arguments.extract constructor.numParams)))
    modify (·.insert name)
  return node "const" (#[toJson name] ++ (← terms arguments))

/-- Apply a translated function to further arguments. -/
partial def apply (f : Json) (arguments : Array Expr) : ExportM Json :=
  return (← terms arguments).foldl (node "app" #[·, ·]) f

/-- Translate `casesOn`, which takes parameters, a motive, indices, a value and the branches. -/
partial def cases (type : InductiveVal) (arguments : Array Expr) : ExportM Json := do
  let value := type.numParams + 1 + type.numIndices
  let branches ← type.ctors.toArray.mapIdxM fun i name => do
    let branch := arguments[value + 1 + i]!
    forallBoundedTelescope (← inferType branch) (← getConstInfoCtor name).numFields fun xs _ => do
      let fields ← (← xs.filterM (notM <| isErased ·)).mapM (variableName ·)
      return Json.arr #[toJson name, .arr fields, ← term (branch.beta xs)]
  let matched := node "cases" (#[← term arguments[value]!] ++ branches)
  apply matched (arguments.extract (value + 1 + type.numCtors))

end

/-- Translate a closed term. -/
def exportTerm (e : Expr) : ExportM Json := do term (← inlineAuxiliaries e)

/-- What a constant of the library means. A recursive definition is given by its unfolding
equation, and a structure of proofs by the conjunction of its fields. A data type has no term. -/
def meaning? (name : Name) : MetaM (Option Expr) := do
  if let some equation ← getUnfoldEqnFor? name then
    return ← forallTelescope (← getConstInfo equation).type fun xs e => mkLambdaFVars xs e.appArg!
  let env ← getEnv
  if isStructure env name && (← isInductivePredicate name) then
    let constructor := getStructureCtor env name
    return ← forallTelescope constructor.type fun xs _ => do
      let fields ← (xs.extract constructor.numParams).mapM inferType
      mkLambdaFVars (xs.extract 0 constructor.numParams) (mkAndN fields.toList)
  return (← getConstInfo name).value?

end RiskProof.Meta
