"""Letting a concept go on its landscape: all at once, or in short pieces."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, whole_number
from .forces import empty_field
from .landscape import BRIDGE_PRIOR, ConceptLandscape
from .langevin import Bath, Particle, Record, advance
from .run import ConceptRun
from bclwidgets.concepts import Prior
from bclwidgets.concepts.model.examples import Examples
from bclwidgets.mechanics.checks import non_negative, positive

START = (-2.0, -3.0)  # a vague concept, well to one side
DURATION = 100_000.0
MAX_HEAT = 100.0
OPENING = 50.0  # the time that is recorded densely
OPENING_ROWS = 501
LATER_ROWS = 800
STRIDE = 0.35  # the longest step for one feature, in radians of the fastest oscillation
RELAXATIONS = 50  # a cold particle gets so many before it may be called at rest

# Work is counted in cells, not timed, so that a run ends in the same way on every machine.
PIECE_WORK = 5_000_000  # about 5 ms
MAX_WORK = 3 * 10**11  # a few minutes
PATIENCE = 100  # pieces before the pace is judged, since a run may start on a steep wall


def simulate_concept(
    objects: pd.DataFrame,
    examples: Examples | Iterable[object],
    *,
    beta: float = 0.5,
    mass: float = 1.0,
    heat: float = 1.0,
    duration: float = DURATION,
    start: ArrayLike = START,
    prior: Prior = BRIDGE_PRIOR,
    seed: int = 0,
) -> ConceptRun:
    """Follow μ dv = -(βμv + ∇V) dt + √(2βμΘ) dB from rest, where V = -log posterior.

    At `heat` Θ = 0 the concept settles in a minimum of V. At 1 it samples the posterior.
    `start` is (m, log τ): two numbers, or two rows with a number for each feature.
    """
    pieces = simulate_concept_in_pieces(
        ConceptLandscape(objects, examples, prior),
        beta=beta,
        mass=mass,
        heat=heat,
        duration=duration,
        start=start,
        seed=seed,
    )
    return deque(filter(None, pieces), maxlen=1).pop()


def simulate_concept_in_pieces(
    landscape: ConceptLandscape,
    *,
    beta: float,
    mass: float,
    heat: float,
    duration: float,
    start: ArrayLike,
    seed: int,
) -> Iterator[ConceptRun | None]:
    """The run so far, every few milliseconds, or None if it has not grown. The last is whole."""
    beta, mass = non_negative("beta", beta), positive("mass", mass)
    heat, duration = (
        number("heat", heat, at_least=0, at_most=MAX_HEAT),
        positive("duration", duration),
    )
    position = landscape.checked("start", start)
    if position.ndim > 2:
        raise ValueError(f"start must be one position, not an array of shape {position.shape}.")
    generator = np.random.default_rng(whole_number("seed", seed))
    # A step across a crease adds a false heat, which grows as the step's square. Steps are shorter
    # where there is little friction to carry it off, or little true heat to hide it.
    cooling = min(1.0, (beta + 0.01 / duration) * math.sqrt(mass))
    stride = STRIDE * math.sqrt(mass * cooling) * min(1.0, heat + 0.001) ** (1 / 3)
    # Among several features the stiffest sets the step, so that most have finer steps than needed.
    stride *= min(2.0, math.sqrt(len(landscape.features)))
    bath = Bath(beta, mass, heat, stride)
    return _pieces(landscape, bath, position, _blank_record(landscape, duration), generator)


def _blank_record(landscape: ConceptLandscape, duration: float) -> Record:
    opening = np.linspace(0, min(OPENING, duration), OPENING_ROWS)
    later = np.linspace(0, duration, LATER_ROWS + 1)
    time = np.r_[opening, later[later > opening[-1]]]
    by_object = len(time), len(landscape.objects)
    return Record(
        time=time,
        position=np.zeros((len(time), 2, len(landscape.features))),
        kinetic=np.zeros(len(time)),
        potential=np.zeros(len(time)),
        inness=np.zeros(by_object, np.float32),
        kinetic_sum=np.zeros(len(time)),
        inness_sum=np.zeros(by_object),
    )


def _pieces(
    landscape: ConceptLandscape,
    bath: Bath,
    position: np.ndarray,
    record: Record,
    generator: np.random.Generator,
) -> Iterator[ConceptRun | None]:
    model, duration = landscape.model, record.time[-1]
    particle, field = Particle(position, np.zeros_like(position), np.zeros(1)), empty_field(model)
    features, width = model.columns.shape
    step_work = (features + 2) * (width + 64) + 4 * len(model.examples)
    noise, rows = np.zeros((max(1, PIECE_WORK // step_work), *position.shape)), 0
    for piece in itertools.count(1):
        if bath.heat:
            generator.standard_normal(out=noise)
        before, rows = rows, advance(model, bath, particle, field, noise, record, rows)
        if rows > before and _is_at_rest(bath, record, rows):
            rows = _stay(record, rows)
        yield ConceptRun(landscape, bath, record, rows) if rows > max(before, 1) else None
        if rows == len(record.time):
            return
        within_reach = particle.time[0] * MAX_WORK / (piece * PIECE_WORK)
        if piece >= PATIENCE and not within_reach >= duration:
            raise ValueError(
                f"This run needs too many steps: a few minutes would take it to about t = "
                f"{within_reach:.2g}, of {duration:g}. Shorten the duration, or raise the mass or "
                "the friction. Many examples and high precisions also make the steps short."
            )


def _is_at_rest(bath: Bath, record: Record, rows: int) -> bool:
    """Cold, energy can only fall. Once it has stopped falling, any motion left is the steps'."""
    if bath.heat or not bath.beta:
        return False
    time, energy = record.time[:rows], record.kinetic[:rows] + record.potential[:rows]
    ringing, creeping = 1 / bath.beta, bath.beta * bath.mass
    halfway = np.searchsorted(time, time[-1] / 2, side="right") - 1
    return time[-1] >= RELAXATIONS * max(ringing, creeping) and energy[-1] > energy[halfway] - 1e-4


def _stay(record: Record, rows: int) -> int:
    """Fill the rest of the record with the particle where it is."""
    for column in (record.position, record.potential, record.inness):
        column[rows:] = column[rows - 1]
    record.kinetic_sum[rows:] = 0
    record.inness_sum[rows:] = np.diff(record.time)[rows - 1 :, None] * record.inness[rows - 1]
    return len(record.time)
