"""With labels alone, the agent is SGD with momentum; with much friction, plain backpropagation."""

import functools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from bclwidgets.pieces import finish

from .. import checks
from .agent import Agent
from .labels import Labelled, read_labels, time_to_learn
from .life import History, Life
from .training import Training

_MAX_POINTS = 1000
_DURATION = 200  # the shortest comparison, unless one is asked for


class Optimiser(NamedTuple):
    """step = momentum × step - learning_rate × ∂h/∂w, and then w = w + step."""

    momentum: float  # e^{-βΔ}, for labels Δ apart
    learning_rate: float  # c₂(1 - momentum)/(βμ)
    eta: float  # c₂/(βμ): how far a label moves the weights in the end


class Comparison(NamedTuple):
    """The agent and backpropagation, each recorded just before labels arrive."""

    agent: Life
    backpropagation: History
    optimiser: Optimiser

    @property
    def distance(self) -> np.ndarray:
        """Between their weights, at each recorded time."""
        return np.linalg.norm(self.agent.weights - self.backpropagation.weights, axis=1)


def equivalent_optimiser(
    *, beta: float, mass: float, c2: float = 1.0, label_rate: float = 1.0
) -> Optimiser:
    """The SGD with momentum whose weights are exactly the agent's at each label."""
    beta, gap = checks.non_negative("beta", beta), 1 / checks.positive("label_rate", label_rate)
    push = checks.non_negative("c2", c2) / checks.positive("mass", mass)
    if beta == 0:
        return Optimiser(1.0, push * gap, math.inf if push else 0.0)
    return Optimiser(math.exp(-beta * gap), -push * math.expm1(-beta * gap) / beta, push / beta)


def compare_with_backpropagation(
    agent: Agent,
    labels: Labelled,
    *,
    beta: float,
    mass: float,
    c2: float = 1.0,
    label_rate: float = 1.0,
    duration: float | None = None,
) -> Comparison:
    """Teach the same labels to `agent`, without its rules, and to online backpropagation.

    By default they live until all the labels have been seen, and 200 or more.
    """
    if checks.non_negative("beta", beta) == 0:
        raise ValueError("With no friction, η = c₂/(βμ) is infinite. Make beta greater than 0.")
    optimiser = equivalent_optimiser(beta=beta, mass=mass, c2=c2, label_rate=label_rate)
    if duration is None:
        given = read_labels(labels, agent.tasks).values()
        rounds = math.ceil(
            time_to_learn(given, label_rate, beta, _DURATION, _DURATION) * label_rate
        )
    else:
        rounds = max(round(checks.positive("duration", duration) * label_rate), 1)
    training = Training(
        agent.without_rules(),
        labels,
        beta=beta,
        mass=mass,
        duration=rounds / label_rate,
        c1=0.0,
        c2=c2,
        trust=None,
        label_rate=label_rate,
        stimulus=None,
        points=min(rounds, _MAX_POINTS) + 1,
        tolerance=1e-6,
    )
    # Record only as labels arrive. Between them the agent is on its way to where backpropagation
    # has already jumped.
    training.times = np.round(training.times * label_rate) / label_rate
    life = finish(training.lives())
    return Comparison(life, training.backpropagation(), optimiser)


def distance_to_backpropagation(
    agent: Agent,
    labels: Labelled,
    betas: Iterable[float],
    *,
    beta_times_mass: float = 1.0,
    **settings: Any,
) -> np.ndarray:
    """For each β, the greatest distance between the two during a life, with βμ held."""
    drag = checks.positive("beta_times_mass", beta_times_mass)
    compare = functools.partial(compare_with_backpropagation, agent, labels, **settings)
    pairs = ((beta, drag / checks.positive("beta", beta)) for beta in betas)
    return np.array([compare(beta=beta, mass=mass).distance.max() for beta, mass in pairs])
