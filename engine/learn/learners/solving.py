"""Positions with their true results, from the solver."""

import random

from engine.budget import Budget
from engine.learn.learners.model import family_of, row_of
from engine.learn.learners.positions import Positions
from engine.search import Engine
from ext.games.base import Game

LONGEST_GAME = 300
RANDOM_MOVES = 0.3  # their share, so that a learner also sees what bad play leads to
SOLVER_NODES = 50_000
PYTHON_SOLVER_NODES = 5000


def from_solver(start: Game, games: int, most: int = Positions.most, seed: int = 0) -> Positions:
    """Plays careless games, and solves each from its end back to where that becomes slow."""
    row_of(start)  # a game without features should be refused before the work
    positions, chance = Positions(family_of(start), most), random.Random(seed)
    player, solver = Engine(table_mb=1), Engine(settings={"selective": 0})
    nodes = PYTHON_SOLVER_NODES if start.needs_gil else SOLVER_NODES
    seen = set()
    for number in range(games):
        game = careless_game(start, player, chance)
        moves = tuple(map(game.format_move, game.history))
        while moves not in seen and game.ply > start.ply:
            game.undo()
            found = solver.search(game, Budget(nodes=nodes))
            if not found.statistics.proved:
                break
            positions.add(game, (found.score > 0) - (found.score < 0), number)
        seen.add(moves)
        if positions.is_full:
            break
    return positions


def careless_game(start: Game, player: Engine, chance: random.Random) -> Game:
    game = start.copy()
    while not game.outcome() and game.ply < LONGEST_GAME:
        if chance.random() < RANDOM_MOVES:
            game.play(chance.choice(game.legal_moves()))
        else:
            game.play(player.search(game, Budget(depth=2)).move)
    return game
