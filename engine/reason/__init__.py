"""Reasoning that can be explained: goal trees, and rules that are chained forward and backward."""

from engine.reason.backward import backward_chain
from engine.reason.facts import Facts
from engine.reason.forward import forward_chain
from engine.reason.goals import Goal, Needs
from engine.reason.interview import interview
from engine.reason.layers import Layers
from engine.reason.rules import Rules
from engine.reason.syntax import RuleError
from engine.reason.terms import Atom

__all__ = [
    "Atom",
    "Facts",
    "Goal",
    "Layers",
    "Needs",
    "RuleError",
    "Rules",
    "backward_chain",
    "forward_chain",
    "interview",
]
