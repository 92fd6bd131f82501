"""Nim: take any number of stones from one heap. Whoever takes the last stone wins.

plyground play examples/nim.py:Nim
plyground solve examples/nim.py:Nim:heaps=1,3,5,7
"""


class Nim:
    def __init__(self, heaps=(3, 4, 5)):
        self.heaps = [heaps] if isinstance(heaps, int) else list(heaps)
        self.player = 0

    def legal_moves(self):
        """A move is a heap, counted from 1, and how many stones to take from it."""
        return [
            (heap, taken)
            for heap, stones in enumerate(self.heaps, 1)
            for taken in range(1, stones + 1)
        ]

    def play(self, move):
        heap, taken = move
        self.heaps[heap - 1] -= taken
        self.player = 1 - self.player

    def is_over(self):
        return not any(self.heaps)

    def winner(self):
        return 1 - self.player

    # The rest is optional.

    def undo(self, move):
        heap, taken = move
        self.heaps[heap - 1] += taken
        self.player = 1 - self.player

    def key(self):
        return tuple(self.heaps)

    def __str__(self):
        return "\n".join(f"{heap}: {'o ' * stones}" for heap, stones in enumerate(self.heaps, 1))
