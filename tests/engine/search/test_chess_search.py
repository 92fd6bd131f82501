import json
import random
from functools import partial

import chess
import pytest

from engine.budget import Budget
from engine.games.chess import Chess
from engine.search import Engine, search
from engine.search.counts import BENCH_POSITIONS
from engine.search.settings import NUMBERS, SELECTIVE
from ext.search.evaluator import Evaluator

# Any change to the search or the evaluation moves this. Change it only when that was meant.
FINGERPRINT = 281710

SMOTHERED_MATE = "5r1k/6pp/8/3Q2N1/8/8/5PPP/6K1 w - - 0 1"
LADDER_MATE = "8/8/3k4/7R/6R1/8/8/K7 w - - 0 1"


def minimax(board, depth, ply=0):
    if board.is_checkmate():
        return ply - 32000
    if board.is_stalemate() or board.is_insufficient_material():
        return 0
    if depth == 0:
        return Chess(board.copy(stack=False)).evaluate()
    scores = []
    for move in list(board.legal_moves):
        board.push(move)
        scores.append(-minimax(board, depth - 1, ply + 1))
        board.pop()
    return max(scores)


@pytest.mark.parametrize("fen", [*BENCH_POSITIONS[8:11], LADDER_MATE, "7k/8/5K2/8/6Q1/8/8/8 w"])
def test_sound_settings_give_the_minimax_value(fen):
    board = chess.Board(fen)
    value = minimax(board, 3)
    classical = partial(Engine, evaluator=Evaluator())
    engines = [
        classical("minimax"),
        classical("alphabeta"),
        classical(settings={"selective": 0, "same_depth_hits": 1, "aspiration_depth": 1}),
    ]
    for engine in engines:
        assert engine.search(Chess(board), Budget(depth=3)).score == value


def test_a_board_goes_in_and_a_move_comes_out():
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    result = search(board, time=60)
    assert (result.move, result.mate) == (chess.Move.from_uci("a1a8"), 1)
    assert result.statistics.proved
    assert not board.move_stack


@pytest.mark.parametrize("threads", [1, 2])
def test_a_mating_line_is_as_long_as_its_score_says(threads):
    seen = []
    # No depth is sure to be enough, as threads prune by chance. So it searches until the mate.
    Engine(threads=threads).search(Chess(LADDER_MATE), Budget(), progress=seen.append, mate=5)
    mates = [result for result in seen if result.mate]
    assert mates[-1].mate <= 5
    for result in mates:
        board = chess.Board(LADDER_MATE)
        for move in result.pv:
            board.push_uci(move.uci())
        assert board.is_checkmate()
        assert len(result.pv) == 2 * result.mate - 1


def test_several_lines_are_distinct_and_in_order():
    lines = Engine().search(Chess(), Budget(depth=7), lines=99).lines
    assert len({line.pv[0] for line in lines}) == len(lines) == 20
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


def test_only_the_moves_given_are_chosen_from():
    engine = Engine()
    assert engine.search(Chess(SMOTHERED_MATE), Budget(depth=6), only=["h3", "h4"]).mate is None
    assert engine.search(Chess(SMOTHERED_MATE), Budget(depth=3), only=["Nf7"]).move.uci() == "g5f7"


def test_a_finished_game_has_no_move():
    mated, stalemated = "R5k1/5ppp/8/8/8/8/8/4K3 b", "7k/5Q2/8/8/8/8/8/K7 b"
    assert search(Chess(mated)).lines == [(-32000, 0, [], None)]
    assert search(Chess(stalemated)).lines == [(0, None, [], None)]


def test_the_loser_takes_a_third_repetition_and_the_winner_avoids_it():
    game = Chess("6k1/8/8/8/8/8/1Q6/K7 w - - 0 1")
    for move in ["Qb3", "Kh8", "Qb2", "Kg8", "Qb3", "Kh8", "Qb2"]:
        game.play(move)
    result = search(game, depth=8)
    assert (result.score, result.pv) == (0, [chess.Move.from_uci("h8g8")])


@pytest.mark.parametrize("men", ["Q", "R", "BN"])
def test_mates_a_bare_king_within_fifty_moves(men):
    game = Chess(f"8/8/8/4k3/8/8/8/K{men}{7 - len(men)} w - - 0 1")
    engines = [Engine(), Engine()]
    while not game.outcome():
        nodes = 10_000 if game.player else 100_000
        game.play(engines[game.player].search(game, Budget(nodes=nodes)).move)
    assert game.outcome() == (0, "checkmate")


@pytest.mark.parametrize("step", SELECTIVE)
def test_each_selective_step_has_its_own_effect(step):
    def work(settings, fen):
        return Engine(settings=settings).search(Chess(fen), Budget(depth=9)).statistics

    if step != "stability":  # it only spends time differently
        assert any(work({step: 0}, fen).nodes != work({}, fen).nodes for fen in BENCH_POSITIONS)
    assert work({step: 0}, BENCH_POSITIONS[2]).depth == 9


def test_any_numbers_in_range_are_safe():
    rng = random.Random(0)
    for fen in BENCH_POSITIONS * 2:
        extremes = {name: rng.choice((each.low, each.high)) for name, each in NUMBERS.items()}
        game = Chess(fen)
        assert Engine(settings=extremes).search(game, Budget(nodes=8000)).move in game.legal_moves()


def test_a_wrong_setting_is_named():
    with pytest.raises(ValueError, match="did you mean null_move"):
        Engine(settings={"nullmove": 0})
    with pytest.raises(ValueError, match="from 0 to 1"):
        Engine().configure(null_move=2)


def test_a_cleared_engine_repeats_itself():
    engine, game = Engine(), Chess(BENCH_POSITIONS[1])
    first = engine.search(game, Budget(depth=9))
    assert engine.search(game, Budget(depth=9)).statistics.nodes != first.statistics.nodes
    engine.clear()
    assert engine.search(game, Budget(depth=9)).statistics.nodes == first.statistics.nodes


def test_bench_fingerprint(plyground):
    assert json.loads(plyground("bench", "--json").stdout)["nodes"] == FINGERPRINT


def test_perft_command(plyground):
    answer = json.loads(plyground("perft", "chess", 3, "--divide", "--json").stdout)
    assert (answer["nodes"], answer["moves"]["e2e4"]) == (8902, 600)
    refused = plyground("perft", "chess", 2, "--position", "8/8/8/8/8/8/8/K7 w")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "Black has 0 kings" in refused.stderr
