import random
from itertools import combinations, product

import pytest

from engine.csp import colour, colouring, queens, read_graph, read_sudokus, sudoku

PUZZLE = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
ROWS = [PUZZLE[i : i + 9] for i in range(0, 81, 9)]


@pytest.mark.parametrize("propagation", ["none", "forward", "singletons", "arc", "auto"])
def test_published_counts_of_queens(propagation):
    counts = [queens(n)[0].count(propagation=propagation).count for n in range(1, 10)]
    assert counts == [1, 0, 0, 2, 10, 4, 40, 92, 352]


@pytest.mark.parametrize("n", [30, 64, 97, 200])
def test_many_queens(n):
    model, variables = queens(n)
    columns = model.solve().solution[variables]
    for slope in (0, 1, -1):
        assert len({column + slope * row for row, column in enumerate(columns)}) == n


@pytest.mark.parametrize("name", ["top95.txt", "17clue_1000.txt"])
def test_hard_sudokus(data, name):
    for puzzle in read_sudokus(data / "csp" / name)[:95]:
        model, cells = sudoku(puzzle)
        (digits,) = [solution[cells] for solution in model.solutions()]
        assert all(clue in ("0", str(digit)) for clue, digit in zip(puzzle, digits, strict=True))
        for unit_of in (lambda c: c // 9, lambda c: c % 9, lambda c: (c // 27, c % 9 // 3)):
            assert len({(unit_of(cell), digit) for cell, digit in enumerate(digits)}) == 81


def test_other_sudokus():
    assert sudoku([0] * 16)[0].count().count == 288
    assert sudoku("11" + "." * 79)[0].solve().status == "unsatisfiable"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffHard ones\r\n\r\n" + PUZZLE.replace("0", ".") + "  # a note\r\n",
        "Grid 01\n" + "\n".join(ROWS),
        "\n------+------\n".join(f"{row[:3]} | {row[3:6]} | {row[6:]}" for row in ROWS),
        "\n".join(";".join(cell.strip("0") for cell in row) for row in ROWS),
    ],
)
def test_sudoku_files_as_people_write_them(tmp_path, text):
    (tmp_path / "f").write_bytes(text.encode())
    assert read_sudokus(tmp_path / "f") == [PUZZLE]


@pytest.mark.parametrize(
    ("text", "message"),
    [(PUZZLE[1:], "80 cells"), ("ab" + PUZZLE[2:], "'a' is neither"), (ROWS[0], "only 1 rows")],
)
def test_a_bad_sudoku_names_its_line(tmp_path, text, message):
    (tmp_path / "f").write_text(f"{PUZZLE}\n{text}\n")
    with pytest.raises(ValueError, match=f"line 2: .*{message}"):
        read_sudokus(tmp_path / "f")


@pytest.mark.parametrize("seed", range(15))
def test_colouring_finds_each_partition_once(seed):
    rng = random.Random(seed)
    edges = rng.sample(list(combinations(range(6), 2)), rng.randrange(12))

    def partition(colours):
        return tuple(colours.index(c) for c in colours)

    proper = {
        partition(row)
        for row in product(range(4), repeat=6)
        if all(row[a] != row[b] for a, b in edges)
    }
    model, cells = colouring(edges, 4, nodes=range(6))
    for options in ({}, {"propagation": "none", "values": "random"}):
        found = [partition(s[list(cells.values())]) for s in model.solutions(**options)]
        assert sorted(found) == sorted(proper)
    if proper:
        assert colour(edges, nodes=range(6)).objective == min(len(set(row)) for row in proper)


def test_a_loop_cannot_be_coloured():
    assert colour([(1, 1)], 3).status == colour([(1, 2), (2, 2)]).status == "unsatisfiable"


def test_published_chromatic_numbers(data):
    for name, fewest in map(str.split, (data / "csp" / "chromatic.txt").read_text().splitlines()):
        nodes, edges = read_graph(data / "csp" / f"{name}.col")
        answer = colour(edges, nodes=nodes)
        assert answer.statistics.proved
        assert len(set(answer.solution.values())) == int(fewest)
        assert all(answer.solution[a] != answer.solution[b] for a, b in edges)
