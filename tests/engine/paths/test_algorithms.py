import math
import random
import signal
import threading
from itertools import count, pairwise

import networkx as nx
import pytest

from engine.budget import Budget, Interrupted
from engine.paths import ALGORITHMS, Graph, Problem, check_heuristic, compare, search

OPTIMAL = ("exhaustive", "branch-and-bound", "astar", "idastar")


def from_edges(edges, start, goal, estimates=None):
    return Problem(
        start,
        lambda state: [(b, cost) for a, b, cost in edges if a == state],
        goal=goal,
        heuristic=estimates and (lambda state: estimates.get(state, 0)),
    )


def endless(**parts):
    return Problem(1, lambda n: [(2 * n, 1), (2 * n + 1, 1)], **{"goal": 0} | parts)


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_agree_with_networkx(seed):
    rng = random.Random(seed)
    weights = rng.choice([range(4), range(1, 20), [rng.random() for _ in range(9)]])
    edges = [(rng.randrange(9), rng.randrange(9), rng.choice(weights)) for _ in range(22)]
    reference = nx.MultiDiGraph()
    reference.add_nodes_from(range(9))
    reference.add_weighted_edges_from(edges)
    to_goal = nx.shortest_path_length(reference, target=8, weight="weight")
    estimates = {node: cost * rng.random() for node, cost in to_goal.items()}  # inconsistent
    compiled = Graph.from_networkx(reference).problem(0, 8, lambda node: estimates.get(node, 0))

    for problem in (from_edges(edges, 0, 8, estimates), compiled):
        for algorithm, route in compare(problem, budget=Budget()).items():
            if 0 not in to_goal:
                assert route.status == "no path"
                continue
            assert (route.path[0], route.path[-1]) == (0, 8)
            assert route.cost == pytest.approx(nx.path_weight(reference, route.path, "weight"))
            assert route.statistics.proved == (algorithm in OPTIMAL)
            if algorithm in OPTIMAL:
                assert route.cost == pytest.approx(to_goal[0])
            if algorithm == "breadth-first":
                assert len(route.path) == len(nx.shortest_path(reference, 0, 8))


def test_each_algorithm_expands_in_its_own_order():
    edges = [("S", "A", 3), ("S", "B", 1), ("S", "C", 2), ("A", "D", 1), ("B", "E", 9)]
    problem = from_edges([*edges, ("C", "F", 1)], "S", "G", {"A": 2, "B": 3, "C": 1, "F": 7})

    def order(algorithm, **options):
        return "".join(search(problem, algorithm, record=True, **options).explored)

    assert order("depth-first") == "SADBECF"
    assert order("breadth-first") == "SABCDEF"
    assert order("hill-climbing") == "SCFADBE"
    assert order("best-first") == "SCADBEF"
    assert order("beam", width=2) == "SCADF"
    assert order("astar") == "SCBADEF"
    assert order("branch-and-bound")[:3] == "SBC"
    assert search(problem, "beam", width=2).status == "unknown"


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_an_inconsistent_heuristic_reopens_a_state(algorithm):
    edges = [("S", "A", 1), ("A", "B", 1), ("S", "B", 3), ("B", "G", 3)]
    route = search(from_edges(edges, "S", "G", {"A": 4}), algorithm)
    assert (route.cost, route.path) == (5, list("SABG"))


def test_the_checker_names_each_fault():
    edges = [("S", "A", 1), ("A", "B", 1), ("S", "B", 3), ("B", "G", 3)]
    assert check_heuristic(from_edges(edges, "S", "G", {"A": 4, "B": 3})).consistent
    report = check_heuristic(from_edges(edges, "S", "G", {"A": 4}))
    assert report.admissible and report.complete
    assert report.inconsistencies == [("A", "B", 4, 1)]
    report = check_heuristic(from_edges(edges, "S", "G", {"S": 6, "G": 1}))
    assert sorted(report.overestimates) == [("G", 1, 0), ("S", 6, 5)]
    assert "h('S') = 6, but a goal can be reached for 5" in str(report)
    assert not check_heuristic(endless(), Budget(nodes=50)).complete


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_awkward_states_and_edges(algorithm):
    # -1 and -2 have one hash; 1, "1" and None cannot be ordered.
    edges = [(-1, 1, 1), (-1, "1", 1), (-1, None, 1), (None, -2, 100), (None, -2, 10)]
    assert search(from_edges(edges, -1, -2), algorithm)[:2] == ([-1, None, -2], 11)
    assert search(from_edges(edges, -1, -1), algorithm)[:2] == ([-1], 0)


def test_states_with_one_hash_stay_apart():
    class Colliding(int):
        def __hash__(self):
            return self % 3

    ring = Problem(
        Colliding(0), lambda n: [(Colliding((n + d) % 200), 1) for d in (1, -1)], goal=100
    )
    assert (search(ring).cost, search(ring).expanded <= 199) == (100, True)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_depth_is_not_limited_by_recursion(algorithm):
    line = Problem(0, lambda n: {n + 1: 1}, goal=20_000, heuristic=lambda n: 20_000 - n)
    assert search(line, algorithm).cost == 20_000


@pytest.mark.parametrize(
    ("parts", "error", "message"),
    [
        ({"successors": lambda _: [("b", -1)]}, ValueError, "from 'a' to 'b' costs -1"),
        ({"successors": lambda _: [("b", math.nan)]}, ValueError, "costs nan"),
        ({"successors": lambda _: ["bc"]}, TypeError, "not a .state, cost. pair"),
        ({"successors": lambda _: [([], 1)]}, TypeError, "must be hashable"),
        ({"successors": lambda _: None}, TypeError, "returned None"),
        ({"successors": lambda _: 1 / 0}, ZeroDivisionError, "division"),
        ({"heuristic": lambda _: math.nan}, ValueError, "heuristic of 'a' is nan"),
    ],
)
@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_a_broken_problem_is_an_error(parts, error, message, algorithm):
    with pytest.raises(error, match=message):
        search(Problem("a", goal="z", **parts), algorithm)


@pytest.mark.parametrize("algorithm", ["astar", "depth-first"])
@pytest.mark.parametrize("limit", [{"nodes": 500}, {"time": 0.01}, {"memory_mb": 1}])
def test_a_budget_stops_the_search_and_says_so(algorithm, limit):
    route = search(endless(), algorithm, Budget(**limit))
    assert route.status == "unknown"
    assert route.statistics.stopped_by == next(iter(limit)).removesuffix("_mb")


def test_endless_successors_are_stopped_too():
    problem = Problem(0, lambda _: ((n, 1) for n in count()), goal=-1)
    assert search(problem, time=0.01).statistics.stopped_by == "time"


def test_idastar_needs_little_memory():
    budget = Budget(memory_mb=0.5)
    assert search(endless(goal=2**15 - 1), "astar", budget).statistics.stopped_by == "memory"
    assert search(endless(goal=2**15 - 1), "idastar", budget).cost == 14


def test_another_thread_can_stop_a_search():
    budget = Budget()
    threading.Timer(0.01, budget.stop).start()
    assert search(endless(), "idastar", budget).statistics.stopped_by == "stop"


def test_exhaustive_search_reports_each_improvement_and_keeps_it_on_ctrl_c():
    def successors(state):
        if state == "trap":
            signal.raise_signal(signal.SIGINT)
        return {"S": {"G": 9, "A": 1, "trap": 1}, "A": {"G": 2}}[state]

    costs = []
    with pytest.raises(Interrupted) as caught:
        search(Problem("S", successors, goal="G"), "exhaustive", progress=costs.append)
    assert [a.cost - b.cost for a, b in pairwise(costs)] == [6]
    assert caught.value.result.cost == 3
    assert not caught.value.result.statistics.proved


def test_names_of_algorithms():
    assert search(endless(goal=5), "IDA*").cost == search(endless(goal=5), "BFS").cost == 2
    with pytest.raises(ValueError, match="choose from exhaustive"):
        search(endless(), "magic")
