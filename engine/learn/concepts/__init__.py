"""Learning a concept, as a rule, from examples and near misses."""

from engine.learn.concepts.beam import search_concept
from engine.learn.concepts.concept import Concept
from engine.learn.concepts.examples import Contradiction, Example, example, near_miss
from engine.learn.concepts.winston import Learner, Lesson

__all__ = [
    "Concept",
    "Contradiction",
    "Example",
    "Learner",
    "Lesson",
    "example",
    "near_miss",
    "search_concept",
]
