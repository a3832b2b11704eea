"""What Python takes Lean's constants to mean. Every other constant is unfolded, or is an error.

A template's `{i}` is the `i`-th argument in the export, which counts types. An operator that Lean
overloads is listed for the reals under its own name, and for any other type as `name@type`.
"""

OVERLOADED = {
    "OfNat.ofNat": "{1}",
    "OfScientific.ofScientific": "({1} * Fraction(10) ** (-{3} if {2} else {3}))",
    "Nat.cast": "{1}",
    "Neg.neg": "(-{1})",
    "HAdd.hAdd": "({3} + {4})",
    "HSub.hSub": "({3} - {4})",
    "HMul.hMul": "({3} * {4})",
    "HDiv.hDiv": "divide({3}, {4})",
    "HPow.hPow": "({3} ** {4})",
    "Min.min": "min({1}, {2})",
    "LE.le": "at_most({1}, {2})",
    "LT.lt": "({1} < {2})",
}

CORE = {
    **OVERLOADED,
    **{
        f"{name}@Nat": OVERLOADED[name]
        for name in ("OfNat.ofNat", "HAdd.hAdd", "HMul.hMul", "HPow.hPow", "LE.le", "LT.lt")
    },
    "HSub.hSub@Nat": "max({3} - {4}, 0)",
    "HDiv.hDiv@Nat": "({3} // {4} if {4} else 0)",
    "HMod.hMod": "({3} % {4} if {4} else {3})",
    "OfNat.ofNat@RiskProof.Decimal": "Data('RiskProof.Decimal.mk', {1}, 0)",
    "OfScientific.ofScientific@RiskProof.Decimal": (
        "Data('RiskProof.Decimal.mk', *(({1}, {3}) if {2} else ({1} * 10 ** {3}, 0)))"
    ),
    "HAdd.hAdd@RiskProof.Decimal": (
        "(lambda a, p, b, q: Data('RiskProof.Decimal.mk', a * 10**q + b * 10**p, p + q))"
        "(*{3}, *{4})"
    ),
    "OfNat.ofNat@Fin": "({1} % len({0}))",
    "LT.lt@Fin": "({1} < {2})",
    # Types
    "Bool": "BOOLEANS",
    "Nat": "NATURALS",
    "Fin": "range({0})",
    "Prod": "Pairs({0}, {1})",
    "List": "Lists({0})",
    "Option": "Lists({0}, longest=1)",  # an option is a list of at most one member
    # Logic
    "True": "True",
    "False": "False",
    "Not": "(not {0})",
    "And": "({0} and {1})",
    "Or": "({0} or {1})",
    "Iff": "({0} == {1})",
    "Eq": "equal({0}, {1}, {2})",
    "Ne": "(not equal({0}, {1}, {2}))",
    "Exists": "any(map({1}, {0}))",
    "ite": "({2} if {1} else {3})",
    "dite": "({2} if {1} else {3})",
    "cond": "({2} if {1} else {3})",
    "Decidable.decide": "{0}",
    "False.elim": "cases({0}, {{}})",
    # Data
    "Bool.true": "True",
    "Bool.false": "False",
    "Bool.not": "(not {0})",
    "Bool.and": "({0} and {1})",
    "Bool.or": "({0} or {1})",
    "BEq.beq": "({1} == {2})",
    "id": "{1}",
    "Function.comp": "{3}({4}({5}))",
    "Prod.mk": "({2}, {3})",
    "Prod.fst": "{2}[0]",
    "Prod.snd": "{2}[1]",
    "Nat.add": "({0} + {1})",
    "Nat.sub": "max({0} - {1}, 0)",
    "Nat.mul": "({0} * {1})",
    "Nat.div": "({0} // {1} if {1} else 0)",
    "Nat.pow": "({0} ** {1})",
    "Nat.ble": "({0} <= {1})",
    "Nat.blt": "({0} < {1})",
    "Max.max": "max({1}, {2})",
    "Nat.log2": "max(({0}).bit_length() - 1, 0)",
    "Fin.val": "{1}",
    "Fin.succ": "({1} + 1)",
    "Fin.elim0": "()[{1}]",
    "Fin.cases": "({3}({4} - 1) if {4} else {2})",
    "Option.none": "[{0}][:0]",
    "Option.some": "[{1}]",
    "Option.getD": "[*{1}, {2}][0]",
    "List.nil": "[{0}][:0]",
    "List.cons": "[{1}, *{2}]",
    "List.length": "len({1})",
    "List.head": "{1}[0]",
    "List.range": "list(range({0}))",
    "List.get": "{1}[{2}]",
    "List.finRange": "list(range({0}))",
    "List.map": "list(map({2}, {3}))",
    "List.flatMap": "[y for ys in map({2}, {3}) for y in ys]",
    "List.ofFn": "list(map({2}, range({1})))",
    "List.replicate": "([{2}] * {1})",
    "List.filter": "list(filter({1}, {2}))",
    "List.all": "all(map({2}, {1}))",
    "List.countP": "sum(map({1}, {2}))",
    "List.erase": "without({1}, [{2}])",
    "List.Perm": "(Counter({1}) == Counter({2}))",
    "List.take": "{2}[:{1}]",
    "List.sum": "sum({1})",
    "List.getD": "[*{1}[{2}:], {3}][0]",
    "List.find?": "list(filter({1}, {2}))[:1]",
    "List.minOn": "min({3}, key={2})",
    "GetElem.getElem": "{4}[{5}]",
    "HAppend.hAppend": "({3} + {4})",
    "Membership.mem": "any(equal({0}, member, {3}) for member in {2})",
}

PRIMITIVES = {
    "RiskProof.CauchyReal": "REALS",
    "RiskProof.exp": "transcendental('exp', {1})",
    "RiskProof.log": "transcendental('log', {1})",
    "RiskProof.sqrt": "transcendental('sqrt', {1})",
    "RiskProof.expect": "expect({2}, {3})",
    "RiskProof.iSup": "max(map({1}, NATURALS))",
    "RiskProof.Measurable": "callable({2})",
    "RiskProof.MeasurableSet": "callable({1})",
}
"""The library's constants that have no finite unfolding. In a finite model all is measurable."""

SHORTCUTS = {
    "RiskProof.sum": "sum(map({2}, range({1})))",
    "RiskProof.prod": "math.prod(map({2}, range({1})))",
    "RiskProof.count": "sum({1}({3}(i)) for i in range({2}))",
    "RiskProof.binomial": "sum(w * {3}(k) for k, w in enumerate(binomial_masses({1}, {2})))",
}
"""Recursions that are slow to unfold. A test compares each with its exported definition."""

MEMOIZED = {
    f"RiskProof.{name}" for name in ("radius", "kl", "atMost", "atLeast", "IsUpperLimit", "fight")
}
"""Functions of numbers and lists of numbers that the checks call often."""
