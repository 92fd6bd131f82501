"""What scores positions for training: the engine's own search, or any UCI engine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from arena.agents import AgentSpec, Forfeit, new_agent
from arena.agents.builtin import SearchAgent
from arena.agents.uci import BESTMOVE, UciAgent, go_arguments
from arena.clock import Clock
from engine.games import Game
from engine.search import Engine

Lines = list[tuple[int, list[Any]]]
"""Scores for the player to move, each with the moves that lead to it. The best is first."""

MATE = 30_000
INFO = re.compile(r" score (cp|mate) (-?\d+) (?!\w+bound)(?:.* )?pv (.+)")
RANK = re.compile(r" multipv (\d+)")


@contextmanager
def open_teacher(spec: AgentSpec, game: Game, lines: int) -> Iterator["Teacher"]:
    with UciAgent(spec) if spec.kind == "uci" else new_agent(spec) as agent:
        agent.check(game.copy())
        if isinstance(agent, UciAgent):
            yield UciTeacher(agent, lines)
        elif isinstance(agent, SearchAgent) and isinstance(agent.searcher, Engine):
            if agent.weights or "level" in spec.options:
                raise ValueError("a teacher plays at full strength, with the game's own weights")
            yield SearchTeacher(agent.searcher, Clock(spec.limits), lines)
        else:
            raise ValueError(f"a teacher is alphabeta or uci:COMMAND, not {spec.name}")


class Teacher:
    knows_chess960 = True

    def best_lines(self, game: Game, only: list[str] | None = None) -> Lines:
        """The best among all moves, or `only` among these."""
        raise NotImplementedError


class SearchTeacher(Teacher):
    def __init__(self, engine: Engine, clock: Clock, lines: int) -> None:
        self.engine, self.clock, self.lines = engine, clock, lines

    def best_lines(self, game: Game, only: list[str] | None = None) -> Lines:
        result = self.engine.search(game, self.clock.budget(), lines=self.lines, only=only)
        return [(line.score, line.pv) for line in result.lines]


class UciTeacher(Teacher):
    """It is told no history, so that a repetition never turns a label into a draw."""

    def __init__(self, agent: UciAgent, lines: int) -> None:
        self.agent, self.clock = agent, Clock(agent.spec.limits)
        self.go = f"go{go_arguments(self.clock, 0)}"
        self.knows_chess960 = "uci chess960" in agent.offered
        self.chess960 = False
        self.preamble = agent.setoption("MultiPV", lines) if lines > 1 else ""

    def best_lines(self, game: Game, only: list[str] | None = None) -> Lines:
        if self.chess960 != (game.spec == "chess960"):
            self.chess960 = not self.chess960
            self.preamble += self.agent.setoption("UCI_Chess960", self.chess960)
        go = f"{self.go} searchmoves {' '.join(only)}" if only else self.go
        question, self.preamble = f"{self.preamble}position fen {game.position}\n{go}\n", ""
        try:
            answer = self.agent.ask(question, BESTMOVE, self.clock.allowed)[0].string
        except Forfeit as fault:
            raise ValueError(f"the teacher failed on {game.position}: {fault.detail}") from None
        return read_lines(answer.decode(errors="replace"))


def read_lines(output: str) -> Lines:
    """The last `info` about each line."""
    latest = {}
    for text in output.splitlines():
        if info := INFO.search(text):
            kind, number = info[1], int(info[2])
            score = number if kind == "cp" else MATE if number > 0 else -MATE
            latest[rank[1] if (rank := RANK.search(text)) else "1"] = score, info[3].split()
    return sorted(latest.values(), key=lambda line: -line[0])
