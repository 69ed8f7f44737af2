"""Right and wrong answers to each exercise, written as a student might write them."""

import cmath
import math
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, spatial, special, stats

import bclwidgets as bcl
from bclwidgets.exercises.catalogue import catalogue


def likelihood_by_loop(low, high, examples):
    chance = 1
    while examples:
        chance *= (examples.pop() in range(low, high + 1)) / (high - low + 1)
    return chance


def likelihood_that_forgets(low, high, examples):
    for example in examples:
        fits = low <= example <= high
    return fits / (high - low + 1) ** len(examples)


def bayes_in_place(prior, likelihood):
    prior *= likelihood
    prior /= prior.sum()
    return prior


def standardize_in_place(points):
    for column in points.T:
        column[:] = (column - statistics.mean(column)) / statistics.pstdev(column)
    return points


def action_by_loop(time, kinetic, potential, beta):
    values = [
        math.exp(beta * (t - max(time))) * (T - V) for t, T, V in rows(time, kinetic, potential)
    ]
    return sum(
        (values[i] + values[i + 1]) / 2 * (time[i + 1] - time[i]) for i in range(len(time) - 1)
    )


def slopes_by_differences(a_x, a_y, b_xy, c1):
    def penalty(a_x, a_y, b_xy):
        return c1 * a_x * a_y * (1 - b_xy)

    at = np.array([a_x, a_y, b_xy])
    return [(penalty(*at + step) - penalty(*at - step)) / 2e-4 for step in 1e-4 * np.eye(3)]


def rows(*columns):
    return zip(*columns, strict=True)


def fit(low, high, examples):
    return all(low <= example <= high for example in examples)


RIGHT = {
    "interval_likelihood": [
        likelihood_by_loop,
        lambda lo, hi, xs: fit(lo, hi, xs) and Fraction(1, hi - lo + 1) ** len(xs),
        lambda lo, hi, xs: np.prod(stats.randint.pmf(xs, lo, hi + 1)),
        lambda lo, hi, xs: fit(lo, hi, xs) / np.power(hi - lo + 1, len(xs)),
    ],
    "bayes_rule": [bayes_in_place, lambda p, q: [a * b / np.dot(p, q) for a, b in rows(p, q)]],
    "membership": [
        lambda n, lows, highs, p: sum(
            w for a, b, w in rows(lows, highs, p) if n in range(a, b + 1)
        ),
        lambda n, lows, highs, p: 1 - p @ ((n < lows) | (n > highs)),
    ],
    "cosine": [
        lambda a, b: sum(x * y for x, y in rows(a, b)) / math.hypot(*a) / math.hypot(*b),
        lambda a, b: 1 - spatial.distance.cosine(a, b),
        lambda a, b: (a / np.sqrt(a @ a)) @ (b / np.sqrt(b @ b)),
    ],
    "city_block": [
        lambda x, m, tau: [sum(t * abs(a - b) for a, b, t in rows(row, m, tau)) for row in x],
        lambda x, m, tau: (pd.DataFrame(x) - m).abs().mul(tau).sum(axis=1),
    ],
    "strong_log_likelihood": [
        lambda raw, e: sum(math.log(raw[i]) for i in e) - len(e) * math.log(sum(raw)),
        lambda raw, e: special.log_softmax(np.log(raw))[e].sum(),
    ],
    "relevance": [
        lambda p, e: 1 / (1 + p / ((1 - p) * e)),
        lambda p, e: 1 - p / (p + (1 - p) * e),
        lambda p, e: special.expit(math.log((1 - p) / p * e)),
    ],
    "mean_spike_probability": [
        lambda ignored, used: Fraction(ignored + 2, ignored + used + 4),
        lambda ignored, used: stats.beta.mean(2 + ignored, 2 + used),
    ],
    "standardize": [
        standardize_in_place,
        lambda x: pd.DataFrame(x).pipe(lambda t: (t - t.mean()) / t.std(ddof=0)),
        lambda x: (x - x.mean(0)) / np.sqrt((x**2).mean(0) - x.mean(0) ** 2),
    ],
    "acceptance": [
        lambda now, new: new >= now or math.exp(new - now),
        lambda now, new: min(1, math.e ** (new - now)),
    ],
    "standard_error": [
        lambda means: statistics.stdev(means) / len(means) ** 0.5,
        lambda means: np.std(means) / math.sqrt(means.size - 1),
    ],
    "on_floor": [
        lambda ds, floor: len([d for d in ds if math.exp(-d) < floor]) / len(ds),
        lambda ds, floor: (ds > -math.log(floor)).mean(),
    ],
    "acceleration": [
        lambda v, g, beta, mass: -(beta * mass * v + g) / mass,
        lambda v, g, beta, mass: tuple(-beta * a - b / m for a, b, m in rows(v, g, mass)),
    ],
    "dissipation_rate": [
        lambda v, beta, mass: 2 * beta * sum(m * a * a / 2 for a, m in rows(v, mass)),
        lambda v, beta, mass: beta * v @ np.diag(mass) @ v,
    ],
    "critical_friction": [
        lambda k, mass: (4 * k / mass) ** 0.5,
        lambda k, mass: 2 * cmath.sqrt(k * mass) / mass,
    ],
    "path_action": [
        action_by_loop,
        lambda t, T, V, beta: integrate.trapezoid((T - V) / np.exp(beta * (t.max() - t)), t),
    ],
    "kick": [
        lambda v, g, c2, mass: (mass * v - c2 * g) / mass,
        lambda v, g, c2, mass: [v[i] - c2 / mass[i] * g[i] for i in range(len(v))],
    ],
    "momentum_and_rate": [
        lambda b, m, c, gap: [math.exp(-b * gap), -math.expm1(-b * gap) * c / b / m],
        lambda b, m, c, gap: np.array([k := math.e ** (-b * gap), c / (m * b) - k * c / (m * b)]),
    ],
    "implies": [lambda p, q: 1 - p + p * q, lambda p, q: (1 - p) + q - (1 - p) * q],
    "rule_penalty": [
        lambda x, y, b, c1: c1 * (1 - (1 - x * y * (1 - b))),
        lambda x, y, b, c1: math.prod([c1, x, y]) - math.prod([c1, x, y, b]),
    ],
    "penalty_slopes": [
        slopes_by_differences,
        lambda x, y, b, c1: c1 * np.array([y - y * b, x - x * b, -x * y]),
    ],
    "precision_potential": [
        lambda s, shape, scale: -((shape - 1) * s - math.exp(s) / scale + s),
        lambda s, shape, scale: math.exp(s - math.log(scale)) - shape * math.log(math.exp(s)),
    ],
    "jostle": [
        lambda v, z, beta, m, heat, dt: (
            v / np.exp(beta * dt) + z * math.sqrt(-math.expm1(-2 * beta * dt) * heat / m)
        ),
        lambda v, z, beta, m, heat, dt: [
            (k := math.exp(-beta * dt)) * a + (heat / m - k * k * heat / m) ** 0.5 * b
            for a, b in rows(v, z)
        ],
    ],
}

# Each comes with words that its message must have.
WRONG = {
    "interval_likelihood": [
        (lambda lo, hi, xs: fit(lo, hi, xs) / (hi - lo + 1) ** 3, "Not yet"),
        (lambda lo, hi, xs: fit(lo, hi, xs) / (hi - lo + 1) ** len(set(xs)), "Not yet"),
        (likelihood_that_forgets, "should be  0"),
        (lambda lo, hi, xs: (lo <= xs[0] and xs[-1] <= hi) / (hi - lo + 1) ** len(xs), "Not yet"),
        (lambda lo, hi, xs: (hi - lo) ** -len(xs) if fit(lo, hi, xs) else 0, "Count both ends"),
        (lambda lo, hi, xs: (hi - lo + 1) ** -len(xs) if fit(lo, hi, xs) else None, "returns None"),
    ],
    "bayes_rule": [
        (lambda p, q: p * q / (p @ q + 1e-12), "3e-20"),
        (lambda p, q: np.round(p * q / (p @ q), 4), "Not yet"),
        (lambda p, q: p * q / max(p * q), "Not yet"),
    ],
    "membership": [
        (lambda n, lows, highs, p: p[(lows < n) & (n < highs)].sum(), "use <= on both sides"),
        (lambda n, lows, highs, p: p[(lows < n) & (n <= highs)].sum(), "Not yet"),
        (lambda n, lows, highs, p: statistics.mean(p[(lows <= n) & (n <= highs)]), "Their mean"),
    ],
    "cosine": [
        (lambda a, b: abs(a @ b) / math.hypot(*a) / math.hypot(*b), "Not yet"),
        (lambda a, b: a[:3] @ b[:3] / math.hypot(*a) / math.hypot(*b), "Not yet"),
    ],
    "city_block": [
        (lambda x, m, tau: abs(x - m)[:, 0] * tau[0] + abs(x - m)[:, 1] * tau[1], "Not yet"),
        (lambda x, m, tau: abs((x - m) @ tau), "Not yet"),
        (lambda x, m, tau: (abs(x - m) * tau).sum(1, keepdims=True), "shape (2, 1)"),
    ],
    "strong_log_likelihood": [
        (lambda raw, e: np.log(raw[e]).sum() - 3 * np.log(raw.sum()), "Not yet"),
        (lambda raw, e: np.log(raw[list(set(e))] / raw.sum()).sum(), "Not yet"),
        (lambda raw, e: np.log(np.prod(raw[e] / raw.sum())), "Add their logarithms"),
        (lambda raw, e: math.log(math.prod(raw[e] / raw.sum())), "Add their logarithms"),
    ],
    "relevance": [
        (lambda p, e: e / (e + 1), "The prior is missing"),
        (lambda p, e: (1 - p) * e / ((1 - p) * e + 1), "Not yet"),
    ],
    "mean_spike_probability": [
        (lambda ignored, used: (ignored + 1) / (ignored + used + 2), "Not yet"),
        (lambda ignored, used: ignored / (ignored + used), "The prior is missing"),
    ],
    "standardize": [
        (lambda x: (x - x.sum(0) / 3) / x.std(0), "Not yet"),
        (lambda x: (x - x.mean(0)) / (x.std(0) + 1e-8), "2e-09"),
        (lambda x: pd.DataFrame(x).pipe(lambda t: (t - t.mean()) / t.std()), "without ddof=1"),
    ],
    "acceptance": [
        (lambda now, new: math.exp(-abs(new - now)), "should be  1"),
        (lambda now, new: min(1, np.exp(new) / np.exp(now)), "Subtract the logarithms"),
        (lambda now, new: min(1, math.exp(new) / math.exp(now)), "Subtract the logarithms"),
        (lambda now, new: 1 if new > now else math.exp(new - now) if new < now else 0, "=-3)"),
    ],
    "standard_error": [
        (lambda means: np.std(means, ddof=1) / 2, "Not yet"),
        (lambda means: np.std(means, ddof=1) / len(set(means)) ** 0.5, "Not yet"),
    ],
    "on_floor": [
        (lambda ds, floor: sum(np.exp(-ds) < floor) / 5, "Not yet"),
        (lambda ds, floor: np.mean(np.exp(-ds) <= floor), "exactly at the floor"),
        (lambda ds, floor: np.mean(np.exp(-ds) < 1e-3), "Not yet"),
    ],
    "acceleration": [
        (
            lambda v, g, beta, mass: [-beta * v[i] - g[i] / mass[i] for i in (0, 1)],
            "return 3 values",
        ),
        (lambda v, g, beta, mass: -beta * abs(v) - g / mass, "Not yet"),
    ],
    "dissipation_rate": [
        (lambda v, beta, mass: 2 * beta * np.mean(mass * v**2), "Not yet"),
        (lambda v, beta, mass: beta * (mass @ v) ** 2, "Not yet"),
    ],
    "critical_friction": [
        (lambda k, mass: math.sqrt(4 * k * mass), "so divide"),
        (lambda k, mass: np.sqrt(-4 * k / mass), "nan or inf"),
    ],
    "path_action": [
        (lambda t, T, V, b: np.trapezoid(np.exp(b * (t - t[2])) * (T - V), t), "Not yet"),
        (lambda t, T, V, b: np.trapezoid(np.exp(b * (t - np.ptp(t))) * (T - V), t), "Not yet"),
        (
            lambda t, T, V, b: np.trapezoid(np.exp(b * (t - t[-1])) * (T - V), dx=t[1] - t[0]),
            "Not yet",
        ),
        (
            lambda t, T, V, b: np.trapezoid(np.exp(b * t) * (T - V), t) / np.exp(b * t[-1]),
            "Late times overflow",
        ),
    ],
    "kick": [
        (lambda v, g, c2, mass: v - c2 * g / mass[0], "Not yet"),
        (lambda v, g, c2, mass: (v - c2 * g) / mass, "Not yet"),
    ],
    "momentum_and_rate": [
        (lambda b, m, c, gap: [1 - b * gap, c * gap / m], "Not yet"),
        (lambda b, m, c, gap: np.array([math.exp(-b * gap), c / b / m]), "One gap covers"),
    ],
    "implies": [
        (lambda p, q: max(1 - p, q), "Not yet"),
        (lambda p, q: 1 if p <= q else 1 - p + p * q, "Not yet"),
    ],
    "rule_penalty": [
        (lambda x, y, b, c1: c1 * min(x, y) * (1 - b), "Not yet"),
        (lambda x, y, b, c1: c1 * (1 - x * y * b), "Not yet"),
    ],
    "penalty_slopes": [
        (lambda x, y, b, c1: [c1 * y * (1 - b), c1 * x * (1 - b), c1 * x * y], "last slope"),
        (lambda x, y, b, c1: c1 * x * y * (1 - b) / np.array([x, y, b - 1]), "nan or inf"),
    ],
    "precision_potential": [
        (lambda s, shape, scale: math.exp(s) / scale - (shape - 1) * s, "Jacobian is missing"),
        (lambda s, shape, scale: math.exp(s / scale) - shape * s, "Not yet"),
    ],
    "jostle": [
        (
            lambda v, z, beta, m, heat, dt: math.exp(-beta * dt) * v + math.sqrt(heat / m) * z,
            "Not yet",
        ),
        (
            lambda v, z, beta, m, heat, dt: (
                math.exp(-beta * dt) * v + math.sqrt((1 - math.exp(-2 * beta * dt)) * heat / m)
            ),
            "Not yet",
        ),
    ],
}


@pytest.mark.parametrize("name", catalogue())
def test_right_answers_pass_however_they_are_written(name):
    for attempt in RIGHT[name]:
        verdict = bcl.check(attempt, name)
        assert verdict, verdict.message


@pytest.mark.parametrize("name", catalogue())
def test_wrong_answers_fail_and_are_told_why(name):
    for attempt, words in WRONG[name]:
        verdict = bcl.check(attempt, name)
        assert not verdict and words in verdict.message
