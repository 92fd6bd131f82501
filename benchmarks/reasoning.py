"""How forward chaining scales, and what asking a model in batches saves.

python -m benchmarks.reasoning [--model boosting.skops]
"""

import argparse
import random
from functools import partial
from typing import Any

from benchmarks.harness import best_time, report_ratio
from engine.budget import Budget
from engine.games import new_game
from engine.reason import Rules, forward_chain
from engine.search import Engine

FAMILY = Rules("""
    if parent(X, Y) and parent(Y, Z) then grandparent(X, Z)
    if parent(P, X) and parent(P, Y) and X != Y then sibling(X, Y)
    if male(X) and sibling(X, P) and parent(P, Y) then uncle(X, Y)
    if parent(X, _) and not parent(_, X) then founder(X)
    if founder(F) and parent(F, X) then descends(X, F)
    if descends(X, F) and parent(X, Y) then descends(Y, F)
""")
POSITIONS = ["", "4453", "1276", "12765344", "43251167"]


def families(size: int, shuffled: bool) -> dict[str, list[Any]]:
    """So many facts about random family trees of 100 people each."""
    chance = random.Random(size)
    people = [f"p{number}" for number in range(2 * size // 3)]
    parents = [
        (people[chance.randrange(child - child % 100, child)], people[child])
        for child in range(len(people))
        if child % 100
    ]
    men = [people[n] for n in sorted(chance.sample(range(len(people)), size - len(parents)))]
    if shuffled:
        chance.shuffle(parents)
        chance.shuffle(men)
    return {"parent": parents, "male": men}


def count_conclusions(given: dict[str, list[Any]]) -> int:
    return len(forward_chain(FAMILY, given)) - sum(map(len, given.values()))


def chaining(shuffled: bool) -> None:
    print("Facts in random order" if shuffled else "Facts listed family by family")
    times = []
    for size in 10_000, 100_000:
        seconds, concluded = best_time(partial(count_conclusions, families(size, shuffled)), 5)
        print(f"  {size:,} facts give {concluded:,} more in {seconds:.3f} s")
        times.append(seconds)
    print(f"  {times[1] / times[0]:.1f} times as long  (target: about 10)")


def batching(file: str, depth: int = 8) -> None:
    from engine.learn.learners import load_model

    model = load_model(file)

    def search_all(new_searcher: Any) -> list[int]:
        games = (new_game("connect-four", position) for position in POSITIONS)
        return [new_searcher().search(game, Budget(depth=depth)).score for game in games]

    ours, scores = best_time(lambda: search_all(model.searcher), 1)
    plain, same = best_time(
        lambda: search_all(lambda: Engine(table_mb=1, evaluator=model.evaluator())), 1
    )
    assert scores == same
    task = f"depth {depth} in batches"
    report_ratio(task, ours, "leaf by leaf", plain, "s", lower_is_better=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a connect-four model that `plyground learn` made")
    arguments = parser.parse_args()
    chaining(shuffled=False)
    chaining(shuffled=True)
    if arguments.model:
        batching(arguments.model)
