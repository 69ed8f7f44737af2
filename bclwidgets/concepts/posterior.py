"""What was learned: the tables that students read and the arrays that labs draw."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arguments import one_of
from .analyses import diagnostics, explanations, retrieval
from .analyses.equations import mean_spike_probability
from .model.examples import object_name
from .model.problem import Problem
from .sampler.chains import Summary
from .sampler.draws import Draws, unpack_draws
from .sampler.sweeps import INNESS, PRECISION, PREDICTIVE, RAW_INNESS, RELEVANCE


class Posterior:
    """Posterior means with their Monte Carlo errors. Each table is built when first asked for.

    objects, examples, prior: what it was learned from; the prior is resolved.
    units: how each feature was rescaled.
    converged: whether the run ended with every standard error within `tolerance`.
    progress: from 0 to 1, where 1 means that the run has ended.
    sweeps, work: how long each chain has run, and the cost of them all, counted in cells.
    """

    def __init__(
        self, problem: Problem, summary: Summary, tolerance: float, converged: bool, progress: float
    ) -> None:
        self._problem, self._summary = problem, summary
        self.objects, self.examples, self.prior = problem.objects, problem.examples, problem.prior
        self.units = problem.units
        self.tolerance, self.converged, self.progress = tolerance, converged, progress
        self.sweeps, self.work = summary.sweeps, summary.work
        self.largest_error = summary.largest_error

    @cached_property
    def inness(self) -> pd.DataFrame:
        """How good a member each object is, where the best is 1. Objects × concepts."""
        return self._by_object(INNESS, at_most=1)

    @cached_property
    def raw_inness(self) -> pd.DataFrame:
        """In-ness before it is divided by the best object's."""
        return self._by_object(RAW_INNESS)

    @cached_property
    def predictive(self) -> pd.DataFrame:
        """Each object's share of all in-ness: under strong sampling, its chance to come next."""
        return self._by_object(PREDICTIVE)

    @cached_property
    def relevance(self) -> pd.DataFrame:
        """The chance that a feature matters; 0 if it never varies. Features × concepts."""
        return self._by_feature(RELEVANCE, at_most=1)

    @cached_property
    def precision(self) -> pd.DataFrame:
        """How sharply a feature matters: per unit of it, as rescaled by `units`."""
        return self._by_feature(PRECISION)

    # The Monte Carlo standard errors of those five tables.
    error = cached_property(lambda self: self._by_object(INNESS, error=True))
    raw_error = cached_property(lambda self: self._by_object(RAW_INNESS, error=True))
    predictive_error = cached_property(lambda self: self._by_object(PREDICTIVE, error=True))
    relevance_error = cached_property(lambda self: self._by_feature(RELEVANCE, error=True))
    precision_error = cached_property(lambda self: self._by_feature(PRECISION, error=True))

    @cached_property
    def spike_probability(self) -> float:
        """The posterior mean of the chance that a feature is ignored, or its fixed value."""
        if self.prior.spike_probability is not None:
            return float(self.prior.spike_probability)
        used: Any = np.arange(len(self._summary.by_count))
        return float(self._summary.by_count @ mean_spike_probability(used[::-1], used))

    @cached_property
    def draws(self) -> Draws:
        """Evenly thinned draws of the parameters, at most 256 for each chain."""
        return unpack_draws(self._problem, self._summary)

    @cached_property
    def on_floor(self) -> pd.Series:
        """By concept, the chance that the floor outweighs every object's exp(-distance)."""
        sunk = self.draws.least_distance > self._problem.model.floor_distance
        return pd.Series(sunk.mean(axis=(0, 1)), list(self.examples), name="on the floor")

    @property
    def status(self) -> str:
        """One sentence on how far the answer can be trusted."""
        error = f"the largest standard error is {self.largest_error:.2g}"
        if self.converged:
            return f"Converged: {error}, within the tolerance of {self.tolerance:g}."
        if self.progress < 1:
            return f"Still sampling: {error}."
        return (
            f"Not converged after {self.sweeps:,} sweeps: {error}, and the tolerance is "
            f"{self.tolerance:g}. Raise max_sweeps or the tolerance."
        )

    def inness_on_plane(
        self, concept: str, x_feature: str, y_feature: str, x: ArrayLike, y: ArrayLike
    ) -> np.ndarray:
        """In-ness, len(y) × len(x), on a grid in the table's units, judged on two features alone.

        The other features are left out, for the grid and for the best object alike.
        """
        features = self._feature(x_feature), self._feature(y_feature)
        return explanations.plane(self._problem, self.draws, self._concept(concept), features, x, y)

    def why(self, name: str, concept: str) -> pd.Series:
        """How much further out each feature puts an object than it puts the average example.

        One unit divides in-ness by e. A negative value speaks for the object.
        """
        row = self.objects.index.get_indexer(pd.Index([object_name(name, self.objects.index)]))[0]
        excess = explanations.excess(self._problem, self.draws, self._concept(concept), int(row))
        return pd.Series(excess, self.objects.columns, name=str(name))

    def precision_distribution(self, concept: str) -> explanations.SpikeAndSlab:
        """Every precision as a spike and a slab, prior beside posterior, on shared bins."""
        c = self._concept(concept)
        relevance = self.relevance.to_numpy()[:, c]
        return explanations.spike_and_slab(self._problem, self.draws.precision[:, :, c], relevance)

    def spike_distribution(self) -> explanations.SpikeDensity | None:
        """The prior and posterior density of the spike probability, or None if it was fixed."""
        if self.prior.spike_probability is not None:
            return None
        return explanations.spike_density(self._summary.by_count)

    def traces(self, concept: str) -> dict[str, np.ndarray]:
        """Named quantities, each chains × draws, at the sweeps in `draws.sweep`."""
        return diagnostics.traces(self._problem, self.draws, self._concept(concept))

    @cached_property
    def diagnostics(self) -> pd.DataFrame:
        """`r_hat` and `effective_draws` of every trace, indexed by concept and quantity."""
        tables = {concept: diagnostics.judge(self.traces(concept)) for concept in self.examples}
        return pd.concat(tables, names=["concept", "quantity"])

    @property
    def verdict(self) -> str:
        """What the diagnostics say, in words."""
        return diagnostics.verdict(self.diagnostics)

    def score(self, labels: pd.Series | Mapping[str, object]) -> pd.DataFrame:
        """How well in-ness ranks each concept's unseen members, by labels that were held back.

        The members are the objects with the commonest label among the concept's examples.
        """
        return retrieval.score(self.inness, self.examples, labels)

    def to_frame(self) -> pd.DataFrame:
        """One row for each concept and object, best members first."""
        columns = ["inness", "error", "raw_inness", "raw_error", "predictive", "predictive_error"]
        tables = {
            concept: pd.DataFrame(
                {"example": self.objects.index.isin(names)}
                | {column: getattr(self, column)[concept] for column in columns}
            ).sort_values("inness", ascending=False, kind="stable")
            for concept, names in self.examples.items()
        }
        return pd.concat(tables, names=["concept", "object"]).reset_index()

    def to_arviz(self) -> Any:
        """The draws as ArviZ's InferenceData or, from ArviZ 1.0, its DataTree."""
        return diagnostics.to_arviz(self._problem, self.draws)

    def __repr__(self) -> str:
        state = "converged" if self.converged else "not converged"
        concepts = ", ".join([*list(self.examples)[:5], *["…"] * (len(self.examples) > 5)])
        n_objects, n_features = self.objects.shape
        return (
            f"<Posterior of {concepts}: {n_objects:,} objects × {n_features:,} features, {state}>"
        )

    def _concept(self, concept: str) -> int:
        return list(self.examples).index(one_of("concept", str(concept), self.examples))

    def _feature(self, feature: str) -> int:
        features = [str(column) for column in self.objects.columns]
        return features.index(one_of("feature", str(feature), features))

    def _by_object(self, row: int, error: bool = False, at_most: float = np.inf) -> pd.DataFrame:
        values = getattr(self._summary.by_object, "error" if error else "mean")[:, row]
        return pd.DataFrame(values.T.clip(0, at_most), self.objects.index, list(self.examples))

    def _by_feature(self, row: int, error: bool = False, at_most: float = np.inf) -> pd.DataFrame:
        values = getattr(self._summary.by_feature, "error" if error else "mean")[:, row]
        table = np.zeros((self.objects.shape[1], len(self.examples)))
        table[self.units.used] = values.T.clip(0, at_most)
        return pd.DataFrame(table, self.objects.columns, list(self.examples))
