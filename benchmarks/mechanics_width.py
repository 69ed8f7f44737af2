"""How the cost of each part of the mechanics grows, at 1×, 10× and 100× the size."""

import functools
from typing import Any

import numpy as np

from bclwidgets import mechanics
from bclwidgets.mechanics import LANDSCAPES, Agent, IntervalWorld, Potential, simulate
from benchmarks.timing import Call, Growth, print_growth

WORLD = IntervalWorld(seed=7)
SETTINGS = {**WORLD.settings, "duration": 500}
WELLS, START, _ = LANDSCAPES["two wells"]


def chain(size: int) -> str:
    links = (f"(w{k}-w{k + 1})^2-cos(w{k})" for k in range(size - 1))
    return "+".join(links)


def simulate_chain(size: int) -> Call:
    start = np.random.default_rng(1).normal(size=size)
    return functools.partial(simulate, Potential.from_formula(chain(size)), start, beta=0.3)


def simulate_network(count: int, hidden: int) -> Call:
    random = np.random.default_rng(2)
    inputs = random.normal(size=(count, 3))
    potential = Potential.from_network(inputs, np.cos(inputs.sum(axis=1)), hidden=hidden)
    start = random.normal(size=len(potential.weights)) / hidden**0.5
    return functools.partial(simulate, potential, start, beta=0.3, mass=hidden / 8)


def rules(count: int) -> list[str]:
    return [f"{1 / count}: A(x{k}) & A(x{k + 1}) -> B(x{k}, x{k + 1})" for k in range(count)]


def live(rules: Any = WORLD.rule, hidden: int = 8, examples: int = 1000, **changes: Any) -> Call:
    agent, labels = (
        Agent(WORLD.tasks, rules, hidden=hidden),
        IntervalWorld(7, examples=examples).labels,
    )
    return functools.partial(agent.live, labels, **{**SETTINGS, **changes})


def truths(count: int) -> Call:
    pairs, times = np.zeros((count, 2)), np.linspace(0, 500, 60)
    return functools.partial(live()().truth, "B", pairs, times)


def path(horizon: float) -> mechanics.Path:
    return mechanics.true_path(WELLS, START, beta=0.05, horizon=horizon)


def bending(horizon: float) -> Call:
    return lambda: path(horizon).action_change(np.linspace(-1, 1, 41))


def compared(duration: float) -> Call:
    compare = functools.partial(mechanics.compare_with_backpropagation, Agent(WORLD.tasks))
    return lambda: compare(WORLD.labels, beta=3, mass=1, duration=duration)


def simulated(**settings: Any) -> Call:
    return functools.partial(simulate, WELLS, START, **settings)


CASES: list[Growth] = [
    ("`from_formula`, weights", 5, lambda n: functools.partial(Potential.from_formula, chain(n))),
    ("`potential(points)`, points", 10_000, lambda n: functools.partial(WELLS, np.ones((n, 2)))),
    ("`simulate`, weights of a formula", 5, simulate_chain),
    ("`simulate`, hidden units of a network", 8, lambda n: simulate_network(50, n)),
    ("`simulate`, examples of a network", 50, lambda n: simulate_network(n, 8)),
    ("`simulate`, duration without friction", 50, lambda n: simulated(beta=0, duration=n)),
    ("`simulate`, points", 1000, lambda n: simulated(points=n)),
    ("`Agent`, rules", 1, lambda n: functools.partial(Agent, WORLD.tasks, rules(n))),
    ("`live`, hidden units", 8, lambda n: live(hidden=n, mass=1.5 * n / 8)),
    ("`live`, rules", 1, lambda n: live(rules(n))),
    ("`live`, labelled examples", 1000, lambda n: live(examples=n)),
    ("`live`, label rate", 1, lambda n: live(label_rate=n)),
    ("`live`, duration", 500, lambda n: live(duration=n)),
    ("`truth` at 60 times, points", 1600, truths),
    ("`compare_with_backpropagation`, duration", 200, compared),
    ("`true_path` and 41 bends, horizon", 5, bending),
    (
        "`saddle_horizon`, horizon",
        5,
        lambda n: functools.partial(mechanics.saddle_horizon, path(n)),
    ),
    (
        "`learning_times`, frictions",
        10,
        lambda n: lambda: mechanics.learning_times(WELLS, START, np.geomspace(0.1, 100, n)),
    ),
]


if __name__ == "__main__":
    print_growth(CASES)
