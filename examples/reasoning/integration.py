"""Symbolic integration as an AND/OR goal tree. SymPy does the algebra, and never integrates.

A safe transformation always helps, so it is the only one tried. Heuristic ones may lead nowhere,
so they are alternatives, and the one that leaves the simplest problem goes first.

python examples/reasoning/integration.py "-5*x**4 / (1 - x**2)**(5/2)"
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import sympy
from sympy import asin, atan, cos, exp, log, sin, sqrt, tan
from sympy.simplify.fu import TR8  # writes products of sines and cosines as sums

from engine.reason import Goal, Layers, Needs, Rules

LAYERS = Layers(Rules.load(Path(__file__).with_name("integration.rules")))
DEEPEST = 12
x, new = sympy.symbols("x new")  # every problem is in x; `new` serves while substituting
STANDARD = {
    1 / x: log(x),
    exp(x): exp(x),
    sin(x): -cos(x),
    cos(x): sin(x),
    log(x): x * log(x) - x,
    1 / (1 + x**2): atan(x),
    1 / sqrt(1 - x**2): asin(x),
}


def standard_answer(f):
    base, power = f.as_base_exp()
    if not f.has(x):
        return f * x
    if base == x and power.is_number and power != -1:
        return x ** (power + 1) / (power + 1)
    return STANDARD.get(f)


def inner_functions(f):
    """What stands inside a function or a power, and each function itself."""
    parts = [part for whole in f.atoms(sympy.Function, sympy.Pow) for part in (whole, *whole.args)]
    return sorted({part for part in parts if part.has(x)} - {x, f}, key=sympy.default_sort_key)


def facts_about(f):
    roots = {power.base for power in f.atoms(sympy.Pow) if not power.exp.is_integer}
    fraction = f.as_numer_denom() if f.has(x) and f.is_rational_function(x) else None
    is_true = {
        "standard": standard_answer(f) is not None,
        "constant_factor": f.as_independent(x, as_Add=False)[0] != 1,
        "sum": f.is_Add,
        "nested": bool(inner_functions(f)),
    }
    return {name: [()] for name in is_true if is_true[name]} | {
        "has": [function.__name__ for function in (sin, cos, tan) if f.has(function)],
        "root": ["one_minus_square" if base == 1 - x**2 else "other" for base in roots],
        "degrees": [tuple(int(sympy.degree(part, x)) for part in fraction)] if fraction else [],
    }


# A transformation yields each way in which it applies: the new integrands, and how to make the
# answer from their integrals.


def look_up(f):
    yield [], lambda: standard_answer(f)


def take_out_constant(f):
    constant, rest = f.as_independent(x, as_Add=False)
    yield [rest], lambda answer: constant * answer


def split_sum(f):
    yield f.as_ordered_terms(), sympy.Add


def divide(f):
    top, bottom = f.as_numer_denom()
    quotient, remainder = sympy.div(top, bottom, x)
    yield [quotient + remainder / bottom], sympy.Add


def partial_fractions(f):
    yield [sympy.apart(f, x)], sympy.Add


def multiply_out(f):
    yield [sympy.expand(f)], sympy.Add


def lower_powers(f):
    yield [TR8(f)], sympy.Add


def write_with_tangents(f):
    yield [sympy.cancel(f.subs(sin(x), tan(x) * cos(x)))], sympy.Add


def substitute_sine(f):
    cosine = sympy.Dummy(positive=True)  # as it is over the whole range of asin
    changed = f.subs(1 - x**2, cosine**2).subs(x, sin(x)) * cosine
    yield [changed.subs(cosine, cos(x))], lambda answer: answer.subs(x, asin(x))


def substitute_tangent(f):
    changed = f.subs(tan(x), new) / (1 + new**2)
    if not changed.has(x):
        yield [changed.subs(new, x)], lambda F: F.subs(atan(x), new).subs(x, tan(x)).subs(new, x)


def substitute_inner(f):
    for inner in inner_functions(f):
        changed = (f / inner.diff(x)).subs(inner, new)
        if not changed.has(x):
            yield [changed.subs(new, x)], lambda answer, inner=inner: answer.subs(x, inner)


TRANSFORMATIONS = {
    transformation.__name__: transformation
    for transformation in (
        look_up,
        take_out_constant,
        split_sum,
        divide,
        partial_fractions,
        multiply_out,
        lower_powers,
        write_with_tangents,
        substitute_sine,
        substitute_tangent,
        substitute_inner,
    )
}


@dataclass
class Problem:
    integrand: sympy.Expr
    answer: sympy.Expr | None = None

    def __str__(self):
        return f"∫ {self.integrand} dx" + (" is stuck" if self.answer is None else "")


def ways_forward(f):
    """What the rules advise: the transformation as a goal, its integrands and how to finish."""
    decision = LAYERS.decide(facts_about(f), TRANSFORMATIONS)
    if not decision.advice:
        return []
    advice = decision.advice[0]
    names = advice.kept if advice.layer == "heuristic" else advice.kept[:1]
    ways = [
        (Goal(name.replace("_", " "), method=advice.chosen[name].method), integrands, finish)
        for name in names
        for integrands, finish in TRANSFORMATIONS[name](f)
    ]
    return sorted(ways, key=lambda way: sum(map(sympy.count_ops, way[1])))


def solve(f, above=()):
    """An OR node, which needs any one transformation. Each of those needs all of its integrals."""
    goal = Goal(Problem(f), needs=Needs.ANY)
    for step, integrands, finish in ways_forward(f) if len(above) < DEEPEST else ():
        if any(integrand in (f, *above) for integrand in integrands):
            continue
        parts = [step.add(solve(integrand, (f, *above))) for integrand in integrands]
        if goal.add(step).achieved:
            goal.subject.answer = finish(*(part.subject.answer for part in parts))
            break
    return goal


def integrate(integrand):
    """The goal tree for an expression in x. The root's subject has the answer, or None."""
    f = sympy.sympify(integrand, rational=True)
    tree = solve(f)
    answer = tree.subject.answer
    if answer is not None and not (answer.diff(x) - f).equals(0):
        raise ArithmeticError(f"the derivative of {answer} is not {f}")
    return tree


if __name__ == "__main__":
    tree = integrate(sys.argv[1] if sys.argv[1:] else "-5*x**4 / (1 - x**2)**(5/2)")
    print(tree.how())
    if tree.achieved:
        print(f"= {tree.subject.answer}, checked by differentiating")
