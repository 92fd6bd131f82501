import contextlib
import copy
import pickle
import subprocess
import sys

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.games import IllegalMoveError, PositionError, as_game, new_game
from engine.games.conformance import check_game
from tests.plain_games import EXAMPLES, KALAH, NIM, wander

SPECS = [
    "tic-tac-toe",
    "mnk:m=7,n=2,k=3",
    "gomoku",
    "connect-four",
    "connect-four:width=8,height=7,threat=5",
    "connect-four:width=9,height=8,run=5",
    "connect-four:width=12,height=3,run=3",
    "chess",
    "chess960:number=77",
    f"{NIM}:heaps=5,6,7",
    KALAH,
]
every_game = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.rpartition("/")[2])


@every_game
def test_conformance(spec):
    report = check_game(new_game(spec), games=2, max_plies=25)
    assert report.positions > 5


@every_game
def test_copies_keep_the_history_and_are_independent(spec):
    game = wander(new_game(spec), 4, seed=1)
    history, picture = game.history, str(game)
    for twin in (game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert (twin.history, str(twin), twin.spec) == (history, picture, game.spec)
        assert twin.evaluate() == game.evaluate()
        assert twin.undo() == history[-1]
        wander(twin, 3, seed=2)
    assert (game.history, str(game)) == (history, picture)


@every_game
def test_spec_and_position_describe_the_game(spec):
    game = wander(new_game(spec), 6, seed=3)
    assert str(new_game(game.spec, game.position)) == str(game)


ODD_MOVES = [
    -1,
    0,
    2**16,
    2**70,
    1.5,
    None,
    True,
    b"4",
    "",
    "\0",
    "\ud800",
    "9" * 9999,
    (),
    [[]],
    {},
]


@every_game
def test_a_bad_move_changes_nothing(spec):
    game = wander(new_game(spec), 2, seed=4)
    before = game.position, game.key(), game.legal_moves()
    for move in ODD_MOVES:
        if move not in game.legal_moves():
            with pytest.raises(IllegalMoveError):
                game.play(move)
    with pytest.raises(PositionError):
        game.set_position(game.position + " nonsense")
    assert (game.position, game.key(), game.legal_moves()) == before


@given(st.sampled_from(SPECS), st.text("0123456789abo ,-(\n٣²"))
def test_any_position_is_playable_or_refused(spec, text):
    with contextlib.suppress(PositionError):
        game = new_game(spec, text)
        assert game.legal_moves() or game.outcome()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("go", "no game 'go'. Choose from tic-tac-toe"),
        ("mnk:m=16", "m must be a whole number from 1 to 15"),
        ("mnk:k=0", "k must be"),
        ("mnk:size=4", "its parameters are: m, n, k"),
        ("connect-four:width=wide", "width must be"),
        ("connect-four:width=20,height=20", "at most 256"),
        ("connect-four:colour=3", "no parameter colour"),
        ("connect-four:threat=1e9", "threat must be"),
        ("chess960:number=960", "959"),
        (f"{NIM}:piles=3", "its parameters are: heaps"),
    ],
)
def test_bad_specs_name_the_cause(spec, message):
    with pytest.raises(ValueError, match=message):
        new_game(spec)


def test_names_are_read_as_people_type_them():
    assert new_game("Connect 4").spec == "connect-four"
    assert new_game("TicTacToe").spec == new_game("mnk:m=3,n=3,k=3").spec == "tic-tac-toe"


def test_a_board_becomes_a_game_with_its_history():
    board = chess.Board()
    board.push_san("e4")
    assert as_game(board).history == board.move_stack


def test_importing_games_is_light():
    code = "import sys, engine.games; print({'chess', 'numpy'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=EXAMPLES.parent)
    assert done.stdout.strip() == b"set()"
