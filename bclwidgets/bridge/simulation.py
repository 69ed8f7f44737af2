"""Letting a concept go on its landscape: all at once, or in short pieces."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..arguments import number, whole_number
from ..concepts import Prior
from ..concepts.model.examples import Examples
from ..mechanics.checks import non_negative, positive
from ..pieces import Pieces, finish
from .forces import new_forces
from .landscape import BRIDGE_PRIOR, ConceptLandscape
from .langevin import Bath, Record, State, advance
from .run import ConceptRun

START = (-2.0, -3.0)  # a broad concept, well to one side
DURATION = 100_000.0
MAX_HEAT = 100.0
OPENING = 50.0  # the time that is recorded densely
OPENING_ROWS = 501
LATER_ROWS = 800
LONGEST_STEP = 0.35  # for one feature, in radians of the fastest oscillation
RELAXATIONS = 50  # a cold particle gets so many before it may be called at rest
REST_ENERGY = 1e-4  # and may have lost only so much in the later half of its run
LEAST_DAMPING, LEAST_HEAT = 0.01, 0.001  # keep steps from vanishing with the friction or the heat

# Work is counted in cells, not timed, so that a run ends in the same way on every machine.
PIECE_WORK = 5_000_000  # about 5 ms
MAX_WORK = 3 * 10**11  # a few minutes
OBJECT_PASSES, PASS_OVERHEAD, EXAMPLE_WORK = 2, 64, 4  # a step's cost, beside its features' cells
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
    landscape = ConceptLandscape(objects, examples, prior)
    return finish(simulate_concept_in_pieces(landscape, beta, mass, heat, duration, start, seed))


def simulate_concept_in_pieces(
    landscape: ConceptLandscape,
    beta: float,
    mass: float,
    heat: float,
    duration: float,
    start: ArrayLike,
    seed: int,
) -> Pieces[ConceptRun]:
    """The run so far, every few milliseconds, or None if it has not grown. The last is whole."""
    beta, mass = non_negative("beta", beta), positive("mass", mass)
    heat = number("heat", heat, at_least=0, at_most=MAX_HEAT)
    duration = positive("duration", duration)
    position = landscape.checked("start", start)
    if position.ndim > 2:
        raise ValueError(f"start must be one position, not an array of shape {position.shape}.")
    generator = np.random.default_rng(whole_number("seed", seed))
    # A step across a crease adds a false heat, which grows as the step's square. Steps are shorter
    # where there is little friction to carry it off, or little true heat to hide it.
    cooling = min(1.0, (beta + LEAST_DAMPING / duration) * math.sqrt(mass))
    step = LONGEST_STEP * math.sqrt(mass * cooling) * min(1.0, heat + LEAST_HEAT) ** (1 / 3)
    # Among several features the stiffest sets the step, so that most have finer steps than needed.
    step *= min(2.0, math.sqrt(len(landscape.features)))
    state = State(position, np.zeros_like(position), np.zeros(1), new_forces(landscape.model))
    return _pieces(landscape, Bath(beta, mass, heat, step), state, duration, generator)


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
    landscape: ConceptLandscape, bath: Bath, state: State, duration: float, generator: Generator
) -> Pieces[ConceptRun]:
    model, record = landscape.model, _blank_record(landscape, duration)
    features, width = model.columns.shape
    passes, n_examples = features + OBJECT_PASSES, len(model.examples)
    step_work = passes * (width + PASS_OVERHEAD) + EXAMPLE_WORK * n_examples
    noise, rows = np.zeros((max(1, PIECE_WORK // step_work), *state.position.shape)), 0
    for piece in itertools.count(1):
        if bath.heat:
            generator.standard_normal(out=noise)
        before, rows = rows, advance(model, bath, state, noise, record, rows)
        if rows > before and _is_at_rest(bath, record, rows):
            rows = _stay(record, rows)
        run = ConceptRun(landscape, bath, record, rows) if rows > max(before, 1) else None
        yield run
        if run and rows == len(record.time):
            return run
        within_reach = state.time[0] * MAX_WORK / (piece * PIECE_WORK)
        if piece >= PATIENCE and not within_reach >= duration:
            break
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
    waited = time[-1] >= RELAXATIONS * max(ringing, creeping)
    return waited and energy[-1] > energy[halfway] - REST_ENERGY


def _stay(record: Record, rows: int) -> int:
    """Fill the rest of the record with the particle where it is."""
    for column in (record.position, record.potential, record.inness):
        column[rows:] = column[rows - 1]
    record.kinetic_sum[rows:] = 0
    record.inness_sum[rows:] = np.diff(record.time)[rows - 1 :, None] * record.inness[rows - 1]
    return len(record.time)
