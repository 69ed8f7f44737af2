"""The potential of an agent: the cost of its broken rules at the present stimulus x(t).

V = tanh²(t/onset) Σ c₁ × weight × `equations.rule_loss`(1 - the rule's truth at x(t))
∂V/∂t = the change of the first factor + Σ ∂V/∂x ẋ
"""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import INNER, LARGE, kernel

from ..elementary import sigmoid, tanh
from ..formulas.bounds import bound_unseen, mean_over_step, range_of
from ..formulas.tape import Tape, play
from ..lanes import Lanes, if_less, load, rows, spread, store, total
from ..potentials.network import backward, forward
from ..solver.field import Field, forces, implements, unseen
from .learner import Learner
from .stimulus import Stimulus
from .tour import follow_tour


class PenaltyField(NamedTuple):
    rules: Tape
    onset: float  # the time over which the rules set in, or 0 if they hold from birth
    stimulus: Tape  # the arguments that follow a formula
    tour: np.ndarray  # the others: arguments × stops
    leg: float  # the time from one stop to the next
    atoms: np.ndarray  # atoms × (first weight, first argument, end of arguments)
    arguments: np.ndarray  # room for the inputs of every atom
    speeds: np.ndarray  # and for their rates of change
    units: np.ndarray  # atoms × (hidden + 1) × 8

    @classmethod
    def of(cls, agent: Learner, stimulus: Stimulus, c1: np.ndarray, onset: float) -> "PenaltyField":
        atoms, end = [], 0
        for task, variables in agent.rulebook.atoms:
            atoms.append((agent.slices[task].start, end, end := end + len(variables)))
        rules = agent.rulebook.tape.private()
        rules.registers[len(atoms) : len(atoms) + len(c1)] = c1[:, None]
        table = np.array(atoms, np.int64).reshape(-1, 3)
        room = rows(end), rows(end), rows(len(atoms), agent.hidden + 1)
        shown = stimulus.record(), stimulus.tour(), stimulus.leg
        return cls(rules, onset, *shown, table, *room).private()

    def private(self) -> "PenaltyField":
        stimulus = self.stimulus.private()
        stimulus.registers[0] = np.nan  # not yet played for any time
        return self._replace(
            rules=self.rules.private(),
            stimulus=stimulus,
            arguments=rows(len(self.arguments)),
            speeds=rows(len(self.speeds)),
            units=rows(*self.units.shape[:2]),
        )

    def cost(self) -> int:
        networks = (self.units.shape[1] - 1) * (12 * len(self.atoms) + 4 * len(self.arguments))
        stimulus = self.stimulus.cost() + 40 * len(self.arguments)
        return networks + self.rules.cost() + stimulus // 3


@implements(forces, PenaltyField)
@kernel(**LARGE)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    rules, onset, stimulus, tour, leg, atoms, arguments, speeds, units = field
    hidden = units.shape[1] - 1
    # Every iteration of a step asks about the same eight times.
    lapse = time - load(stimulus.registers, 0)
    if total(lapse * lapse) != 0:
        store(stimulus.registers, 0, time)
        play(stimulus.code, stimulus.registers)
        follow_tour(tour, leg, stimulus.registers[0], arguments, speeds)
        for k in range(len(arguments)):
            place, speed = stimulus.outputs[2 * k], stimulus.outputs[2 * k + 1]
            store(arguments, k, load(arguments, k) + load(stimulus.registers, place))
            store(speeds, k, load(speeds, k) + load(stimulus.registers, speed))

    for atom in range(len(atoms)):
        first, low, high = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        forward(position, first, arguments[low:high], units[atom], 1)
        store(rules.registers, atom, sigmoid(load(units[atom], hidden)))
    play(rules.code, rules.registers)

    for i in range(len(gradient)):
        store(gradient, i, spread(0.0))
    cost = load(rules.registers, rules.outputs[len(atoms)])
    strength, power = spread(1.0), spread(0.0)
    if onset > 0:
        rise = tanh(time / onset)
        strength = rise * rise
        power = cost * rise * (1.0 - strength) * (2 / onset)
    for atom in range(len(atoms)):
        first, low, high = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        truth, deltas = load(rules.registers, atom), units[atom]
        slope = strength * load(rules.registers, rules.outputs[atom]) * truth * (1.0 - truth)
        store(deltas, hidden, slope)
        backward(position, first, arguments[low:high], deltas, 1, gradient)
        for k in range(high - low):
            pull = spread(0.0)
            for unit in range(hidden):
                at = first + unit * (high - low + 2)
                through = load(position, at + k) * load(position, at + high - low + 1)
                pull += load(deltas, unit) * through
            power += pull * load(speeds, low + k)
    return strength * cost, power


@implements(unseen, PenaltyField)
@kernel(**INNER)
def _unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    """A typed stimulus may hide a pulse, or dash through the range where the networks respond."""
    stimulus, hidden, lightest = field.stimulus, 0.0, math.inf
    if not len(stimulus.code):
        return 0.0, 0.0
    bound_unseen(stimulus)
    for k in range(len(field.arguments)):
        low, high, least, _ = range_of(stimulus, stimulus.outputs[2 * k])
        pulse = load(stimulus.unseen, stimulus.outputs[2 * k])
        hidden += mean_over_step(if_less(1.0 + least, high - low, high - low, pulse))
    for i in range(len(mass)):
        lightest = min(lightest, mass[i])
    # On the networks' scale, a force changes by about c₁ as an argument changes by 1.
    c1 = field.rules.registers[len(field.atoms), 0]
    return hidden * (1 + c1) / math.sqrt(lightest), 0.0
