"""Where training games begin. No opening book is used, so every book is fair for a test."""

from random import Random

import chess

from engine.games import Game, new_game
from engine.games.chess import Chess

RANDOM_PLIES = (2, 8)
SHUFFLED = 0.15  # the share of chess games that begin as Chess960
UNEVEN = 0.15  # and of those that begin with men missing
MOST_MISSING = 4  # on each side


def random_start(spec: str, chance: Random, may_shuffle: bool) -> Game:
    game = new_game(spec)
    if isinstance(game, Chess):
        shuffled = may_shuffle and (game.chess960 or chance.random() < SHUFFLED)
        game = Chess(chess_start(chance, shuffled))
    for _ in range(chance.randint(*RANDOM_PLIES)):
        if moves := game.legal_moves():
            game.play(chance.choice(moves))
    return game


def chess_start(chance: Random, shuffled: bool) -> chess.Board:
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if shuffled else chess.Board()
    if chance.random() < UNEVEN:
        for colour in chess.COLORS:
            men = list(chess.SquareSet(board.occupied_co[colour] & ~board.kings))
            for square in chance.sample(men, chance.randint(1, MOST_MISSING)):
                board.remove_piece_at(square)
    return chess_start(chance, shuffled) if board.was_into_check() else board
