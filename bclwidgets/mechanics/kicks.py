"""Kernels of a life: motion between labels, and an exact kick at each."""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.collocation import Stages
from bclwidgets.mechanics.elementary import tanh
from bclwidgets.mechanics.field import Field
from bclwidgets.mechanics.integrator import propose
from bclwidgets.mechanics.lanes import ENTRY, INNER, LARGE, last, spread, store
from bclwidgets.mechanics.network import backward, forward
from bclwidgets.mechanics.particle import MOVING, Particle, accept, start

SAME_TIME = 1 + 1e-12  # events this close, as a ratio, happen together

_COUNTS = ("first_weight", "end_weight", "arity", "first_label", "labels", "arrived", "due")
TASK = np.dtype([*((name, np.int64) for name in _COUNTS), ("c2", float)])


class Teacher(NamedTuple):
    tasks: np.ndarray  # a record of TASK for each; `due` labels arrive in all
    labels: np.ndarray  # examples × (time or NaN, truth, inputs as the network sees them)
    rate: float
    squared: bool  # h = ½(truth - label)², or else the cross-entropy
    example: np.ndarray  # room for `forward`
    units: np.ndarray


class Diary(NamedTuple):
    times: np.ndarray  # when to write down the weights
    weights: np.ndarray
    ledger: np.ndarray  # rows × (time, T, V, D, W)
    counts: np.ndarray  # rows of weights, rows of the ledger, moments with kicks
    stride: int  # the ledger shows the jump at one such moment in this many


@kernel(**INNER)
def _arrival(teacher: Teacher, k: int) -> float:
    """When the next label of task k arrives."""
    task = teacher.tasks[k]
    if task.arrived == task.due:
        return np.inf
    time = teacher.labels[task.first_label + task.arrived % task.labels, 0]
    return (task.arrived + 1) / teacher.rate if np.isnan(time) else time


@kernel(**INNER)
def _next_arrival(teacher: Teacher) -> float:
    soonest = np.inf
    for k in range(len(teacher.tasks)):
        soonest = min(soonest, _arrival(teacher, k))
    return soonest


@kernel(**LARGE)
def _teach(teacher: Teacher, k: int, position: np.ndarray, stages: Stages) -> None:
    """Take the next label of task k, and leave c₂ ∂h/∂w in the task's rows of `stages.gradient`."""
    task = teacher.tasks[k]
    label = teacher.labels[task.first_label + task.arrived % task.labels]
    task.arrived += 1
    for i in range(task.first_weight, task.end_weight):
        store(stages.position, i, spread(position[i]))
        store(stages.gradient, i, spread(0.0))
    example, units = teacher.example[: task.arity], teacher.units
    for j in range(task.arity):
        store(example, j, spread(label[2 + j]))
    truth = last(
        0.5 + 0.5 * tanh(0.5 * forward(stages.position, task.first_weight, example, units))
    )
    slope = task.c2 * (truth - label[1]) * (truth * (1 - truth) if teacher.squared else 1.0)
    backward(stages.position, task.first_weight, example, units, spread(slope), stages.gradient)


@kernel(**INNER)
def _kick(teacher: Teacher, k: int, particle: Particle, stages: Stages) -> None:
    """ẇ changes by -(c₂/μ) ∂h/∂w. The work supplied is the impulse times the mean velocity."""
    now, task = particle.state[0], teacher.tasks[k]
    _teach(teacher, k, particle.position, stages)
    supplied = gained = 0.0
    for i in range(task.first_weight, task.end_weight):
        impulse, before = -stages.gradient[i, 0], particle.velocity[i]
        after = before + impulse / particle.mass[i]
        particle.velocity[i] = after
        supplied += impulse * 0.5 * (before + after)
        gained += 0.5 * particle.mass[i] * (after * after - before * before)
    now.supplied += supplied
    now.kinetic = max(now.kinetic + gained, 0.0)
    now.turnover = max(now.turnover, now.kinetic + now.dissipated)
    now.work += 10 * (task.end_weight - task.first_weight) + 100


@kernel(**INNER)
def _enter(diary: Diary, particle: Particle) -> None:
    now, row = particle.state[0], diary.ledger[diary.counts[1]]
    row[0], row[1], row[2] = now.time, now.kinetic, now.potential
    row[3], row[4] = now.dissipated, now.supplied
    diary.counts[1] += 1


@kernel(**INNER)
def _write_weights(diary: Diary, position: np.ndarray) -> None:
    for i in range(len(position)):
        diary.weights[diary.counts[0], i] = position[i]
    diary.counts[0] += 1


@kernel(**ENTRY)
def live_on(
    field: Field, particle: Particle, stages: Stages, teacher: Teacher, diary: Diary, work: float
) -> bool:
    """Go on for about `work`. Returns whether the life is over."""
    now, counts = particle.state[0], diary.counts
    if counts[0] == 0:
        start(field, particle, stages)
    work += now.work
    arrival = _next_arrival(teacher)
    while now.status == MOVING and counts[0] < len(diary.times) and now.work < work:
        present = now.time * SAME_TIME
        kicked, noted = arrival <= present, diary.times[counts[0]] <= present
        if not (kicked or noted):
            stop = (np.floor(present / field.leg) + 1) * field.leg  # where the tour turns a corner
            if propose(field, particle, stages, min(arrival, diary.times[counts[0]], stop)):
                accept(particle, stages)
            if now.just_kicked:
                now.step_after_kick, now.just_kicked = min(now.next_step, 1.2 * now.step), 0.0
            continue
        shown = kicked and counts[2] % diary.stride == 0
        if noted:
            _write_weights(diary, particle.position)
        if noted or shown:
            _enter(diary, particle)
        if kicked:
            for k in range(len(teacher.tasks)):
                while _arrival(teacher, k) <= present:
                    _kick(teacher, k, particle, stages)
            arrival = _next_arrival(teacher)
            counts[2] += 1
            # Friction makes the same short transient after every kick.
            now.next_step, now.just_kicked = now.step_after_kick or now.next_step, 1.0
        if shown:
            _enter(diary, particle)
    return counts[0] == len(diary.times)


@kernel(**ENTRY)
def backpropagate(
    position: np.ndarray,
    rates: np.ndarray,
    stages: Stages,
    teacher: Teacher,
    diary: Diary,
    work: float,
) -> None:
    """For about `work`, change w by -rate × c₂ ∂h/∂w at each label."""
    while diary.counts[0] < len(diary.times) and work > 0:
        work -= 10 * len(position) + 100
        arrival = _next_arrival(teacher)
        if diary.times[diary.counts[0]] <= arrival * SAME_TIME:
            _write_weights(diary, position)
            continue
        for k in range(len(teacher.tasks)):
            if _arrival(teacher, k) == arrival:
                _teach(teacher, k, position, stages)
                for i in range(teacher.tasks[k].first_weight, teacher.tasks[k].end_weight):
                    position[i] -= rates[i] * stages.gradient[i, 0]
