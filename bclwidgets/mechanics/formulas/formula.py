"""The language of formulas, such as `(1 - x)^2 + 100*(y - x^2)^2`."""

import functools
import math
import unicodedata
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from bclwidgets.arguments import one_of
from bclwidgets.jit import INNER, kernel

from ..lanes import Lanes, load, store
from ..solver.field import Field, evaluate, forces, implements, unseen
from . import tape
from .bounds import bound_unseen, mean_over_step
from .graph import Graph, Node
from .slips import find_slip, folded
from .syntax import Operator, Reader, Token
from .tape import play

TIME = "t"
CORNER = 1e-6  # abs, min and max are rounded this close to their corner

_SUM, _PRODUCT, _POWER = range(3)
_MISTAKEN = "but here it looks like a weight. Give a weight another name."


def _plain(operation: int) -> Callable[[Graph, Node], Node]:
    return lambda graph, a: graph.call(operation, a)


def _hyperbolic(sign: float, graph: Graph, a: Node) -> Node:
    rising, falling = graph.call(tape.EXP, a), graph.call(tape.EXP, graph.scale(-1.0, a))
    return graph.scale(0.5, graph.add(rising, graph.scale(sign, falling)))


def _sigmoid(graph: Graph, a: Node) -> Node:
    return graph.scale(0.5, graph.add(graph.one, graph.call(tape.TANH, graph.scale(0.5, a))))


_FUNCTIONS: dict[str, Callable[..., Node]] = {
    "exp": _plain(tape.EXP),
    "log": Graph.log,
    "sqrt": _plain(tape.SQRT),
    "sin": _plain(tape.SIN),
    "cos": _plain(tape.COS),
    "tanh": _plain(tape.TANH),
    "abs": lambda graph, a: graph.absolute(a, CORNER),
    "min": lambda graph, a, b: graph.minimum(a, b, CORNER),
    "max": lambda graph, a, b: graph.maximum(a, b, CORNER),
    "ln": Graph.log,
    "log2": lambda graph, a: graph.scale(1 / math.log(2), graph.log(a)),
    "log10": lambda graph, a: graph.scale(1 / math.log(10), graph.log(a)),
    "tan": lambda graph, a: graph.divide(graph.call(tape.SIN, a), graph.call(tape.COS, a)),
    "atan": _plain(tape.ATAN),
    "sinh": functools.partial(_hyperbolic, -1.0),
    "cosh": functools.partial(_hyperbolic, 1.0),
    "sigmoid": _sigmoid,
}


class FormulaReader(Reader):
    subject = "formula"
    spellings: ClassVar = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/"}

    def __init__(self, text: str, graph: Graph, e: Node | None = None) -> None:
        super().__init__(text, graph)
        self._e = graph.constant(math.e) if e is None else e
        self.names: dict[str, Token] = {}  # each variable, where it first appears
        self._bare_e: Token | None = None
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
        elif token.kind == "fraction":
            result = self.graph.constant(unicodedata.numeric(token.text))
        elif token.kind == "name":
            result = self._call(token) if self.peek().text == "(" else self._name(token)
        else:
            self.unexpected(token, "a number, a name or '('")
        if self.peek().kind == "exponent":
            digits = unicodedata.normalize("NFKC", self.take().text).replace("−", "-")
            result = self.graph.power(result, self.graph.constant(float(digits)))
        if self.peek().kind in ("name", "number", "fraction") or self.peek().text == "(":
            self.fail(self.peek(), "An operator is missing here. To multiply, write *, as in 2*x.")
        return result

    def to_end(self) -> Node:
        result = super().to_end()
        if slip := find_slip(self.names, _FUNCTIONS.keys() - {"min", "max"}):
            self.fail(self.names[slip[0]], slip[1])
        if not (weights := self.names.keys() - {TIME}):
            return result
        if self._bare_e and (weights & set("df") or weights >= set("abc") or self._e_is_idle()):
            self.fail(self._bare_e, f"e is the number 2.718…, or exp(1), {_MISTAKEN}")
        # Beside x, an idle t is still the time: it supplies energy.
        unusual = not any(name[0] in "wxyz" for name in weights)
        if TIME in self.names and unusual and self._is_idle(result, self.graph.input(TIME)):
            self.fail(self.names[TIME], f"t is the time, {_MISTAKEN}")
        return result

    def _is_idle(self, potential: Node, symbol: Node) -> bool:
        """Does `symbol` change no force, and yet do more than add to V, as Ackley's + e does?"""
        graph, weights = self.graph, sorted(self.names.keys() - {TIME})
        slope, *forces = graph.gradient(potential, [symbol, *map(graph.input, weights)])
        return slope not in graph.constants and symbol not in graph.needed_by(forces)

    def _e_is_idle(self) -> bool:
        symbolic = FormulaReader(self.text, graph := Graph(), e := graph.input("e"))
        return symbolic._is_idle(symbolic.expression(), e)

    def _name(self, token: Token) -> Node:
        name, plain = unicodedata.normalize("NFKC", token.text), folded(token.text)
        if plain in _FUNCTIONS:
            self.fail(token, f"{plain} is a function. Write {plain}(x), or {plain}(x)^2.")
        # As the base of a power whose exponent is no plain number, e can only be Euler's.
        exponential = self.peek().text == "^" and self.peek(1).kind != "number"
        if name == "E" and exponential:
            self.fail(token, "Did you mean e, the number 2.718…? If not, use another name.")
        if name == "e":
            self._bare_e = self._bare_e or (None if exponential else token)
            return self._e
        if plain == "pi" or name == "π":
            return self.graph.constant(math.pi)
        name = TIME if name == TIME else token.text
        self.names.setdefault(name, token)
        return self.graph.input(name)

    def _call(self, token: Token) -> Node:
        if len(token.text) == 1 or token.text in self.names:
            self.fail(self.peek(), f"An operator is missing. To multiply, write {token.text}*(.")
        try:
            name = one_of("function", folded(token.text), _FUNCTIONS)
        except ValueError as error:
            self.fail(token, f"{error} To multiply, write * before the bracket.")
        bracket = self.take()
        arguments = [self.expression()]
        while self.accept(","):
            arguments.append(self.expression())
        self.close(bracket)
        count, usage = (2, "x, y") if name in ("min", "max") else (1, "x")
        if len(arguments) != count:
            self.fail(token, f"The number of arguments is wrong. Write {name}({usage}).")
        return _FUNCTIONS[name](self.graph, *arguments)


class FormulaField(NamedTuple):
    """The tape takes the weights and then the time, and gives their derivatives and then V."""

    tape: tape.Tape

    def private(self) -> "FormulaField":
        return FormulaField(self.tape.private())

    def cost(self) -> int:
        return self.tape.cost()

    def has_corners(self) -> bool:
        return tape.ABS in self.tape.code[:, 0]

    def saturated(self, point: np.ndarray) -> bool:
        """At `point`, is an exp or a tanh rounded to the limit that it never reaches?"""
        evaluate(field := self.private(), point[None], 0.0)
        code, registers = field.tape[:2]
        results, operations = abs(registers[len(registers) - len(code) :, 0]), code[:, 0]
        return 0 in results[operations == tape.EXP] or 1 in results[operations == tape.TANH]


@implements(forces, FormulaField)
@kernel(**INNER)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    code, registers, outputs = field.tape[:3]
    size = len(position)
    for i in range(size):
        store(registers, i, load(position, i))
    store(registers, size, time)
    play(code, registers)
    for i in range(size):
        store(gradient, i, load(registers, outputs[i]))
    return load(registers, outputs[size + 1]), load(registers, outputs[size])


@implements(unseen, FormulaField)
@kernel(**INNER)
def _unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    formula, squares = field.tape, 0.0
    bound_unseen(formula)
    for i in range(len(mass)):
        squares += mean_over_step(load(formula.unseen, formula.outputs[i])) ** 2 / mass[i]
    return math.sqrt(squares), mean_over_step(load(formula.unseen, formula.outputs[-1]))
