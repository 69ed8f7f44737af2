"""Arithmetic as data: one compiled kernel plays every formula and every rule.

register[first + i] = operation_i(register[a_i], register[b_i], register[c_i])
"""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import LARGE, kernel

from .. import elementary, lanes
from ..lanes import WIDTH, load, store

# MULTIPLY_ADD is a·b + c. ABS is |a|, rounded within ±1/b, and ABS_SLOPE is its derivative.
MULTIPLY_ADD, DIVIDE, POWER, EXP, LOG, SIN, COS, TANH, ATAN, SQRT, ABS, ABS_SLOPE = range(12)
SOFTPLUS = 12  # log(1 + eᵃ)


class Tape(NamedTuple):
    """Registers hold the inputs, then the constants, then the result of each instruction."""

    code: np.ndarray  # instructions × (operation, register a, register b, register c)
    registers: np.ndarray
    outputs: np.ndarray  # the register of each result
    sharp: np.ndarray  # for each instruction: can it make a narrow feature out of smooth operands?
    unseen: np.ndarray  # room for `bound_unseen`, in the shape of the registers

    def private(self) -> "Tape":
        """A copy that may play while another thread plays this one."""
        registers, unseen = lanes.rows(2, len(self.registers))
        registers[:] = self.registers
        return Tape(self.code, registers, self.outputs, self.sharp, unseen)

    def cost(self) -> int:
        return int(np.where(self.code[:, 0] == MULTIPLY_ADD, 2, 30).sum())


@kernel(**LARGE)
def play(code: np.ndarray, registers: np.ndarray) -> None:
    first = len(registers) - len(code)
    for i in range(len(code)):
        operation = code[i, 0]
        a, b = load(registers, code[i, 1]), load(registers, code[i, 2])
        if operation == MULTIPLY_ADD:
            result = a * b + load(registers, code[i, 3])
        elif operation == DIVIDE:
            result = a / b
        elif operation == POWER:
            result = lanes.power(a, b)
        elif operation == EXP:
            result = elementary.exp(a)
        elif operation == LOG:
            result = lanes.log(a)
        elif operation in (SIN, COS):
            result = elementary.sinusoid(a, operation == SIN)
        elif operation == TANH:
            result = elementary.tanh(a)
        elif operation == SOFTPLUS:
            result = elementary.softplus(a)
        elif operation == SQRT:
            result = lanes.sqrt(a)
        elif operation == ABS:
            u = elementary.clip(a * b, 1.0)
            result = a * u * (15 / 8 + u * u * (-10 / 8 + u * u * (3 / 8)))
        elif operation == ABS_SLOPE:
            u = elementary.clip(a * b, 1.0)
            result = u * (15 / 4 + u * u * (-5.0 + u * u * (9 / 4)))
        else:
            for k in range(WIDTH):
                registers[first + i, k] = math.atan(registers[code[i, 1], k])
            continue
        store(registers, first + i, result)
