"""The exercises of lesson 8: a concept as a particle."""

import numpy as np

from ..cases import constant, truths, vector
from ..exercise import Exercise
from ..solutions.bridge import jostle, precision_potential

EXERCISES = [
    Exercise(
        precision_potential,
        lambda random: (float(vector(random)[0] / 4), constant(random), constant(random)),
        "Put τ = e^s into τ^(shape - 1) e^(-τ/scale), and multiply by dτ/ds, which is e^s too. "
        "Then take minus the logarithm.",
        {
            "The Jacobian is missing: a density of s is the density of τ times dτ/ds = e^s.": (
                lambda s, shape, scale: precision_potential(s, shape - 1, scale)
            ),
            "That is the log density. A potential is minus that: low where the density is high.": (
                lambda s, shape, scale: -precision_potential(s, shape, scale)
            ),
            "Divide τ by the scale. Multiplying would treat it as a rate.": (
                lambda s, shape, scale: precision_potential(s, shape, 1 / scale)
            ),
            "The Jacobian is upside down: multiply the density by e^s.": (
                lambda s, shape, scale: precision_potential(s, shape - 2, scale)
            ),
        },
    ),
    Exercise(
        jostle,
        lambda random: (
            vector(random),
            vector(random) / 4,
            *random.choice([0.5, 1.5, 2.0, 3.0], 3, replace=False).tolist(),
            float(truths(random)[0]),
        ),
        "With kept = np.exp(-beta * dt), friction leaves the variance kept**2 * heat / mass. The "
        "noise must add the rest of heat / mass. Multiply it by the square root of that.",
        {
            "The mass is missing: at the same heat, a heavy particle moves more slowly.": (
                lambda v, z, beta, mass, heat, dt: jostle(v, z, beta, 1, heat, dt)
            ),
            "The heat is missing: at a heat of 0 there should be no noise.": (
                lambda v, z, beta, mass, heat, dt: jostle(v, z, beta, mass, 1, dt)
            ),
            "That is the variance that the noise must add. Multiply by its square root.": (
                lambda v, z, beta, mass, heat, dt: (
                    np.exp(-beta * dt) * v + (1 - np.exp(-2 * beta * dt)) * heat / mass * z
                )
            ),
            "Variances scale as squares: friction leaves kept**2 of it, so use 1 - kept**2.": (
                lambda v, z, beta, mass, heat, dt: (
                    np.exp(-beta * dt) * v + np.sqrt((1 - np.exp(-beta * dt)) * heat / mass) * z
                )
            ),
            "That is right only for a very short dt. Friction keeps exp(-beta * dt) of it.": (
                lambda v, z, beta, mass, heat, dt: (
                    (1 - beta * dt) * v + np.sqrt(2 * beta * heat * dt / mass) * z
                )
            ),
        },
    ),
]
