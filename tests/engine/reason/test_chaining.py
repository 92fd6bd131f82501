import itertools
import pickle
import random

import pytest

from engine.reason import Atom, Facts, RuleError, Rules, backward_chain, forward_chain, interview
from engine.reason.terms import Not, variables_in

FAMILY = """\
parent(ann, bob)   # facts may stand in the file
parent(bob, cat)
parent(cat, dan)

rule parent: if parent(X, Y) then ancestor(X, Y)

rule further back:
    if ancestor(X, Y)
    and ancestor(Y, Z)
    then ancestor(X, Z)

rule founder: if parent(X, _) and not parent(_, X) then founder(X)
"""


def texts(atoms):
    return sorted(map(str, atoms))


def test_forward_chaining_explains_how_and_why():
    facts = forward_chain(Rules(FAMILY))
    assert texts(facts.matching("founder(X)")) == ["founder(ann)"]
    proof = facts.proof("ancestor(ann, cat)")
    assert proof.how().splitlines() == [
        "ancestor(ann, cat)  (further back)",
        "  ancestor(ann, bob)  (parent)",
        "    parent(ann, bob)",
        "  ancestor(bob, cat)  (parent)",
        "    parent(bob, cat)",
    ]
    assert proof.find("parent(bob, cat)").why().splitlines() == [
        "parent(bob, cat)",
        "  for ancestor(bob, cat)  (parent)",
        "  for ancestor(ann, cat)  (further back)",
    ]
    with pytest.raises(ValueError, match="not a known fact"):
        facts.proof("ancestor(cat, ann)")


def test_cyclic_rules_end_on_cyclic_facts():
    rules, loop = Rules(FAMILY + "if p then q\nif q then p"), ["parent(dan, ann)"]
    assert len(forward_chain(rules, loop).matching("ancestor(X, Y)")) == 16
    assert len(list(backward_chain(rules, "ancestor(X, Y)", loop))) == 16
    assert len(list(backward_chain(rules, "ancestor(X, X)", loop))) == 4
    assert not list(backward_chain(rules, "p"))


def test_a_long_chain_does_not_overflow_the_stack():
    rules = Rules("if last(X) then ends(X)\nif next(X, Y) and ends(Y) then ends(X)")
    given = {"next": [(n, n + 1) for n in range(3000)], "last": [3000]}
    for proof in (
        forward_chain(rules, given).proof("ends(0)"),
        *backward_chain(rules, "ends(0)", given),
    ):
        assert max(level for level, _ in proof.walk()) == 3001


def test_comparisons():
    rules = Rules("""
        size(a, 1) size(b, 2.5) size("C d", -3) size(e, unknown)
        if size(X, N) and N >= 1 and X != a then big(X)
        if size(X, N), N in {1, -3} then listed(X)
    """)
    facts = forward_chain(rules)
    assert texts(facts.matching("big(X)")) == ["big(b)"]
    assert texts(facts.matching("listed(X)")) == ['listed("C d")', "listed(a)"]


def random_rules(chance):
    """Stratified, since a rule denies only relations that come before its group."""
    groups, lines = [["a", "b"], ["c", "d"], ["e", "f"]], []

    def atom(relations, terms):
        return f"{chance.choice(relations)}({chance.choice(terms)}, {chance.choice(terms)})"

    lines += [atom("abc", "012") for _ in range(7)]
    for _ in range(7):
        level = chance.randrange(3)
        lower = [name for group in groups[:level] for name in group]
        conditions = [atom(lower + groups[level], "XXYYZ_0") for _ in range(chance.randint(1, 3))]
        bound = [name for name in "XYZ" if name in "".join(conditions)] + ["1"]
        if lower and chance.random() < 0.5:
            conditions.insert(0, "not " + atom(lower, [*bound, "_"]))
        lines.append(f"if {' and '.join(conditions)} then {atom(groups[level], bound)}")
    return Rules("\n".join(lines)), groups


def by_brute_force(rules, groups):
    known = set(rules.facts)

    def holds(condition):
        if isinstance(condition, Not):
            return not any(
                fact.relation == condition.atom.relation
                and all(
                    t == v or variables_in([t])
                    for t, v in zip(condition.terms, fact.terms, strict=True)
                )
                for fact in known
            )
        return condition in known

    for group in groups:
        before = None
        while before != len(known):
            before = len(known)
            for rule in (rule for rule in rules.rules if rule.conclusion.relation in group):
                for values in itertools.product(range(3), repeat=len(rule.variables)):
                    bindings = dict(zip(rule.variables, values, strict=True))
                    if all(holds(condition.fill(bindings)) for condition in rule.conditions):
                        known.add(rule.conclusion.fill(bindings))
    return known


def test_both_directions_agree_with_brute_force():
    chance, concluded = random.Random(1), 0
    for _ in range(60):
        rules, groups = random_rules(chance)
        expected = by_brute_force(rules, groups)
        concluded += len(expected - set(rules.facts))
        assert set(forward_chain(rules)) == expected
        for name, first in itertools.product("abcdef", ["X", 0]):
            proofs = list(backward_chain(rules, f"{name}({first}, Y)"))
            wanted = [f for f in expected if f.relation == name and first in ("X", f.terms[0])]
            assert texts(proof.subject for proof in proofs) == texts(wanted)
            leaves = [g.subject for proof in proofs for _, g in proof.walk() if not g.subgoals]
            assert all(leaf in rules.facts for leaf in leaves if isinstance(leaf, Atom))
    assert concluded > 100


def test_an_interview_agrees_with_knowing_everything():
    rules = Rules("""
        if a and b then p
        if c and not d then p
        if p and e then q
        if q then p
        if not p and a and e then goal
        if q and not b then goal
    """)
    for truths in itertools.product([False, True], repeat=5):
        world, asked = dict(zip("abcde", truths, strict=True)), []

        def ask(question, world=world, asked=asked):
            asked.append(str(question.subject))
            assert str(question.path()[0].subject) == "goal"
            return world[asked[-1]]

        expected = "goal" in forward_chain(rules, [name for name in world if world[name]])
        assert bool(interview(rules, "goal", ask)) == expected
        assert len(asked) == len(set(asked))


def test_an_interview_skips_what_no_longer_matters():
    rules = Rules(
        "if a and b then goal\nif c and b then goal\nif d then p\nif a then p\nif p and e then goal"
    )
    asked = []

    def ask(question):
        asked.append(str(question.subject))
        return asked[-1] != "b"

    assert interview(rules, "goal", ask)
    assert asked == ["a", "b", "e"]  # b rules out c's rule, and a has already shown p


def test_a_rule_reads_back_from_its_text():
    [rule] = Rules(
        'rule odd: if p(X, _, "If", "in", "a\\"b") and not q(X, _) and X in {1, b} then r(X)'
    ).rules
    [again] = Rules(str(rule)).rules
    assert (again.name, again.conditions, again.conclusion) == (
        "odd",
        rule.conditions,
        rule.conclusion,
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("if ", "IF ").replace("then ", "Then ").replace("rule ", "RULE "),
        lambda text: text.replace(" and ", ", ").replace("    ", "\t"),
        lambda text: text.replace(")\n\n", ").\n\n"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, change):
    (tmp_path / "family.rules").write_bytes(change(FAMILY).encode())
    assert set(forward_chain(Rules.load(tmp_path / "family.rules"))) == set(
        forward_chain(Rules(FAMILY))
    )


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("if p(X then q(X)", "expected ',' or '\\)', but found 'then'"),
        ("if p(X)", "expected 'and' or 'then', but found a new rule"),
        ("if p(X) or r(X) then q(X)", "write a second rule"),
        ("if p(X) then q(Y)", "nothing gives Y a value"),
        ("if p(X) and not r(Y) then q(X)", "write _ for any value"),
        ("if p(X) and X < N then q(X)", "nothing gives N a value"),
        ("if p(X, Y) then q(X)", "should have 1 terms, as on line 1"),
        ("if p(X) and not s(X) then q(X)", "q depends on its own denial"),
        ("p(Ann)", "a name starts with a small letter"),
        ("if P(X) then q(X)", "P is not a relation"),
        ("if p(f(X)) then q(X)", "found '\\('"),
        ("then q(a)", "expected a fact"),
        ("iff p(a) then q(a)", "expected a fact"),
        ("if " + " and ".join(["p(X)"] * 201) + " then q(X)", "at most 200 conditions"),
    ],
)
def test_a_mistake_is_reported_with_its_line(mistake, cause):
    with pytest.raises(RuleError, match=f"^my.rules, line 3: .*{cause}") as caught:
        Rules(f"p(a)\n\n{mistake}\n\nrule fine: if q(X) then s(X)", "my.rules")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_facts_that_do_not_fit_are_refused():
    with pytest.raises(RuleError, match="line 1: parent has 2 terms here, but 1"):
        forward_chain(Rules(FAMILY), {"parent": ["ann"]})
    with pytest.raises(ValueError, match="X is a variable"):
        Facts(["parent(X, bob)"])
    with pytest.raises(ValueError, match="should have 2 terms"):
        backward_chain(Rules(FAMILY), "ancestor(ann)")


def test_too_many_conclusions_are_refused(monkeypatch):
    monkeypatch.setattr("engine.reason.forward.MOST_FACTS", 1000)
    with pytest.raises(RuleError, match="more than 1,000 facts of trio"):
        forward_chain(Rules("if n(X), n(Y), n(Z) then trio(X, Y, Z)"), {"n": range(1000)})


def test_ten_times_the_facts_take_ten_times_the_work():
    class Counted(int):
        uses = 0

        def __hash__(self):
            Counted.uses += 1
            return int(self)

        def __eq__(self, other):
            Counted.uses += 1
            return int(self) == other

    def work(size):
        Counted.uses = 0
        pairs = [(Counted(n), Counted(n + 1)) for n in range(size) if n % 5]
        facts = forward_chain(Rules(FAMILY), {"parent": pairs})
        assert len(facts.matching("ancestor(X, Y)")) == 2 * size + 6
        return Counted.uses

    assert work(2000) < 11 * work(200)
