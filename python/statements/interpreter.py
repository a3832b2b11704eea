"""Evaluating exported terms in a finite model, by compiling them to Python expressions."""

import math
import re
from collections.abc import Mapping
from functools import reduce
from typing import Any

from statements import values
from statements.constants import CORE, MEMOIZED, OVERLOADED, PRIMITIVES, SHORTCUTS
from statements.terms import Term, UnknownConstant, rewritten, subterms


def identifier(variable: str) -> str:
    return "v" + variable.rpartition("#")[2]


class Interpreter(dict[str, Any]):
    """Maps each constant of the library to its value, which is worked out on first use."""

    def __init__(self, definitions: Mapping[str, Term | None], *, shortcuts: bool = True) -> None:
        self.definitions = definitions
        self.templates = CORE | PRIMITIVES | (SHORTCUTS if shortcuts else {})
        self.scope = vars(values) | {"math": math, "library": self, "at_most": self._at_most}
        self.last_inequality: tuple[values.Real, values.Real] | None = None
        """The sides of the `≤` that was decided last."""

    def __missing__(self, name: str) -> Any:
        if (term := self.definitions[name]) is None:  # a type, which cannot be enumerated
            return self.setdefault(name, _opaque)
        value = self.compile(term, [])()
        return self.setdefault(name, values.memoized(value) if name in MEMOIZED else value)

    def _at_most(self, a: values.Real, b: values.Real) -> bool:
        self.last_inequality = a, b
        return a <= b

    def compile(self, term: Term, variables: list[str]) -> Any:
        """The term as a function of its free variables."""
        return eval(self._function(variables, term), self.scope)

    def _function(self, variables: list[str], body: Term) -> str:
        return f"(lambda {', '.join(map(identifier, variables))}: {self.source(body)})"

    def source(self, term: Term) -> str:
        """The Python expression for a term."""
        source = self.source
        if (shorter := _with_bounded_quantifier(term)) is not None:
            return source(shorter)
        match term:
            case ["var", name]:
                return identifier(name)
            case ["nat", n]:
                return str(n)
            case ["Prop"]:
                return "BOOLEANS"
            case ["Type"]:
                return "None"
            case ["arrow", domain, range_]:
                return f"Functions({source(domain)}, {source(range_)})"
            case ["app", f, argument]:
                return f"{source(f)}({source(argument)})"
            case ["fun", x, body]:
                return self._function([x], body)
            case ["let", x, value, body]:
                return f"{self._function([x], body)}({source(value)})"
            case ["all", x, domain, body]:
                return f"all(map({self._function([x], body)}, {source(domain)}))"
            case ["implies", _, hypothesis, body]:
                return f"(not {source(hypothesis)} or {source(body)})"
            case ["new", constructor, *fields]:
                return f"Data({', '.join([repr(constructor), *map(source, fields)])})"
            case ["field", index, value]:
                return f"{source(value)}[{index}]"
            case ["cases", value, *branches]:
                table = (f"{name!r}: {self._function(xs, body)}" for name, xs, body in branches)
                return f"cases({source(value)}, {{{', '.join(table)}}})"
            # ∃ a b, Perm x (a ++ b) ∧ …, where the rest is taken not to depend on their order
            case ["const", "Exists", _, ["fun", a, ["const", "Exists", _, ["fun", b, body]]]] if (
                dealt := _dealt(body, a, b)
            ):
                claim = self._function([a, b], body[-1])
                return f"any(itertools.starmap({claim}, splits({source(dealt)})))"
            case ["const", name, *arguments]:
                return self._constant(name, arguments)
        raise ValueError(f"not a term: {term}")

    def _constant(self, name: str, arguments: list[Term]) -> str:
        match arguments:
            case [["const", type_, *_], *_] if name in OVERLOADED and type_ not in PRIMITIVES:
                name = f"{name}@{type_}"
        if name not in self.templates and name not in self.definitions:
            raise UnknownConstant(name)
        template = self.templates.get(name, f"library[{name!r}]")
        used = {int(index) for index in re.findall(r"{(\d+)}", template)}
        arity = max(used, default=-1) + 1
        given = [self.source(a) if i in used or i >= arity else "" for i, a in enumerate(arguments)]
        missing = [f"x{i}" for i in range(len(given), arity)]
        call = template.format(*given, *missing) + "".join(f"({a})" for a in given[arity:])
        return reduce(lambda body, x: f"(lambda {x}: {body})", reversed(missing), call)


def _opaque(*_: Any) -> Any:
    return _opaque


def _dealt(claim: Term, first: str, rest: str) -> Term | None:
    """The list `x`, if the claim is `Perm x (first ++ rest) ∧ …`."""
    match claim:
        case [
            "const",
            "And",
            ["const", "List.Perm", _, x, ["const", "HAppend.hAppend", *parts]],
            _,
        ]:
            return x if parts[-2:] == [["var", first], ["var", rest]] else None
    return None


def _with_bounded_quantifier(term: Term) -> Term | None:
    """The same claim with a quantifier over fewer values, where its shape allows that."""
    match term:
        # ∀ x ∈ H, …
        case ["all", x, _, ["implies", _, ["const", "Membership.mem", _, _, H, member], body]] if (
            member == ["var", x]
        ):
            return ["all", x, H, body]
        # ∀ x, option = some x → …
        case ["all", x, type_, ["implies", _, ["const", "Eq", _, option, some], body]] if some == [
            "const",
            "Option.some",
            type_,
            ["var", x],
        ]:
            return ["all", x, option, body]
        # ∃ x, let y := value; …, where the `let` would hide the shape of the claim
        case ["const", "Exists", type_, ["fun", x, ["let", y, value, body]]]:
            inlined = rewritten(body, lambda part: value if part == ["var", y] else None)
            return ["const", "Exists", type_, ["fun", x, inlined]]
        case [
            "const",
            "Exists",
            type_,
            ["fun", x, ["const", "Exists", _, ["fun", _, ["let", *_]]]],
        ]:
            return ["const", "Exists", type_, ["fun", x, _with_bounded_quantifier(term[-1][-1])]]
        # ∃ x ∈ H, …
        case ["const", "Exists", _, ["fun", x, ["const", "And", guard, body]]] if guard[:2] == [
            "const",
            "Membership.mem",
        ] and guard[-1] == ["var", x]:
            return ["const", "Exists", guard[-2], ["fun", x, body]]
        # ∃ G, A G ∧ B G ∧ ∀ ω, G ω → claim ω. The witness is the largest: the claim itself.
        case ["const", "Exists", _, ["fun", G, ["const", "And", a, ["const", "And", b, last]]]]:
            match last:
                case ["all", w, _, ["implies", _, inside, claim]] if inside == [
                    "app",
                    ["var", G],
                    ["var", w],
                ] and ["var", G] not in subterms(claim):
                    return ["let", G, ["fun", w, claim], ["const", "And", a, b]]
    return None
