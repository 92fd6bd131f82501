"""Winston's learner. Examples widen its concept and near misses narrow it, one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

from engine.learn.concepts.concept import MOST_LINKS, Concept
from engine.learn.concepts.examples import Contradiction, Example
from engine.learn.concepts.matching import Differences, Matcher, fits
from engine.learn.concepts.values import allows, kinds_of, widenings
from engine.reason.terms import Atom, variables_in

Tree = Mapping[str, Iterable[Any]]


class Lesson(NamedTuple):
    """What one example changed: each heuristic with its link, or else why nothing did."""

    changes: list[tuple[str, Atom]]
    remark: str = ""

    @property
    def heuristics(self) -> list[str]:
        return list(dict.fromkeys(heuristic for heuristic, _ in self.changes))

    def __str__(self) -> str:
        return "; ".join(f"{heuristic} {link}" for heuristic, link in self.changes) or self.remark


class Learner:
    """`kinds` is the tree that climb-tree climbs, such as {"block": ["brick", "wedge"]}."""

    def __init__(self, name: str, kinds: Tree | None = None) -> None:
        self.name = name
        self.kinds = kinds_of(kinds or {})
        self._concept: Concept | None = None
        self._harmless: set[Atom] = set()  # links that examples have had
        self._shown = Register()

    @property
    def concept(self) -> Concept:
        if self._concept is None:
            raise ValueError(f"show an example of {self.name} first")
        return self._concept

    def show(self, example: Example) -> Lesson:
        """Learn from an example or a near miss. A Contradiction leaves everything as it was."""
        self._shown.check(example)
        if not example.is_positive:
            lesson = self._narrow(example)
        elif self._concept is None:
            self._concept = Concept.exactly(self.name, example)
            self._harmless.update(Matcher(self._concept, example).closest().present)
            lesson = Lesson([], "the first example is the concept")
        else:
            lesson = self._widen(Matcher(self._concept, example).closest())
        self._shown.add(example)
        return lesson

    def _widen(self, found: Differences) -> Lesson:
        concept, changes = self.concept, []
        if found.offending:
            raise Contradiction(
                f"this example has {found.offending[0]}, which a near miss has forbidden"
            )
        links = {link: link for link in concept.links}
        for link, instead in found.missing.items():
            if instead and (wider := next(self._wider_links(link, instead), None)):
                heuristics, links[link] = wider
                changes += [(heuristic, links[link]) for heuristic in heuristics]
            elif link in concept.required:
                raise Contradiction(f"this example lacks {link}, which a near miss has required")
            else:
                changes.append(("drop-link", links.pop(link)))
        required = frozenset(links[link] for link in concept.required)
        concept = replace(concept, links=tuple(dict.fromkeys(links.values())), required=required)
        changes += [("drop-link", x) for x in concept.forbidden if not concept.can_forbid(x)]
        forbidden = tuple(filter(concept.can_forbid, concept.forbidden))
        self._concept = replace(concept, forbidden=forbidden)
        self._harmless.update(found.present)
        return Lesson(changes, "no change: the concept already has this example")

    def _wider_links(self, link: Atom, instead: Atom) -> Iterator[tuple[list[str], Atom]]:
        """The ways to widen a link so that it fits another, but fits no near miss."""
        choices = [
            [("", allowed)] if allows(allowed, value) else widenings(allowed, value, self.kinds)
            for allowed, value in zip(link.terms, instead.terms, strict=True)
        ]
        for choice in product(*choices):
            wider = Atom(link.relation, tuple(allowed for _, allowed in choice))
            if not any(fits(wider, x) and not fits(link, x) for x in self.concept.refuted):
                yield [heuristic for heuristic, _ in choice if heuristic], wider

    def _narrow(self, miss: Example) -> Lesson:
        concept = self.concept
        found = Matcher(concept, miss).closest()
        if not found.missing and not found.offending:
            return self._forbid(miss)
        missing, novel = list(found.missing), self._novel(found)
        if novel or not is_one_difference(missing + found.offending):
            return too_different(missing + found.offending, novel)
        refuted = concept.refuted.union(filter(None, found.missing.values()))
        self._concept = replace(concept, required=concept.required.union(missing), refuted=refuted)
        changes = [("require-link", link) for link in missing if link not in concept.required]
        return Lesson(changes, "no change: the concept already rules this out")

    def _forbid(self, miss: Example) -> Lesson:
        """Parts that look alike can be paired in several ways, and each must be ruled out."""
        concept, changes = self.concept, []
        while concept.covers(miss):
            novel = self._novel(Matcher(concept, miss).closest())
            if not novel:
                raise Contradiction(
                    f"this near miss fits all that the examples have taught about {self.name}, "
                    "and has no link that they lack"
                )
            if not is_one_difference(novel):
                return too_different([], novel)
            concept = replace(concept, forbidden=(*concept.forbidden, *novel))
            changes += [("forbid-link", link) for link in novel]
        self._concept = concept
        return Lesson(changes)

    def _novel(self, found: Differences) -> list[Atom]:
        """The extra links that no example has had, and that are not forbidden already."""
        known = [*self._harmless, *found.offending]
        return [link for link in found.extra if not any(fits(link, other) for other in known)]


def is_one_difference(links: list[Atom]) -> bool:
    """Two links count as one if they are mirror images, as when neither post supports the top."""
    if len(links) != 2:
        return len(links) == 1
    first, second = links
    if len(variables_in(first.terms)) < 2:
        return False
    parts = dict.fromkeys(variables_in(first.terms + second.terms))
    return any(first.fill({a: b, b: a}) == second for a, b in combinations(parts, 2))


def too_different(unmet: list[Atom], extra: list[Atom]) -> Lesson:
    links = ", ".join(map(str, unmet + extra))
    return Lesson([], f"no change: it differs in several ways, by {links}")


class Register:
    """Notices when the same thing is shown both as an example and as a near miss."""

    def __init__(self) -> None:
        self._numbered: dict[tuple[bool, tuple[str, ...]], list[tuple[int, Example]]] = {}
        self._count = 0

    def add(self, example: Example) -> None:
        self._count += 1
        key = example.is_positive, example.outline
        self._numbered.setdefault(key, []).append((self._count, example))

    def check(self, example: Example) -> None:
        for number, other in self._numbered.get((not example.is_positive, example.outline), ()):
            whole = Concept("", other.about, other.links)
            is_small = len(other.links) <= MOST_LINKS
            if whole.covers(example) if is_small else whole.links == example.links:
                raise Contradiction(
                    f"numbers {number} and {self._count + 1} describe the same thing, "
                    "but only one of them is a near miss"
                )
