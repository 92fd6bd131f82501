import json
import random

import pytest

from engine.learn.genetic import Evolution, evolve
from engine.learn.parameters import Parameter
from engine.learn.spsa import Spsa
from examples.hello_evolution import LETTERS, fitness

PLANE = [Parameter("x", -5.0, 5.0), Parameter("n", 0, 100)]


def hill(values):
    return -((values["x"] - 2) ** 2) - ((values["n"] - 30) / 10) ** 2


def test_hello_world():
    best = evolve(fitness, LETTERS, size=40, generations=200)
    assert bytes(best.values()) == b"Hello, World!"


def test_members_stay_in_range_and_the_best_never_worsens():
    evolution, bests, steps = Evolution(PLANE, {"x": -5.0, "n": 100}, generations=40), [], []
    while not evolution.done:
        assert all(-5 <= v["x"] <= 5 and v["n"] in range(101) for v in evolution.population)
        steps.append(evolution.step)
        evolution.advance([hill(member) for member in evolution.population])
        bests.append(hill(evolution.best))
    assert bests == sorted(bests)
    assert bests[-1] > -0.01
    assert steps[0] > 20 * steps[-1]


def test_selection_prefers_the_different_to_copies_of_the_best():
    best, different = {"x": 0.0, "n": 0}, {"x": 5.0, "n": 100}
    near = [{"x": 0.01 * (9 - rank), "n": 0} for rank in range(5)]
    ranked = [best, dict(best), different, *near]
    picks = [Evolution(PLANE).select(ranked, random.Random(seed))[1] for seed in range(200)]
    assert picks.count(different) > 100
    assert picks.count(best) < 30


def test_spsa_climbs_on_nothing_but_noisy_wins_and_losses():
    chance, spsa = random.Random(0), Spsa(PLANE, {"x": -3.0, "n": 80}, generations=400)
    while not spsa.done:
        spsa.advance([1 if hill(a) - hill(b) > chance.gauss(0, 8) else -1 for a, b in spsa.pairs])
    assert spsa.best == {"x": pytest.approx(2, abs=0.5), "n": pytest.approx(30, abs=5)}


@pytest.mark.parametrize("optimiser", [Evolution, Spsa])
def test_a_restored_run_goes_as_an_unbroken_one(optimiser):
    def advance(run):
        if optimiser is Spsa:
            run.advance([hill(a) - hill(b) for a, b in run.pairs])
        else:
            run.advance([hill(member) for member in run.population])

    whole, resumed = (optimiser(PLANE, {"x": 0.0, "n": 50}, generations=9) for _ in range(2))
    advance(whole)
    resumed.restore(json.loads(json.dumps(whole.state)))
    for _ in range(8):
        advance(whole)
        advance(resumed)
    assert resumed.done
    assert resumed.state == whole.state


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Parameter("x", 3, 3), "needs a range"),
        (lambda: evolve(hill, []), "no parameter"),
        (lambda: evolve(hill, PLANE * 2), "twice"),
        (lambda: evolve(hill, PLANE, {"x": 9, "n": 1}), "x must start between"),
        (lambda: evolve(lambda _: float("nan"), PLANE), "not a number"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
