"""The exercises of lesson 8: a concept as a particle."""

from math import lgamma, log

import numpy as np

from ...bridge.equations import jostle, precision_potential
from ..cases import floats
from ..exercise import Exercise

EXERCISES = [
    Exercise(
        precision_potential,
        lambda draw: (draw.signed(1).item() / 4, *draw.positives(2).tolist()),
        [
            (0.0, 2.0, 3.0),
            (0.5, 1.0, 1.0),
            (-20.0, 1e-7, 0.5),
            (-16.0, 0.5, 1e-7),
            (1e-7, 2.0, 1e7),
            (8.0, 300.0, 400.0),
            (-200.0, 2.0, 3.0),
            (120.0, 2.0, 3.0),
        ],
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
            "That has the normalising constant too. Keep only the two terms that depend on s.": (
                lambda s, k, scale: precision_potential(s, k, scale) + lgamma(k) + k * log(scale)
            ),
            "The Jacobian is upside down: multiply the density by e^s.": (
                lambda s, shape, scale: precision_potential(s, shape - 2, scale)
            ),
        },
    ),
    Exercise(
        jostle,
        lambda draw: (
            draw.signed(),
            draw.signed() / 4,
            *draw.positives(3).tolist(),
            draw.truths(1).item(),
        ),
        [
            (floats(3), floats(-1), 0.5, 1.0, 1.0, 4.0),
            (floats(0, 2, 2, 0), floats(1, 0, 0, 0), 1.0, 2.0, 3.0, 1.0),
            (floats(2, -3), floats(1, 2), 0.0, 2.0, 3.0, 0.5),
            (floats(2, -3), floats(1, 2), 0.5, 2.0, 0.0, 0.5),
            (floats(2, -3), floats(1, 2), 0.5, 2.0, 3.0, 0.0),
            (floats(0, 2e-7), floats(1, 2e-7), 0.5, 2e-7, 3e-7, 4e-7),
            (floats(0, 500), floats(1, 2), 2e-7, 300.0, 400.0, 200.0),
            (floats(2, -3), floats(1, 2), 200.0, 2.0, 3.0, 0.01),
        ],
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
