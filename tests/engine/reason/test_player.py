import pytest

from engine.games import new_game
from engine.reason import RuleError, Rules
from engine.reason.player import RulePlayer, shipped_rules


def test_the_shipped_rules_never_lose_at_tic_tac_toe():
    """In every position that can be saved, every move that the rules may pick saves it."""
    game, values = new_game("tic-tac-toe"), {}
    player = RulePlayer(shipped_rules(game))

    def value_after(move):
        game.play(move)
        board = str(game)
        if board not in values:
            values[board] = value()
        game.undo()
        return -values[board]

    def value():
        if outcome := game.outcome():
            return 0 if outcome.winner is None else -1
        moves = {move: value_after(move) for move in game.legal_moves()}
        if max(moves.values()) >= 0:
            assert all(moves[move] >= 0 for move in player.decide(game).options), game.position
        return max(moves.values())

    assert value() == 0
    assert len(values) + 1 == 5478


def options(rules, position="", game="tic-tac-toe"):
    return sorted(RulePlayer(Rules(rules)).decide(new_game(game, position)).options)


def test_a_higher_layer_overrides_a_lower_one_which_breaks_its_ties():
    corners = "layer corners\nif corner(C) then play(C)\n"
    centre = "layer centre\nif centre(C) then play(C)\n"
    no_bottom = "layer high\nif at(C, _, 1) then avoid(C)\n"
    assert options(centre + corners) == ["b2"]
    assert options(corners + centre) == ["a1", "a3", "c1", "c3"]
    assert options(centre + corners, "b2 a1") == ["a3", "c1", "c3"]
    assert options(corners + no_bottom) == options(no_bottom + corners) == ["a3", "c3"]
    assert options("layer a\nif legal(C) then avoid(C)\n" + centre) == ["b2"]


def test_explanations():
    game = new_game("connect-four", "11223")
    player = RulePlayer(shipped_rules(game))
    assert player.choose(game) == "4"
    because = player.explain(game, 4)
    assert "block their line" in because.find("needs(them, a1-d1, 1)").why()
    assert player.explain(game, 7).how(1) == 'The rules do not play 7\n  layer "block" chooses 4'
    assert game.position == "11223"


@pytest.mark.parametrize("spec", ["connect-four:width=20,height=8,run=5", "mnk:m=5,n=4,k=4"])
def test_the_shipped_rules_play_other_boards(spec):
    game = new_game(spec)
    player = RulePlayer(shipped_rules(game))
    while game.ply < 12:
        move = player.choose(game, seed=1)
        assert str(player.explain(game, move)) == f"The rules play {move}"
        game.play(move)


def test_a_game_of_your_own_supplies_facts():
    class Heaps:
        def __init__(self):
            self.heaps, self.player = [2, 5], 0

        def legal_moves(self):
            return [(h, left) for h, size in enumerate(self.heaps) for left in range(size)]

        def play(self, move):
            self.heaps[move[0]] = move[1]
            self.player = 1 - self.player

        def is_over(self):
            return not any(self.heaps)

        def winner(self):
            return 1 - self.player

        def facts(self):
            return {"heap": list(enumerate(self.heaps))}

    rules = Rules("if legal(H, N) and heap(Other, N) and Other != H then play(H, N)")
    assert RulePlayer(rules).decide(Heaps()).options == ["1,2"]


def test_a_game_without_facts_still_has_legal_moves():
    assert options("if legal(_) then play(e2e4)", game="chess") == ["e2e4"]
    with pytest.raises(ValueError, match="no rules are shipped for chess"):
        shipped_rules(new_game("chess"))


def test_rules_that_do_not_fit_the_game_are_reported():
    with pytest.raises(RuleError, match=r"line 2: .* cornr; did you mean corner"):
        options("\nif cornr(C) then play(C)")
    with pytest.raises(RuleError, match="line 1: corner has 2 terms here, but 1"):
        options("if corner(C, D) then play(C)")
    with pytest.raises(ValueError, match="no rule concludes play"):
        options("if corner(C) then move(C)")
