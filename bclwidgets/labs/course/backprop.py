"""The agent beside online backpropagation, as friction grows."""

import functools
from typing import NamedTuple

import numpy as np

from ...arguments import number, whole_number
from ...mechanics import (
    Agent,
    Comparison,
    IntervalWorld,
    Labelled,
    compare_with_backpropagation,
    distance_to_backpropagation,
)
from .. import marks
from ..controls import SEED, Slider, log_steps, setting
from ..core.settings import Settings
from ..lab import Lab
from ..plot import Plot
from ..scene import Axes, Scene, padded

BETAS = log_steps(0.1, 40)
CURVE = np.array(BETAS[::2])
LABELS = 200
CLOSE_UP = 50  # labels
SMALLEST = 1e-9  # the bottom of the distance axis
LINE = np.linspace(*IntervalWorld.window, 81)

FRICTION = Slider("friction β", BETAS, "The mass falls as this rises, so that βμ is held")
DRAG = Slider("βμ, held", log_steps(0.5, 20), "Backpropagation's learning rate is η = 1/(βμ)")


class Limit(NamedTuple):
    """One comparison, and the greatest distance at each of `CURVE` with the same βμ."""

    comparison: Comparison
    beta: float
    mass: float
    distances: np.ndarray


class BackpropLab(Lab):
    """Two learners start alike and get the same labels for A, one in each unit of time (c₂ = 1)."""

    title = "Backpropagation as a limit"

    beta = setting(0.2, FRICTION)
    beta_times_mass = setting(2.0, DRAG)
    seed = setting(0, SEED)

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        weight = Plot("weight", "One weight, early on", x="labels seen", left=36)
        weight.add("weights", marks.learned(y="agent"), "agent")
        weight.add("weights", marks.rival(y="rival"), "backpropagation")
        learned = Plot("learned", f"a(x) after {LABELS} labels", x="x", left=36)
        learned.add("beliefs", marks.reference(y="truth"), "truth")
        learned.add("beliefs", marks.learned(y="agent"))
        learned.add("beliefs", marks.rival(y="rival"))
        title = "How far apart they get"
        limit = Plot("limit", title, x="friction β", y="greatest distance", log="xy")
        limit.add("distances", marks.learned(), "with βμ held")
        limit.add("here", marks.here(), "this β")
        return [weight, learned, limit]

    def compute(self, settings: Settings) -> Limit:
        beta = number("beta", settings.beta, above=0)
        drag = number("beta_times_mass", settings.beta_times_mass, above=0)
        agent, labels, distances = _experiment(whole_number("seed", settings.seed), drag)
        comparison = compare_with_backpropagation(
            agent, labels, beta=beta, mass=drag / beta, duration=LABELS
        )
        return Limit(comparison, beta, drag / beta, distances)

    def draw(self, result: Limit, view: str) -> Scene:
        agent, rival, _ = result.comparison
        early = rival.weights[: CLOSE_UP + 1]
        weight = np.ptp(early, axis=0).argmax()
        ours, theirs = agent.weights[:, weight], rival.weights[:, weight]
        distance = max(result.comparison.distance.max(), SMALLEST)
        return {
            "weight": Axes((0, CLOSE_UP), padded(early[:, weight], 0.4)),
            "weights": {"x": agent.time, "agent": ours, "rival": theirs},
            "learned": Axes(IntervalWorld.window, (-0.06, 1.06)),
            "beliefs": {
                "x": LINE,
                "truth": _world(0).truth("A", LINE),
                "agent": agent.truth("A", LINE),
                "rival": rival.truth("A", LINE),
            },
            "limit": Axes((0.08, 50), (SMALLEST / 3, 100)),
            "distances": {"x": CURVE, "y": result.distances.clip(SMALLEST)},
            "here": {"x": np.array([result.beta]), "y": np.array([distance])},
        }

    def describe(self, result: Limit, view: str) -> str:
        momentum, learning_rate, eta = result.comparison.optimiser
        distance = result.comparison.distance.max()
        return (
            f"β = {result.beta:g} and μ = {result.mass:.3g} make the agent SGD with momentum "
            f"{momentum:.3g} and learning rate {learning_rate:.3g}. Its weights stray at most "
            f"{distance:.2g} from those of backpropagation with η = {eta:.3g}."
        )


_world = functools.lru_cache(maxsize=4)(IntervalWorld)


@functools.lru_cache(maxsize=8)
def _experiment(seed: int, drag: float) -> tuple[Agent, Labelled, np.ndarray]:
    """All that does not depend on β."""
    agent, labels = Agent({"A": 1}, seed=seed), {"A": _world(seed).labels["A"]}
    curve = distance_to_backpropagation(agent, labels, CURVE, beta_times_mass=drag, duration=LABELS)
    return agent, labels, curve
