"""The potential of an agent: the cost of its broken rules at the present stimulus."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.elementary import tanh
from bclwidgets.mechanics.field import Field, forces_of
from bclwidgets.mechanics.lanes import LARGE, Lanes, load, rows, spread, store, total
from bclwidgets.mechanics.network import backward, forward
from bclwidgets.mechanics.rules import Rulebook
from bclwidgets.mechanics.tape import Tape, play


class PenaltyField(NamedTuple):
    rules: Tape
    stimulus: Tape
    atoms: np.ndarray  # atoms × (first weight, first argument, end of arguments)
    arguments: np.ndarray  # room for the inputs of every atom
    units: np.ndarray  # atoms × hidden × 8

    @classmethod
    def of(
        cls, rulebook: Rulebook, stimulus: Tape, slices: Mapping[str, slice], hidden: int, c1: float
    ) -> "PenaltyField":
        atoms, end = [], 0
        for task, variables in rulebook.atoms:
            atoms.append((slices[task].start, end, end := end + len(variables)))
        rules = rulebook.tape.private()
        rules.registers[len(atoms)] = c1
        stimulus.registers[0] = np.nan  # not yet played for any time
        table = np.array(atoms, np.int64).reshape(-1, 3)
        return cls(rules, stimulus, table, rows(end), rows(len(atoms), hidden))

    def private(self) -> "PenaltyField":
        room = rows(len(self.arguments)), rows(*self.units.shape[:2])
        return PenaltyField(self.rules.private(), self.stimulus.private(), self.atoms, *room)

    def cost(self) -> int:
        networks = self.units.shape[1] * (12 * len(self.atoms) + 4 * len(self.arguments))
        return networks + self.rules.cost() + self.stimulus.cost() // 3


@forces_of(PenaltyField)
@kernel(**LARGE)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    rules, stimulus, atoms, arguments, units = field
    # Every iteration of a step asks about the same eight times.
    lapse = time - load(stimulus.registers, 0)
    if total(lapse * lapse) != 0:
        store(stimulus.registers, 0, time)
        play(stimulus.code, stimulus.registers)
    for k in range(len(arguments)):
        store(arguments, k, load(stimulus.registers, stimulus.outputs[2 * k]))

    for atom in range(len(atoms)):
        first, low, high = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        logit = forward(position, first, arguments[low:high], units[atom])
        store(rules.registers, atom, 0.5 + 0.5 * tanh(0.5 * logit))
    play(rules.code, rules.registers)

    for i in range(len(gradient)):
        store(gradient, i, spread(0.0))
    power = spread(0.0)
    for atom in range(len(atoms)):
        first, low, high = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        truth, blames = load(rules.registers, atom), units[atom]
        slope = load(rules.registers, rules.outputs[atom]) * truth * (1.0 - truth)
        backward(position, first, arguments[low:high], blames, slope, gradient)
        for k in range(high - low):  # ∂V/∂t = Σ ∂V/∂x ẋ
            pull = spread(0.0)
            for unit in range(len(blames)):
                pull += load(blames, unit) * load(position, first + unit * (high - low + 2) + k)
            power += pull * load(stimulus.registers, stimulus.outputs[2 * (low + k) + 1])
    return load(rules.registers, rules.outputs[len(atoms)]), power
