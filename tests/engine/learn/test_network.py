import pickle
import random
import subprocess
import sys
import zlib

import chess
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.budget import Budget
from engine.games import RulesError, as_game, new_game
from engine.games.chess import SHIPPED_NETWORK as SHIPPED
from engine.games.chess import Chess
from engine.games.network import KERNELS, MAGIC, PREFIX, Architecture
from engine.games.win_rates import WinRates
from engine.learn.features import features
from engine.learn.network import Network, evaluator_named
from engine.search import Engine
from engine.uci.session import Session
from examples.nim import Nim

GAMES = ["chess", "chess960:number=3", "connect-four", "connect-four:width=12,height=9"]
ENDINGS = [
    "r3k2r/1P4P1/8/2pP4/8/8/1p4p1/R3K2R w KQkq c6 0 1",
    "8/2p5/3k4/8/4K3/8/5P2/8 w - - 0 1",
]


def random_network(game, kernel=KERNELS[0]):
    architecture = Architecture(game.network_encoding, 64, game.encoding.buckets)
    numbers = np.random.default_rng(0).integers(-60, 60, architecture.size, np.int16)
    return Network(architecture, numbers.tobytes(), kernel=kernel)


def random_board(seed):
    board, chance = chess.Board(), random.Random(seed)
    while board.ply() < 40 and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return board


@pytest.mark.parametrize("start", [(spec,) for spec in GAMES] + [("chess", f) for f in ENDINGS])
def test_incremental_equals_a_full_refresh_on_every_kernel(start):
    networks = [random_network(new_game(*start), kernel) for kernel in KERNELS]
    seen = set()

    @given(st.lists(st.tuples(st.integers(-60, 200), st.booleans()), min_size=15, max_size=60))
    def walk(steps):
        game = new_game(*start)
        running = [network.attach(game) for network in networks]
        for choice, is_estimated in steps:
            moves = game.legal_moves()
            if game.ply and (choice < 0 or not moves):
                game.undo()
            else:
                game.play(moves[choice % len(moves)])
            if is_estimated:
                fresh = networks[-1].evaluate(game)
                assert {evaluator.evaluate(game) for evaluator in running} == {fresh}
                seen.add(fresh)

    walk()
    assert len(seen) > 20


def test_colours_and_wings_are_alike():
    network = random_network(Chess())
    for seed in range(10):
        board = random_board(seed)
        board.castling_rights = 0
        twins = board, board.mirror(), board.transform(chess.flip_horizontal)
        assert len({network.evaluate(Chess(twin.fen())) for twin in twins}) == 1


def test_chess_features_are_the_men_as_the_mover_sees_them():
    for seed in range(10):
        board = random_board(seed)
        board.turn = board.turn if seed % 2 or board.is_check() else not board.turn
        seen = board if board.turn else board.mirror()
        if chess.square_file(seen.king(chess.WHITE)) < 4:
            seen = seen.transform(chess.flip_horizontal)
        men = seen.piece_map().items()
        expected = {128 * (man.piece_type - 1) + 64 * (not man.color) + at for at, man in men}
        assert set(features(Chess(board.fen())).nonzero()[0]) == expected


def test_features_of_other_games():
    class Counted(Nim):
        answer = (1, 2.5)

        def features(self):
            return self.answer

    assert features(new_game("tic-tac-toe", "a3 b3 c3")).nonzero()[0].tolist() == [1, 9, 11]
    assert features(new_game("connect-four", "112")).nonzero()[0].tolist() == [1, 64, 71]
    assert features(as_game(Counted())).tolist() == [1, 2.5]
    Counted.answer = "many"
    with pytest.raises(RulesError, match="list of numbers"):
        features(as_game(Counted()))
    with pytest.raises(ValueError, match="give it a method"):
        features(as_game(Nim()))


def test_a_file_and_a_pickle_keep_the_network(tmp_path):
    network = random_network(Chess())
    network.win_rates = WinRates(150, 70, 40, 90)
    network.save(tmp_path / "a.nnue")
    for twin in Network.load(tmp_path / "a.nnue"), pickle.loads(pickle.dumps(network)):
        assert (twin.to_bytes(), twin.encoding) == (network.to_bytes(), network.encoding)
        assert twin.win_rates == network.win_rates


def test_the_layers_lie_where_released_files_have_them():
    architecture = Architecture(Chess().encoding, 64, 2)
    biases = 2 * 768 * 64
    offsets = biases + 64 + 8 * 2 * 64
    assert architecture.starts(offsets + 16) == {
        "inputs": 0,
        "biases": biases,
        "outputs": biases + 64,
        "offsets": offsets,
        "classical_weights": offsets + 8,
    }
    assert [layer.scale for layer in architecture.layers] == [255, 255, 128, 400, 255]


def resealed(body, version=1):
    packed = zlib.compress(body)
    return PREFIX.pack(MAGIC, version, zlib.crc32(packed)) + packed


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda good: good[:-1], "damaged"),
        (lambda good: good[:999] + bytes([good[999] ^ 1]) + good[1000:], "damaged"),
        (lambda good: MAGIC + b"\4" + good[len(MAGIC) + 1 :], "version 4"),
        (lambda good: b"", "not a Plyground network"),
        (lambda good: resealed(b'[["chess", 12, 8, 8], 64, 1, ""]\nshort!'), "not as many"),
        (lambda good: resealed(b'[["chess", 99, 8, 8], 64, 1, ""]\nshort!'), "no network can"),
        (lambda good: resealed(b"7\n"), "cannot be used"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, harm, message):
    (tmp_path / "bad.nnue").write_bytes(harm(SHIPPED.read_bytes()))
    with pytest.raises(ValueError, match=rf"bad\.nnue.*{message}"):
        Network.load(tmp_path / "bad.nnue")


@pytest.mark.parametrize("rates", ["[0, 1, 1, 1]", "[1, 1, 1]", "[1, 1, NaN, 1]", '"abcd"', "7"])
def test_win_rates_that_make_no_sense_are_refused(rates):
    numbers = bytes(2 * Architecture(Chess().encoding, 64, 1).size)
    body = f'[["chess", 12, 8, 8], 64, 1, "", {rates}]\n'.encode() + numbers
    assert Network.from_content(resealed(body.replace(rates.encode(), b"null", 1), 3), "good")
    with pytest.raises(ValueError, match="bad cannot be used"):
        Network.from_content(resealed(body, 3), "bad")


def test_another_games_network_is_refused():
    engine = Engine(evaluator=random_network(new_game("connect-four")))
    for spec in "chess", "connect-four:width=6", "tic-tac-toe":
        with pytest.raises(ValueError, match="this network is for connect-four"):
            engine.search(new_game(spec), Budget(depth=1))


def test_the_shipped_network_is_small_and_needs_no_heavy_library():
    code = (
        "import sys; from engine.games import new_game; from engine.search import search;"
        "search(new_game('chess'), depth=2); print(*sys.modules)"
    )
    root = SHIPPED.parents[2]
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root).split()
    assert "engine.games.network" in modules
    assert not {"torch", "numpy"} & set(modules)
    assert SHIPPED.stat().st_size <= 4_000_000


def test_the_shipped_network_counts_material():
    network, start = Network.load(SHIPPED), chess.STARTING_FEN
    level = network.evaluate(Chess())
    assert abs(level) < 60
    assert 40 < network.evaluate(Chess(start.replace("pppppppp", "ppppp1pp"))) - level < 250
    assert network.evaluate(Chess(start.replace("RNBQ", "RNB1"))) < -450


def test_eval_file_chooses_the_evaluation(tmp_path):
    random_network(Chess()).save(tmp_path / "my net.nnue")
    random_network(new_game("connect-four")).save(tmp_path / "other.nnue")
    said = []
    player = Session(said.append).player

    def score(engine):
        return engine.search(Chess(), Budget(depth=4)).score

    scores = {}
    for name in "", "classical", str(SHIPPED), str(tmp_path / "my net.nnue"):
        player.set_option(f"name EvalFile value {name}")
        scores[name] = score(player.engine)
        assert scores[name] == score(Engine(evaluator=evaluator_named(name)))
    assert scores[""] == scores[str(SHIPPED)]
    assert len(set(scores.values())) == 3
    with pytest.raises(ValueError, match="is for connect-four"):
        player.set_option(f"name EvalFile value {tmp_path / 'other.nnue'}")
    assert player.options["EvalFile"] == name
