"""What rules are made of. Each of these prints as a rule file would have it."""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

KEYWORDS = frozenset({"if", "then", "and", "or", "not", "in", "rule", "layer"})
WORD = re.compile(r"[^\W\d]\w*(?:-\w+)*")

Row = tuple[Any, ...]
"""The values of one fact. Anything hashable may be a value."""


@dataclass(frozen=True, slots=True)
class Variable:
    name: str

    @property
    def is_anonymous(self) -> bool:
        return self.name.startswith("_")

    def __str__(self) -> str:
        return "_" if self.is_anonymous else self.name


Bindings = Mapping[Variable, Any]


def is_variable_name(word: str) -> bool:
    return word[0].isupper() or word[0] == "_"


def show(term: Any) -> str:
    if isinstance(term, frozenset):
        return "{" + ", ".join(sorted(map(show, term))) + "}"
    if not isinstance(term, str):
        return str(term)
    is_plain = WORD.fullmatch(term) and not is_variable_name(term) and term not in KEYWORDS
    return term if is_plain else json.dumps(term, ensure_ascii=False)


def variables_in(terms: Iterable[Any]) -> list[Variable]:
    return [term for term in terms if isinstance(term, Variable)]


def filled(terms: Row, bindings: Bindings) -> Row:
    return tuple(bindings.get(term, term) if isinstance(term, Variable) else term for term in terms)


@dataclass(frozen=True, slots=True)
class Atom:
    """A relation between terms, as in `parent(ann, X)`. With no variables it is a fact."""

    relation: str
    terms: Row = ()

    def fill(self, bindings: Bindings) -> Atom:
        return Atom(self.relation, filled(self.terms, bindings))

    def match(self, row: Row, bindings: Bindings) -> Bindings | None:
        """`bindings` with whatever more makes this atom equal to `row`, or None if nothing does."""
        extended = dict(bindings)
        for term, value in zip(self.terms, row, strict=True):
            if isinstance(value, Variable):
                continue
            if (extended.setdefault(term, value) if isinstance(term, Variable) else term) != value:
                return None
        return extended

    def __str__(self) -> str:
        return self.relation + (f"({', '.join(map(show, self.terms))})" if self.terms else "")


@dataclass(frozen=True, slots=True)
class Not:
    """Holds when the atom cannot be shown."""

    atom: Atom

    @property
    def terms(self) -> Row:
        return self.atom.terms

    def fill(self, bindings: Bindings) -> Not:
        return Not(self.atom.fill(bindings))

    def __str__(self) -> str:
        return f"not {self.atom}"


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, choices: value in choices,
}


def compare(sign: str, left: Any, right: Any) -> bool:
    try:
        return bool(COMPARISONS[sign](left, right))
    except TypeError:  # a name is neither less nor more than a number
        return False


@dataclass(frozen=True, slots=True)
class Comparison:
    sign: str
    terms: Row

    def fill(self, bindings: Bindings) -> Comparison:
        return Comparison(self.sign, filled(self.terms, bindings))

    def __str__(self) -> str:
        return f" {self.sign} ".join(map(show, self.terms))


Condition = Atom | Not | Comparison


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    conditions: tuple[Condition, ...]
    conclusion: Atom
    layer: str = ""
    line: int = 0

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Those that get a value when the conditions match."""
        atoms = [condition for condition in self.conditions if isinstance(condition, Atom)]
        return tuple(dict.fromkeys(v for atom in atoms for v in variables_in(atom.terms)))

    @cached_property
    def atoms(self) -> list[Atom]:
        """Those in the conditions, whether denied or not."""
        kept = [condition for condition in self.conditions if not isinstance(condition, Comparison)]
        return [condition.atom if isinstance(condition, Not) else condition for condition in kept]

    def plan(self, known: Iterable[Variable] = (), without: int | None = None) -> list[Condition]:
        """The conditions in a good order to try them, when the `known` variables have values."""
        unknown = set(self.variables).difference(known)

        def effort(condition: Condition) -> int:
            variables = set(variables_in(condition.terms))
            if not variables & unknown:
                return 0  # it only checks
            if not isinstance(condition, Atom):
                return 3  # it has to wait for its values
            return 1 if variables - unknown else 2  # an index helps only with a shared variable

        waiting = [c for place, c in enumerate(self.conditions) if place != without]
        order = []
        while waiting:
            order.append(min(waiting, key=effort))
            waiting.remove(order[-1])
            unknown.difference_update(variables_in(order[-1].terms))
        return order

    def __str__(self) -> str:
        conditions = "\n    and ".join(map(str, self.conditions))
        return f"rule {self.name}:\n    if {conditions}\n    then {self.conclusion}"
