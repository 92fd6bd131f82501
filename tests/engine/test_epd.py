import chess
import pytest

from engine.epd import parse_epd, read_epd

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"


def test_operations_match_python_chess():
    line = f'{START} bm e4 Nf3; am f3; id "one; two"; hmvc 7; fmvn 12;'
    board, operations = chess.Board.from_epd(line)
    record = parse_epd(line)
    assert record.board.fen() == board.fen()
    assert (record.best, record.avoid, record.id) == tuple(
        operations[k] for k in ("bm", "am", "id")
    )


@pytest.mark.parametrize(
    ("rest", "mate"),
    [("bm #3; Defence; 00:00;", 3), ("bm #-12", -12), ("0 1 dm 2;", 2), ("", None)],
)
def test_mates(rest, mate):
    record = parse_epd(f"{START} {rest}")
    assert (record.mate, record.best) == (mate, [])


def test_a_file_as_people_save_it(tmp_path):
    path = tmp_path / "suite.epd"
    path.write_bytes(f"\ufeffMy suite\r\n\r\n# note\r\n {START}\t3 9\r\n{START};BM e4\r\n".encode())
    first, second = read_epd(path)
    assert (first.board.fen(), first.id) == (f"{START} 3 9", "line 4")
    assert second.best == [chess.Move.from_uci("e2e4")]


@pytest.mark.parametrize(
    "line", [f"{START} bm Qh5;", f"{START} bm #x;", "8/8/8/8/8/8/8/K7 w - -", "8/8/8/8 w", "oops"]
)
def test_an_error_names_the_line(tmp_path, line):
    path = tmp_path / "suite.epd"
    path.write_text(f"{START}\n\n{line}\n")
    with pytest.raises(ValueError, match=r"suite\.epd, line 3: "):
        read_epd(path)


def test_the_public_suites(data):
    assert all(record.best for record in read_epd(data / "chess/epd/wacnew.epd"))
    mates = (data / "chess/epd/matetrack.epd").read_text().splitlines()[::20]
    assert all(f"bm #{parse_epd(line).mate};" in line for line in mates)
