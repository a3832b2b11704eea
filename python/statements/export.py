"""The library's statements, read from the compiled environment.

Nothing is saved between runs, and Lake rebuilds first, so an export cannot be stale.
"""

import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import sympy

from riskproof.lean.toolchain import PROJECT, Toolchain
from statements.interpreter import Interpreter
from statements.symbolic import Comparison, Translator, symbols
from statements.terms import NAMESPACE, Term, names, spelled
from statements.values import REALS, Each, Real

SCRIPT = """
import Formal
import Formal.Meta.Export
#export_statements
"""


def lake(toolchain: Toolchain, *arguments: str, project: Path = PROJECT, source: str = "") -> str:
    """What a Lake command prints. It must succeed."""
    done = subprocess.run(
        [toolchain.folder / "lake", *arguments],
        cwd=project,
        env=toolchain.environment(),
        input=source,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def export(toolchain: Toolchain, project: Path = PROJECT) -> "Library":
    """Build the library and read what it states."""
    lake(toolchain, "build", "+Formal", "+Formal.Meta.Export", project=project)
    printed = lake(toolchain, "env", "lean", "--stdin", project=project, source=SCRIPT)
    return Library(json.loads(printed))


class Library(dict[str, "Theorem"]):
    """The headline theorems, by name: those of `Formal/Main.lean`, then of `Formal/Main/`."""

    def __init__(self, exported: dict[str, Any]) -> None:
        self.exported = exported
        self.interpreter = Interpreter(exported["definitions"])
        for headline in exported["headlines"]:
            theorem = Theorem(self, headline["name"].rpartition(".")[2], headline["term"])
            assert theorem.name not in self, f"two headlines are named {theorem.name}"
            self[theorem.name] = theorem

    def __repr__(self) -> str:
        return "the export"

    def call(self, name: str, *arguments: Any) -> Any:
        """Apply a definition. Its arguments include the types."""
        value = self.interpreter[NAMESPACE + name]
        for argument in arguments:
            value = value(argument)
        return value

    def formula(self, name: str, *parameters: str) -> Any:
        """A definition over the reals, in sympy."""
        arguments = [["var", parameter] for parameter in ("reals", *parameters)]
        translator = Translator(self.exported["definitions"])
        return translator.expression(["const", NAMESPACE + name, *arguments])


@dataclass(frozen=True)
class Theorem:
    """A headline theorem. Its variables go by their spellings: `delta`, `Omega`, `loss`."""

    library: Library
    name: str
    term: Term

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def _split(self) -> tuple[list[tuple[str, str, Term]], Term]:
        """The leading variables and hypotheses, and the conclusion."""
        self.library.interpreter.source(self.term)  # every constant must be known
        binders, term = [], self.term
        while term[0] in ("all", "implies"):
            kind, name, type_, term = term
            binders.append((kind, name, type_))
        return binders, term

    @cached_property
    def _translation(self) -> tuple[Translator, list[Comparison]]:
        """The conclusion comes first, so that its quantities get the plainest symbols."""
        translator = Translator(self.library.exported["definitions"])
        return translator, list(translator.comparisons(self._split[1]))

    @property
    def _translator(self) -> Translator:
        return self._translation[0]

    @property
    def claims(self) -> list[Comparison]:
        """The comparisons in the conclusion."""
        return self._translation[1]

    @cached_property
    def conditions(self) -> dict[str, Any]:
        """The hypotheses that are one inequality or equation, in sympy, by name."""
        return {
            spelled(name): next(self._translator.comparisons(claim)).relation
            for kind, name, claim in self._split[0]
            if kind == "implies" and claim[:1] == ["const"] and claim[1] in ("LE.le", "LT.lt", "Eq")
        }

    @property
    def closed_forms(self) -> list[Any]:
        """The sides of its comparisons that are more than a symbol or a whole number."""
        relations = (found.relation for found in self._translator.comparisons(self.term))
        sides = (side for relation in relations for side in relation.args)
        return [side for side in sides if not (side.is_Symbol or side.is_Integer)]

    def expression(self, term: Term) -> Any:
        """A part of the statement, in sympy."""
        return self._translator.expression(term)

    def value(self, term: Term) -> Any:
        """A part of the statement that mentions no variable but the reals."""
        reals = [name for _, name, _ in self._split[0] if spelled(name) == "reals"]
        return self.library.interpreter.compile(term, reals)(REALS)

    def about(self, name: str) -> Any:
        """The conclusion's first comparison whose left side mentions `name`."""
        return next(c.relation for c in self.claims if name in names(c.terms[0]))

    def above(self, name: str) -> Any:
        """The upper bound that the conclusion first puts on a quantity that mentions `name`."""
        return self.about(name).rhs

    def below(self, name: str) -> Any:
        """The lower bound that the conclusion first puts on a quantity that mentions `name`."""
        return next(c.relation.lhs for c in self.claims if name in names(c.terms[1]))

    def range(self, variable: str) -> Any:
        """The set of values that the hypotheses on this variable alone allow."""
        alone = (c for c in self.conditions.values() if c.free_symbols == {symbols(variable)})
        return sympy.Intersection(sympy.Reals, *(condition.as_set() for condition in alone))

    def sides(self) -> list["Theorem"]:
        """The two sides of `∀ x, Definition x ↔ …` as statements, with the definition unfolded."""
        binders, (_, connective, (_, name, *_), spelled_out) = self._split
        assert connective == "Iff"
        defined, parameters = self.library.exported["definitions"][name], []
        for _ in binders:
            _, parameter, defined = defined
            parameters.append(parameter)
        for (_, x, type_), y in reversed(list(zip(binders, parameters, strict=True))):
            defined, spelled_out = ["all", y, type_, defined], ["all", x, type_, spelled_out]
        return [Theorem(self.library, self.name, term) for term in (defined, spelled_out)]

    @property
    def conclusion(self) -> Term:
        """What follows the leading variables and hypotheses."""
        return self._split[1]

    def function(self, part: Term, *bound: str) -> Callable[..., Any]:
        """A part of the conclusion, as a function of a model. `bound` are its further variables."""
        variables = [*(name for kind, name, _ in self._split[0] if kind == "all"), *bound]
        evaluate = self.library.interpreter.compile(part, variables)
        spellings = list(map(spelled, variables))
        return lambda **model: evaluate(*map(({"reals": REALS} | model).get, spellings))

    def holds(self, **model: Any) -> list[tuple[Real, Real] | None]:
        """Assert the whole statement in a finite model, where its hypotheses must be able to hold.

        A variable that the model leaves out takes every value of its type. A hypothesis that the
        model names is taken as true. Returns the sides of the conclusion's last `≤` in each case.
        """
        sides = []
        for case, true in self._verdicts(model):
            assert true, f"{self} fails at {case}"
            sides.append(self.library.interpreter.last_inequality)
        assert sides, f"the hypotheses of {self} never hold in this model"
        return sides

    def is_refuted(self, **model: Any) -> bool:
        """Whether some case of the model meets the hypotheses and not the conclusion."""
        return not all(true for _, true in self._verdicts(model))

    def admits(self, **model: Any) -> bool:
        """Whether some case of the model meets the hypotheses."""
        return any(True for _ in self._cases(model))

    def _verdicts(self, model: dict[str, Any]) -> Iterator[tuple[dict[str, Any], bool]]:
        """Each case that meets the hypotheses, and whether it meets the conclusion."""
        binders, conclusion = self._split
        variables = [name for kind, name, _ in binders if kind == "all"]
        claim = self.library.interpreter.compile(conclusion, variables)
        for values in self._cases(model):
            yield dict(zip(variables, values, strict=True)), claim(*values)

    def _cases(self, model: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
        """The values of the leading variables that meet the hypotheses."""
        interpreter, binders = self.library.interpreter, self._split[0]
        model = {"reals": REALS} | model
        assert not model.keys() - {spelled(name) for _, name, _ in binders} - {"reals"}
        variables, steps = [], []
        for kind, name, term in binders:
            steps.append((kind, spelled(name), interpreter.compile(term, variables)))
            variables += [name] if kind == "all" else []

        def cases(index: int, values: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
            if index == len(steps):
                yield values
                return
            kind, name, evaluate = steps[index]
            if kind == "implies":
                if name in model or evaluate(*values):
                    yield from cases(index + 1, values)
                return
            given = model[name] if name in model else Each(evaluate(*values))
            for value in given if isinstance(given, Each) else [given]:
                yield from cases(index + 1, (*values, value))

        return cases(0, ())
