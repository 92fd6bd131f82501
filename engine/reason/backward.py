"""Backward chaining: from a goal to the facts that would show it.

Each distinct subgoal is worked on once. A rule that needs it waits there and is handed every
answer, so a subgoal that leads back to itself adds no work, and no answer is lost.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.reason.facts import Given
from engine.reason.forward import starting_facts
from engine.reason.goals import Goal
from engine.reason.rules import Rules
from engine.reason.syntax import as_atom
from engine.reason.terms import (
    Atom,
    Bindings,
    Comparison,
    Condition,
    Not,
    Row,
    Rule,
    Variable,
    compare,
    filled,
    variables_in,
)


def backward_chain(rules: Rules, goal: Atom | str, given: Given = ()) -> Iterator[Goal[Condition]]:
    """A proof of each fact that fits a goal such as "uncle(X, ann)". Each is found on demand."""
    return Prover(rules, given).proofs(as_atom(goal))


class Prover:
    """Keeps what it concludes. `assume` may grant facts that nothing else gives."""

    def __init__(
        self, rules: Rules, given: Given = (), assume: Callable[[Atom], bool] | None = None
    ) -> None:
        self.rules = rules
        self.facts = starting_facts(rules, given)
        self.assume = assume
        self.opponent = self
        """`not X` holds when this prover cannot show X."""
        self.settled: set[Atom] = set()
        """The subgoals whose answers are all among the facts."""

    def proofs(self, goal: Atom) -> Iterator[Goal[Condition]]:
        size, _ = self.rules.first_use.get(goal.relation, (len(goal.terms), 0))
        if size != len(goal.terms):
            raise ValueError(f"{goal} should have {size} terms")
        rows = (row for row in Search(self).answers(goal) if goal.match(row, {}) is not None)
        return (self.facts.proof(Atom(goal.relation, row)) for row in rows)

    def holds(self, condition: Condition) -> bool:
        match condition:
            case Not(atom):
                return not self.opponent.holds(atom)
            case Comparison(sign, terms):
                return compare(sign, *terms)
        return any(self.proofs(condition))


def with_blanks(goal: Atom) -> Atom:
    """The same for all goals that differ only in their variables."""
    terms = enumerate(goal.terms)
    blanked = (Variable(f"_{i}") if isinstance(term, Variable) else term for i, term in terms)
    return Atom(goal.relation, tuple(blanked))


@dataclass
class Subgoal:
    is_yes_or_no: bool
    answers: dict[Row, None] = field(default_factory=dict)
    waiting: list[Attempt] = field(default_factory=list)


class Attempt(NamedTuple):
    """A rule on its way to answering a subgoal."""

    subgoal: Subgoal
    rule: Rule
    remaining: list[Condition]
    bindings: Bindings


class Search:
    """Depth first, on a stack of its own, so that a long chain cannot overflow Python's."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.subgoals: dict[Atom, Subgoal] = {}
        self.stack: list[Attempt] = []

    def answers(self, goal: Atom) -> Iterator[Row]:
        root = self.open(goal)
        yield from list(root.answers)
        while self.stack:
            attempt = self.stack.pop()
            if attempt.subgoal.is_yes_or_no and attempt.subgoal.answers:
                continue
            if attempt.remaining:
                self.try_next_condition(attempt)
            elif (row := self.conclude(attempt)) is not None and attempt.subgoal is root:
                yield row
        self.prover.settled.update(self.subgoals)

    def open(self, goal: Atom) -> Subgoal:
        """The subgoal for a goal. A new one starts with the known facts, and tries each rule."""
        goal = with_blanks(goal)
        if goal in self.subgoals:
            return self.subgoals[goal]
        prover = self.prover
        if prover.assume and prover.assume(goal):
            prover.facts.add(goal)
        known = dict.fromkeys(fact.terms for fact in prover.facts.matching(goal))
        subgoal = self.subgoals[goal] = Subgoal(not variables_in(goal.terms), known)
        if goal not in prover.settled:
            for rule in reversed(prover.rules.concluding.get(goal.relation, [])):
                if (bindings := rule.conclusion.match(goal.terms, {})) is not None:
                    self.stack.append(Attempt(subgoal, rule, rule.plan(bindings), bindings))
        return subgoal

    def try_next_condition(self, attempt: Attempt) -> None:
        condition = attempt.remaining[0].fill(attempt.bindings)
        if isinstance(condition, Atom):
            needed = self.open(condition)
            needed.waiting.append(attempt)
            for row in reversed(needed.answers):
                self.resume(attempt, row)
        elif self.prover.holds(condition):
            self.stack.append(attempt._replace(remaining=attempt.remaining[1:]))

    def resume(self, attempt: Attempt, answer: Row) -> None:
        condition, *remaining = attempt.remaining
        assert isinstance(condition, Atom)  # nothing else waits
        if (bindings := condition.match(answer, attempt.bindings)) is not None:
            self.stack.append(Attempt(attempt.subgoal, attempt.rule, remaining, bindings))

    def conclude(self, attempt: Attempt) -> Row | None:
        """Record the answer of a rule whose conditions all hold. Return it if it is new."""
        subgoal, rule, _, bindings = attempt
        row = filled(rule.conclusion.terms, bindings)
        if row in subgoal.answers:
            return None
        subgoal.answers[row] = None
        relation = self.prover.facts.relations[rule.conclusion.relation]
        if row not in relation.rows:  # the first reason stays, so that no proof is circular
            relation.extend({row: (rule, filled(rule.variables, bindings))})
        for waiting in reversed(subgoal.waiting):
            self.resume(waiting, row)
        return row
