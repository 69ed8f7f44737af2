"""A concept's posterior as a landscape."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arguments import number
from ..concepts import Prior
from ..concepts.model.examples import Examples, names_concepts
from ..concepts.model.problem import make_problem
from ..mechanics.checks import finite_array
from .forces import evaluate, new_forces

BRIDGE_PRIOR = Prior(spike_probability=0)
MAX_OBJECTS = 5_000
MAX_FEATURES = 100
REACH = 50.0  # of m and of log τ; the distances stay far inside float32

# Each setting of the prior that is fixed here, with its value and the reason.
FIXED = {
    "spike_probability": (0, "the spike is at log τ = -∞, where no particle can go"),
    "standardize": (True, "one mass suits every feature only if they share a unit"),
}


class ConceptLandscape:
    """V = -log posterior of one concept, up to a constant. Call it on positions.

    A position is 2 × features: the prototype m, in the standardised features that `units` maps
    to, and then log τ. `examples` is a list of names, or one concept as `learn_concepts` takes it.
    """

    def __init__(
        self,
        objects: pd.DataFrame,
        examples: Examples | Iterable[object],
        prior: Prior = BRIDGE_PRIOR,
    ) -> None:
        named: Any = examples if names_concepts(examples) else {"concept": examples}
        if len(named) > 1:
            raise ValueError(f"A particle is one concept, not {len(named)}. Give one at a time.")
        problem = make_problem(objects, named, prior)
        self.objects, checked, self.prior, self.units, self.model = problem
        (self.examples,) = checked.values()
        self.features = self.objects.columns[self.units.used]
        for name, (value, reason) in FIXED.items():
            if getattr(prior, name) != value:
                raise ValueError(f"The prior must have {name}={value!r}: {reason}.")
        if len(self.objects) > MAX_OBJECTS or len(self.features) > MAX_FEATURES:
            raise ValueError(
                f"A particle can take {MAX_OBJECTS:,} objects and {MAX_FEATURES} features, not "
                f"{len(self.objects):,} and {len(self.features):,}. Use a part of the table, or "
                "learn_concepts."
            )

    @property
    def example_values(self) -> np.ndarray:
        """Examples × features, in the units of m."""
        return self.model.columns[:, self.model.examples].T

    def __call__(self, position: ArrayLike) -> np.ndarray:
        return self._evaluate(position)[0]

    def gradient(self, position: ArrayLike) -> np.ndarray:
        """∇V, in the shape of `position`. On a crease it is the mean of the two sides'."""
        return self._evaluate(position)[1]

    def checked(self, name: str, position: object) -> np.ndarray:
        """`position` as an array whose last axes are 2 × features."""
        array, count = finite_array(name, position), len(self.features)
        if array.shape == (2,):
            array = np.repeat(array[:, None], count, axis=1)
        if array.shape[-2:] != (2, count):
            raise ValueError(
                f"{name} must be (m, log τ): two numbers, or two rows with a number for each of "
                f"the {count} features. Its shape is {array.shape}."
            )
        number(f"The size of m and log τ in {name}", np.abs(array).max(initial=0), at_most=REACH)
        return array

    def __repr__(self) -> str:
        return f"<ConceptLandscape over {2 * len(self.features)} coordinates>"

    def _evaluate(self, position: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        array = self.checked("position", position)
        positions = array.reshape(-1, *array.shape[-2:])
        heights, slopes = np.empty(len(positions)), np.empty_like(positions)
        evaluate(self.model, positions, new_forces(self.model), heights, slopes)
        return heights.reshape(array.shape[:-2])[()], slopes.reshape(array.shape)
