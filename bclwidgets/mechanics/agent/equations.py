"""The agent in plain NumPy. The kernels are tested against it, and lessons set it as exercises.

Each task is a network. Broken rules are the potential on which its weights move, and a label is
a kick. With labels alone, that is gradient descent with momentum.
"""

import numpy as np

from ..equations import network_output

DOUBT = 0.01  # keeps the cross-entropy of a wholly false rule finite


def network_truth(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """A task's truth value: the logistic function of its network's output."""
    return 0.5 + 0.5 * np.tanh(0.5 * network_output(weights, inputs))


def implies(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The truth of p → q in product logic: not (p and not q)."""
    return 1 - p * (1 - q)


def rule_penalty(a_x: np.ndarray, a_y: np.ndarray, b_xy: np.ndarray, c1: float) -> np.ndarray:
    """The slides' cost of breaking A(x) ∧ A(y) → B(x, y) in product logic."""
    return c1 * a_x * a_y * (1 - b_xy)


def penalty_slopes(a_x: float, a_y: float, b_xy: float, c1: float) -> tuple[float, float, float]:
    """The slopes of V = c₁ a(x) a(y) (1 - b(x, y)) along a(x), a(y) and b(x, y)."""
    return c1 * a_y * (1 - b_xy), c1 * a_x * (1 - b_xy), -c1 * a_x * a_y


def rule_loss(falsity: float, loss: str) -> float:
    """What a rule costs, before c₁ and its weight. `rule_penalty` has the linear loss."""
    entropy = -np.log1p(-(1 - DOUBT) * falsity)
    return {"squared": falsity**2 / 2, "cross-entropy": entropy, "linear": falsity}[loss]


def label_loss(truth: float, label: float, loss: str) -> float:
    """h, for a task that gives `truth` where it is told `label`."""
    if loss == "squared":
        return (truth - label) ** 2 / 2
    return -label * np.log(truth) - (1 - label) * np.log(1 - truth)


def kick(velocity: np.ndarray, gradient: np.ndarray, c2: float, mass: np.ndarray) -> np.ndarray:
    """The velocity just after a label arrives whose loss has this gradient."""
    return velocity - c2 * gradient / mass


def momentum_and_rate(beta: float, mass: float, c2: float, gap: float) -> tuple[float, float]:
    """The momentum and the learning rate that β and μ stand for, with labels `gap` apart."""
    momentum = np.exp(-beta * gap)
    return momentum, c2 * (1 - momentum) / (beta * mass)


def momentum_step(
    weights: np.ndarray, last_step: np.ndarray, gradient: np.ndarray, momentum: float, rate: float
) -> tuple[np.ndarray, np.ndarray]:
    """The new weights, and the step that reached them, in gradient descent with momentum."""
    step = momentum * last_step - rate * gradient
    return weights + step, step
