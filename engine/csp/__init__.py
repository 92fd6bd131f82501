"""Constraint solving: a modelling API, and three classic models built on it."""

from engine.csp.answers import Answer, Solution, Solutions
from engine.csp.colouring import colour, colouring, read_graph
from engine.csp.expressions import Condition, Expression, Variable
from engine.csp.model import Model
from engine.csp.queens import queens
from engine.csp.sudoku import read_sudokus, sudoku

__all__ = [
    "Answer",
    "Condition",
    "Expression",
    "Model",
    "Solution",
    "Solutions",
    "Variable",
    "colour",
    "colouring",
    "queens",
    "read_graph",
    "read_sudokus",
    "sudoku",
]
