import itertools
import random
import runpy
from pathlib import Path

import pytest

from engine.games import new_game
from engine.learn.concepts import (
    Contradiction,
    Example,
    Learner,
    example,
    near_miss,
    search_concept,
)
from engine.reason import Rules, forward_chain
from engine.reason.player import RulePlayer

BLOCKS = {"block": ["brick", "wedge", "cylinder"], "thing": ["block", "ball"]}
POSTS = "shape(A, brick), shape(B, brick), left_of(A, B)"
SUPPORTS = "supports(A, C), supports(B, C)"


def arch(top="brick", more=""):
    return f"{POSTS}, {SUPPORTS}, shape(C, {top}){more}"


ARCHES = [
    example(arch(more=", colour(C, red)")),
    near_miss(f"{POSTS}, shape(C, brick), colour(C, red)"),
    near_miss(arch(more=", colour(C, red), touches(A, B), touches(B, A)")),
    example(arch("wedge", ", colour(C, red)")),
    example(arch(more=", colour(C, blue)")),
    example(arch()),
    near_miss(arch("ball")),
]


def taught(name, examples, kinds=None):
    learner = Learner(name, kinds)
    return learner, [learner.show(shown).heuristics for shown in examples]


def test_arches():
    learner, heuristics = taught("arch", ARCHES, BLOCKS)
    assert heuristics == [
        [],
        ["require-link"],
        ["forbid-link"],
        ["climb-tree"],
        ["extend-set"],
        ["drop-link"],
        ["require-link"],
    ]
    assert "must shape(C, any block)" in str(learner.concept)
    assert "must not touches(A, B)" in str(learner.concept)
    assert all(learner.concept.covers(shown) == shown.is_positive for shown in ARCHES)
    other_names = arch("cylinder").translate(str.maketrans("ABC", "CQA"))
    assert learner.concept.covers(example(other_names))
    rules = Rules(learner.concept.rule())
    for text, is_arch in [(arch("cylinder"), True), (arch(more=", touches(A, B)"), False)]:
        facts = text.lower().replace("), ", ")\n").splitlines()
        assert ("arch" in forward_chain(rules, facts)) == is_arch


def test_a_miss_with_several_differences_changes_nothing():
    learner, _ = taught("arch", ARCHES[:1], BLOCKS)
    before = learner.concept
    for miss in [
        arch("ball", ", colour(C, green)"),
        arch("ball", ", colour(C, red), touches(A, B)"),
        arch(more=", colour(C, red), touches(A, B), cracked(C)"),
        arch(more=", colour(C, red), cracked(A), cracked(C)"),
    ]:
        assert "several ways" in str(learner.show(near_miss(miss)))
        assert learner.concept == before


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        (example(f"{POSTS}, shape(C, wedge)"), r"lacks supports\(A, C\)"),
        (example(arch(more=", touches(A, B)")), r"has touches\(A, B\)"),
        (example(arch("ball", ", small(C)")), r"lacks shape\(C, any block\)"),
        (near_miss(arch("cylinder")), "fits all that the examples have taught"),
        (near_miss(arch().replace("C", "Top")), "numbers 6 and 8 describe the same thing"),
    ],
)
def test_a_contradiction_is_reported_and_changes_nothing(shown, message):
    learner, _ = taught("arch", ARCHES, BLOCKS)
    before = learner.concept
    with pytest.raises(Contradiction, match=message):
        learner.show(shown)
    assert learner.concept == before


def test_the_first_must_be_an_example():
    with pytest.raises(ValueError, match="show an example of arch first"):
        Learner("arch").show(ARCHES[1])


def test_it_does_not_climb_over_a_near_miss():
    shown = [example(arch()), near_miss(arch("cylinder")), example(arch("wedge"))]
    assert taught("arch", shown, BLOCKS)[1][-1] == ["extend-set"]
    assert "{brick, wedge}" in str(search_concept("arch", shown[::-1], BLOCKS))


def test_every_pairing_of_alike_parts_is_ruled_out():
    miss = near_miss(f"{SUPPORTS}, touches(A, B)")
    learner, _ = taught("arch", [example(SUPPORTS), miss])
    assert not learner.concept.covers(miss)


def lamp(source, height, base, more=""):
    return f"source(L, {source}), height(L, {height}), base(L, {base}){more}"


def test_lamps():
    kinds = {
        "light_source": ["incandescent", "fluorescent", "led"],
        "base": ["flat", "clamp", "legs"],
    }
    shown = [
        lamp("incandescent", 24, "flat", ", shade(L)"),
        lamp("incandescent", 11, "flat", ", shade(L)"),
        lamp("fluorescent", 13, "flat", ", shade(L)"),
        lamp("fluorescent", 13, "flat"),
        lamp("incandescent", 20, "clamp"),
    ]
    learner, heuristics = taught("lamp", [example(text, "L") for text in shown], kinds)
    assert heuristics == [[], ["close-interval"], ["climb-tree"], ["drop-link"], ["climb-tree"]]
    assert sorted(map(str, learner.concept.links)) == [
        "base(L, any base)",
        "height(L, 11 to 24)",
        "source(L, any light_source)",
    ]
    shop = {
        "source": [("a", "led"), ("b", "led"), ("c", "speaker")],
        "height": [("a", 17.5), ("b", 25), ("c", 20)],
        "base": [(name, "legs") for name in "abc"],
    }
    found = forward_chain(Rules(learner.concept.rule()), shop).matching("lamp(L)")
    assert list(map(str, found)) == ["lamp(a)"]


def family(children, men):
    """`children` has each couple's letters and then their children's."""
    couples = [group.split(">") for group in children.split()]
    parents = [(parent, child) for couple, born in couples for parent in couple for child in born]
    people = sorted({person for pair in parents for person in pair})
    sexes = [(person, "male" if person in men else "female") for person in people]
    uncles = {
        (uncle, child)
        for _, born in couples
        for uncle, sibling in itertools.permutations(born, 2)
        for parent, child in parents
        if uncle in men and parent == sibling
    }
    return {"parent": parents, "sex": sexes}, people, uncles


def test_uncle_from_a_family_tree():
    facts, people, uncles = family("ab>cde cf>gh ei>j k>lm l>n", men="acdgim")
    misses = [("e", "g"), ("c", "g"), ("i", "g"), ("d", "n"), ("a", "g"), ("g", "j"), ("d", "c")]
    shown = [
        Example.in_scene(facts, people, pair, pair in uncles) for pair in sorted(uncles) + misses
    ]
    learner, heuristics = taught("uncle", shown)
    assert ["require-link"] in heuristics
    other_facts, _, other_uncles = family("p>qrs qt>uv s>w u>x", men="qrvw")
    for concept in learner.concept, search_concept("uncle", shown):
        found = forward_chain(Rules(concept.rule()), other_facts).matching("uncle(X, Y)")
        assert {fact.terms for fact in found} == other_uncles, concept


SOUNDS = {
    "p": "labial stop",
    "t": "coronal stop",
    "k": "dorsal stop",
    "f": "labial fricative",
    "th": "coronal fricative",
    "b": "voiced labial stop",
    "d": "voiced coronal stop",
    "g": "voiced dorsal stop",
    "v": "voiced labial fricative",
    "n": "voiced coronal nasal",
    "oo": "voiced dorsal vowel",
    "s": "sibilant coronal fricative",
    "z": "voiced sibilant coronal fricative",
    "ch": "sibilant coronal stop",
    "j": "voiced sibilant coronal stop",
}
PLURALS = {  # by the last sound of: cup, cat, book, cliff, month; cab, bed, dog, cave, ...
    "s": ["p", "t", "k", "f", "th"],
    "z": ["b", "d", "g", "v", "n", "oo"],
    "iz": ["s", "z", "ch", "j"],
}


@pytest.mark.parametrize("ending", PLURALS)
def test_plural_endings_from_phonetic_features(ending):
    def word(sound):
        links = ", ".join(f"{feature}(Last)" for feature in SOUNDS[sound].split())
        make = example if sound in PLURALS[ending] else near_miss
        return make(f"ends_in(Word, Last), {links}", "Word")

    unseen = {"k", "g", "ch"}
    known = [sound for sound in SOUNDS if sound not in unseen]
    examples_first = sorted(map(word, known), key=lambda shown: not shown.is_positive)
    for concept in (
        search_concept(ending, map(word, known)),
        taught(ending, examples_first)[0].concept,
    ):
        assert all(concept.covers(word(s)) == (s in PLURALS[ending]) for s in SOUNDS), concept


def test_order_does_not_matter_to_the_beam():
    chance = random.Random(0)
    concepts = {search_concept("arch", chance.sample(ARCHES, 7), BLOCKS) for _ in range(5)}
    [concept] = concepts
    assert all(concept.covers(shown) == shown.is_positive for shown in ARCHES)
    with pytest.raises(Contradiction, match="describe the same thing"):
        search_concept("arch", [*ARCHES, near_miss(arch())], BLOCKS)
    with pytest.raises(Contradiction, match="no one rule"):
        search_concept("p", [example("a, c"), example("b, c"), near_miss("c")])


def test_a_learned_fork_is_played_exactly_where_there_is_one():
    script = Path(__file__).parents[3] / "examples" / "reasoning" / "fork.py"
    player = RulePlayer(Rules(runpy.run_path(str(script))["learn"]().rule("play")))
    lines = [
        "a1 a2 a3",
        "b1 b2 b3",
        "c1 c2 c3",
        "a1 b1 c1",
        "a2 b2 c2",
        "a3 b3 c3",
        "a1 b2 c3",
        "a3 b2 c1",
    ]
    chance, forks_seen = random.Random(0), 0
    for _ in range(200):
        moves = chance.sample(new_game("tic-tac-toe").legal_moves(), 4)
        game, mine, theirs = new_game("tic-tac-toe", moves=moves), {*moves[::2]}, {*moves[1::2]}
        begun = [c for c in map(str.split, lines) if len(mine & {*c}) == 1 and not theirs & {*c}]
        forks = [cell for cell in game.legal_moves() if sum(cell in line for line in begun) > 1]
        assert player.decide(game).options == (forks or game.legal_moves())
        forks_seen += bool(forks)
    assert forks_seen > 50
