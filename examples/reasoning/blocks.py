"""A blocks world that plans by reducing differences, and says how and why.

Towers are written from the bottom up, a letter for each block: the start, and then the goal.

python examples/reasoning/blocks.py "ac b" "cba"
"""

import sys
from pathlib import Path

from engine.reason import Atom, Goal, Rules, backward_chain

RULES = Rules.load(Path(__file__).with_name("blocks.rules"))


def supports(towers):
    """What each block stands on."""
    pairs = [pair for t in towers.split() for pair in zip(t, ["table", *t], strict=False)]
    if len(dict(pairs)) < len(pairs):
        raise ValueError(f"a block appears twice in {towers!r}")
    return dict(pairs)


def plan(start, goal):
    """The goal tree, and its `put` goals in the order in which they are carried out."""
    on, wanted, steps = supports(start), supports(goal), []
    if missing := wanted.keys() - on.keys():
        raise ValueError(f"there is no block {min(missing)} at the start")

    def difference(aim):
        facts = {"on": on.items(), "wanted": wanted.items(), aim.relation: [aim.terms]}
        for remedy in ("first_clear(X)", "first_put(X, Y)"):
            for proof in backward_chain(RULES, remedy, facts):
                verb = proof.subject.relation.removeprefix("first_")
                return Goal(Atom(verb, proof.subject.terms), method=proof.method)
        return None

    def achieve(goal):
        while subgoal := difference(goal.subject):
            achieve(goal.add(subgoal))
        if goal.subject.relation == "put":
            block, place = goal.subject.terms
            on[block] = place
            steps.append(goal)

    root = Goal(Atom("arrange"))
    achieve(root)
    return root, steps


if __name__ == "__main__":
    tree, steps = plan(*sys.argv[1:3] or ("ac b", "cba"))
    print("How?", tree.how(), sep="\n")
    for number, step in enumerate(steps, 1):
        print(f"\nStep {number}: why?", step.why(), sep="\n")
