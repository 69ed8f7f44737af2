"""What the learner believes before it sees an example."""

import dataclasses
import math

from ...arguments import number, one_of, whole_number

DISTANCES = ("city-block", "squared")
SAMPLINGS = ("strong", "weak")

# A learned spike probability is Beta(2, 2) beforehand.
SPIKE_PSEUDOCOUNT = 2.0


@dataclasses.dataclass(frozen=True)
class Prior:
    """The settings of the model. The defaults suit any table, whatever its units.

    spike_probability: the chance that a concept ignores a feature; None learns it.
    precision_shape, precision_scale: the Gamma slab of a feature that is not ignored. A scale
        of None is chosen from the number of features; `resolved` shows the choice.
    prototype_sd: the spread of each coordinate of the prototype around 0.
    floor: a constant added to every object's in-ness.
    standardize: whether features are first given mean 0 and standard deviation 1, after any
        strong skew is undone and outliers are drawn in.
    distance: "city-block" or "squared".
    sampling: "strong" if examples are drawn from the concept, "weak" if they are picked with
        no regard to it and then turn out to belong.
    """

    spike_probability: float | None = None
    precision_shape: float = 0.3
    precision_scale: float | None = None
    prototype_sd: float = 2.0
    floor: float = 0.0
    standardize: bool = True
    distance: str = "city-block"
    sampling: str = "strong"

    def __post_init__(self) -> None:
        if self.spike_probability is not None:
            number("spike_probability", self.spike_probability, at_least=0, at_most=1)
        number("precision_shape", self.precision_shape, at_least=0.05, at_most=1e3)
        if self.precision_scale is not None:
            number("precision_scale", self.precision_scale, at_least=1e-9, at_most=1e6)
        number("prototype_sd", self.prototype_sd, at_least=1e-6, at_most=1e9)
        number("floor", self.floor, at_least=0, at_most=1)
        if self.standardize not in (True, False):
            raise ValueError(f"standardize must be True or False, not {self.standardize!r}.")
        one_of("distance", self.distance, DISTANCES)
        one_of("sampling", self.sampling, SAMPLINGS)

    def resolved(self, n_features: int) -> "Prior":
        """This prior with its precision scale filled in for so many varying features."""
        return dataclasses.replace(self, precision_scale=self.slab_scale(n_features))

    def slab_scale(self, n_features: int) -> float:
        """The precision scale in force for so many varying features."""
        n_features = whole_number("n_features", n_features, at_least=1)
        if self.precision_scale is not None:
            return self.precision_scale
        # Past about 30 features, chance agreements among a few examples would add up to a concept
        # that holds nothing else, so the scale falls as the noise in the distance grows.
        return min(1.5, 8 / math.sqrt(n_features))


PUBLISHED_PRIOR = Prior(
    precision_shape=0.6, precision_scale=12, prototype_sd=8, floor=1e-13, standardize=False
)
