import _thread
import math
import pickle
import threading

import pytest

from engine.budget import Budget, Interrupted
from engine.games import new_game
from engine.search import Engine


@pytest.fixture(params=["chess", "connect-four"])
def game(request):
    return new_game(request.param)


@pytest.mark.parametrize(
    ("limits", "stopped_by"),
    [
        ({"nodes": 1}, "nodes"),
        ({"nodes": 5000, "depth": 200, "time": 60}, "nodes"),
        ({"depth": 3, "nodes": 10**30}, "depth"),
        ({"time": 0}, "time"),
        ({"time": 0.02, "clock": 1000}, "time"),
        ({"clock": -5, "increment": 1}, "time"),
        ({"clock": 0.05, "moves_to_go": 1}, "time"),
    ],
)
def test_the_first_limit_ends_the_search_with_a_legal_move(game, limits, stopped_by):
    result = Engine().search(game, Budget(**limits))
    assert result.move in game.legal_moves()
    assert result.statistics.stopped_by == stopped_by
    assert result.statistics.nodes <= limits.get("nodes", math.inf)
    assert not result.statistics.proved


def test_a_search_stopped_at_any_node_has_a_playable_line(game):
    engine = Engine(table_mb=0.1)
    for nodes in range(1, 1500, 7):
        line = game.copy()
        pv = engine.search(game, Budget(nodes=nodes), lines=1 + nodes % 3).pv
        for move in pv:
            line.play(move)
        assert line.ply == len(pv) > 0


def test_a_stop_that_comes_first_is_not_lost(game):
    budget = Budget()
    budget.stop()
    assert Engine().search(game, budget).statistics.stopped_by == "stop"


@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_can_stop_a_search(game, threads):
    budget = Budget()
    threading.Timer(0.03, budget.stop).start()
    assert Engine(threads=threads).search(game, budget).statistics.stopped_by == "stop"


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_carries_the_best_answer_so_far(game, threads):
    def press_later(result):
        if result.statistics.depth == 1:
            threading.Timer(0.02, _thread.interrupt_main).start()

    with pytest.raises(Interrupted) as caught:
        Engine(threads=threads).search(game, Budget(time=60), progress=press_later)
    assert caught.value.result.move in game.legal_moves()
    assert caught.value.result.statistics.stopped_by == "interrupt"


def test_time_does_not_run_while_paused(game):
    budget = Budget(time=0, paused=True)

    def resume_at_depth_six(result):
        if result.statistics.depth == 6:
            budget.resume()

    statistics = Engine().search(game, budget, progress=resume_at_depth_six).statistics
    assert (statistics.depth, statistics.stopped_by) == (6, "time")


@pytest.mark.parametrize("limit", [{"time": -1}, {"time": math.nan}, {"depth": 0}, {"nodes": 0}])
def test_a_senseless_limit_is_named(limit):
    with pytest.raises(ValueError, match=next(iter(limit))):
        Budget(**limit)


def test_a_budget_pickles():
    limits = {"clock": 3.5, "increment": 0.1, "nodes": 9}
    assert pickle.loads(pickle.dumps(Budget(**limits))).limits == limits
