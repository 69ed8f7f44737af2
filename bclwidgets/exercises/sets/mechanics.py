"""The exercises of lessons 5 and 6: motion and action."""

import numpy as np

from ...mechanics.agent.equations import kick, momentum_and_rate
from ...mechanics.equations import acceleration, critical_friction, dissipation_rate, path_action
from ..cases import Draw, floats
from ..exercise import Exercise

# For a velocity, a gradient, a strength and a mass.
_WEIGHT_EDGES = [
    (floats(2), floats(-3), 1.0, floats(1)),
    (floats(0, 2, 2, 0), floats(3, 0, 0, 0), 0.5, floats(2, 4, 4, 2)),
    (floats(0, 0), floats(0, 0), 0.5, floats(2, 4)),
    (floats(2, -3), floats(4, 5), 0.0, floats(2, 4)),
    (floats(2e-7, 0), floats(3e-7, -4e-7), 0.5, floats(2, 5e-7)),
    (floats(500, 0), floats(0, 4000), 2e-7, floats(300, 200)),
    (floats(2, -3), floats(4, 5), 0.5, floats(2e-7, 3e-7)),
    (floats(4e-7, -9e-7), floats(0, 0), 3.0, floats(2, 4)),
    (floats(2, -3), floats(4, 5), 200.0, floats(2, 4)),
]


def _weights(draw: Draw) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    return draw.signed(), draw.signed(), draw.positive(), draw.positives()


def _path(draw: Draw) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Uneven times that do not start at 0, and a friction so low that the first still counts."""
    count = draw.size + 1
    time = np.cumsum(draw.positives(count))
    return time, draw.positives(count), draw.signed(count), draw.truths(1).item() / 2


def _late_weights(time: np.ndarray, beta: float) -> np.ndarray:
    return np.exp(beta * (time - time[-1]))


EXERCISES = [
    Exercise(
        acceleration,
        _weights,
        _WEIGHT_EDGES,
        "Move the last two terms of the equation of motion to the right, where each gains a minus "
        "sign. Only the gradient is divided by the mass. NumPy does all the weights at once.",
        {
            "The mass is missing: the same slope moves a heavy weight less.": (
                lambda v, g, beta, mass: -beta * v - g
            ),
            "Divide the gradient by the mass: a heavy weight is harder to move, not easier.": (
                lambda v, g, beta, mass: -beta * v - g * mass
            ),
            "Only the gradient is divided by the mass. Here β is a rate, the same for any mass.": (
                lambda v, g, beta, mass: (-beta * v - g) / mass
            ),
            "Your particle runs uphill. The force is minus the gradient.": (
                lambda v, g, beta, mass: -beta * v + g / mass
            ),
            "Your friction speeds the particle up. It should oppose the velocity.": (
                lambda v, g, beta, mass: beta * v - g / mass
            ),
            "Both terms change sign when they cross to the other side of the equation.": (
                lambda v, g, beta, mass: beta * v + g / mass
            ),
            "Friction is missing: take away β times the velocity.": (
                lambda v, g, beta, mass: -g / mass
            ),
        },
    ),
    Exercise(
        dissipation_rate,
        lambda draw: (draw.signed(), draw.positive(), draw.positives()),
        [(velocity, beta, mass) for velocity, _, beta, mass in _WEIGHT_EDGES],
        "For each weight, multiply the mass by the square of the velocity. Add these up with "
        "np.sum, and multiply by β.",
        {
            "The mass is missing: at the same speed, a heavy weight has more energy to lose.": (
                lambda v, beta, mass: beta * np.sum(v**2)
            ),
            "There is no ½ here: differentiating the square cancelled it. The rate is 2βT.": (
                lambda v, beta, mass: beta * np.sum(mass * v**2) / 2
            ),
            "That is the rate at which T + V changes. What friction takes counts as positive.": (
                lambda v, beta, mass: -beta * np.sum(mass * v**2)
            ),
            "Square the velocity: friction takes energy whichever way a weight moves.": (
                lambda v, beta, mass: beta * np.sum(mass * v)
            ),
            "β is missing: with no friction, nothing should be dissipated.": (
                lambda v, beta, mass: np.sum(mass * v**2)
            ),
            "That is the rate for each weight. Add them up with np.sum.": (
                lambda v, beta, mass: beta * mass * v**2
            ),
        },
    ),
    Exercise(
        critical_friction,
        lambda draw: (4 * draw.positive(), draw.positive()),
        [(1.0, 1.0), (0.0, 2.0), (1e6, 2e-7), (2e-11, 300.0)],
        "The roots stop being complex where the quantity under the square root, β²/4 - k/μ, is "
        "zero. Solve that for β.",
        {
            "That is the frequency of the undamped swing. Solve β²/4 = k/μ: a 2 is missing.": (
                lambda k, mass: np.sqrt(k / mass)
            ),
            "2√(kμ) is critical where the force of friction is -βẇ. Ours is -βμẇ, so divide.": (
                lambda k, mass: 2 * np.sqrt(k * mass)
            ),
            "The mass is missing: a heavy particle swings slowly, and needs a smaller β.": (
                lambda k, mass: 2 * np.sqrt(k)
            ),
            "That is β². Take the square root.": lambda k, mass: 4 * k / mass,
            "The ratio is upside down: a stiffer bowl needs more friction.": (
                lambda k, mass: 2 * np.sqrt(mass / k)
            ),
        },
    ),
    Exercise(
        path_action,
        _path,
        [
            (floats(0, 1), floats(2, 0), floats(0, 3), 2.0),
            (floats(0, 1, 2, 3), floats(2, 2, 5, 2), floats(1, 4, 1, 3), 0.0),
            (floats(0, 1, 2), floats(2, 3, 2), floats(2, 3, 2), 0.5),
            (floats(0, 2e-7, 5e-7), floats(2, 3, 5), floats(4, -2, 1), 300.0),
            (floats(0, 1, 3), floats(2e-7, 3e-7, 0), floats(4e-7, 0, -1e-7), 1.0),
            (floats(0, 2e4), floats(2, 3), floats(5, 1), 5e-7),
            (floats(100, 200, 400), floats(200, 300, 900), floats(400, -200, 100), 0.01),
        ],
        "The last time is time[-1], so the factors are np.exp(beta * (time - time[-1])). Multiply "
        "them by kinetic - potential, and give the result and the times to np.trapezoid.",
        {
            "T + V is the energy. The action adds up the difference, T - V.": (
                lambda t, T, V, beta: np.trapezoid(_late_weights(t, beta) * (T + V), t)
            ),
            "The sign is reversed: it is kinetic minus potential.": (
                lambda t, T, V, beta: np.trapezoid(_late_weights(t, beta) * (V - T), t)
            ),
            "The exponential factor is missing. Without it, there would be no friction.": (
                lambda t, T, V, beta: np.trapezoid(T - V, t)
            ),
            "Right but for the scale: use t - time[-1] in the exponent, so it cannot overflow.": (
                lambda t, T, V, beta: np.trapezoid(np.exp(beta * t) * (T - V), t)
            ),
            "The exponent has the wrong sign: late moments should count for more.": (
                lambda t, T, V, beta: np.trapezoid(_late_weights(t, -beta) * (T - V), t)
            ),
            "Give np.trapezoid the times too, or it takes them to be 1 apart.": (
                lambda t, T, V, beta: np.trapezoid(_late_weights(t, beta) * (T - V))
            ),
            "A plain sum ignores the time between the points. Use np.trapezoid(values, time).": (
                lambda t, T, V, beta: np.sum(_late_weights(t, beta) * (T - V))
            ),
        },
        {
            "Late times overflow np.exp. Subtract time[-1] inside the exponent.": (
                floats(0, 1, 999, 1000),
                floats(2, 3, 5, 4),
                floats(1, 7, 2, 3),
                2.0,
            )
        },
    ),
    Exercise(
        kick,
        _weights,
        _WEIGHT_EDGES,
        "The velocity changes by -c2 * gradient / mass. Add that change to the old velocity.",
        {
            "That is the change. Add it to the velocity that the weights already had.": (
                lambda v, g, c2, mass: -c2 * g / mass
            ),
            "This kick sends the weights towards a larger loss. Go against the gradient.": (
                lambda v, g, c2, mass: v + c2 * g / mass
            ),
            "The mass is missing: the same kick changes a heavy weight's velocity less.": (
                lambda v, g, c2, mass: v - c2 * g
            ),
            "Divide by the mass: the same kick changes a heavy weight's velocity less.": (
                lambda v, g, c2, mass: v - c2 * g * mass
            ),
            "c₂ is missing: it sets how hard a label kicks.": lambda v, g, c2, mass: v - g / mass,
        },
    ),
    Exercise(
        momentum_and_rate,
        lambda draw: (draw.truths(1).item(), *draw.positives(3).tolist()),
        [
            (1.0, 1.0, 1.0, 1.0),
            (2.0, 3.0, 0.0, 0.5),
            (4.0, 2.0, 3.0, 5.0),
            (2e-7, 300.0, 500.0, 200.0),
            (200.0, 2e-7, 3e-7, 5e-7),
        ],
        "The momentum is the share of the velocity that survives one gap. The rate is what "
        "multiplies the gradient in the step: a kick of c₂/μ, which coasts (1 - momentum)/β times "
        "as far.",
        {
            "Return the momentum first, and then the learning rate.": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, mass, c2, gap)[::-1]
            ),
            "c₂/(βμ) is how far a kick carries in the end. One gap covers 1 - momentum of that.": (
                lambda beta, mass, c2, gap: (np.exp(-beta * gap), c2 / (beta * mass))
            ),
            "The gap is missing: the longer the wait, the less velocity survives.": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, mass, c2, 1)
            ),
            "The mass is missing from the rate: a heavy weight takes smaller steps.": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, 1, c2, gap)
            ),
            "c₂ is missing from the rate: a harder kick makes a longer step.": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, mass, 1, gap)
            ),
            "Your momentum is above 1, so the velocity would grow. Check the exponent's sign.": (
                lambda beta, mass, c2, gap: (
                    np.exp(beta * gap),
                    c2 * (1 - np.exp(beta * gap)) / (beta * mass),
                )
            ),
            "β is missing from the rate: divide by (beta * mass).": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, mass / beta, c2, gap)
            ),
            "Put beta * mass in brackets: as written, the mass multiplies the rate.": (
                lambda beta, mass, c2, gap: momentum_and_rate(beta, 1 / mass, c2, gap)
            ),
        },
    ),
]
