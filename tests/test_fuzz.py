"""A few cases of each of the fuzzer's targets, and the faults that it has found."""

import io
import itertools

import chess
import numpy as np
import pytest

from engine.budget import Budget
from engine.csp import Model
from engine.games import IllegalMoveError, PositionError, RulesError, as_game, new_game
from engine.games.chess import Chess
from engine.games.network import Architecture, Network
from engine.learn.shards import pack, read_training
from engine.paths import Graph, search
from engine.search import Engine, MonteCarlo
from examples.nim import Nim
from fuzz.cases import TARGETS, run_case
from fuzz.files import surveyed
from fuzz.games import PIG, Knot


@pytest.mark.filterwarnings("ignore:invalid decimal literal")  # a damaged spec, such as k=3or
@pytest.mark.parametrize("name", TARGETS)
def test_no_fault_in_the_first_cases(name, tmp_path):
    cases = range(5 if name in ("uci", "constraints", "picture") else 30)
    accepted = [run_case(name, number, tmp_path / "input") for number in cases]
    assert any(accepted), "a target whose inputs are all refused tests little"


@pytest.mark.parametrize("parts", [("e2", "e4"), (-99.0, 28), (12, 64), (12, 28, "q"), (12, 28, 9)])
def test_a_move_that_is_not_made_of_squares(parts):
    with pytest.raises(IllegalMoveError, match="is not a legal move"):
        new_game("chess").play(chess.Move(*parts))


def test_a_position_that_is_nested_too_deeply():
    nim = Nim()
    nim.past = ()
    for _ in range(200_000):
        nim.past = [nim.past]
    with pytest.raises(RulesError, match="nested over 2000 deep"):
        as_game(nim)


def test_a_key_that_holds_itself():
    class Knotted(Nim):
        def key(self):
            return *self.heaps, Knot()

    assert Engine(table_mb=1).search(Knotted((1, 2)), Budget(depth=4)).move == (2, 1)


def test_moves_that_change_from_one_call_to_the_next():
    numbers = itertools.repeat(0)

    class Fickle(Nim):
        def legal_moves(self):
            return [next(numbers), next(numbers) + 0.5]

        def play(self, move):
            super().play((1, 1))

        def undo(self, move):
            super().undo((1, 1))

    game = as_game(Fickle((9,)))
    MonteCarlo().search(game, Budget(nodes=100))
    numbers = itertools.count()  # only now, so that the trial games of the rules saw nothing
    with pytest.raises(RulesError, match="other moves than it had"):
        MonteCarlo().search(game, Budget(nodes=100))


@pytest.mark.parametrize(
    ("name", "value"),
    [("evaluation_scale", float("nan")), ("search_settings", 1), ("player_names", ["One"])],
)
def test_an_attribute_of_the_wrong_kind(name, value):
    with pytest.raises(PositionError, match=f"Nim.{name} must be"):
        as_game(type("Nim", (Nim,), {name: value})())


def test_a_beam_wider_than_a_machine_word():
    assert search(Graph([(0, 1)]).problem(0, 1), "beam", width=10**30).cost == 1


def test_an_empty_domain_beside_a_vast_one():
    model = Model()
    vast, empty = model.variable(range(2**59)), model.variable([])
    model.all_different(vast * empty, vast)
    assert model.solve().status == "unsatisfiable"


@pytest.mark.parametrize("starts", [1, [1]])
def test_a_shard_with_a_column_of_the_wrong_kind(tmp_path, starts):
    arrays = dict(np.load(io.BytesIO(pack("chess", [], []))))
    np.savez(tmp_path / "shard.npz", **arrays | {"starts": starts})
    with pytest.raises(ValueError, match=r"shard\.npz is unusable"):
        read_training(tmp_path / "shard.npz")


def test_a_board_with_a_vast_move_number():
    board = chess.Board()
    board.fullmove_number = 10**9 - 1
    assert len(Chess(board).human_policy().chances(Chess(board), 1500)) == 20
    board.fullmove_number = 2**63
    with pytest.raises(PositionError, match="the move number can be at most"):
        Chess(board)


@pytest.mark.parametrize("inputs", [{"a": 1}, "[" * 100_000], ids=["no text", "too deep"])
def test_a_network_whose_inputs_are_damaged_behind_its_checksum(inputs):
    architecture = Architecture(surveyed(PIG)._replace(inputs=inputs), 64, 1)
    content = Network(architecture, bytes(2 * architecture.size)).file_content()
    with pytest.raises(ValueError, match="damaged"):
        Network.from_content(content, "a.nnue").evaluate(new_game(PIG))
