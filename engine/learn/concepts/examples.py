"""Examples and near misses. Each is a set of links between parts, which may also hold values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any

from engine.reason.facts import Facts, Given
from engine.reason.syntax import as_atom, parse_atoms
from engine.reason.terms import Atom, Variable, variables_in


class Contradiction(ValueError):
    """No concept that can be learned from here agrees with all the examples."""


@dataclass(frozen=True)
class Example:
    """Parts are Variables. Their names mean nothing: only their links tell them apart."""

    links: tuple[Atom, ...]
    is_positive: bool
    about: tuple[Variable, ...] = ()
    """The parts that the concept is said of, such as the uncle and the niece."""
    focus: frozenset[Variable] | None = None
    """In a large scene, the parts from which a concept may start."""

    def __post_init__(self) -> None:
        parts = {part for link in self.links for part in variables_in(link.terms)}
        for part in self.about:
            if part not in parts:
                raise ValueError(f"the example is about {part}, but no link has that part")
        if len(set(self.about)) < len(self.about):
            raise ValueError("an example must be about different parts")

    @classmethod
    def in_scene(
        cls, facts: Given, parts: Collection[Any], about: Sequence[Any], is_positive: bool
    ) -> Example:
        """Some things among facts, such as two people in a family or a cell on a board.

        The values in `parts` are the things. A concept starts from those that are directly linked
        to the ones in `about`.
        """
        scene, things = list(Facts(facts)), set(parts)
        near = {t for fact in scene if set(about) & set(fact.terms) for t in fact.terms} & things
        others = [*sorted(near - set(about), key=str), *sorted(things - near, key=str)]
        names = dict(zip(about, numbered("XYZ", "X"), strict=False))
        names |= dict(zip(others, numbered("ABCDEFGHJKLMN", "P"), strict=False)) | names
        links = [Atom(f.relation, tuple(names.get(t, t) for t in f.terms)) for f in scene]
        focus = frozenset(names[thing] for thing in near)
        return cls(in_order(links), is_positive, tuple(names[thing] for thing in about), focus)

    @cached_property
    def by_relation(self) -> dict[str, list[Atom]]:
        groups: dict[str, list[Atom]] = {}
        for link in self.links:
            groups.setdefault(link.relation, []).append(link)
        return groups

    @cached_property
    def outline(self) -> tuple[str, ...]:
        """The links without the names of their parts. Examples that differ in this differ."""
        roles = {part: Variable(f"X{place}") for place, part in enumerate(self.about)}
        return tuple(sorted(str(renamed(link, roles)) for link in self.links))


SOMETHING = Variable("_")


def renamed(link: Atom, names: dict[Variable, Variable]) -> Atom:
    """The link with new names for its parts, and `_` for those that get none."""
    return link.fill({part: names.get(part, SOMETHING) for part in variables_in(link.terms)})


def numbered(letters: str, prefix: str) -> Iterable[Variable]:
    return map(Variable, chain(letters, (f"{prefix}{number}" for number in count(1))))


def in_order(links: Iterable[Atom]) -> tuple[Atom, ...]:
    return tuple(sorted(set(links), key=str))


def example(links: str, about: str = "") -> Example:
    """From text such as "supports(A, B), shape(B, wedge)". Parts start with a capital letter."""
    parts = as_atom(f"about({about})").terms if about else ()
    return Example(in_order(parse_atoms(links)), True, parts)


def near_miss(links: str, about: str = "") -> Example:
    """Something that is not an instance of the concept, written as for `example`."""
    described = example(links, about)
    return Example(described.links, False, described.about)
