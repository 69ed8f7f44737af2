"""Arithmetic as data: one compiled kernel plays every formula and every rule."""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics import elementary, lanes
from bclwidgets.mechanics.lanes import LARGE, WIDTH, load, store

# MULTIPLY_ADD is a·b + c. CLIP keeps a within ±1, and INSIDE is its derivative.
MULTIPLY_ADD, DIVIDE, POWER, EXP, LOG, SIN, COS, TANH, ATAN, SQRT, CLIP, INSIDE = range(12)


class Tape(NamedTuple):
    """Registers hold the inputs, then the constants, then the result of each instruction."""

    code: np.ndarray  # instructions × (operation, register a, register b, register c)
    registers: np.ndarray
    outputs: np.ndarray  # the register of each result

    def private(self) -> "Tape":
        """A copy that may play while another thread plays this one."""
        registers = lanes.rows(len(self.registers))
        registers[:] = self.registers
        return Tape(self.code, registers, self.outputs)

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
        elif operation == SQRT:
            result = lanes.sqrt(a)
        elif operation == CLIP:
            result = elementary.clip(a, 1.0)
        elif operation == INSIDE:
            result = lanes.if_less(a * a, 1.0, 1.0, 0.0)
        else:
            for k in range(WIDTH):
                registers[first + i, k] = math.atan(registers[code[i, 1], k])
            continue
        store(registers, first + i, result)
