import threading

import pytest

from engine.budget import Budget
from engine.games import as_game, new_game
from engine.search import MonteCarlo
from tests.plain_games import Graph, minimax, positions, random_graph, value_of


def sign(value):
    return (value > 0) - (value < 0)


@pytest.mark.parametrize("informed", [False, True])
def test_keeps_the_best_result_in_tic_tac_toe(informed):
    searcher, known = MonteCarlo(informed=informed), {}
    for number, game in enumerate(positions(new_game("tic-tac-toe"))):
        if number % 10 == 0 and game.outcome() is None:
            move = searcher.search(game, Budget(nodes=3000)).move
            assert sign(value_of(game, move, known=known)) == sign(minimax(game, known=known)), game


def test_proofs_are_right_with_extra_turns():
    proofs = 0
    for seed in range(60):
        game = as_game(random_graph(seed, size=20))
        result = MonteCarlo(seed=seed).search(game, Budget(nodes=500))
        if result.statistics.proved:
            proofs += 1
            value = sign(minimax(game, known={}))
            assert sign(result.score) == value == sign(value_of(game, result.move, known={}))
            for move in result.pv:
                game.play(move)
            assert game.outcome() is not None
    assert proofs > 40


@pytest.mark.parametrize(
    ("spec", "position", "move", "mate"),
    [
        ("tic-tac-toe", "a1 b1 a2 c1", "a3", 1),
        ("connect-four", "3355", "4", 2),
        ("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", 1),
        ("connect-four", "1212121", "None", 0),
    ],
)
def test_stops_at_a_proved_result(spec, position, move, mate):
    result = MonteCarlo().search(new_game(spec, position), Budget(nodes=100_000))
    assert (str(result.move), result.mate, result.statistics.proved) == (move, mate, True)


def test_playouts_end_in_a_game_that_does_not():
    game = Graph({"a": (0, ["b"]), "b": (1, ["a"])}, "a")
    result = MonteCarlo().search(game, Budget(nodes=20))
    assert (result.move, result.score, result.statistics.nodes) == ("b", 0, 20)


def test_the_seed_decides_the_search():
    def lines(seed):
        return MonteCarlo(seed=seed).search("connect-four", Budget(nodes=2000)).lines

    assert lines(1) == lines(1) != lines(2)


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    searcher = MonteCarlo(memory_mb=0.01)
    result = searcher.search("connect-four", Budget(nodes=20_000))
    assert (result.statistics.nodes, result.move) == (20_000, 4)
    assert 9000 < searcher.tree_bytes <= 0.01 * 2**20


def test_it_has_a_legal_move_whenever_it_is_stopped():
    game, budget = new_game("gomoku"), Budget()
    timer = threading.Timer(0.02, budget.stop)
    timer.start()
    for _ in range(2):  # the second search is stopped before it starts
        result = MonteCarlo().search(game, budget)
        assert result.move in game.legal_moves() and result.statistics.stopped_by == "stop"
    timer.join()


def test_several_lines_start_with_different_moves():
    result = MonteCarlo().search("connect-four", Budget(nodes=5000), lines=9)
    assert sorted(line.pv[0] for line in result.lines) == [1, 2, 3, 4, 5, 6, 7]
