"""The mechanics in plain NumPy. The kernels are tested against it, and lessons set it as exercises.

Weights w are particles of mass μ in a potential V(w, t), and move so as to make the action
S = ∫ e^{βt} (T - V) dt stationary:    ẅ + βẇ + (1/μ) ∂V/∂w = 0.
"""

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


def path_action(time: np.ndarray, kinetic: np.ndarray, potential: np.ndarray, beta: float) -> float:
    """S = ∫ e^{β(t - t_e)} (T - V) dt by the trapezoid rule, where t_e is the last time."""
    return float(np.trapezoid(np.exp(beta * (time - time[-1])) * (kinetic - potential), time))


def critical_friction(stiffness: float, mass: float) -> float:
    """The least β at which a particle in the bowl V = ½kw² does not overshoot: 2√(k/μ)."""
    return 2 * np.sqrt(stiffness / mass)


def network_output(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Each tanh unit has input weights, a bias and an output weight, in a row. A bias is last."""
    units = weights[:-1].reshape(-1, inputs.shape[-1] + 2)
    return np.tanh(inputs @ units[:, :-2].T + units[:, -2]) @ units[:, -1] + weights[-1]
