"""Records the tree of a small search, to show what alpha-beta visits and what it cuts off."""

from dataclasses import dataclass, field
from typing import Any

from ext.games.base import Game

MAX_NODES = 20_000
UNBOUNDED = 32_001


@dataclass
class Node:
    """The score and the window are for the player who made `move`; at the root, who is to move."""

    move: Any
    alpha: int
    beta: int
    score: int = 0
    children: list["Node"] = field(default_factory=list)
    skipped: list[Any] = field(default_factory=list)
    """The legal replies that were never searched."""


class TreeRecorder:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._path = [Node(None, -UNBOUNDED, UNBOUNDED)]
        self._count = 0

    def enter(self, code: int | None, alpha: int, beta: int) -> None:
        self._count += 1
        if self._count > MAX_NODES:
            raise ValueError(f"the tree has over {MAX_NODES:,} nodes; choose a smaller depth")
        node = Node(None if code is None else self._game.decode(code), alpha, beta)
        if code is not None:  # a null move is no move of the game, so its branch is left out
            self._path[-1].children.append(node)
        self._path.append(node)

    def leave(self, score: int) -> None:
        self._path.pop().score = score

    def finish(self, score: int) -> Node:
        root = self._path[0]
        root.score = score
        note_skipped(root, self._game.copy())
        return root


def note_skipped(node: Node, game: Game) -> None:
    if node.children:
        searched = [child.move for child in node.children]
        node.skipped = [move for move in game.legal_moves() if move not in searched]
    for child in node.children:
        game.play(child.move)
        note_skipped(child, game)
        game.undo()
