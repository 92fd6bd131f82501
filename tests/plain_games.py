"""Games and a minimax in the plainest Python: independent answers for the compiled code."""

import random
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
NIM = f"{EXAMPLES}/nim.py:Nim"
KALAH = f"{EXAMPLES}/kalah.py:Kalah"
WIN = 32000


def minimax(game, depth=999, known=None):
    """The value for the player to move, by the rules alone. `known` caches by key."""
    if (outcome := game.outcome()) is not None:
        return 0 if outcome.winner is None else WIN if outcome.winner == game.player else -WIN
    if depth == 0:
        return game.evaluate()
    if known is not None and game.key() in known:
        return known[game.key()]
    best = max(value_of(game, move, depth, known) for move in game.legal_moves())
    if known is not None:
        known[game.key()] = best
    return best


def value_of(game, move, depth=999, known=None):
    player = game.player
    game.play(move)
    value = minimax(game, depth - 1, known) * (1 if game.player == player else -1)
    game.undo()
    return value - 1 if value > 30000 else value + 1 if value < -30000 else value


def positions(game, seen=None):
    """Leave `game` in each position that can be reached, once."""
    seen = set() if seen is None else seen
    if game.key() not in seen:
        seen.add(game.key())
        yield game
        for move in game.legal_moves():
            game.play(move)
            yield from positions(game, seen)
            game.undo()


def wander(game, plies, seed):
    """Play up to `plies` random moves, but none that ends the game."""
    generator = random.Random(seed)
    for _ in range(plies):
        game.play(generator.choice(game.legal_moves()))
        if game.outcome() is not None:
            game.undo()
    return game


def has_line(grid, player, run):
    cells = {(x, y) for y, row in enumerate(grid) for x, who in enumerate(row) if who == player}
    return any(
        all((x + i * right, y + i * down) in cells for i in range(run))
        for x, y in cells
        for right, down in ((1, 0), (0, 1), (1, 1), (1, -1))
    )


class Graph:
    """A game on a drawn graph. `nodes` maps a name to its player and its successors or winner."""

    def __init__(self, nodes, at, values=None):
        self.nodes, self.path, self.values = nodes, [at], values or {}

    def copy(self):
        return type(self)(self.nodes, self.path[-1], self.values)

    @property
    def player(self):
        return self.nodes[self.path[-1]][0]

    def legal_moves(self):
        return self.nodes[self.path[-1]][1]

    def play(self, move):
        self.path.append(move)

    def undo(self):
        self.path.pop()

    def is_over(self):
        return not isinstance(self.legal_moves(), list)

    def winner(self):
        return self.nodes[self.path[-1]][1]

    def key(self):
        return self.path[-1]

    def evaluate(self):
        return self.values.get(self.path[-1], 0)


def random_graph(seed, size=40, cycles=False):
    """A game with transpositions, extra turns, and endings of every kind."""
    generator, nodes = random.Random(seed), {}
    for node in range(size):
        onward = range(max(0, node - 6) if cycles else node + 1, min(size, node + 9))
        if node == size - 1 or (node and generator.random() < 0.15):
            after = generator.choice([0, 1, None])
        else:
            after = generator.sample(onward, min(len(onward), generator.randint(1, 4)))
        nodes[node] = (generator.randrange(2), after)
    return Graph(nodes, 0, {node: generator.randint(-300, 300) for node in nodes})
