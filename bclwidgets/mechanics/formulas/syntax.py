"""Reading infix text, for formulas and for rules. Nothing is ever run as Python."""

import re
import reprlib
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple, NoReturn

from .graph import Graph, Node

MAX_CHARACTERS = 20_000
MAX_DEPTH = 60

_FRACTIONS, _RAISED = "¼-¾⅐-⅞", "⁰¹²³⁴-⁹"
_NO_LETTERS = _FRACTIONS + _RAISED + "ⁱⁿʰ-˿ᴬ-ᵡᶛ-ᶿ①-⓿"  # Unicode counts xⁿ and x① as words
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<fraction>[{_FRACTIONS}])|(?P<exponent>[⁺⁻]?[{_RAISED}]+)"
    rf"|(?P<name>[^\W\d{_NO_LETTERS}₀-₉][^\W{_NO_LETTERS}]*)"
    r"|(?P<sign><->|<=>|->|=>|\*\*|&&|\|\||\S)"
)


class ParseError(ValueError):
    """Text that cannot be read. `position` counts characters from 0."""

    position = 0


class Token(NamedTuple):
    kind: str  # number, fraction (½), exponent (²), name, sign or end
    text: str
    position: int


class Operator(NamedTuple):
    binding: int  # the higher binds first
    build: Callable[[Node, Node], Node]
    from_right: bool = False


class Reader:
    """Precedence climbing. A language supplies its `operators` and reads its own `operand`."""

    subject: str
    spellings: ClassVar[Mapping[str, str]]  # other ways to write a sign
    operators: Mapping[str, Operator]

    def __init__(self, text: str, graph: Graph) -> None:
        if not isinstance(text, str):
            raise ParseError(f"A {self.subject} must be text, not {reprlib.repr(text)}.")
        if len(text) > MAX_CHARACTERS:
            raise ParseError(
                f"The {self.subject} has {len(text):,} characters. "
                f"Shorten it to {MAX_CHARACTERS:,} or fewer."
            )
        self.text, self.graph, self._depth = text, graph, 0
        self._tokens = [Token("end", "", len(text.rstrip()))]
        for match in reversed(list(_TOKEN.finditer(text))):
            sign = self.spellings.get(match[0].lower())
            kind = "sign" if sign else str(match.lastgroup)
            self._tokens.append(Token(kind, sign or match[0], match.start()))

    def operand(self) -> Node:
        raise NotImplementedError

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[max(len(self._tokens) - 1 - ahead, 0)]

    def take(self) -> Token:
        return self._tokens.pop() if len(self._tokens) > 1 else self._tokens[0]

    def accept(self, sign: str) -> bool:
        return self.peek().text == sign and bool(self.take())

    def expression(self, binding: int = 0) -> Node:
        """Read on until an operator that binds less tightly than `binding`."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self.fail(
                self.peek(), f"It is nested more than {MAX_DEPTH} deep. Write it more flatly."
            )
        left = self.operand()
        while (operator := self.operators.get(self.peek().text)) and operator.binding >= binding:
            self.take()
            left = operator.build(left, self.expression(operator.binding + 1 - operator.from_right))
        self._depth -= 1
        return left

    def close(self, bracket: Token, wanted: str = "") -> None:
        if self.peek().kind == "end":
            self.fail(bracket, "This bracket is never closed. Add a ')'.")
        if not self.accept(")"):
            self.unexpected(self.peek(), wanted or f"')' or one of {' '.join(self.operators)}")

    def to_end(self) -> Node:
        result = self.expression()
        if self.peek().text == ")":
            self.fail(self.peek(), "This bracket was never opened. Remove it, or add a '('.")
        if self.peek().kind != "end":
            self.unexpected(self.peek(), f"one of {' '.join(self.operators)}")
        return result

    def unexpected(self, token: Token, wanted: str) -> NoReturn:
        found = "nothing more" if token.kind == "end" else reprlib.repr(token.text)
        self.fail(token, f"Expected {wanted} here, but found {found}.")

    def fail(self, token: Token, problem: str) -> NoReturn:
        start = max(token.position - 40, 0)
        excerpt = re.sub(r"\s", " ", self.text[start : token.position + 30])
        error = ParseError(
            f"Cannot read the {self.subject} at character {token.position + 1}. {problem}\n"
            f"    {excerpt}\n    {' ' * (token.position - start)}^"
        )
        error.position = token.position
        raise error
