"""Small problems that quadrature can solve, shared by the tests and the calibration benchmark."""

import numpy as np
import pandas as pd

from bclwidgets.concepts import Prior, learn_concepts
from bclwidgets.scaling import fit_warp
from bclwidgets.tables import load_objects
from tests.concepts.quadrature import exact_posterior

LINE = pd.DataFrame({"x": [-1.6, -0.9, -0.2, 0.3, 0.5, 0.8, 2.1]}).rename(index=str)
PLANE = LINE.assign(y=[0.4, -1.2, 1.5, -0.3, 0.1, -0.6, 0.9])
EXAMPLES = [3, 4, 5, 4]

# Either feature alone singles out the examples, and the prototype may lie on or beyond them.
RIVALS = pd.DataFrame(
    {"x": [2.0, 2.1, 1.9, 0.0, -0.3, 0.2, 2.0, 0.1], "y": [2.0, 1.9, 2.1, 0.1, 0.0, -0.2, 0.0, 2.0]}
).rename(index=str)

# name: (objects, rows of the examples, prior)
CALIBRATION = {
    "easy": (LINE, EXAMPLES, Prior()),
    "rival features": (RIVALS, [0, 1, 2], Prior(0.9, 2, 2)),
    "two prototypes": (LINE, [0, 0, 6, 6], Prior(0.0, 20, 0.1, 3)),
    "on and off the floor": (LINE, EXAMPLES, Prior(0.2, 2, 6, 8, floor=1e-13)),
}


TINY = ["bee", "spider", "butterfly", "newt", "snail"]


def in_grams():
    """The animals, with their mass as a user would bring it."""
    animals = load_objects("animals").rename(columns={"log10_kg": "mass"})
    return animals.assign(mass=1000 * 10 ** animals["mass"])


def warped(points):
    """`points` after the warps that a few random values may need, as the statement has none."""
    warps = [fit_warp(column) or np.positive for column in points.T]
    return np.column_stack([warp(column) for warp, column in zip(warps, points.T, strict=True)])


def worst_gap(posterior, exact):
    """The largest difference from quadrature among the quantities that lie between 0 and 1."""
    names = ["inness", "raw_inness", "predictive", "relevance", "spike_probability"]
    return max(np.abs(np.ravel(getattr(posterior, name)) - exact[name]).max() for name in names)


def standard_scores(case, seeds, tolerance, grid=None):
    """(in-ness - truth) / error, seeds × objects."""
    objects, examples, prior = CALIBRATION[case]
    truth = exact_posterior(objects, examples, prior, grid)["inness"]
    runs = (
        learn_concepts(objects, {"c": examples}, prior=prior, tolerance=tolerance, seed=seed)
        for seed in range(seeds)
    )
    return np.array([(np.ravel(run.inness) - truth) / np.ravel(run.error) for run in runs])
