import pytest

from engine.games import new_game
from engine.solving import Solver
from engine.solving.book import Book
from engine.solving.book_making import BookMaker
from engine.solving.solver import a_ply_later

SLOW = 30_000
START = "23675315243"


def test_a_stopped_run_goes_on_and_every_line_is_right(tmp_path):
    path, solver, solved = tmp_path / "small.book", Solver(table_mb=4, book=False), []

    def stop_early(*_):
        solved.append(1)
        if len(solved) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        BookMaker(path, solver, SLOW).make(new_game("connect-four", START), stop_early)
    maker = BookMaker(path, solver, SLOW)
    assert len(maker.best) >= 4
    assert maker.make(new_game("connect-four", START), lambda *_: None) > 4

    booked = Solver(table_mb=1, book=Book(path))
    for line in path.read_text().splitlines()[1:]:
        game = new_game("connect-four", "".join(str(8 - int(c)) for c in line.split()[0]))
        found = booked.solve(game)
        assert found.statistics.nodes == 0 and found.lowest == solver.solve(game).lowest
        game.play(found.move)
        assert found.lowest == -a_ply_later(solver.solve(game).lowest)


def test_another_file_is_never_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FileExistsError):
        BookMaker(tmp_path / "notes.txt", Solver(table_mb=1))
