"""The exercises of lesson 7: product logic."""

import itertools

from ...mechanics.agent.equations import implies, penalty_slopes, rule_penalty
from ..cases import Draw
from ..exercise import Exercise

# For three truth values and the rule's weight.
_RULE_EDGES = [
    *((*truths, 2.0) for truths in itertools.product((0.0, 1.0), repeat=3)),
    (0.5, 0.5, 0.5, 1.0),
    (0.2, 0.7, 0.4, 0.0),
    (2e-7, 0.7, 0.4, 300.0),
    (0.7, 2e-7, 0.4, 3.0),
    (0.2, 0.7, 0.4, 2e-7),
    (0.9, 0.8, 0.1, 500.0),
]


def _rule(draw: Draw) -> tuple[float, ...]:
    return *draw.truths(3).tolist(), draw.positive()


EXERCISES = [
    Exercise(
        implies,
        lambda draw: tuple(draw.truths(2).tolist()),
        [*itertools.product((0.0, 0.5, 1.0), repeat=2), (1.0, 2e-7)],
        'Build "not (p and not q)" from the inside: "not q" is 1 - q, "and" multiplies, and the '
        'outer "not" takes the result from 1.',
        {
            'That is how false the implication is. The outer "not" is missing.': (
                lambda p, q: p * (1 - q)
            ),
            "That is q → p. The implication fails when p is true and q is false.": (
                lambda p, q: implies(q, p)
            ),
            'That is "p and q". An implication is also true whenever p is false.': (
                lambda p, q: p * q
            ),
            'That is "not (p and q)". The inner "not" is missing.': lambda p, q: 1 - p * q,
            "Python's own and, or and not know only true and false. Use * and 1 - p.": (
                lambda p, q: not (p and not q)
            ),
        },
    ),
    Exercise(
        rule_penalty,
        _rule,
        _RULE_EDGES,
        "The premise has the truth a_x * a_y. The rule is false as far as the premise is true "
        "and the conclusion false. Multiply that by c1.",
        {
            "That rewards breaking the rule. The penalty is c₁ times 1 minus the rule's truth.": (
                lambda a_x, a_y, b, c1: c1 * implies(a_x * a_y, b)
            ),
            "That charges for a true conclusion. The rule is broken when B is false: 1 - b.": (
                lambda a_x, a_y, b, c1: c1 * a_x * a_y * b
            ),
            "c₁ is missing: it sets what a broken rule costs.": (
                lambda a_x, a_y, b, c1: a_x * a_y * (1 - b)
            ),
            'In product logic "and" multiplies. A sum would charge when only one premise holds.': (
                lambda a_x, a_y, b, c1: c1 * (a_x + a_y) * (1 - b)
            ),
            "a(y) is missing: the premise is A(x) and A(y).": (
                lambda a_x, a_y, b, c1: c1 * a_x * (1 - b)
            ),
        },
    ),
    Exercise(
        penalty_slopes,
        _rule,
        _RULE_EDGES,
        "V is a product, and each truth value is in one factor. Its slope along that value is the "
        "product of the other factors, with a minus sign for b, whose factor is 1 - b.",
        {
            "The last slope is negative: raising b lowers the penalty.": (
                lambda a_x, a_y, b, c1: (c1 * a_y * (1 - b), c1 * a_x * (1 - b), c1 * a_x * a_y)
            ),
            "Those are the forces. The slopes have the opposite signs.": (
                lambda a_x, a_y, b, c1: penalty_slopes(a_x, a_y, b, -c1)
            ),
            "The first two are swapped: the slope along a(x) contains a(y), and not a(x).": (
                lambda a_x, a_y, b, c1: penalty_slopes(a_y, a_x, b, c1)
            ),
            "c₁ is missing: it multiplies every slope.": (
                lambda a_x, a_y, b, c1: penalty_slopes(a_x, a_y, b, 1)
            ),
        },
    ),
]
