"""Independent chains, advanced in short pieces, and the means and errors that they give."""

import itertools
import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ..model.likelihood import new_scratch
from ..model.prior import SPIKE_PSEUDOCOUNT
from ..model.problem import Model
from .sweeps import BY_FEATURE, BY_OBJECT, RELEVANCE, Chain, run_sweeps
from .tuning import tune

CHAINS = 16
# An error estimated from 16 chains is itself uncertain. Widened by this factor, the 97.7% point
# of Student's t with 15 degrees of freedom over 2, two errors cover what they would if exact.
WIDENING = 1.09

# Work is counted in cells (one feature of one object, for one concept), never by the clock.
VISIT_OVERHEAD = 400  # the cost of visiting a feature, apart from its cells
EXAMPLE_WORK = 10  # an example costs about as much as so many cells
RIVAL_WORK = 2  # a visit to a pair of rivals costs about as much as so many to one feature
PIECE_WORK = 50_000_000  # between two chances to stop: about 25 ms on one core
THREADED_WORK = 3_000_000  # less than this is not worth a thread

MIN_DRAWS, MAX_DRAWS = 8, 256  # kept for each chain
MAX_STORED_NUMBERS = 2**22
START_DISTANCE = 10  # no object starts further out than this


class Estimate(NamedTuple):
    mean: np.ndarray
    error: np.ndarray


class Summary(NamedTuple):
    """What the chains say so far, in the model's own layout."""

    by_object: Estimate  # concepts × BY_OBJECT × objects
    by_feature: Estimate  # concepts × BY_FEATURE × features
    by_count: np.ndarray  # the chance of each number of precisions in the slab
    draws: dict[int, np.ndarray]  # sweep: chains × a row of the `path` of `run_sweeps`
    sweeps: int
    work: int
    seed: int

    @property
    def largest_error(self) -> float:
        """Among the quantities that lie between 0 and 1, which are all but precision."""
        return float(max(self.by_object.error.max(), self.by_feature.error[:, RELEVANCE].max()))


class Chains:
    """Sixteen chains with a random stream each, so that threads cannot change the answer.

    Whenever the number of sweeps reaches a power of four, all but the latest three quarters are
    forgotten. The warm-up so grows with the run.
    """

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.tuning, self.seed, self.sweeps = model, tune(model), seed, 0
        (n_concepts, n_features), padded = self.tuning.slabs.shape, model.columns.shape[1]
        visits = n_features + RIVAL_WORK * min(len(self.tuning.rivals), n_features)
        visit_work = n_concepts * (padded + VISIT_OVERHEAD) + EXAMPLE_WORK * len(model.examples)
        self.sweep_work = CHAINS * visits * visit_work
        streams = np.random.SeedSequence(seed).spawn(CHAINS)
        self._generators = [np.random.Generator(np.random.SFC64(stream)) for stream in streams]
        self._sums = (
            np.zeros((CHAINS, n_concepts, len(BY_OBJECT), padded)),
            np.zeros((CHAINS, n_concepts, len(BY_FEATURE), n_features)),
            np.zeros((CHAINS, n_concepts * n_features + 1)),
        )
        self._sums_to_forget = [np.zeros_like(sums) for sums in self._sums]
        self._forgotten = self._to_forget = 0
        self._chains = [self._start(k) for k in range(CHAINS)]
        self._draw_shape = n_concepts, 2 * n_features + 2
        room = MAX_STORED_NUMBERS // (CHAINS * math.prod(self._draw_shape))
        self._capacity = min(MAX_DRAWS, max(MIN_DRAWS, room))
        self._thinning = 1
        self._draws: dict[int, np.ndarray] = {}

    def _start(self, k: int) -> Chain:
        """A draw from the prior, with precisions so low that no object is far out."""
        model, generator, shape = self.model, self._generators[k], self.tuning.slabs.shape
        low, high = model.features["low"], model.features["high"]
        prototype = model.features["origin"] + model.sd * generator.standard_normal(shape)
        furthest = np.maximum(high - prototype, prototype - low) ** (1 + model.squared)
        precision = model.scale * generator.standard_gamma(model.shape, shape)
        precision = np.minimum(precision, START_DISTANCE / (shape[1] * furthest))
        spike = model.spike_probability
        if spike < 0:
            spike = generator.beta(SPIKE_PSEUDOCOUNT, SPIKE_PSEUDOCOUNT)
        precision[generator.random(shape) < spike] = 0
        by_object, by_feature, by_count = (sums[k] for sums in self._sums)
        return Chain(precision, prototype, by_object, by_feature, by_count, new_scratch(model))

    def advance(self, until: int) -> Iterator[Summary | None]:
        """Run to `until` sweeps, in pieces. One that leaves the chains level gives a summary."""
        while self.sweeps < until:
            milestone = max(4, 4 * self._to_forget)
            count = min(until, milestone) - self.sweeps
            count = max(1, min(count, PIECE_WORK // self.sweep_work))
            kept = self._make_room(count)
            draws = np.empty((len(kept), CHAINS, *self._draw_shape))
            cores = usable_cores() if count * self.sweep_work > THREADED_WORK else 1
            together = max(cores, min(CHAINS, CHAINS * PIECE_WORK // self.sweep_work))
            for first in range(0, CHAINS, together):
                if first:
                    yield None
                self._run_together(range(CHAINS)[first : first + together], count, draws, cores)
            self._draws.update(zip(kept, draws, strict=True))
            self.sweeps += count
            if self.sweeps == milestone:
                self._forget()
            yield self.summary()

    def _make_room(self, count: int) -> range:
        """Thin the stored draws so that the next `count` sweeps fit. Returns the sweeps to keep."""
        while (self.sweeps + count - self._forgotten) > self._capacity * self._thinning:
            self._thinning *= 2
        self._draws = {s: draw for s, draw in self._draws.items() if s % self._thinning == 0}
        first = self.sweeps + -self.sweeps % self._thinning
        return range(first, self.sweeps + count, self._thinning)

    def _run_together(self, chains: range, count: int, draws: np.ndarray, cores: int) -> None:
        def run(share: range) -> None:
            path = np.empty((count, *self._draw_shape))
            for k in share:
                run_sweeps(self.model, self.tuning, self._chains[k], self._generators[k], path)
                draws[:, k] = path[-self.sweeps % self._thinning :: self._thinning]

        # The pool lasts for one piece, so a run that is abandoned leaves no thread behind.
        cores = min(cores, len(chains))
        with ThreadPoolExecutor(cores) as pool:
            others = [pool.submit(run, chains[first::cores]) for first in range(1, cores)]
            run(chains[::cores])
            for other in others:
                other.result()

    def _forget(self) -> None:
        for sums, old in zip(self._sums, self._sums_to_forget, strict=True):
            sums -= old
            old[:] = sums
        self._forgotten, self._to_forget = self._to_forget, self.sweeps
        self._draws = {s: draw for s, draw in self._draws.items() if s >= self._forgotten}

    def summary(self) -> Summary:
        by_object, by_feature, by_count = self._sums
        counted = self.sweeps - self._forgotten
        return Summary(
            _estimate(by_object[..., : self.model.n_objects], counted),
            _estimate(by_feature, counted),
            by_count.mean(axis=0) / counted,
            dict(self._draws),
            self.sweeps,
            self.sweeps * self.sweep_work,
            self.seed,
        )


def usable_cores() -> int:
    """The cores that we may run on, within any container quota and any thread limit set for us."""
    from joblib import cpu_count  # 50 ms, which a first picture seldom has to wait for

    asked = [os.environ.get(name, "") for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS")]
    return min([cpu_count(), *(int(n) for n in asked if n.isdecimal() and int(n))])


def _estimate(sums: np.ndarray, counted: int) -> Estimate:
    """The error comes from how far the chains disagree, so slow mixing cannot hide from it."""
    mean = sums.mean(axis=0)
    variance = sum((chain - mean) ** 2 for chain in sums) / (CHAINS - 1)
    return Estimate(mean / counted, WIDENING * np.sqrt(variance / CHAINS) / counted)


def checkpoints() -> Iterator[int]:
    """When to look at the errors. Looking seldom gives luck few chances to end a run early."""
    yield from (4, 16, 64, 128)
    for power in itertools.count(6):
        yield from (quarters * 2**power for quarters in (4, 5, 6, 7))
