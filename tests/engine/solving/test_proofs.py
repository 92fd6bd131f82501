import io
from xml.etree import ElementTree

import chess.pgn
import pytest

from engine.budget import Budget
from engine.games import new_game
from engine.solving import Solver, prove
from engine.solving.export import to_pgn, to_svg
from engine.solving.proofs import NoForcedWinError
from tests.plain_games import KALAH, NIM, Graph

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def proof_of(spec, position=None):
    return prove(new_game(spec, position), solver=Solver(table_mb=1))


def longest_line(goal, game, winner):
    """Check a proof against the rules alone, and return its length."""
    moves = [branch.subject.move for branch in goal.subgoals]
    if game.outcome() is not None:
        assert game.outcome().winner == winner and not moves
        return 0
    assert len(moves) == 1 if game.player == winner else moves == game.legal_moves()
    lengths = []
    for move, branch in zip(moves, goal.subgoals, strict=True):
        game.play(move)
        lengths.append(longest_line(branch, game, winner))
        game.undo()
    return 1 + max(lengths)


@pytest.mark.parametrize(
    ("spec", "position", "winner"),
    [
        ("tic-tac-toe", "a1 b1", 0),
        ("mnk:m=4,n=3,k=3", "", 0),
        ("connect-four", "44553", 0),
        ("connect-four:width=4,height=3,run=3", "", 0),
        ("connect-four:width=9,height=8,run=5", "445566", 0),
        ("chess", MORPHY, 0),
        ("chess", "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1", 1),
        pytest.param(f"{NIM}:heaps=1,2,3", "", 1, id="nim"),
        pytest.param(f"{KALAH}:houses=3,seeds=2", "", 0, id="kalah"),
    ],
)
def test_a_proof_holds_against_the_rules(spec, position, winner):
    proof = proof_of(spec, position)
    plies = longest_line(proof, new_game(spec, position), winner)
    assert f"wins in {plies} plies" in str(proof.subject) and proof.achieved


def test_how_looks_down_and_why_looks_up():
    goal = proof_of("chess", MORPHY).follow("Ra6 bxa6")
    assert goal.how().splitlines() == ["Black bxa6", "  White b7#  (checkmate)"]
    assert goal.why().splitlines()[1:] == [
        "  for White Ra6  (then every reply loses)",
        "  for White wins in 3 plies",
    ]


def test_a_line_that_leaves_the_proof_is_told_the_right_move():
    with pytest.raises(ValueError, match="there it goes on White Ra6"):
        proof_of("chess", MORPHY).follow("Ra2")


def test_python_chess_reads_the_variations():
    proof = proof_of("chess", MORPHY)
    (key,) = chess.pgn.read_game(io.StringIO(to_pgn(proof))).variations
    assert {reply.move for reply in key.variations} == set(key.board().legal_moves)
    assert all(reply.variations[0].board().is_checkmate() for reply in key.variations)


def test_the_picture_has_every_goal_and_keeps_text_as_text():
    proof = prove(
        Graph({"a": (0, ["<b>&"]), "<b>&": (1, ["c)", "d"]), "c)": (0, 0), "d": (0, 0)}, "a")
    )
    texts = [item.text for item in ElementTree.fromstring(to_svg(proof)).findall("{*}text")]
    assert texts[1:] == ["First <b>&", "Second c)  (win)", "Second d  (win)"]
    assert to_pgn(proof).endswith("1. <b>& 1... c_ (1... d) 1-0\n")


def test_a_huge_proof_is_refused_with_a_depth_that_fits():
    with pytest.raises(ValueError, match=r"ask for \d+ levels"):
        to_svg(proof_of(f"{NIM}:heaps=4,5,6,7"))


def test_there_is_no_proof_of_a_draw_or_of_too_short_a_mate():
    with pytest.raises(NoForcedWinError, match="draw"):
        proof_of("tic-tac-toe")
    with pytest.raises(NoForcedWinError, match="unknown"):
        prove(new_game("chess", MORPHY), Budget(depth=1))
