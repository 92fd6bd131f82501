import json
from collections import Counter

import chess
import pytest
from typer.testing import CliRunner

from arena.agents import parse_agent
from arena.cli.train import app
from arena.event import new_match
from arena.runner import run_event
from arena.training import generation
from arena.training.generation import Labelling, generate
from arena.training.teachers import MATE, open_teacher, read_lines
from arena.workers import Inline, open_workers
from engine.games.chess import Chess
from engine.learn.shards import labelled, pack, read_training, shards_in
from ext.learn.labels import Walk

LABELLING = Labelling("connect-four", parse_agent("alphabeta:depth=3"))


def train(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def contents(folder):
    return [read_training(path).tobytes() for path in shards_in(folder)]


def test_a_walk_gives_back_its_positions(tmp_path):
    game = Chess()
    walk = Walk(game)
    walk.label(["e2e4", "d7d5", "e4d5"], 10, True)
    walk.label(["e2e4", "f7f5", "d1h5"], 20, True)  # no search estimates a position in check
    walk.label(["d2d4", "e7e5"], 30, False)
    walk.follow()
    walk.skip(["e7e5"])
    walk.label(["e2e4", "e5d4", "d1d4", "b8c6"], 40, False)
    (tmp_path / "shard").write_bytes(pack("chess", [chess.STARTING_FEN], [walk]))
    read = [(" ".join(map(str, g.history)), score) for g, score in labelled(tmp_path / "shard")]
    assert read == [("e2e4 d7d5 e4d5", -10), ("d2d4", -30), ("d2d4 e7e5 e2e4 e5d4 d1d4", -40)]


def test_a_fit_leaves_out_positions_in_which_a_capture_wins_material(tmp_path):
    walk, path = Walk(Chess()), tmp_path / "shard"
    walk.label(["e2e4", "d7d5"], 10, True)  # an even exchange
    walk.label(["e2e4", "g8f6", "a2a3"], 20, True)  # a free pawn
    path.write_bytes(pack("chess", [chess.STARTING_FEN] * 2, [walk] * 2))
    assert [score for _, score in labelled(path)] == [10, -20] * 2
    assert [score for _, score in labelled(path, only_quiet=True)] == [10] * 2
    assert len(read_training(path)) == 1


def test_drawn_moves_are_legal_and_seldom_lose_material():
    game = Chess("4k3/8/4p3/3r4/8/8/8/3QK3 w - - 0 1")
    draws = [Walk(game).draw_moves(4, seed) for seed in range(200)]
    drawn = Counter(move for moves in draws for move in moves)
    assert all(len(set(moves)) == 4 for moves in draws)
    assert set(drawn) <= {move.uci() for move in game.board().legal_moves}
    assert len(drawn) > 8
    assert drawn["d1d5"] + drawn["d1d4"] < drawn["d1b3"]
    assert len(Walk(game).draw_moves(99, 0)) == game.board().legal_moves.count()


@pytest.mark.parametrize("teacher", ["alphabeta:depth=2", "uci:stockfish:depth=1"])
def test_a_teacher_keeps_to_the_moves_that_it_is_given(teacher, program):
    teacher = teacher.replace("stockfish", str(program("stockfish")))
    with open_teacher(parse_agent(teacher), Chess(), 2) as opened:
        lines = opened.best_lines(Chess(), ["g2g4", "b1a3"])
    assert {str(line[0]) for _, line in lines} == {"g2g4", "b1a3"}


def test_generation_resumes_and_is_the_same_on_any_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(generation, "SHARD_GAMES", 4)
    with open_workers(2) as workers:
        list(generate(LABELLING, 10, tmp_path / "whole", workers))
    list(generate(LABELLING, 6, tmp_path / "broken", Inline()))
    first = shards_in(tmp_path / "broken")[0]
    written = first.stat().st_ino
    assert (
        sum(shard.games for shard in generate(LABELLING, 10, tmp_path / "broken", Inline())) == 10
    )
    assert first.stat().st_ino == written
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")
    assert len(set(contents(tmp_path / "whole"))) == 3


def test_a_short_shard_is_kept_unless_its_games_are_played_again(tmp_path):
    list(generate(LABELLING, 2, tmp_path, Inline()))
    list(generate(LABELLING, 3, tmp_path, Inline()))
    assert [path.name for path in tmp_path.iterdir()] == ["000000.npz"]
    before = (tmp_path / "000000.npz").read_bytes()
    list(generate(Labelling(LABELLING.game, LABELLING.teacher, seed=1), 4, tmp_path, Inline()))
    assert (tmp_path / "000000.1.npz").read_bytes() == before


def test_generation_on_dask(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", protocol="tcp://", **options) as cluster,
        open_workers(scheduler=cluster.scheduler_address) as workers,
    ):
        list(generate(LABELLING, 5, tmp_path / "far", workers))
    list(generate(LABELLING, 5, tmp_path / "near", Inline()))
    assert contents(tmp_path / "far") == contents(tmp_path / "near") != []


def test_wrong_data_is_named(tmp_path):
    list(generate(LABELLING, 2, tmp_path, Inline()))
    with pytest.raises(ValueError, match="holds games of connect-four"):
        list(generate(Labelling("chess", LABELLING.teacher), 2, tmp_path, Inline()))
    with pytest.raises(ValueError, match="labelled by alphabeta:depth=3, and not"):
        list(
            generate(
                Labelling(LABELLING.game, parse_agent("alphabeta:depth=2")), 9, tmp_path, Inline()
            )
        )
    path = shards_in(tmp_path)[0]
    good = path.read_bytes()
    for damaged in b"", b"text", good[:-40], good[:900] + bytes(50) + good[950:]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"000000\.npz is unusable"):
            read_training(path)


def test_the_last_exact_score_of_each_line_counts():
    assert read_lines(
        "info depth 1 multipv 1 score cp 5 pv a2a3\r\n"
        "info multipv 1 depth 2 score mate 3 nodes 9 pv e2e4 e7e5\r\n"
        "info depth 2 score cp -7 multipv 2 pv d2d4\r\n"
        "info depth 3 multipv 2 score cp 99 lowerbound nodes 9 pv c2c4\r\nbestmove e2e4\r\n"
    ) == [(MATE, ["e2e4", "e7e5"]), (-7, ["d2d4"])]


def test_from_nothing_to_a_network_that_plays(tmp_path):
    pytest.importorskip("torch")
    options = "--games", 120, "--teacher", "alphabeta:depth=4", "--width", 64, "--batch", 128
    made, *epochs = train("connect-four", "--folder", tmp_path, "--epochs", 2, *options)
    assert made["labels"] > 2000
    assert epochs[1]["training_loss"] < epochs[0]["training_loss"]
    assert "validation" in (tmp_path / "loss.svg").read_text()
    agent = f"alphabeta:depth=2,name=net,network={tmp_path / 'network.nnue'}"
    best = run_event(new_match(agent, "random", "connect-four", games=20, seed=0), db=":memory:")
    assert (best.standings[0].name, best.standings[0].points > 15) == ("net", True)
    with pytest.raises(ValueError, match="this network is for connect-four"):
        run_event(new_match(agent, "random", "chess", games=2), db=":memory:")

    first = (tmp_path / "network.nnue").read_bytes()
    pupil = tmp_path / "pupil"
    labelling = Labelling("connect-four", parse_agent(agent))
    list(generate(labelling, 1, pupil, Inline()))
    train("connect-four", "--folder", tmp_path, "--epochs", 1, *options)
    assert (tmp_path / "network.1.nnue").read_bytes() == first
    assert (tmp_path / "checkpoint.1.pt").exists()
    with pytest.raises(ValueError, match="labelled by"):  # the teacher's file has changed
        list(generate(labelling, 2, pupil, Inline()))


def test_a_uci_teacher_and_the_classical_fit(tmp_path, program):
    teacher = f"uci:{program('stockfish')}:depth=1"
    train("chess", "--folder", tmp_path, "--games", 12, "--teacher", teacher, "--classical")
    pairs = [(game.evaluate(), score) for game, score in labelled(shards_in(tmp_path / "data")[0])]
    clear = [ours * theirs > 0 for ours, theirs in pairs if abs(theirs) > 300]
    assert sum(clear) > 0.9 * len(clear) > 100
    assert "passed" in json.loads((tmp_path / "chess_weights.json").read_text())["terms"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tic-tac-toe --epochs 0", "no features"),
        ("chess --teacher random --epochs 0", "a teacher is"),
        ("chess --teacher mcts --epochs 0", "a teacher is"),
        ("chess --teacher alphabeta:tc=1+0.1 --epochs 0", "has no clock"),
        ("chess --teacher alphabeta:level=3 --epochs 0", "at full strength"),
        ("connect-four --classical", "is for chess"),
        ("chess --lines 0", "lines must be"),
    ],
)
def test_mistakes_stop_it_before_any_game(tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        train(*arguments.split(), "--folder", tmp_path)
    assert not list(tmp_path.iterdir())


def test_options_that_a_run_does_not_use_are_named(plyground):
    generate = ["train", "connect-four", "--teacher", "alphabeta:depth=2", "--epochs", 0]
    assert "does not use --width." in plyground(*generate, "--games", 2, "--width", 64).stderr
    assert "apply only to new ones" in plyground(*generate, "--games", 2, "--skip", 1).stderr
    assert "does not use --teacher." in plyground(*generate, "--games", 0).stderr
