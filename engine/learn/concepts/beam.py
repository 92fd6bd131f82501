"""The learner that remembers its examples, so that their order does not matter.

It starts from the concept that has everything, and goes down the general-to-specific lattice by
adding one link at a time. It keeps only concepts that still have every example, and of those
the few that let in the fewest near misses.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.learn.concepts.concept import Concept
from engine.learn.concepts.examples import Contradiction, Example
from engine.learn.concepts.matching import Matcher
from engine.learn.concepts.winston import Learner, Register, Tree
from engine.reason.terms import Atom

DEEPEST = 20


class Candidate(NamedTuple):
    concept: Concept
    misses: list[Example]
    """The near misses that it still lets in."""

    @property
    def faults(self) -> int:
        """A rule must also say something about each part that it is about."""
        concept = self.concept
        return len(self.misses) + len(set(concept.about) - concept.parts) + (not concept.links)


def search_concept(
    name: str, examples: Iterable[Example], kinds: Tree | None = None, width: int = 8
) -> Concept:
    """A concept with few links that has every example and no near miss."""
    if width < 1:
        raise ValueError(f"the beam's width must be at least 1, not {width}")
    positives, misses = sorted_apart(examples)
    if not positives:
        raise ValueError(f"there is no example of {name}, only near misses")
    seed = Concept.exactly(name, positives[0])
    pool = [*shared_links(positives, kinds), *shared_links(positives, None), *seed.links]
    beam = [Candidate(replace(seed, links=()), misses)]
    for _ in range(DEEPEST):
        below: dict[object, Candidate | None] = {}
        for above in beam:
            for concept in narrower(above, pool, seed):
                key = frozenset(concept.links), frozenset(concept.forbidden)
                if key not in below:
                    below[key] = tried(concept, positives, above.misses)
        ranked = sorted(filter(None, below.values()), key=lambda candidate: candidate.faults)
        if not ranked:
            break
        beam = ranked[:width]
        if not beam[0].faults:
            return pruned(beam[0].concept, misses)
    raise Contradiction(
        f"found no one rule for {name} that has every example and no near miss; "
        f"the best still lets in {len(beam[0].misses)}. A wider beam may find one"
    )


def sorted_apart(examples: Iterable[Example]) -> tuple[list[Example], list[Example]]:
    """The examples and the near misses, in an order that does not depend on the one given."""
    examples, register = list(examples), Register()
    for example in examples:
        register.check(example)
        register.add(example)
    examples.sort(key=lambda e: (len(e.focus or e.links), e.outline, str(e.links), str(e.about)))
    return [e for e in examples if e.is_positive], [e for e in examples if not e.is_positive]


def shared_links(positives: list[Example], kinds: Tree | None) -> tuple[Atom, ...]:
    """The first example's links, with their values widened to take in the others."""
    learner = Learner("", kinds)
    for example in positives:
        learner.show(example)
    return learner.concept.links


def narrower(above: Candidate, pool: list[Atom], seed: Concept) -> Iterator[Concept]:
    """The concept with one more link of the examples, or forbidding one of a near miss."""
    concept = above.concept
    for link in pool:
        longer = replace(concept, links=(*concept.links, link))
        if link not in concept.links and longer.loose_parts <= seed.loose_parts:
            yield longer
    for miss in above.misses[:1]:
        for link in Matcher(concept, miss).closest().extra:
            yield replace(concept, forbidden=(*concept.forbidden, link))


def tried(concept: Concept, positives: list[Example], misses: list[Example]) -> Candidate | None:
    if not all(map(concept.covers, positives)):
        return None
    return Candidate(concept, list(filter(concept.covers, misses)))


def pruned(concept: Concept, misses: list[Example]) -> Concept:
    """Without the links that later ones made needless."""
    for link in (*concept.forbidden, *concept.links):
        shorter = replace(
            concept,
            links=tuple(other for other in concept.links if other != link),
            forbidden=tuple(other for other in concept.forbidden if other != link),
        )
        is_whole = shorter.loose_parts <= concept.loose_parts
        is_whole &= all(map(shorter.can_forbid, shorter.forbidden))
        if is_whole and not Candidate(shorter, list(filter(shorter.covers, misses))).faults:
            concept = shorter
    return concept
