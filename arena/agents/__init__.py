"""The players: built-in searches, Python classes, UCI engines and other programs."""

from arena.agents.base import Agent, Choice, Forfeit, Resign
from arena.agents.registry import KINDS, new_agent
from arena.agents.spec import AgentSpec, parse_agent

__all__ = ["KINDS", "Agent", "AgentSpec", "Choice", "Forfeit", "Resign", "new_agent", "parse_agent"]
