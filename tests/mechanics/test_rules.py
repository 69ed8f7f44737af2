import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.mechanics import LOGICS, Agent, ParseError
from bclwidgets.mechanics.agent import equations as agent_equations
from bclwidgets.mechanics.agent.rules import RULE_LOSSES

TASKS = {"A": 1, "B": 2, "C": 3}
STIMULUS = {"x": "2*sin(t)", "y": "cos(3*t)", "z": "t/2 - 1"}

# The textbook "and" and "or" of each logic.
CONNECTIVES = {
    "product": (lambda p, q: p * q, lambda p, q: p + q - p * q),
    "lukasiewicz": (lambda p, q: max(0, p + q - 1), lambda p, q: min(1, p + q)),
    "godel": (min, max),
}
ATOMS = st.sampled_from(["A(x)", "A(y)", "A(z)", "B(x, y)", "B(z, z)", "C(y, z, x)"])
TREES = st.recursive(
    ATOMS,
    lambda part: (
        st.tuples(st.just("~"), part)
        | st.tuples(st.sampled_from(["&", "|", "->", "<->"]), part, part)
    ),
    max_leaves=5,
)


def written(tree):
    if isinstance(tree, str):
        return tree
    sign, *parts = tree
    return f"~{written(parts[0])}" if sign == "~" else f"({f' {sign} '.join(map(written, parts))})"


def truth(tree, logic, agent, weights, time):
    if isinstance(tree, str):
        shown = {"x": 2 * np.sin(time), "y": np.cos(3 * time), "z": time / 2 - 1}
        inputs = np.array([shown[name] for name in tree[2:-1].split(", ")])
        return agent_equations.network_truth(weights[agent.slices[tree[0]]], inputs)
    both, either = CONNECTIVES[logic]
    sign, *parts = tree
    p, q = (truth(part, logic, agent, weights, time) for part in (parts[0], parts[-1]))
    forward, backward = either(1 - p, q), either(1 - q, p)
    table = {"~": 1 - p, "&": both(p, q), "|": either(p, q), "->": forward}
    return table.get(sign, both(forward, backward))


def potential_of(agent, **settings):
    used = {name for atom in agent.rulebook.atoms for name in atom.variables}
    stimulus = {name: STIMULUS[name] for name in used}
    return agent.live(duration=1e-3, points=2, stimulus=stimulus, **settings).potential


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize("loss", RULE_LOSSES)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(TREES, min_size=1, max_size=3), st.integers(0, 1000), st.floats(0, 4))
def test_generated_rules_have_the_textbook_penalty_and_its_gradient(
    differences, logic, loss, trees, seed, time
):
    rules = [f"{k + 0.5}: {written(tree)}" for k, tree in enumerate(trees)]
    agent = Agent(TASKS, rules, logic=logic, rule_loss=loss, hidden=2, seed=seed)
    potential, weights = potential_of(agent, c1=2), agent.weights / 2
    falsities = [1 - truth(tree, logic, agent, weights, time) for tree in trees]
    expected = 2 * sum(
        (k + 0.5) * agent_equations.rule_loss(f, loss) for k, f in enumerate(falsities)
    )
    corners = 1e-13 if logic == "product" else 1e-3
    assert potential(weights, time) == pytest.approx(expected, abs=corners)
    slopes = differences(lambda w: potential(w, time), weights, nudge=1e-6)
    np.testing.assert_allclose(potential.gradient(weights, time), slopes, atol=1e-6)


def test_the_gradient_check_notices_a_planted_error(differences):
    agent = Agent(TASKS, "A(x) -> B(x, y)", rule_loss="linear")
    potential = potential_of(agent)
    potential.field.rules.outputs[:2] = potential.field.rules.outputs[1::-1]
    assert (
        abs(potential.gradient(agent.weights) - differences(potential, agent.weights)).max() > 0.01
    )


def test_a_rule_that_all_but_holds_keeps_the_digits_of_its_cross_entropy():
    agent = Agent({"P": 1}, "not (P(x) & P(y))", loss="cross-entropy", hidden=1)
    falsity = (1 / (1 + np.exp(18))) ** 2
    assert potential_of(agent)([0, 0, 0, -18]) / falsity == pytest.approx(0.99, rel=1e-6)


def test_the_penalty_of_the_slides(world):
    agent = Agent(world.tasks, world.rule, rule_loss="linear")
    life = agent.live(world.labels, c1=2.5, duration=50, points=20)
    shown = life.stimulus(life.time)
    for time, x, y in zip(life.time, shown["x"], shown["y"], strict=True):
        (a_x, a_y), b = life.truth("A", [x, y], time), life.truth("B", [x, y], time)
        recorded = np.atleast_1d(life.energy.potential[time])[0]
        assert recorded == pytest.approx(agent_equations.rule_penalty(a_x, a_y, b, 2.5), abs=1e-14)
        assert recorded == pytest.approx(
            2.5 * (1 - agent_equations.implies(a_x * a_y, b)), abs=1e-14
        )


@pytest.mark.parametrize("logic", LOGICS)
def test_certain_truths_obey_classical_logic(logic):
    table = {"&": min, "|": max, "->": lambda p, q: p <= q, "<->": lambda p, q: p == q}
    for sign, p, q in itertools.product(table, (0, 1), (0, 1)):
        agent = Agent(
            {"P": 1, "Q": 1}, f"P(x) {sign} Q(x)", logic=logic, rule_loss="linear", hidden=1
        )
        weights = [0, 0, 0, 200 * p - 100, 0, 0, 0, 200 * q - 100]
        assert potential_of(agent)(weights) == pytest.approx(1 - table[sign](p, q), abs=1e-14)


@pytest.mark.parametrize(
    ("rules", "plain"),
    [
        ("¬A(x) ∧ A(y) ∨ A(z) ⇒ B(x,y) ⇔ A(y)", "((((~A(x)) & A(y)) | A(z)) -> B(x, y)) <-> A(y)"),
        ("not A(x) AND A(y) or A(z) implies A(x) iff A(y)", "~A(x) & A(y) | A(z) -> A(x) <-> A(y)"),
        ("A(x) → A(y) => A(z)", "A(x) -> (A(y) -> A(z))"),
        ("!A(x) && A(y) || A(z) <=> A(x)", "~A(x) & A(y) | A(z) <-> A(x)"),
        ("# why\r\nA(x) # because\r\n\r\n2: A(y)\r\n", ["A(x)", "A(y)", "A(y)"]),
        ({"A(x)": 3, "2: A(y)": 0.25}, "3: A(x)\n0.5: A(y)"),
    ],
)
def test_notation(rules, plain):
    one, other = Agent(TASKS, rules), Agent(TASKS, plain)
    assert potential_of(one)(one.weights, 1) == pytest.approx(potential_of(other)(one.weights, 1))


@pytest.mark.parametrize(
    ("text", "position", "advice"),
    [
        ("A(x) ->", 7, "nothing more"),
        ("A(x) & a(y)", 7, "Did you mean 'A'"),
        ("A(x) -> B(x)", 8, r"B\(x, y\)"),
        ("A(x) A(y)", 5, "Expected one of"),
        ("A(1)", 2, "a variable"),
        ("A & B", 2, r"as in A\(x\)"),
        ("B(x y)", 4, "','"),
        ("-1: A(x)", 0, "weight"),
        ("2 A(x)", 2, "':'"),
        ("A(x)\n\n(A(y)", 0, "line 3"),
        ("~" * 5000 + "A(x)", 60, "nested"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_errors_point_at_the_place(text, position, advice):
    with pytest.raises(ParseError, match=advice) as caught:
        Agent(TASKS, text)
    assert caught.value.position == position


def test_too_many_rules_are_refused():
    for rules in "A(x)\n" * 1001, itertools.repeat("A(x)"), "A(x) & " * 10**6:
        with pytest.raises(ParseError, match="at most"):
            Agent(TASKS, rules)
