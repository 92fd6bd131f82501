"""What the benchmarks share: timing, finding peers, and one way to print a result."""

import shutil
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def best_time(work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The shortest of several runs, which is the least disturbed, and what that run returned."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        value = work()
        runs.append((time.perf_counter() - started, value))
    return min(runs, key=lambda run: run[0])


def find_program(name: str) -> str:
    """A peer on PATH, or in the folder where Debian puts games."""
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if path is None:
        raise SystemExit(f"this benchmark needs {name}, which is not installed")
    return path


def report_ratio(
    task: str,
    ours: float,
    peer: str,
    theirs: float,
    unit: str,
    *,
    target: float | None = None,
    lower_is_better: bool = False,
) -> None:
    """Print both figures and their ratio, which is above 1 when Plyground is ahead."""
    ratio = theirs / ours if lower_is_better else ours / theirs
    verdict = "" if target is None else f"  (target {target:g}x: {met(ratio >= target)})"
    print(f"{task}: {ours:.4g} {unit}, {peer} {theirs:.4g} = {ratio:.2f}x{verdict}", flush=True)


def report_limit(task: str, value: float, unit: str, *, at_most: float) -> None:
    print(f"{task}: {value:.4g} {unit}  (at most {at_most:g}: {met(value <= at_most)})", flush=True)


def met(reached: bool) -> str:
    return "met" if reached else "MISSED"
