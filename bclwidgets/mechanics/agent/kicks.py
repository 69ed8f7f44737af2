"""Kernels of a life: motion between labels, and at each the exact `equations.kick`.

ẇ ← ẇ - (c₂/μ) ∂h/∂w,    W ← W + impulse · mean velocity,    h = `equations.label_loss`
"""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import ENTRY, INNER, LARGE, kernel

from ..elementary import sigmoid
from ..lanes import last, load, spread, store
from ..potentials.network import backward, forward
from ..solver.collocation import Stages
from ..solver.field import Field
from ..solver.particle import MOVING, Particle, accept, start
from ..solver.step_control import propose

SAME_TIME = 1 + 1e-12  # events this close, as a ratio, happen together

_COUNTS = ("first_weight", "end_weight", "arity", "first_label", "labels", "arrived", "due")
TASK = np.dtype([*((name, np.int64) for name in _COUNTS), ("c2", float)])
TIME, TRUTH, INPUTS = range(3)  # the columns of `Schedule.labels`
FRAMES, ENTRIES, MOMENTS = range(3)  # of `Record.counts`


class Schedule(NamedTuple):
    tasks: np.ndarray  # a record of TASK for each; `due` labels arrive in all
    labels: np.ndarray  # examples × (time or NaN, truth, inputs as the network sees them)
    rate: float
    squared: bool  # h = ½(truth - label)², or else the cross-entropy
    example: np.ndarray  # room for `forward`
    units: np.ndarray


class Record(NamedTuple):
    times: np.ndarray  # when to write down the weights
    weights: np.ndarray
    ledger: np.ndarray  # rows × (time, T, V, D, W)
    counts: np.ndarray  # rows of weights, rows of the ledger, moments with kicks
    stride: int  # the ledger shows the jump at one such moment in this many


@kernel(**INNER)
def _arrival(schedule: Schedule, k: int) -> float:
    """When the next label of task k arrives."""
    task = schedule.tasks[k]
    if task.arrived == task.due:
        return np.inf
    time = schedule.labels[task.first_label + task.arrived % task.labels, TIME]
    return (task.arrived + 1) / schedule.rate if np.isnan(time) else time


@kernel(**INNER)
def _next_arrival(schedule: Schedule) -> float:
    soonest = np.inf
    for k in range(len(schedule.tasks)):
        soonest = min(soonest, _arrival(schedule, k))
    return soonest


@kernel(**LARGE)
def _label_gradient(schedule: Schedule, k: int, position: np.ndarray, stages: Stages) -> None:
    """Take the next label of task k, and leave c₂ ∂h/∂w in the task's rows of `stages.gradient`."""
    task = schedule.tasks[k]
    label = schedule.labels[task.first_label + task.arrived % task.labels]
    task.arrived += 1
    for i in range(task.first_weight, task.end_weight):
        store(stages.position, i, spread(position[i]))
        store(stages.gradient, i, spread(0.0))
    example, units = schedule.example[: task.arity], schedule.units
    for j in range(task.arity):
        store(example, j, spread(label[INPUTS + j]))
    forward(stages.position, task.first_weight, example, units, 1)
    truth = last(sigmoid(load(units, len(units) - 1)))
    slope = task.c2 * (truth - label[TRUTH]) * (truth * (1 - truth) if schedule.squared else 1.0)
    store(units, len(units) - 1, spread(slope))
    backward(stages.position, task.first_weight, example, units, 1, stages.gradient)


@kernel(**INNER)
def _kick(schedule: Schedule, k: int, particle: Particle, stages: Stages) -> None:
    now, task = particle.state[0], schedule.tasks[k]
    _label_gradient(schedule, k, particle.position, stages)
    supplied = gained = 0.0
    for i in range(task.first_weight, task.end_weight):
        impulse, before = -stages.gradient[i, 0], particle.velocity[i]
        after = before + impulse / particle.mass[i]
        particle.velocity[i] = after
        supplied += impulse * 0.5 * (before + after)
        gained += 0.5 * particle.mass[i] * (after * after - before * before)
    now.supplied += supplied
    now.kinetic = max(now.kinetic + gained, 0.0)
    now.energy_scale = max(now.energy_scale, now.kinetic + now.dissipated)
    now.work += 10 * (task.end_weight - task.first_weight) + 100


@kernel(**INNER)
def _write_ledger(record: Record, particle: Particle) -> None:
    now, row = particle.state[0], record.ledger[record.counts[ENTRIES]]
    row[0], row[1], row[2] = now.time, now.kinetic, now.potential
    row[3], row[4] = now.dissipated, now.supplied
    record.counts[ENTRIES] += 1


@kernel(**INNER)
def _write_weights(record: Record, position: np.ndarray) -> None:
    for i in range(len(position)):
        record.weights[record.counts[FRAMES], i] = position[i]
    record.counts[FRAMES] += 1


@kernel(**ENTRY)
def integrate_life(
    field: Field,
    particle: Particle,
    stages: Stages,
    schedule: Schedule,
    record: Record,
    work: float,
) -> bool:
    """Go on for about `work`. Returns whether the life is over."""
    now, counts = particle.state[0], record.counts
    if counts[FRAMES] == 0:
        start(field, particle, stages)
    work += now.work
    arrival = _next_arrival(schedule)
    while now.status == MOVING and counts[FRAMES] < len(record.times) and now.work < work:
        present = now.time * SAME_TIME
        kicked, noted = arrival <= present, record.times[counts[FRAMES]] <= present
        if not (kicked or noted):
            stop = (np.floor(present / field.leg) + 1) * field.leg  # where the tour turns a corner
            if propose(field, particle, stages, min(arrival, record.times[counts[FRAMES]], stop)):
                accept(particle, stages)
            if now.just_kicked:
                now.step_after_kick, now.just_kicked = min(now.next_step, 1.2 * now.step), 0.0
            continue
        shown = kicked and counts[MOMENTS] % record.stride == 0
        if noted:
            _write_weights(record, particle.position)
        if noted or shown:
            _write_ledger(record, particle)
        if kicked:
            for k in range(len(schedule.tasks)):
                while _arrival(schedule, k) <= present:
                    _kick(schedule, k, particle, stages)
            arrival = _next_arrival(schedule)
            counts[MOMENTS] += 1
            # Friction makes the same short transient after every kick.
            now.next_step, now.just_kicked = now.step_after_kick or now.next_step, 1.0
        if shown:
            _write_ledger(record, particle)
    return counts[FRAMES] == len(record.times)


@kernel(**ENTRY)
def backpropagate(
    position: np.ndarray,
    rates: np.ndarray,
    stages: Stages,
    schedule: Schedule,
    record: Record,
    work: float,
) -> None:
    """For about `work`, change w by -rate × c₂ ∂h/∂w at each label."""
    while record.counts[FRAMES] < len(record.times) and work > 0:
        work -= 10 * len(position) + 100
        arrival = _next_arrival(schedule)
        if record.times[record.counts[FRAMES]] <= arrival * SAME_TIME:
            _write_weights(record, position)
            continue
        for k in range(len(schedule.tasks)):
            if _arrival(schedule, k) == arrival:
                _label_gradient(schedule, k, position, stages)
                for i in range(schedule.tasks[k].first_weight, schedule.tasks[k].end_weight):
                    position[i] -= rates[i] * stages.gradient[i, 0]
