"""The language of formulas, such as `(1 - x)^2 + 100*(y - x^2)^2`."""

import functools
import math
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from bclwidgets.arguments import one_of
from bclwidgets.jit import kernel
from bclwidgets.mechanics import tape
from bclwidgets.mechanics.field import Field, forces_of
from bclwidgets.mechanics.graph import Graph, Node
from bclwidgets.mechanics.lanes import INNER, Lanes, load, store
from bclwidgets.mechanics.syntax import Operator, Reader, Token
from bclwidgets.mechanics.tape import play

TIME = "t"
CORNER = 1e-6  # abs, min and max are rounded this close to their corner

_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
_SUM, _PRODUCT, _POWER = range(3)


def _plain(operation: int) -> Callable[[Graph, Node], Node]:
    return lambda graph, a: graph.call(operation, a)


def _hyperbolic(sign: float, graph: Graph, a: Node) -> Node:
    rising, falling = graph.call(tape.EXP, a), graph.call(tape.EXP, graph.scale(-1.0, a))
    return graph.scale(0.5, graph.add(rising, graph.scale(sign, falling)))


def _sigmoid(graph: Graph, a: Node) -> Node:
    return graph.scale(0.5, graph.add(graph.one, graph.call(tape.TANH, graph.scale(0.5, a))))


_FUNCTIONS: dict[str, Callable[..., Node]] = {
    "exp": _plain(tape.EXP),
    "log": _plain(tape.LOG),
    "sqrt": _plain(tape.SQRT),
    "sin": _plain(tape.SIN),
    "cos": _plain(tape.COS),
    "tanh": _plain(tape.TANH),
    "abs": lambda graph, a: graph.absolute(a, CORNER),
    "min": lambda graph, a, b: graph.minimum(a, b, CORNER),
    "max": lambda graph, a, b: graph.maximum(a, b, CORNER),
    "ln": _plain(tape.LOG),
    "tan": lambda graph, a: graph.divide(graph.call(tape.SIN, a), graph.call(tape.COS, a)),
    "atan": _plain(tape.ATAN),
    "sinh": functools.partial(_hyperbolic, -1.0),
    "cosh": functools.partial(_hyperbolic, 1.0),
    "sigmoid": _sigmoid,
}


class FormulaReader(Reader):
    subject = "formula"
    spellings: ClassVar = {"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/"}

    def __init__(self, text: str, graph: Graph) -> None:
        super().__init__(text, graph)
        self.names: dict[str, Token] = {}  # each variable, where it first appears
        self.operators = {
            "+": Operator(_SUM, graph.add),
            "-": Operator(_SUM, graph.subtract),
            "*": Operator(_PRODUCT, graph.multiply),
            "/": Operator(_PRODUCT, graph.divide),
            "^": Operator(_POWER, graph.power, from_right=True),
        }

    def operand(self) -> Node:
        token = self.take()
        if token.text in ("+", "-"):
            return self.graph.scale(float(token.text + "1"), self.expression(_POWER))
        if token.text == "(":
            result = self.expression()
            self.close(token)
        elif token.kind == "number":
            if math.isinf(float(token.text)):
                self.fail(token, "This number is too large. Keep it below 1e308.")
            result = self.graph.constant(float(token.text))
        elif token.kind == "name":
            result = self._call(token) if self.peek().text == "(" else self._name(token)
        else:
            self.unexpected(token, "a number, a name or '('")
        if self.peek().text in ("²", "³"):
            exponent = self.graph.constant(2.0 if self.take().text == "²" else 3.0)
            result = self.graph.power(result, exponent)
        if self.peek().kind in ("name", "number") or self.peek().text == "(":
            self.fail(self.peek(), "An operator is missing here. To multiply, write *, as in 2*x.")
        return result

    def _name(self, token: Token) -> Node:
        if token.text in _FUNCTIONS:
            self.fail(token, f"{token.text} is a function. Write {token.text}(x).")
        if token.text in _CONSTANTS:
            return self.graph.constant(_CONSTANTS[token.text])
        self.names.setdefault(token.text, token)
        return self.graph.input(token.text)

    def _call(self, token: Token) -> Node:
        try:
            name = one_of("function", token.text, _FUNCTIONS)
        except ValueError as error:
            self.fail(token, f"{error} To multiply, write * before the bracket.")
        bracket = self.take()
        arguments = [self.expression()]
        while self.accept(","):
            arguments.append(self.expression())
        self.close(bracket)
        wanted = ["x", "y"] if name in ("min", "max") else ["x"]
        if len(arguments) != len(wanted):
            self.fail(
                token, f"The number of arguments is wrong. Write {name}({', '.join(wanted)})."
            )
        return _FUNCTIONS[name](self.graph, *arguments)


class FormulaField(NamedTuple):
    """The tape takes the weights and then the time, and gives their derivatives and then V."""

    tape: tape.Tape

    def private(self) -> "FormulaField":
        return FormulaField(self.tape.private())

    def cost(self) -> int:
        return self.tape.cost()


@forces_of(FormulaField)
@kernel(**INNER)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    code, registers, outputs = field.tape
    size = len(position)
    for i in range(size):
        store(registers, i, load(position, i))
    store(registers, size, time)
    play(code, registers)
    for i in range(size):
        store(gradient, i, load(registers, outputs[i]))
    return load(registers, outputs[size + 1]), load(registers, outputs[size])
