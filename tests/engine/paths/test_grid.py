import math
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from engine.paths import Grid, check_heuristic, draw_svg, draw_text, read_scenario, search

MAP = "type octile\nheight 3\nwidth 4\nmap\n.@..\n.@@.\n....\n"


def as_graph(costs, neighbours):
    cells = {(int(x), int(y)) for y, x in np.argwhere(costs > 0)}
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted(cells))
    for (x, y), dx, dy in product(cells, (-1, 0, 1), (-1, 0, 1)):
        is_step = abs(dx) + abs(dy) in range(1, neighbours // 4 + 1)
        if is_step and {(x + dx, y), (x, y + dy), (x + dx, y + dy)} <= cells:
            length = math.hypot(dx, dy)
            graph.add_edge((x, y), (x + dx, y + dy), weight=length * costs[y + dy, x + dx])
    return graph


@pytest.mark.parametrize("seed", range(24))
def test_random_grids_agree_with_networkx(seed):
    rng = np.random.default_rng(seed)
    prices = [[1], [0.25], [0.1, 0.5, 3]][seed % 3]
    neighbours = 4 if seed % 4 == 3 else 8
    costs = rng.choice(prices, (11, 14)) * (rng.random((11, 14)) > rng.uniform(0.05, 0.4))
    grid, graph = Grid(costs, neighbours=neighbours), as_graph(costs, neighbours)
    start = random.Random(seed).choice(list(graph))
    distances = nx.single_source_dijkstra_path_length(graph, start)
    for goal, algorithm in product(graph, (None, "astar")):
        route = search(grid.problem(start, goal), algorithm)
        if goal in distances:
            assert math.isclose(route.cost, distances[goal])
            assert math.isclose(route.cost, nx.path_weight(graph, route.path, "weight"))
            assert (route.path[0], route.path[-1]) == (start, goal)
        else:
            assert route.status == "no path"
    farthest = grid.problem(start, max(distances, key=distances.get))
    assert math.isclose(search(farthest, "idastar").cost, max(distances.values()))
    assert check_heuristic(farthest).consistent


@pytest.mark.parametrize("walls", [0, 0.0005, 0.005])
def test_jumps_that_are_cut_short_lose_nothing(walls):
    rng = np.random.default_rng(1)
    mask = rng.random((200, 300)) < walls
    grid, cells = Grid.from_walls(mask), np.argwhere(~mask)[:, ::-1]
    for start, goal in rng.choice(cells, (40, 2)):
        problem = grid.problem(start, goal)
        assert math.isclose(search(problem, "jps").cost, search(problem, "astar").cost)


@pytest.mark.parametrize("name", ["Berlin_0_256", "den520d", "maze512-4-0", "random512-10-0"])
def test_published_optima(data, name):
    grid = Grid.read(data / "paths" / f"{name}.map")
    queries = read_scenario(data / "paths" / f"{name}.map.scen", grid)
    sample = random.Random(0).sample(queries, 120)
    with ThreadPoolExecutor(2) as pool:  # one grid serves several threads
        costs = list(pool.map(lambda query: search(query.problem).cost, sample))
    assert costs == pytest.approx([query.optimum for query in sample], rel=1e-5)


def test_pictures():
    grid = Grid.from_text(MAP)
    route = search(grid.problem((0, 1), (3, 1)), "breadth-first", record=True)
    assert draw_text(grid, route) == "o#..\nS##G\n****"
    line = ElementTree.fromstring(draw_svg(grid, route)).find("{*}polyline")
    assert line.get("points").startswith("0.5,1.5 0.5,2.5 1.5,2.5")


def test_a_replaced_heuristic_is_used():
    problem = Grid.from_text(MAP).problem((0, 0), (2, 0))
    problem.heuristic = lambda cell: math.inf if cell == (3, 1) else 0
    assert search(problem).status == "no path"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Grid([[1, -1]]), "cell 1,0 costs -1"),
        (lambda: Grid([[1], [math.nan]]), "cell 0,1 costs nan"),
        (lambda: Grid([1, 1]), "2 dimensions"),
        (lambda: Grid([[]]), "not 0 by 1"),
        (lambda: Grid([[1]], neighbours=6), "4 or 8"),
        (lambda: Grid.from_text(MAP).problem((4, 0), (0, 0)), "outside the grid"),
        (lambda: Grid.from_text(MAP).problem((1, 0), (0, 0)), "1,0 is a wall"),
        (lambda: Grid.from_text(MAP.replace(".@@.", ".@@")), "line 6: the row has 3 cells"),
        (lambda: Grid.from_text(MAP.replace(".@@.", ".@?.")), r"line 6: '\?' is neither"),
        (lambda: Grid.from_text(MAP[:-5]), "2 rows, not 3"),
        (lambda: search(Grid([[1, 2]]).problem((0, 0), (1, 0)), "jps"), "cost the same"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_scenario_for_another_map_is_refused(tmp_path):
    (tmp_path / "s").write_text(
        "version 1\n0\tmy map.map\t4\t3\t0\t0\t2\t0\t8\n0 m 5 3 0 0 2 0 8\n"
    )
    with pytest.raises(ValueError, match="line 3: this query is for a map of 5 by 3"):
        read_scenario(tmp_path / "s", Grid.from_text(MAP))
