import itertools

import pytest

ZOO = {
    "leopard": "fur suckle_young eat_meat fangs claws spots",
    "tiger": "fur suckle_young eat_meat fangs claws stripes swim",
    "wolf": "fur suckle_young eat_meat fangs claws howl",
    "giraffe": "fur suckle_young hooves long_neck spots",
    "zebra": "suckle_young hooves stripes",
    "bat": "fur suckle_young fly",
    "ostrich": "feathers long_neck",
    "penguin": "feathers swim eat_meat",
    "owl": "feathers fly eat_meat claws",
    None: "swim spots",
}


@pytest.mark.parametrize("name", ZOO)
def test_animals(example, name):
    asked = []

    def ask(question):
        asked.append(question.subject.terms[0])
        assert "for animal(" in question.why()
        return asked[-1] in ZOO[name].split()

    proof = example("animals").identify(ask)
    assert (proof and proof.subject.terms[0]) == name
    assert len(asked) == len(set(asked))
    if name is None:  # neither a mammal nor a bird, so nothing else matters
        assert asked == ["fur", "suckle_young", "feathers"]


def test_blocks_explains_its_steps(example):
    _, steps = example("blocks").plan("ac b", "cba")
    assert [str(step.subject) for step in steps] == ["put(c, table)", "put(b, c)", "put(a, b)"]
    _, steps = example("blocks").plan("ac b", "ba")
    assert [str(goal.subject) for goal in steps[0].path()] == [
        "arrange",
        "put(a, b)",
        "clear(a)",
        "put(c, table)",
    ]


def test_every_plan_for_three_blocks_is_legal_and_reaches_its_goal(example):
    blocks = example("blocks")
    worlds = {" ".join(sorted("".join(p).split())) for p in itertools.permutations("abc  ")}
    assert len(worlds) == 13
    for start, goal in itertools.product(worlds, repeat=2):
        on = blocks.supports(start)
        for step in blocks.plan(start, goal)[1]:
            block, place = step.subject.terms
            assert not {block, place} & (set(on.values()) - {"table"})
            on[block] = place
        assert on == blocks.supports(goal)


@pytest.fixture(scope="module")
def integration(example):
    pytest.importorskip("sympy")
    return example("integration")


def test_the_classic_integral(integration):
    tree = integration.integrate("-5*x**4 / (1 - x**2)**(5/2)")
    for step in "take out constant", "substitute sine", "substitute tangent", "divide":
        assert tree.find(step).achieved
    answer, x = tree.subject.answer, integration.x
    area = (
        sum(-5 * t**4 / (1 - t**2) ** 2.5 for t in ((n + 0.5) / 2000 for n in range(1000))) / 2000
    )
    assert float(answer.subs(x, 0.5) - answer.subs(x, 0)) == pytest.approx(area, rel=1e-5)


@pytest.mark.parametrize(
    "integrand", ["0", "x*exp(x**2)", "x**3/(x + 2)", "tan(x)**2", "sqrt(1 - x**2)"]
)
def test_other_integrals(integration, integrand):
    answer, x = integration.integrate(integrand).subject.answer, integration.x
    expected = integration.sympy.sympify(integrand).subs(x, 0.3)
    assert float(answer.diff(x).subs(x, 0.3)) == pytest.approx(float(expected))


def test_an_integral_with_no_elementary_answer_is_stuck(integration):
    assert not integration.integrate("exp(x**2)").achieved


def test_a_wrong_answer_is_caught(integration, monkeypatch):
    sine = integration.sin(integration.x)
    monkeypatch.setitem(integration.STANDARD, sine, sine)
    with pytest.raises(ArithmeticError, match="derivative"):
        integration.integrate(sine)
