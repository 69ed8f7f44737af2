"""Where a concept went, and what it believed on the way."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from ..concepts import Posterior
from .landscape import ConceptLandscape
from .langevin import Bath, Record

WARM_UP = 0.1  # the share of the time so far that averages leave out, to forget the start
BATCHES = 20
GAP_TIMES = 60


class ConceptRun:
    """The motion of a concept so far. Its averages are over time, without the first tenth.

    time: dense at first, where the motion can be followed, and then evenly spread.
    position: times × 2 × features, as `landscape` takes it.
    progress: from 0 to 1, where 1 means that the run has ended.
    """

    def __init__(self, landscape: ConceptLandscape, bath: Bath, record: Record, rows: int) -> None:
        self._record = Record(*(column[:rows] for column in record))
        self.landscape, self.time, self.position = landscape, *self._record[:2]
        self.beta, self.mass, self.heat = bath.beta, bath.mass, bath.heat
        self.duration = float(record.time[-1])
        self.progress = float(self.time[-1] / self.duration)

    @cached_property
    def inness(self) -> pd.Series:
        """Each object's mean in-ness. At heat 1 it tends to the posterior mean."""
        return self._by_object(self._mean(self._record.inness_sum, *self._span(self.time[-1])))

    @cached_property
    def error(self) -> pd.Series:
        """The standard error of `inness`, from the scatter among stretches of the run."""
        first, last = self._span(self.time[-1])
        marks = np.linspace(self.time[first], self.time[last], BATCHES + 1)
        edges = np.unique(np.searchsorted(self.time, marks))
        means = [self._mean(self._record.inness_sum, *span) for span in pairwise(edges)]
        if len(means) < 2:
            return self._by_object(np.ones_like(means[0]))
        return self._by_object(np.std(means, axis=0, ddof=1) / np.sqrt(len(means)))

    @cached_property
    def temperature(self) -> float:
        """The mean of μv² for one coordinate. Equipartition makes it equal to the heat."""
        kinetic = self._mean(self._record.kinetic_sum, *self._span(self.time[-1]))
        return float(2 * kinetic / self.position[0].size)

    @cached_property
    def momentary_inness(self) -> pd.DataFrame:
        """In-ness under the one concept that the particle is at each time. Times × objects."""
        return self._by_time(np.minimum(self._record.inness, 1), self.landscape.objects.index)

    @cached_property
    def prototype(self) -> pd.DataFrame:
        """Times × features, in the table's own units."""
        units = self.landscape.units
        values = units.to_table(self.position[:, 0], np.flatnonzero(units.used))
        return self._by_time(values, self.landscape.features)

    @cached_property
    def precision(self) -> pd.DataFrame:
        """Times × features, per standard deviation of the rescaled feature."""
        return self._by_time(np.exp(self.position[:, 1]), self.landscape.features)

    @cached_property
    def energy(self) -> pd.DataFrame:
        values = np.column_stack([self._record.kinetic, self._record.potential])
        return self._by_time(values, pd.Index(["kinetic", "potential"]))

    def gap(self, posterior: Posterior) -> float:
        """The largest difference, over the objects, between `inness` and the posterior's."""
        return float(np.abs(self.inness.to_numpy() - self._sampled_inness(posterior)).max())

    def gaps(self, posterior: Posterior) -> pd.Series:
        """What `gap` was at earlier times, evenly spaced on a log scale."""
        marks = np.geomspace(self.time[1], self.time[-1], GAP_TIMES)
        times = self.time[np.unique(np.searchsorted(self.time[:-1], marks))]
        means = [self._mean(self._record.inness_sum, *self._span(time)) for time in times]
        gaps = np.abs(means - self._sampled_inness(posterior)).max(axis=1)
        return pd.Series(gaps, pd.Index(times, name="time"), name="gap")

    def __repr__(self) -> str:
        return f"<ConceptRun to t = {self.time[-1]:g} at heat {self.heat:g}>"

    def _span(self, time: float) -> tuple[int, int]:
        """The rows between which the average up to `time` is taken."""
        first, last = np.searchsorted(self.time, [WARM_UP * time, time], side="right") - 1
        return int(first), int(last)

    def _mean(self, sums: np.ndarray, first: int, last: int) -> np.ndarray:
        return sums[first + 1 : last + 1].sum(axis=0) / (self.time[last] - self.time[first])

    def _sampled_inness(self, posterior: Posterior) -> np.ndarray:
        names = self.landscape.objects.index
        if isinstance(posterior, Posterior) and posterior.objects.index.equals(names):
            for concept, examples in posterior.examples.items():
                if sorted(examples) == sorted(self.landscape.examples):
                    return posterior.inness[concept].to_numpy()
        raise ValueError("Give what learn_concepts returns for the same objects and examples.")

    def _by_object(self, values: np.ndarray) -> pd.Series:
        return pd.Series(np.minimum(values, 1), self.landscape.objects.index)

    def _by_time(self, values: np.ndarray, columns: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(self.time, name="time"), columns)
