"""The engine as visitors' opponent, in processes of its own and on a ration of time."""

import asyncio
import random
import time
from collections.abc import Sequence

from fastapi import HTTPException

from arena.agents import AgentSpec, Choice, new_agent
from arena.clock import Clock, Limits
from arena.server.settings import Allowances
from arena.workers import Processes
from engine.games import new_game

QUEUE = 30  # visitors who may wait for each search process
LEAST_CHARGE = 0.02
MINUTE = 60


def think(spec: str, moves: Sequence[str], level: int, seconds: float) -> Choice:
    """A worker's job."""
    game, limits = new_game(spec, moves=moves), Limits(move_time=seconds)
    with new_agent(AgentSpec("engine", "alphabeta", {"level": level}, limits)) as agent:
        started = time.monotonic()
        choice: Choice = agent.choose(game, Clock(limits), random.getrandbits(31))
    return choice._replace(move=game.format_move(choice.move), seconds=time.monotonic() - started)


class Opponent:
    def __init__(self, limits: Allowances) -> None:
        self.limits = limits
        self.workers = Processes(limits.visitor_searches)
        self.waiting = 0
        self.spent: dict[str, float] = {}  # by address, in this minute
        self.minute_ends = 0.0

    async def choose(self, visitor: str, spec: str, moves: Sequence[str], level: int) -> Choice:
        seconds, now = self.limits.visitor_move_time, time.monotonic()
        if now >= self.minute_ends:
            self.spent, self.minute_ends = {}, now + MINUTE
        spent = self.spent
        if spent.get(visitor, 0) + seconds > self.limits.visitor_seconds:
            wait = str(int(self.minute_ends - now) + 1)
            detail = f"your share of the engine's time is used up; try again in {wait} s"
            raise HTTPException(429, detail, {"Retry-After": wait})
        if self.waiting >= QUEUE * self.workers.size:
            raise HTTPException(429, "the engine is busy; try again soon", {"Retry-After": "2"})
        spent[visitor] = spent.get(visitor, 0) + seconds  # in advance; what is left comes back
        self.waiting += 1
        try:
            job = self.workers.submit(think, spec, moves, level, seconds)
            choice = await asyncio.wrap_future(job)
        finally:
            self.waiting -= 1
        spent[visitor] += max(choice.seconds or 0, LEAST_CHARGE) - seconds
        return choice
