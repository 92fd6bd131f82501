"""Learns what a fork is in tic-tac-toe, from boards and near misses, and prints the rule.

python examples/reasoning/fork.py > fork.rules
plyground play tic-tac-toe --opponent rules:file=fork.rules
"""

from engine.games import new_game
from engine.learn.concepts import Example, Learner


def move(position, cell, is_fork):
    facts = new_game("tic-tac-toe", position).facts()
    scene = {relation: facts[relation] for relation in ("empty", "on", "needs")}
    cells_and_lines = {thing for pair in facts["on"] for thing in pair}
    return Example.in_scene(scene, cells_and_lines, [cell], is_fork)


LESSONS = [
    ("a1 b2 c3 c1", "a3", True),
    ("a1 a2 b2 c3", "b1", True),  # on an edge, with only two lines
    ("a1 a2 b2 c3", "b3", False),  # the opponent has a stone in the second line
    ("a1 c2", "b1", False),  # the second line is empty
]


def learn():
    learner = Learner("fork")
    for position, cell, is_fork in LESSONS:
        lesson = learner.show(move(position, cell, is_fork))
        print(f"# {cell} after {position} is {'a' if is_fork else 'no'} fork: {lesson}")
    return learner.concept


if __name__ == "__main__":
    print(learn().rule("play"))
