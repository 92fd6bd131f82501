"""Forward chaining: from the facts to everything that follows from them."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from engine.reason.facts import Facts, Given
from engine.reason.join import Join
from engine.reason.rules import Rules
from engine.reason.terms import Atom, Rule

MOST_FACTS = 10_000_000  # of one relation


def forward_chain(rules: Rules, given: Given = ()) -> Facts:
    """The given facts, those of the rule file, and all that the rules conclude from them."""
    with collector_paused():
        facts = starting_facts(rules, given)
        Chain(rules, rules.concluding).run(facts)
    return facts


@contextmanager
def collector_paused() -> Iterator[None]:
    """Facts hold no cycles, and scanning them for some would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def starting_facts(rules: Rules, given: Given) -> Facts:
    facts = Facts(given)
    rules.check_sizes({name: facts.size(name) for name in facts.relations})
    for fact in rules.facts:
        facts.add(fact)
    return facts


class Chain:
    """Concludes some relations, a stratum at a time, so that `not` sees only finished ones."""

    def __init__(self, rules: Rules, relations: Iterable[str]) -> None:
        def stratum_of(rule: Rule) -> int:
            return rules.strata[rule.conclusion.relation]

        wanted = set(relations)
        chosen = sorted((r for r in rules.rules if r.conclusion.relation in wanted), key=stratum_of)
        self.strata = [Stratum(rules, list(group)) for _, group in groupby(chosen, stratum_of)]

    def run(self, facts: Facts) -> None:
        for stratum in self.strata:
            stratum.run(facts)


class Stratum:
    """Rules that fire in rounds. After the first, a match must use a fact from the round before."""

    def __init__(self, rules: Rules, members: list[Rule]) -> None:
        self.rules = rules
        self.joins = [Join(rule) for rule in members]
        self.woken_by: dict[str, list[Join]] = defaultdict(list)
        concluded = {rule.conclusion.relation for rule in members}
        for rule in members:
            for place, condition in enumerate(rule.conditions):
                if isinstance(condition, Atom) and condition.relation in concluded:
                    self.woken_by[condition.relation].append(Join(rule, lead=place))

    def run(self, facts: Facts) -> None:
        joins, newest = self.joins, None
        while joins:
            newest = self.fire(joins, facts, newest)
            joins = []
            for name, relation in newest.relations.items():
                if relation.rows:
                    facts.relations[name].extend(relation.rows)
                    joins += self.woken_by[name]

    def fire(self, joins: list[Join], facts: Facts, newest: Facts | None) -> Facts:
        found = Facts()
        for join in joins:
            name = join.rule.conclusion.relation
            old, new = facts.relations[name].rows, found.relations[name].rows
            room = MOST_FACTS - len(old)
            for row, reason in join.run(facts, newest):
                if row not in old and row not in new:
                    new[row] = reason
                    if len(new) > room:
                        cause = f"more than {MOST_FACTS:,} facts of {name} follow"
                        raise self.rules.mistake(join.rule, cause)
        return found
