"""Finding where a heuristic breaks the rules that A* relies on."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.budget import Budget
from engine.paths.algorithms import search
from engine.paths.problem import Problem, adapt

DEFAULT_STATES = 200_000
SHOWN = 5


class Overestimate(NamedTuple):
    state: Any
    estimate: float
    cost: float
    """Of a path from the state to a goal."""

    def __str__(self) -> str:
        return f"h({self.state!r}) = {self.estimate:g}, but a goal can be reached for {self.cost:g}"


class Inconsistency(NamedTuple):
    state: Any
    successor: Any
    drop: float
    """How far the estimate falls in this step."""
    cost: float

    def __str__(self) -> str:
        step = f"from {self.state!r} to {self.successor!r}"
        return f"h falls by {self.drop:g} {step}, a step that costs {self.cost:g}"


@dataclass(frozen=True)
class HeuristicReport:
    overestimates: list[Overestimate]
    inconsistencies: list[Inconsistency]
    states: int
    complete: bool
    """Every reachable state was checked. If not, the faults are real but there may be more."""

    @property
    def admissible(self) -> bool:
        return not self.overestimates

    @property
    def consistent(self) -> bool:
        return not self.inconsistencies and self.admissible

    def __str__(self) -> str:
        if self.consistent:
            verdict = "admissible and consistent"
        elif self.admissible:
            verdict = "admissible but not consistent"
        else:
            verdict = "not admissible"
        extent = "all" if self.complete else "the first"
        lines = [f"The heuristic is {verdict} on {extent} {self.states:,} states."]
        for faults in (self.overestimates, self.inconsistencies):
            lines += [f"  {fault}" for fault in faults[:SHOWN]]
            if len(faults) > SHOWN:
                lines.append(f"  and {len(faults) - SHOWN:,} more")
        return "\n".join(lines)


def check_heuristic(problem: Any, budget: Budget | None = None) -> HeuristicReport:
    """Test the heuristic on the states nearest the start: all, or as many as the budget allows."""
    checked = adapt(problem)
    edges: dict[Any, list[tuple[Any, float]]] = {}

    def noting_successors(state: Any) -> list[tuple[Any, float]]:
        edges[state] = checked.successors(state)
        return edges[state]

    everywhere = Problem(problem.start, noting_successors, is_goal=lambda _: False)
    sweep = search(everywhere, "breadth-first", budget or Budget(nodes=DEFAULT_STATES))

    met = [problem.start, *(successor for steps in edges.values() for successor, _ in steps)]
    estimates = {state: checked.heuristic(state) for state in dict.fromkeys(met)}
    goals = [state for state in estimates if checked.is_goal(state)]
    overestimates = [
        Overestimate(state, estimates[state], cost)
        for state, cost in _costs_to_goals(edges, goals).items()
        if _exceeds(estimates[state], cost)
    ]
    inconsistencies = [
        Inconsistency(state, successor, estimates[state] - estimates[successor], cost)
        for state, steps in edges.items()
        for successor, cost in steps
        if _exceeds(estimates[state], cost + estimates[successor])
    ]
    return HeuristicReport(overestimates, inconsistencies, len(estimates), sweep.statistics.proved)


def _costs_to_goals(
    edges: dict[Any, list[tuple[Any, float]]], goals: list[Any]
) -> dict[Any, float]:
    """Search backwards from a state that stands for all the goals."""
    any_goal = object()
    backwards: dict[Any, list[tuple[Any, float]]] = defaultdict(list)
    backwards[any_goal] = [(goal, 0) for goal in goals]
    for state, steps in edges.items():
        for successor, cost in steps:
            backwards[successor].append((state, cost))
    reverse = Problem(any_goal, backwards.__getitem__, is_goal=lambda _: False)
    costs = search(reverse, "branch-and-bound", record=True).explored or {}
    del costs[any_goal]
    return costs


def _exceeds(estimate: float, limit: float) -> bool:
    return estimate > limit and not math.isclose(estimate, limit)
