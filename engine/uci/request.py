"""One `go` command: what it asks for, and the `stop` or `ponderhit` that may follow it."""

import math
import threading
import time
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import Any

from engine.budget import Budget

CLOCKS = ("wtime", "btime")
INCREMENTS = ("winc", "binc")
LIMITS = {*CLOCKS, "movetime", "depth", "nodes"}
NUMBERS = {*LIMITS, *INCREMENTS, "movestogo", "mate"}
KEYWORDS = {*NUMBERS, "ponder", "infinite"}
LONGEST_EXHAUSTIVE_MATE = 4
LARGEST = 2**53
MOST_MOVES = 500  # in searchmoves; no position has as many
LEAST_SECONDS = 0.001  # enough for a move that is better than a guess
PROBING_SHARE = {"clock": 0.1, "time": 0.5}  # how much of each may go on endgame tables


class Request:
    def __init__(self, text: str, notify: Callable[[str], None]) -> None:
        words = text.lower().split()
        self.numbers = read_numbers(words, notify)
        self.searchmoves = read_searchmoves(words)
        self.infinite = "infinite" in words
        self.pondering = "ponder" in words
        self.stopped = False
        self.started_at = time.perf_counter()
        self.limits: dict[str, Any] = {}
        self.may_answer = threading.Event()
        if not self.infinite and not self.pondering:
            self.may_answer.set()
        self.budget: Budget | None = None
        self.lock = threading.Lock()  # a `stop` may come just as the budget is made

    @property
    def is_endless(self) -> bool:
        has_limit = self.is_exhaustive or not LIMITS.isdisjoint(self.numbers)
        return self.infinite or self.pondering or not has_limit

    @property
    def is_exhaustive(self) -> bool:
        """Whether it asks for a mate so short that every line can be searched to that depth."""
        return self.mate is not None and self.mate <= LONGEST_EXHAUSTIVE_MATE

    @property
    def mate(self) -> int | None:
        return min(max(self.numbers["mate"], 1), 1000) if "mate" in self.numbers else None

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
            if self.budget is not None:
                self.budget.stop()
        self.may_answer.set()

    def ponderhit(self) -> None:
        with self.lock:
            if self.pondering:
                self.pondering = False
                self.started_at = time.perf_counter()
                if self.budget is not None:
                    self.budget.resume()
        if not self.infinite:
            self.may_answer.set()

    def begin(self, player: int, overhead: float) -> None:
        """Work out the limits for `player`, less the seconds that a move takes to arrive."""
        self.started_at = time.perf_counter()
        given = self.numbers
        self.limits = {name: max(given[name], 1) for name in given.keys() & {"depth", "nodes"}}
        if self.is_exhaustive:
            self.limits.setdefault("depth", 2 * (self.mate or 0))
        if self.infinite:
            return
        if "movetime" in given:
            self.limits["time"] = given["movetime"] / 1000 - overhead
        clock = given.get(CLOCKS[player], given.get(CLOCKS[1 - player]))
        if clock is not None:
            self.limits["clock"] = clock / 1000 - overhead
            self.limits["increment"] = max(given.get(INCREMENTS[player], 0), 0) / 1000
            if given.get("movestogo", 0) > 0:
                self.limits["moves_to_go"] = given["movestogo"]

    def seconds_used(self) -> float:
        return 0.0 if self.pondering else time.perf_counter() - self.started_at

    def must_search_now(self) -> bool:
        """Whether preparing for the search has taken all the time that it may."""
        return self.stopped or any(
            self.seconds_used() > share * self.limits.get(name, math.inf)
            for name, share in PROBING_SHARE.items()
        )

    def make_budget(self) -> Budget:
        """What is left for the search itself."""
        with self.lock:
            limits = dict(self.limits)
            for name in limits.keys() & {"time", "clock"}:
                limits[name] = max(limits[name] - self.seconds_used(), LEAST_SECONDS)
            self.budget = Budget(**limits, paused=self.pondering)
            if self.stopped:
                self.budget.stop()
            return self.budget


def read_numbers(words: list[str], notify: Callable[[str], None]) -> dict[str, int]:
    """A limit that cannot be read counts as 0: leaving it out could mean searching for ever."""
    given = dict(pairwise([*words, ""]))
    numbers = {}
    for name in sorted(NUMBERS & given.keys()):
        try:
            numbers[name] = int(min(max(float(given[name]), -LARGEST), LARGEST))
        except ValueError:
            notify(f"go {name} needs a number, not {given[name][:40]!r}")
            numbers[name] = 0
    return numbers


def read_searchmoves(words: list[str]) -> list[str]:
    if "searchmoves" not in words:
        return []
    moves = takewhile(lambda word: word not in KEYWORDS, words[words.index("searchmoves") + 1 :])
    return list(dict.fromkeys(moves))[:MOST_MOVES]
