"""How promptly the engine starts, stops and keeps to a time, and how much memory it takes.

python -m benchmarks.responsiveness [--samples N] [--stockfish PATH]
"""

import argparse
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import find_program, report_limit, report_ratio
from engine.budget import Budget
from engine.games import Game, new_game
from engine.search import Engine, MonteCarlo

PLYGROUND = [sys.executable, "-m", "engine.uci"]
KALAH = f"{Path(__file__).parent.parent / 'examples' / 'kalah.py'}:Kalah"


class Pipe:
    """A UCI engine with nothing between it and the stopwatch."""

    def __init__(self, command: Sequence[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )

    def send(self, text: str) -> None:
        print(text, file=self.process.stdin)

    def milliseconds(self, text: str, reply: str) -> float:
        assert self.process.stdout is not None
        started = time.perf_counter()
        self.send(text)
        next(line for line in self.process.stdout if line.startswith(reply))
        return 1000 * (time.perf_counter() - started)

    def close(self) -> None:
        self.process.communicate("quit\n")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def percentile_99(values: list[float]) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[-1]


def random_position(spec: str, rng: random.Random) -> Game:
    game = new_game(spec)
    for _ in range(rng.randrange(2, 30 if spec == "chess" else 7)):
        game.play(rng.choice(game.legal_moves()))
        if game.outcome():
            game.undo()
    return game


def overrun(searcher: Engine | MonteCarlo, spec: str, samples: int) -> float:
    rng, late = random.Random(1), []
    for _ in range(samples):
        game, seconds = random_position(spec, rng), rng.uniform(0.001, 0.02)
        started = time.perf_counter()
        searcher.search(game, Budget(time=seconds))
        late.append(1000 * (time.perf_counter() - started - seconds))
    return percentile_99(late)


def launch(command: Sequence[str], text: str, reply: str) -> float:
    started = time.perf_counter()
    pipe = Pipe(command)
    pipe.milliseconds(text, reply)
    elapsed = time.perf_counter() - started
    pipe.close()
    return 1000 * elapsed


def median_launches(commands: list[list[str]], text: str, reply: str) -> list[float]:
    runs = [[launch(command, text, reply) for command in commands] for _ in range(9)]
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def over_the_pipe(command: Sequence[str], samples: int) -> tuple[float, float]:
    """The lateness of `go movetime`, and the wait after `stop`."""
    pipe, rng = Pipe(command), random.Random(2)
    pipe.milliseconds("uci\nsetoption name Move Overhead value 0\nisready", "readyok")
    late, waits = [], []
    for _ in range(samples):
        pipe.send(f"position fen {random_position('chess', rng).position}")
        allowed = rng.randint(1, 20)
        late.append(pipe.milliseconds(f"go movetime {allowed}", "bestmove") - allowed)
        pipe.send("go infinite")
        time.sleep(rng.uniform(0, 0.02))
        waits.append(pipe.milliseconds("stop", "bestmove"))
    pipe.close()
    return percentile_99(late), percentile_99(waits)


def memory_beyond_table(megabytes: int, threads: int) -> float:
    pipe = Pipe(PLYGROUND)
    pipe.send(f"setoption name Hash value {megabytes}\nsetoption name Threads value {threads}")
    pipe.milliseconds("go movetime 1000", "bestmove")
    pipe.milliseconds("ucinewgame\ngo depth 5", "bestmove")  # clearing touches every page
    peak = pipe.peak_megabytes()
    pipe.close()
    return peak - megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=300)
    parser.add_argument("--stockfish", default="stockfish")
    options = parser.parse_args()
    stockfish = [find_program(options.stockfish)]

    for name, searcher, spec in [
        ("chess", Engine(), "chess"),
        ("connect-four", Engine(), "connect-four"),
        ("gomoku", Engine(), "gomoku"),
        ("a Python game", Engine(), KALAH),
        ("connect-four by MCTS", MonteCarlo(), "connect-four"),
    ]:
        late = overrun(searcher, spec, options.samples)
        report_limit(f"overrun at the 99th percentile, {name}", late, "ms", at_most=5)

    ours, theirs = (over_the_pipe(command, options.samples) for command in (PLYGROUND, stockfish))
    starts = median_launches([PLYGROUND, stockfish], "uci", "uciok")
    for task, own, peer, limit in [
        ("overrun at the 99th percentile, go movetime", ours[0], theirs[0], 5),
        ("stop to bestmove at the 99th percentile", ours[1], theirs[1], 10),
        ("launch to uciok, median", starts[0], starts[1], 200),
    ]:
        report_limit(task, own, "ms", at_most=limit)
        report_ratio(task, own, "Stockfish", peer, "ms", lower_is_better=True)
    own, peer = median_launches([PLYGROUND, stockfish], "uci\nisready", "readyok")
    report_ratio("launch to readyok, median", own, "Stockfish", peer, "ms", lower_is_better=True)

    for megabytes, threads in [(16, 1), (512, 2)] if sys.platform == "linux" else []:
        extra = memory_beyond_table(megabytes, threads)
        report_limit(
            f"memory beyond a {megabytes} MB table, Threads {threads}", extra, "MB", at_most=100
        )


if __name__ == "__main__":
    main()
