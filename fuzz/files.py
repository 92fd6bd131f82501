"""Each reader gets a damaged sample. What it accepts is then used."""

import contextlib
import io
import json
import os
import zlib
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from pathlib import Path
from random import Random

import chess
import chess.polyglot
import numpy as np

from arena.event.openings import Openings
from arena.event_file import read_event
from arena.evolution.parameter_file import read_parameter_file
from arena.insights.collection import Collection
from arena.results.pgn_results import read_results
from arena.results.rating_list import read_anchors
from arena.server.settings import read_settings
from arena.terminal import saves
from engine.analysis.practice import Deck
from engine.analysis.review import Reviewer, annotate
from engine.book import Book, build_book
from engine.budget import Budget
from engine.csp import colour, read_graph, read_sudokus, sudoku
from engine.csp.search import Aim, Search
from engine.epd import read_epd
from engine.flatzinc.translation import read_flatzinc
from engine.formats.coordinates import read_coordinates
from engine.games import network, new_game
from engine.learn import shards
from engine.learn.survey import survey
from engine.paths import Graph, Grid, read_puzzles, read_scenario, search
from engine.pgn import parse_games, read_games
from engine.pgn_bulk import read_main_lines, split_games
from engine.reason import Rules, backward_chain, forward_chain
from engine.solving.batch import read_positions
from engine.support.files import read_text
from ext.games.encoding import Encoding
from ext.learn.labels import Walk
from fuzz.damage import damaged, damaged_bytes, perhaps_odd
from fuzz.games import PIG, explore, play_at_random

FEN = "r3k2r/1P4P1/8/2pP4/8/8/1p4p1/R3K2R w KQkq c6 0 1"
PGN = f"""[Event "?"]\n[White "A"]\n[Black "B"]\n[Result "1-0"]\n
1. e4 {{[%eval 0.3]}} e5 $1 (1... c5 2. -- d6) 2. Nf3!? Nc6 3. Bc4 Bc5 4. O-O 1-0\n
[Variant "Chess960"]\n[FEN "{FEN}"]\n[PlygroundLevel "3"]\n\n1. dxc6 bxa1=Q+ *\n"""
UNTIDY_PGN = """Title\n[White “é”] [Black "B \\"b\\"] c"]\n[Result "0-0"]\n\n0-0\n---\n% escaped
1. e2e4 ; note\n1… a6 += 2. e4-e5 d5± 3. exd6e.p. (3. ♘f3 Z0 1-0) cxd6 ½-½
[Variant "nim"]\n\n1. 0-1 {x} 1... 2-1 1-0\n"""
CLOCKED_PGN = """[White "A"]\n[Black "B"]\n[Result "0-1"]\n[WhiteElo "1500"]\n[BlackElo "1400?"]
[TimeControl "180+2"]\n[Opening "Barnes Opening: Fool's Mate"]\n[UTCDate "2027.01.04"]\n
1. f3 {[%clk 0:03:00]} e5 {[%timestamp 12]} 2. g4 {[%clk 0:02:51.5] [%eval #-1]} Qh4# 0-1\n"""
EXPORT = json.dumps({"games": [{"pgn": CLOCKED_PGN}, {"rules": "bughouse"}]})
EPD = f'Title\n{FEN[:-4]} bm dxc6 Kf2; am Kd1; id "a; b"; hmvc 3; fmvn 9;\n{FEN} bm #2;\n'
MAP = "type octile\nheight 3\nwidth 4\nmap\n..@.\n.T..\n....\n"
GRAPHS = [
    'Title\nfrom,to,km\na,"b c",1.5\n"b c",d,2\n# note\nd,a,0\n',
    "1;2;1,5\n2;3;4\n",
    "c note\np sp 4 3\na 1 2 5\na 2 3 0\na 3 4 1.5\n",
    "p edge 3 2\ne 1 2\ne 2 3\n",
]
COORDINATES = ["town;lon;lat\na;2,35;48,85\nb c;-0,1;51\n", "p aux sp co 2\nv 1 -73 41\nv 2 5 6\n"]
RULES = """parent(ann, bob). parent(bob, "C d"). age(ann, 70.5)
layer one
rule kin: if parent(X, Y) then above(X, Y)
if above(X, Y) and above(Y, Z) and X != Z then above(X, Z)
if age(X, N) and N >= 18 and X in {ann, 3} and not parent(_, X) then root(X)"""
AGENTS = """[agents.a]\nkind = "alphabeta"\ndepth = 2\nlevel = 3\nthreat = 5\nscout = 1
[agents.b]\nkind = "mcts"\nnodes = 9\nexploration = 1.0\ntime = "40/1:30+0.1"\n"""
EVENT = """game = "mnk:m=4,n=4,k=3"\nformat = "round-robin"\ngames = 4\nmove_time = 0.5\nseed = 1
opening_plies = 2\nanchor = "a"\nsprt = { elo0 = 0, elo1 = 5, alpha = 0.05 }
[adjudication]\nmax_moves = 9\nresign_score = 500\n"""
SERVER = '[limits]\nbots = 5\n[games]\nsmall = "connect-four:width=5"\n[openings]\nhere = "."\n'
SAVE = """{"format": "plyground-game", "version": 1, "side": 0, "level": 3,
"game": "connect-four:width=8,height=5", "start": "12", "moves": ["4", 5]}"""
SEALED_SAVE = """{"format": "plyground-game", "version": 2, "side": 1, "elo": 1250, "start": "",
"game": "tic-tac-toe", "moves": ["a1"], "clock": "300+3 281.5 299", "sealed": "eyJzZWVkIjogN30="}"""
DECK = """{"format": "plyground-practice", "version": 1, "games": ["a"], "cards": {"b": {
"due": "2000-01-31", "tries": 2, "misses": 1, "streak": 1, "puzzle": {"game": "tic-tac-toe",
"position": "a1", "played": "a2", "answer": "b2", "line": "", "explanation": "", "motifs": []}}}}"""
SUDOKU = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
SUDOKU_ROWS = "\n".join(",".join(SUDOKU[i : i + 9]).replace("0", "") for i in range(0, 81, 9))
FLATZINC = """predicate p(var int: x); array [1..2] of int: k = [2, -3]; % note
var 1..9: x :: output_var; var {1, 3}: y; var int: z :: is_defined_var; var bool: b = true;
array [1..2] of var int: a :: output_array([1..2]) = [x, y];
constraint int_lin_le_reif(k, a, 4, b) :: name("c"); constraint int_times(x, y, z);
constraint set_in_reif(x, {2, 4, 5}, b); constraint int_pow(y, 2, z); constraint int_mod(z, 5, 4);
constraint array_var_int_element(y, [x, 1, z], z); constraint plyground_table(a, [2, 3, 5, 1]);
constraint plyground_cumulative(a, [2, 1], [b, true], a, z); constraint plyground_circuit([y], 3);
solve :: int_search(a, first_fail, indomain_min) :: warm_start(a, k) minimize z;"""
BRIEFLY = Budget(nodes=300, time=0.1)


def text_file(use: Callable[[Path], object], samples: list[str], rng: Random, file: Path) -> None:
    content = damaged(rng, rng.choice(samples)).encode()
    file.write_bytes(damaged_bytes(rng, content) if rng.random() < 0.1 else content)
    use(file)


def use_pgn(file: Path) -> None:
    games = list(read_games(file, on_error=lambda _: None))
    assert all(map(str, games))
    for game in games:  # what is written is read again
        (again,) = parse_games([str(game)], "the export")
        assert list(again.mainline_moves()) == list(game.mainline_moves())
    text = read_text(file)
    whole, cut = (
        [(game.line, game.source, game.fault) for game in split_games(blocks, file)]
        for blocks in ([text * 60], text.splitlines(keepends=True) * 60)
    )
    assert whole == cut, "the games depend on where the blocks end"
    build_book(read_main_lines(file, 9, lambda _: None), os.devnull)


def use_review(file: Path) -> None:
    for game in islice(read_games(file, on_error=lambda _: None), 2):
        annotate(game, Reviewer(Budget(nodes=50)).review(game).moves)
        assert len(list(parse_games([str(game)], "the annotated game"))) == 1


def use_export(file: Path) -> None:
    collection = Collection("a")
    with contextlib.redirect_stderr(io.StringIO()):  # which names the skipped games
        collection.add(file)
    assert all(game.replay() for game in collection.chosen())


def use_graph(file: Path) -> None:
    graph = Graph.read(file)
    if 0 < len(graph.nodes) < 1000:
        search(graph.problem(graph.nodes[0], graph.nodes[-1]), budget=BRIEFLY)
        nodes, edges = read_graph(file)
        colour(edges, nodes=nodes, budget=BRIEFLY)


def use_deck(file: Path) -> None:
    deck = Deck.read(file)
    for puzzle in deck.due():
        deck.record(puzzle.id, is_solved=True)


def use_flatzinc(file: Path) -> None:
    model = read_flatzinc(file)
    aim = Aim.SOLUTION if model.plan.objective is None else Aim.OPTIMUM
    if values := Search(model.plan, aim, BRIEFLY, learning=True).run().values:
        model.text_of(values)


def use_map(file: Path) -> None:
    grid = Grid.read(file)
    search(grid.problem((0, 0), (grid.width - 1, grid.height - 1)), budget=BRIEFLY)


def use_rules(file: Path) -> None:
    rules = Rules.load(file)
    for fact in islice(forward_chain(rules), 10):
        assert next(backward_chain(rules, fact), None), f"{fact} follows forwards only"


TEXTS: dict[str, tuple[Callable[[Path], object], list[str]]] = {
    "pgn": (use_pgn, [PGN, UNTIDY_PGN]),
    "results": (lambda file: read_results([file]), [PGN, UNTIDY_PGN]),
    "review": (use_review, [PGN, CLOCKED_PGN]),
    "export": (use_export, [CLOCKED_PGN, EXPORT]),
    "anchors": (read_anchors, ['Name,Elo\n"A, Jr",2850\nB;-12.5\n']),
    "spsa": (read_parameter_file, ["Razor, int, 30, 10, 60, 2.5, 0.002\nb;float;1;0;2;0,1;1\n"]),
    "epd": (read_epd, [EPD]),
    "openings": (lambda f: Openings(str(f)).read_book("chess"), [PGN, EPD, "1. e4 e5\nd2d4"]),
    "positions": (lambda file: read_positions(file, "gomoku"), ["moves\nb2 a1 -3\nh8;ok\n"]),
    "saves": (saves.load, [SAVE, SEALED_SAVE, PGN]),
    "practice": (use_deck, [DECK]),
    "tournament": (read_event, [EVENT + AGENTS]),
    "server": (read_settings, [SERVER + AGENTS]),
    "graph-file": (use_graph, GRAPHS),
    "coordinates": (read_coordinates, COORDINATES),
    "map": (use_map, [MAP]),
    "scenario": (lambda f: read_scenario(f, Grid.from_text(MAP)), ["0 a 4 3 0 0 3 2 4.4\n"]),
    "tiles-file": (read_puzzles, ["Title\n1 2 3 4 0 6 7 5 8\n2,1,3,0 # note\n"]),
    "sudoku": (
        lambda f: sudoku(read_sudokus(f)[0])[0].solve(budget=BRIEFLY),
        [SUDOKU, SUDOKU_ROWS],
    ),
    "flatzinc": (use_flatzinc, [FLATZINC]),
    "rules": (use_rules, [RULES]),
}


def polyglot_book(rng: Random, file: Path) -> None:
    board = chess.Board(FEN)
    key, moves = chess.polyglot.zobrist_hash(board), [49 << 6 | 56, 4 << 6 | 7, rng.getrandbits(12)]
    codes = [move | rng.randrange(16) << 12 for move in moves]
    content = b"".join(chess.polyglot.ENTRY_STRUCT.pack(key, code, 1, 0) for code in codes)
    file.write_bytes(damaged_bytes(rng, content))
    move = Book(file).choose(board)
    assert move is None or board.is_legal(move)


@cache
def surveyed(spec: str) -> Encoding:
    return survey(new_game(spec))[0]


def network_file(rng: Random, file: Path) -> None:
    """The checksum is made to fit, so that the damage gets past it."""
    game = new_game(spec := rng.choice(["chess", "connect-four", PIG]))
    encoding = surveyed(spec)
    if encoding.inputs and rng.random() < 0.8:
        encoding = encoding._replace(inputs=damaged(rng, encoding.inputs))
    count = (encoding.features + 1 + 2 * encoding.phases) * 64 + 2 * encoding.phases
    numbers = rng.choice([rng.randbytes(2 * count), b"\xff\x7f" * count, b"\0\x80" * count])
    win_rates = rng.choice([None, [perhaps_odd(rng, 100) for _ in range(4)]])
    sizes = [[perhaps_odd(rng, part) for part in encoding], 64, 1, "", win_rates]
    header = json.dumps([perhaps_odd(rng, part) for part in sizes], default=str)
    body = zlib.compress(header.encode() + b"\n" + numbers, 0)
    body = damaged_bytes(rng, body) if rng.random() < 0.1 else body
    file.write_bytes(network.PREFIX.pack(network.MAGIC, network.VERSION, zlib.crc32(body)) + body)
    explore(rng, game, network.Network.load(file, rng.choice(network.KERNELS)))


def shard_file(rng: Random, file: Path) -> None:
    game = new_game(rng.choice(["chess", "connect-four"]))
    walk = Walk(game.copy())
    for move in play_at_random(rng, game, 6).history:
        walk.label([move], rng.randint(-40_000, 40_000), True)
        walk.follow()
    content = shards.pack(game.spec, [game.start], [walk])
    arrays = dict(np.load(io.BytesIO(content)))
    name = rng.choice(list(arrays))
    noise = np.frombuffer(rng.randbytes(arrays[name].nbytes), arrays[name].dtype)
    arrays[name] = perhaps_odd(rng, noise if noise.dtype.kind != "U" else arrays[name], 0.5)
    with file.open("wb") as stream:
        np.savez(stream, **arrays)
    if rng.random() < 0.3:
        file.write_bytes(damaged_bytes(rng, content))
    shards.summarise(file)
    shards.read_held_out(file)
    shards.read_training(file)


TARGETS = {name: partial(text_file, use, samples) for name, (use, samples) in TEXTS.items()} | {
    "book": polyglot_book,
    "network": network_file,
    "shard": shard_file,
}
