"""Build arithmetic, differentiate it exactly, and write it on a tape."""

import math
from collections.abc import Sequence

import numpy as np

from ..lanes import rows
from . import tape

Node = int
_INPUT, _CONSTANT = -1, -2
_SMOOTH_DEGREE = 8  # eight stages cannot miss much of a polynomial up to this degree


class Graph:
    """Nodes are numbered in the order they were made, and equal nodes are made once."""

    def __init__(self) -> None:
        self._nodes: list[tuple[int, Node, Node, Node]] = []
        self._numbers: dict[tuple, Node] = {}
        self.constants: dict[Node, float] = {}
        self.zero, self.one = self.constant(0.0), self.constant(1.0)

    def _node(self, operation: int, a: Node = 0, b: Node = 0, c: Node = 0, key: object = 0) -> Node:
        node = self._numbers.setdefault((operation, a, b, c, key), len(self._nodes))
        if node == len(self._nodes):
            self._nodes.append((operation, a, b, c))
        return node

    def input(self, name: object) -> Node:
        return self._node(_INPUT, key=name)

    def constant(self, value: float) -> Node:
        node = self._node(_CONSTANT, key=value)
        self.constants[node] = value
        return node

    def call(self, operation: int, a: Node, b: Node = 0) -> Node:
        return self._node(operation, a, b)

    def _factors(self, node: Node) -> tuple[Node, Node] | None:
        operation, a, b, c = self._nodes[node]
        return (a, b) if operation == tape.MULTIPLY_ADD and c == self.zero else None

    def add(self, a: Node, b: Node) -> Node:
        if a in self.constants and b in self.constants:
            return self.constant(self.constants[a] + self.constants[b])
        if self.zero in (a, b):
            return max(a, b)
        if factors := self._factors(b):
            return self._node(tape.MULTIPLY_ADD, *factors, a)
        return self._node(tape.MULTIPLY_ADD, *(self._factors(a) or (self.one, a)), b)

    def multiply(self, a: Node, b: Node) -> Node:
        if b in self.constants:
            a, b = b, a
        if a == self.zero:
            return a
        if a == self.one:
            return b
        if a in self.constants:
            return self.scale(self.constants[a], b)
        return self._node(tape.MULTIPLY_ADD, min(a, b), max(a, b), self.zero)

    def scale(self, factor: float, a: Node) -> Node:
        if a in self.constants:
            return self.constant(factor * self.constants[a])
        if (factors := self._factors(a)) and factors[0] in self.constants:
            factor, a = factor * self.constants[factors[0]], factors[1]
        if factor in (0, 1):
            return a if factor else self.zero
        return self._node(tape.MULTIPLY_ADD, self.constant(factor), a, self.zero)

    def subtract(self, a: Node, b: Node) -> Node:
        return self.add(a, self.scale(-1.0, b))

    def divide(self, a: Node, b: Node) -> Node:
        if self.constants.get(b):
            return self.scale(1 / self.constants[b], a)
        if b not in self.constants and (below := self._exponent(b)) is not None:
            above = self._exponent(a)
            ratio = self.call(tape.EXP, self.subtract(above or self.zero, below))
            return self.multiply(a, ratio) if above is None else ratio
        return self.call(tape.DIVIDE, a, b)

    def log(self, a: Node) -> Node:
        exponent = self._exponent(a)
        return self.call(tape.LOG, a) if exponent is None else exponent

    def _exponent(self, node: Node, depth: int = 8) -> Node | None:
        """log(node), if it is made of exponentials and positive numbers by + and *.

        In this form 1/(1 + eᵃ), 1/cosh(a) and log(1 + eᵃ) do not overflow.
        """
        operation, a, b, c = self._nodes[node]
        if self.constants.get(node, 0) > 0:
            return self.constant(math.log(self.constants[node]))
        if operation != tape.MULTIPLY_ADD or not depth:
            return a if operation == tape.EXP else None
        logs = [self._exponent(part, depth - 1) for part in (a, b, c)]
        if logs[0] is None or logs[1] is None or (logs[2] is None and c != self.zero):
            return None
        product = self.add(logs[0], logs[1])
        if logs[2] is None:
            return product
        first, second = sorted([product, logs[2]], key=lambda log: log not in self.constants)
        return self.add(first, self.call(tape.SOFTPLUS, self.subtract(second, first)))

    def power(self, a: Node, b: Node) -> Node:
        exponent = self.constants.get(b)
        if exponent is None and self.constants.get(a, 0) > 0:
            return self.call(tape.EXP, self.scale(math.log(self.constants[a]), b))
        if exponent is None or not exponent.is_integer() or abs(exponent) > 64:
            return self.call(tape.POWER, a, b)
        result = self.one
        for bit in f"{abs(int(exponent)):b}":
            result = self.multiply(result, result)
            if bit == "1":
                result = self.multiply(result, a)
        return result if exponent >= 0 else self.divide(self.one, result)

    def absolute(self, a: Node, corner: float) -> Node:
        """|a|, exact at 0 and beyond ±`corner`, and smooth between.

        A particle that settles in a sharp corner crosses it infinitely often in a finite time.
        """
        return self.call(tape.ABS, a, self.constant(1 / corner))

    def maximum(self, a: Node, b: Node, corner: float) -> Node:
        gap = self.subtract(a, b)
        return self.add(b, self.scale(0.5, self.add(gap, self.absolute(gap, corner))))

    def minimum(self, a: Node, b: Node, corner: float) -> Node:
        return self.scale(-1.0, self.maximum(self.scale(-1.0, a), self.scale(-1.0, b), corner))

    def _partials(self, node: Node) -> list[tuple[Node, Node]]:
        """Each operand of `node`, with the derivative of `node` by it."""
        operation, a, b, c = self._nodes[node]
        one = self.one
        match operation:
            case tape.MULTIPLY_ADD:
                return [(a, self.scale(2.0, a)), (c, one)] if a == b else [(a, b), (b, a), (c, one)]
            case tape.DIVIDE:
                return [(a, self.divide(one, b)), (b, self.scale(-1.0, self.divide(node, b)))]
            case tape.POWER:
                by_base = self.multiply(b, self.power(a, self.subtract(b, one)))
                return [(a, by_base), (b, self.multiply(node, self.call(tape.LOG, a)))]
            case tape.EXP:
                return [(a, node)]
            case tape.LOG:
                return [(a, self.divide(one, a))]
            case tape.SIN:
                return [(a, self.call(tape.COS, a))]
            case tape.COS:
                return [(a, self.scale(-1.0, self.call(tape.SIN, a)))]
            case tape.TANH:
                return [(a, self.subtract(one, self.multiply(node, node)))]
            case tape.ATAN:
                return [(a, self.divide(one, self.add(one, self.multiply(a, a))))]
            case tape.SQRT:
                return [(a, self.divide(self.constant(0.5), node))]
            case tape.SOFTPLUS:
                mirrored = self.call(tape.SOFTPLUS, self.scale(-1.0, a))
                return [(a, self.call(tape.EXP, self.scale(-1.0, mirrored)))]
            case tape.ABS:
                return [(a, self.call(tape.ABS_SLOPE, a, b))]
        return []

    def gradient(self, output: Node, inputs: Sequence[Node]) -> list[Node]:
        """The derivative of `output` by each input: the chain rule, from the output backwards."""
        slopes = {output: self.one}
        for node in range(output, -1, -1):
            for operand, partial in self._partials(node) if node in slopes else ():
                if operand not in self.constants:
                    share = self.multiply(slopes[node], partial)
                    slopes[operand] = self.add(slopes.get(operand, self.zero), share)
        return [slopes.get(node, self.zero) for node in inputs]

    def needed_by(self, outputs: Sequence[Node]) -> set[Node]:
        needed = set(outputs)
        for node in range(max(outputs, default=0), -1, -1):
            if node in needed:
                needed.update(self._nodes[node][1:])
        return needed

    def _sharp(self, computed: Sequence[Node]) -> list[bool]:
        """Which of these are not polynomials of low degree in the inputs and other functions."""
        degrees, sharp = dict.fromkeys(self.constants, 0), []
        for node in computed:
            operation, *operands = self._nodes[node]
            a, b, c = (degrees.get(operand, 1) for operand in operands)
            if operation == tape.MULTIPLY_ADD:
                degrees[node] = min(max(a + b, c), _SMOOTH_DEGREE)
            sharp.append(operation != tape.MULTIPLY_ADD or a + b > _SMOOTH_DEGREE)
        return sharp

    def record(self, inputs: Sequence[Node], outputs: Sequence[Node]) -> tape.Tape:
        """A tape of just those nodes that the outputs need."""
        needed = self.needed_by(outputs)
        constants = [node for node in sorted(needed) if node in self.constants]
        computed = [node for node in sorted(needed) if self._nodes[node][0] >= 0]
        register = {node: i for i, node in enumerate([*inputs, *constants, *computed])}
        registers, unseen = rows(2, len(register))
        for node in constants:
            registers[register[node]] = self.constants[node]
        code = [
            (operation, register[a], register[b], register[c])
            for operation, a, b, c in (self._nodes[node] for node in computed)
        ]
        results = np.array([register[node] for node in outputs], np.uint32)
        sharp = np.array(self._sharp(computed), bool)
        return tape.Tape(
            np.array(code, np.uint32).reshape(-1, 4), registers, results, sharp, unseen
        )
