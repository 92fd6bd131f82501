"""Chess move generation beside Stockfish, and search speed beside Ethereal and Stockfish."""

import subprocess
import time
from functools import partial

from benchmarks.harness import best_time, find_program, report_ratio
from engine.budget import Budget
from engine.games.chess import Chess
from engine.search import Engine, perft
from engine.search.counts import BENCH_POSITIONS
from ext.search.evaluator import Evaluator

PERFT = {
    "start": (BENCH_POSITIONS[0], 6),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    "middle game": (BENCH_POSITIONS[5], 5),
    "rook ending": (BENCH_POSITIONS[8], 6),
}
SEARCH_SECONDS = 0.3


class Peer:
    def __init__(self, name):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([find_program(name)], text=True, bufsize=1, **pipes)
        self.ask("uci\nisready", "readyok")

    def ask(self, command, last):
        print(command, file=self.process.stdin)
        lines = [self.process.stdout.readline()]
        while not lines[-1].startswith(last):
            lines.append(self.process.stdout.readline())
        return lines

    def perft(self, fen, depth):
        return int(self.ask(f"position fen {fen}\ngo perft {depth}", "Nodes")[-1].split()[-1])

    def search(self, fen):
        """Nodes and seconds, from the last report that has both."""
        lines = self.ask(f"position fen {fen}\ngo movetime {SEARCH_SECONDS * 1000:.0f}", "bestmove")
        words = [line for line in lines if " nodes " in line and " time " in line][-1].split()
        return int(words[words.index("nodes") + 1]), int(words[words.index("time") + 1]) / 1000

    def close(self):
        self.process.communicate("quit\n")


def speed(search):
    nodes, seconds = zip(*map(search, BENCH_POSITIONS), strict=True)
    return sum(nodes) / sum(seconds) / 1e6


def our_search(engine, fen):
    started = time.perf_counter()
    result = engine.search(Chess(fen), Budget(time=SEARCH_SECONDS))
    return result.statistics.nodes, time.perf_counter() - started


def main():
    stockfish, ethereal = Peer("stockfish"), Peer("ethereal-chess")
    for name, (fen, depth) in PERFT.items():
        ours, nodes = best_time(partial(perft, Chess(fen), depth))
        theirs, their_nodes = best_time(partial(stockfish.perft, fen, depth))
        if nodes != their_nodes:
            raise SystemExit(f"perft of {name}: {nodes} against Stockfish's {their_nodes}")
        rate = nodes / 1e6
        report_ratio(f"perft, {name}", rate / ours, "Stockfish", rate / theirs, "M/s", target=1)
    peers = {"Ethereal": speed(ethereal.search), "Stockfish": speed(stockfish.search)}
    for kind, evaluator in (("network", None), ("classical", Evaluator())):
        ours = speed(partial(our_search, Engine(evaluator=evaluator)))
        for name, theirs in peers.items():
            report_ratio(f"search, {kind}", ours, name, theirs, "M nodes/s")
    stockfish.close()
    ethereal.close()


if __name__ == "__main__":
    main()
