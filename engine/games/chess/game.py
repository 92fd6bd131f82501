"""Chess and Chess960: python-chess's boards and moves, over the compiled rules."""

import re
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, Self

import chess

from engine.games.chess.board import ChessBoard
from engine.games.chess.search_settings import SEARCH_SETTINGS
from engine.games.chess.starts import SHUFFLED, random_board
from engine.games.chess.weights import load_weights
from ext.games.chess.fen import Fen, placement_of
from ext.games.chess.rules import ChessRules
from ext.games.knowledge import HumanPolicy
from ext.games.outcome import IllegalMoveError, PositionError
from ext.search.evaluator import Evaluator

SHIPPED_NETWORK = Path(__file__).with_name("chess.nnue")
LAST_MOVE_NUMBER = 10**9 - 1  # as in a FEN, so that a count of plies fits a C int
MOVE_NUMBER = re.compile(r"^([1-9]\d*([.…]+|$)|[.…]+)")
LONE_MARK = re.compile(r"[+#!?]*|e\.p\.")
FINAL_RESULT = re.compile(r"(?<![^\s,;])(1-0|0-1|1/2-1/2|½-½|\*)\s*$")

load_weights()


class Chess(ChessRules, ChessBoard):
    """A game of chess from a FEN or a `chess.Board`, whose moves so far are kept.

    `outcome` gives a referee's verdict, but play may go on past any draw by rule.
    """

    player_names = ("White", "Black")
    search_settings = SEARCH_SETTINGS
    uses_fen = True
    score_unit = 100

    def __init__(self, start: chess.Board | str | None = None, chess960: bool = False) -> None:
        if isinstance(start, chess.Board):
            self._begin(start.root(), chess960)
            self._follow(start)
        else:
            self._begin_at_fen(start or "", chess960)

    @classmethod
    def shuffled(cls, number: int) -> Self:
        """One of the Chess960 starting positions, by its standard number."""
        if not isinstance(number, int) or not 0 <= number < 960:
            raise PositionError(f"number must be a whole number from 0 to 959, not {number!r}")
        return cls(chess.Board.from_chess960_pos(number))

    @property
    def start_count(self) -> int:
        return 960 if self.chess960 else 1

    def numbered_start(self, number: int) -> Self:
        return self.shuffled(number) if self.chess960 else type(self)()

    def training_start(self, chance: Random, other_variants: bool) -> Self:
        shuffled = other_variants and (self.chess960 or chance.random() < SHUFFLED)
        return type(self)(random_board(chance, shuffled))

    @property
    def training_spec(self) -> str:
        return "chess960"

    def _begin(self, board: chess.Board, chess960: bool) -> None:
        if board.uci_variant != "chess":
            raise PositionError(f"the variant {board.uci_variant} is not supported")
        if board.fullmove_number > LAST_MOVE_NUMBER:
            raise PositionError(f"the move number can be at most {LAST_MOVE_NUMBER:,}")
        board.chess960 = chess960 = chess960 or board.chess960
        board.castling_rights = board.clean_castling_rights()
        self.set_up(
            (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
            board.occupied_co[chess.WHITE],
            board.turn == chess.BLACK,
            board.castling_rights,
            board.ep_square,
            board.halfmove_clock,
            chess960,
        )
        self._mark_start(board.ply())

    def _begin_at_fen(self, text: str, chess960: bool) -> None:
        fen = Fen(chess.STARTING_FEN if is_standard_start(text) else text)
        if fen.needs_chess960 and not (chess960 or fen.names_files):
            raise PositionError(
                f"the castling rights {text.split()[2]} do not fit this board in chess; "
                "use the game chess960, or leave them out"
            )
        self.set_up(
            fen.pieces,
            fen.white,
            fen.black_moves,
            fen.castling,
            fen.en_passant,
            fen.halfmove_clock,
            chess960 or fen.needs_chess960,
        )
        self._mark_start(2 * (fen.move_number - 1) + fen.black_moves)
        if fen.en_passant is None:  # else it is written only if a capture is legal
            self._first_fen = fen.text

    def _mark_start(self, ply: int) -> None:
        self.first_ply = ply
        """The plies before the starting position, by its move number."""
        self._first_snapshot = self.snapshot()
        self._first_fen = ""

    def _follow(self, board: chess.Board) -> None:
        """Replay a board's moves. Those up to a null move only count as a new start."""
        moves = board.move_stack
        if not all(moves):
            since = [bool(move) for move in reversed(moves)].index(False)
            board = board.copy(stack=since)
            self._begin(board.root(), self.chess960)
            moves = board.move_stack
        for move in moves:
            try:
                self.play(move)
            except IllegalMoveError:
                raise PositionError(f"the board's history has an illegal move, {move}") from None
        pieces, white, black_moves, *_ = self.snapshot()
        now = [board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings]
        if (pieces, white, black_moves) != (now, board.occupied_co[chess.WHITE], not board.turn):
            self._begin(board.copy(stack=False), self.chess960)  # it was edited after its moves

    def board(self, *, history: bool = True) -> chess.Board:
        """The position as a new python-chess board. It is quicker without its `history`."""
        if not history:
            return board_from(self.snapshot(), self.first_ply + self.ply)
        board = board_from(self._first_snapshot, self.first_ply)
        for move in self.history:
            board.push(move)
        return board

    def plain_position(self) -> chess.Board:
        return self.board(history=False)

    def default_evaluator(self) -> Evaluator:
        return shipped_network()

    def human_policy(self) -> HumanPolicy:
        from engine.games.chess.policy import shipped_policy  # it loads NumPy

        return shipped_policy()

    def decode(self, code: int) -> chess.Move:
        return chess.Move(*ChessRules.decode(self, code))

    def describe_move(self, move: chess.Move) -> str:
        return self.board(history=False).san(move)

    def describe_line(self, moves: Sequence[chess.Move]) -> str:
        return self.board(history=False).variation_san(moves)

    def describe_legal_moves(self) -> list[str]:
        return sorted(super().describe_legal_moves())

    def describe_features(self) -> list[str]:
        pieces = product(chess.PIECE_TYPES, ("my", "their"), chess.SQUARE_NAMES)
        return [f"{side} {chess.piece_name(piece)} on {cell}" for piece, side, cell in pieces]

    def pgn_variant(self, name: str) -> str | None:
        return "Chess960" if self.chess960 else None

    def parse_move(self, text: str) -> chess.Move:
        """Reads Nf3, nf3, g1f3, Ng1-f3, 0-0 and e8q. `bxc3` is a pawn's move if it can be."""
        board = self.board(history=False)
        reasons: list[str] = []
        for spelling in spellings(text):
            try:
                if move := board.parse_san(spelling):
                    return move
            except chess.AmbiguousMoveError:
                reasons.insert(0, "is ambiguous: add the file or rank that the piece leaves")
            except chess.IllegalMoveError:
                reasons.append(why_illegal(board, spelling))
            except chess.InvalidMoveError:
                continue
        if not any(board.legal_moves):
            raise self.refusal(text)
        reason = reasons[0] if reasons else "is not a chess move, such as e4, Nf3 or g1f3"
        raise IllegalMoveError(f"{text!r:.40} {reason}")

    def split_moves(self, text: str) -> list[str]:
        """Reads `1. e4 e5 2.Nf3 1-0` too. Numbers, lone marks and a final result are left out."""
        words = super().split_moves(FINAL_RESULT.sub("", text))
        moves = (MOVE_NUMBER.sub("", word) for word in words)
        return [move for move in moves if not LONE_MARK.fullmatch(move)]

    def refusal(self, move: Any) -> IllegalMoveError:
        if isinstance(move, chess.Move):
            try:
                move = move.uci()
            except (IndexError, TypeError):  # its squares are not 0 to 63, so `repr` fails too
                move = move.from_square, move.to_square, move.promotion
        return super().refusal(move)

    @property
    def spec(self) -> str:
        return "chess960" if self.chess960 else "chess"

    @property
    def start(self) -> str:
        if not self._first_fen:
            self._first_fen = fen_from(self._first_snapshot, self.first_ply)
        return self._first_fen

    @property
    def position(self) -> str:
        return fen_from(self.snapshot(), self.first_ply + self.ply)

    def set_position(self, text: str) -> None:
        self._begin_at_fen(text, self.chess960)

    def begin_proof(self) -> Hashable:
        """A position that has stood twice is now a draw, so earlier proofs may not hold."""
        if min(self.ply, self.halfmove_clock) >= 4:
            board = self.board()
            for _ in range(min(self.ply, self.halfmove_clock)):
                if board.is_repetition(2):
                    return self.rules, self.start, tuple(self.history)
                board.pop()
        return self.rules

    def arguments(self) -> tuple[Any, ...]:
        return self.start, self.chess960

    def copy(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.copy_game_of(self)
        return twin

    def __str__(self) -> str:
        return str(self.board(history=False))


def new_chess() -> Chess:
    return Chess()


def new_chess960(number: int | None = None) -> Chess:
    return Chess(chess960=True) if number is None else Chess.shuffled(number)


@cache
def shipped_network() -> Evaluator:
    from engine.games.network import Network

    return Network.load(SHIPPED_NETWORK)


def is_standard_start(text: str) -> bool:
    return text.strip().lower() in ("", "startpos")


def read_fen(text: str) -> chess.Board:
    """As a board, which unlike a game may have castling rights that do not fit it."""
    if is_standard_start(text):
        return chess.Board()
    try:
        board = chess.Board(text)
    except ValueError as error:
        raise PositionError(f"not a FEN: {error!s:.200}") from None
    # Only rights that name files mean Chess960.
    rights = set("".join(text.split()[2:3]))
    board.chess960 = board.has_chess960_castling_rights() and not rights <= set("KQkq")
    return board


def board_from(snapshot: tuple[Any, ...], ply: int) -> chess.Board:
    pieces, white, black_moves, castling, en_passant, halfmove_clock, chess960 = snapshot
    board = chess.Board(None, chess960=chess960)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = pieces
    board.occupied = sum(pieces)
    board.occupied_co[chess.WHITE] = white
    board.occupied_co[chess.BLACK] = board.occupied ^ white
    board.turn, board.castling_rights, board.ep_square = not black_moves, castling, en_passant
    board.halfmove_clock, board.fullmove_number = halfmove_clock, 1 + ply // 2
    return board


def fen_from(snapshot: tuple[Any, ...], ply: int) -> str:
    """As python-chess writes it, but several times sooner."""
    pieces, white, black_moves, castling, en_passant, halfmove_clock, _ = snapshot
    rights = board_from(snapshot, ply).castling_xfen() if castling else "-"
    passed = "-" if en_passant is None else chess.SQUARE_NAMES[en_passant]
    turn, placement = "wb"[black_moves], placement_of(pieces, white)
    return f"{placement} {turn} {rights} {passed} {halfmove_clock} {1 + ply // 2}"


def spellings(text: str) -> list[str]:
    """The standard notations that typed text could stand for, the likeliest first."""
    typed = MOVE_NUMBER.sub("", "".join(text.split())).rstrip("!?+#").removesuffix("e.p.")
    lower = typed.lower()
    if castling := {"oo": "O-O", "ooo": "O-O-O"}.get(lower.replace("0", "o").replace("-", "")):
        return [castling]
    if re.fullmatch("[a-h][1-8][-x]?[a-h][1-8]", lower):
        return [typed, lower]  # b2c3 starts on b2; it is not the bishop on the second rank
    return [typed, lower, lower.capitalize()]


def why_illegal(board: chess.Board, spelling: str) -> str:
    try:
        board.parse_san(spelling + "q")
    except ValueError:
        return "does not get out of check" if board.is_check() else "is not a legal move"
    return "needs a piece to promote to: add q, r, b or n"
