"""Scripted conversations about searching."""

import random

import chess
import pytest

from engine.uci.request import Request

MATE_IN_1 = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
MATE_IN_2 = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
OPENINGS = {move.uci() for move in chess.Board().legal_moves}


def played_out(fen, moves):
    board = chess.Board(fen)
    for move in moves:
        board.push_uci(move)
    return board


@pytest.mark.parametrize("go", ["go ponder wtime 1000 btime 1000", "go infinite", "go"])
def test_an_immediate_stop_gets_exactly_one_bestmove(gui, go):
    for _ in range(30):
        assert gui.best(go, "stop", "stop") in OPENINGS
    assert gui.tell() == []


def test_a_stop_while_idle_does_not_end_the_next_search(gui):
    gui.send("stop", "ponderhit", "go infinite")
    assert not any(line.startswith("bestmove") for line in gui.until("info depth 7"))
    assert gui.best("stop") in OPENINGS


@pytest.mark.parametrize(
    ("go", "release"),
    [("infinite", "stop"), ("ponder movetime 1", "stop"), ("ponder movetime 1", "ponderhit")],
)
def test_bestmove_is_held_after_a_mate_is_found(gui, go, release):
    gui.send(MATE_IN_1, f"go {go}")
    assert "score mate 1" in gui.until("info depth 2")[-1]
    assert gui.stays_silent_about_bestmove()
    assert gui.best(release) == "a1a8"


def test_the_clock_runs_only_after_ponderhit(gui):
    gui.send("go ponder wtime 20 btime 20")
    said = gui.until("info depth 9")
    assert not any(line.startswith("bestmove") for line in said)
    assert gui.best("ponderhit") in OPENINGS


@pytest.mark.parametrize(
    "limits",
    [
        "wtime 0 btime 0",
        "wtime -500 btime 1000 winc -3",
        "wtime 50 btime 50 movestogo 1",
        "wtime 50 btime 50 movestogo 0",
        "btime 50",
        "movetime 0",
        "movetime soon",
        "depth 0",
        "depth",
        "nodes -1",
        "depth 2 nodes " + "9" * 5000,
        "movetime nan",
    ],
    ids=lambda limits: limits[:40],
)
def test_odd_limits_get_a_legal_move(gui, limits):
    assert gui.best(f"go {limits}") in OPENINGS


def test_the_overhead_is_taken_from_the_movers_clock_and_from_movetime():
    request = Request("wtime 9000 btime 5000 winc 7 binc 100 movestogo 3 movetime 2000", print)
    request.begin(player=1, overhead=0.25)
    assert request.limits == {"clock": 4.75, "increment": 0.1, "moves_to_go": 3, "time": 1.75}
    assert request.make_budget().clock <= 4.75


@pytest.mark.parametrize(
    ("fen", "score"),
    [("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "mate"), ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp")],
)
def test_a_finished_game_has_no_move(gui, fen, score):
    infos, move = gui.search(f"position fen {fen}", "go depth 5")
    assert (move, infos[-1][score]) == ("0000", 0)


def test_one_node_gives_a_score_and_a_move(gui):
    infos, move = gui.search("go nodes 1")
    assert "cp" in infos[-1]
    assert move in OPENINGS


def test_info_lines_are_full_and_end_with_the_move_that_is_played(gui):
    gui.send("go nodes 5000")
    *_, info, last = gui.until("bestmove")
    for word in ["depth", "seldepth", "multipv", "score", "nodes", "nps", "hashfull", "time"]:
        assert f" {word} " in info
    first, reply = info.partition(" pv ")[2].split()[:2]
    assert last == f"bestmove {first} ponder {reply}"


def test_several_lines_are_distinct_and_in_order(gui):
    infos, move = gui.search("setoption name MultiPV value 4", "go depth 5")
    last = infos[-4:]
    assert [info["multipv"] for info in last] == [1, 2, 3, 4]
    assert len({info["pv"][0] for info in last}) == 4
    assert sorted(last, key=lambda info: -info["cp"]) == last
    assert move == last[0]["pv"][0]


def test_searchmoves(gui):
    assert gui.best(MATE_IN_1, "go searchmoves e1d1 e1e9 e1f1 depth 3") in ("e1d1", "e1f1")
    assert gui.best("go depth 3 searchmoves h8h1") == "a1a8"


def test_go_mate_ends_with_a_line_as_long_as_its_score(gui):
    infos, move = gui.search(f"position fen {MATE_IN_2}", "go mate 2")
    assert (move, infos[-1]["mate"], len(infos[-1]["pv"])) == ("a1a6", 2, 3)
    assert played_out(MATE_IN_2, infos[-1]["pv"]).is_checkmate()


def test_being_mated_has_a_negative_score(gui):
    infos, _ = gui.search(f"position fen {MATE_IN_2} moves a1a6", "go depth 8")
    assert (infos[-1]["mate"], len(infos[-1]["pv"])) == (-1, 2)


def test_go_mate_ends_where_there_is_none(gui):
    infos, _ = gui.search("position fen 4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1", "go mate 1")
    assert "cp" in infos[-1]


@pytest.mark.parametrize(
    "fen", ["8/8/4k3/8/8/3K4/R7/8 w - - 96 80", "6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1"]
)
def test_a_line_ends_at_a_draw_by_rule(gui, fen):
    infos, _ = gui.search(f"position fen {fen}", "go depth 14")
    assert infos[-1]["cp"] == 0
    for info in infos:
        board = chess.Board(fen)
        for move in info["pv"]:
            assert board.halfmove_clock < 100
            assert not board.is_repetition(3)
            board.push_uci(move)


def test_a_winning_side_avoids_the_third_occurrence(gui):
    fen = "8/8/4k3/8/8/3K4/R7/8 w - - 0 1"
    favourite = gui.best(f"position fen {fen}", "go depth 6")
    back = favourite[2:] + favourite[:2]
    reply = next(iter(played_out(fen, [favourite]).legal_moves)).uci()
    moves = [favourite, reply, back, reply[2:] + reply[:2]] * 2
    infos, move = gui.search(f"position fen {fen} moves {' '.join(moves)}", "go depth 6")
    assert not played_out(fen, [*moves, move]).is_repetition(3)
    assert infos[-1].get("cp", 1000) > 300


def test_isready_is_answered_during_a_search(gui):
    gui.send("go infinite")
    for _ in range(20):
        assert not any(line.startswith("bestmove") for line in gui.tell())
    assert gui.best("stop") in OPENINGS


def test_commands_sent_during_a_search_take_effect_after_it(gui):
    gui.send("go infinite", "setoption name Hash value 2", "ucinewgame", MATE_IN_1, "go depth 3")
    assert gui.best() in OPENINGS
    assert gui.best() == "a1a8"


def test_searches_with_limits_are_run_in_turn(gui):
    gui.send("go depth 6", "go depth 7")
    assert [gui.search()[0][-1]["depth"] for _ in range(2)] == [6, 7]


def test_unknown_words_are_passed_over(gui):
    assert gui.tell("joho debug on", "", "  \t") == []
    assert gui.tell("castle") == ["info string unknown command 'castle'"]
    assert gui.best("xyzzy \t go  depth\t1\r\n") in OPENINGS


def test_no_run_of_odd_lines_loses_a_bestmove(gui):
    words = """go go stop position position startpos fen moves e2e4 e7e5 0000 setoption name value
        MultiPV UCI_Chess960 true ponder ponderhit infinite depth nodes mate movetime wtime -1 0 3
        1e999 searchmoves ucinewgame 8/8/8/8/8/8/8/8 k7/8/8/8/8/8/8/7K w - é \x00 \udcff""".split()  # noqa: SIM905
    rng = random.Random(1)
    lines = [" ".join(rng.choices(words, k=rng.randint(1, 7))) for _ in range(1500)]
    commands = ("go", "stop", "position", "setoption", "ponderhit", "ucinewgame")
    firsts = [next((word for word in line.split() if word in commands), "") for line in lines]
    gui.send(*lines, "stop")
    for _ in range(firsts.count("go")):
        gui.until("bestmove")
    assert gui.best(MATE_IN_1, "go depth 3") == "a1a8"
