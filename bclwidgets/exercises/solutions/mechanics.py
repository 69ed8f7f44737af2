"""The mechanics in plain NumPy. The fast kernels are tested against these."""

import numpy as np


def acceleration(
    velocity: np.ndarray, gradient: np.ndarray, beta: float, mass: np.ndarray
) -> np.ndarray:
    """The acceleration of each weight: ẅ = -βẇ - (1/μ) ∂V/∂w."""
    return -beta * velocity - gradient / mass


def kinetic_energy(velocity: np.ndarray, mass: np.ndarray) -> float:
    """T = ½ Σ μ ẇ²."""
    return 0.5 * np.sum(mass * velocity**2)


def dissipation_rate(velocity: np.ndarray, beta: float, mass: np.ndarray) -> float:
    """The energy that friction takes in a unit of time: β Σ μ ẇ²."""
    return beta * np.sum(mass * velocity**2)


def critical_friction(stiffness: float, mass: float) -> float:
    """The least β at which a particle in the bowl V = ½kw² does not overshoot: 2√(k/μ)."""
    return 2 * np.sqrt(stiffness / mass)


def kick(velocity: np.ndarray, gradient: np.ndarray, c2: float, mass: np.ndarray) -> np.ndarray:
    """The velocity just after a label arrives whose loss has this gradient."""
    return velocity - c2 * gradient / mass


def path_action(time: np.ndarray, kinetic: np.ndarray, potential: np.ndarray, beta: float) -> float:
    """S = ∫ e^{β(t - t_e)} (T - V) dt by the trapezoid rule, where t_e is the last time."""
    return float(np.trapezoid(np.exp(beta * (time - time[-1])) * (kinetic - potential), time))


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


def implies(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The truth of p → q in product logic: not (p and not q)."""
    return 1 - p * (1 - q)


def rule_penalty(a_x: np.ndarray, a_y: np.ndarray, b_xy: np.ndarray, c1: float) -> np.ndarray:
    """The cost of breaking A(x) ∧ A(y) → B(x, y) in product logic."""
    return c1 * a_x * a_y * (1 - b_xy)


def network_truth(weights: np.ndarray, inputs: np.ndarray) -> float:
    """A task's truth value. Each unit has input weights, a bias and an output weight, in a row."""
    units = weights[:-1].reshape(-1, len(inputs) + 2)
    activities = np.tanh(units[:, :-2] @ inputs + units[:, -2])
    return 1 / (1 + np.exp(-(units[:, -1] @ activities + weights[-1])))
