from ext.games.base import Game

class Evaluator:
    needs_gil: bool
    def attach(self, game: Game) -> Evaluator: ...
