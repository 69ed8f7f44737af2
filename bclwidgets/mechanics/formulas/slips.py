"""Names in a formula that were probably not meant as weights. Each would be one, without a word."""

import functools
import re
import unicodedata
from collections.abc import Collection

_LONGEST = 40  # characters; a longer name is no slip of the hand
_USUAL = frozenset("xyzt")
_LETTER = r"[^\W\d_₀-₉]"
_INDEXED, _NUMBER = re.compile(rf"{_LETTER}[0-9₀-₉]+"), re.compile("[0-9]+")
_SYMBOL = f"(?:{_LETTER}|alpha|beta|theta|phi|psi|omega)"
_ARGUMENT, _COEFFICIENT = re.compile(f"[0-9]+|{_SYMBOL}"), re.compile(f"{_SYMBOL}t|[abckm]x")
_RESERVED = {
    "time": "The time is written t.",
    **dict.fromkeys(("inf", "infinity", "nan"), "A formula can hold only finite numbers."),
}


def folded(name: str) -> str:
    """𝑥, X and x alike, and x₁ as x1."""
    return unicodedata.normalize("NFKC", name).casefold()


def find_slip(names: Collection[str], functions: Collection[str]) -> tuple[str, str] | None:
    """The first doubtful one among a formula's `names`, and what was probably meant."""
    known = {*names, *_USUAL, "pi", "π"}
    beside = _USUAL.intersection(names)
    first: dict[str, str] = {}
    for name in names:
        twin = first.setdefault(folded(name), name)
        if twin != name:
            wrong, right = sorted([name, twin], key=lambda one: one == folded(one))
            return wrong, f"Did you mean {right}? If not, give the two more different names."
        if problem := _RESERVED.get(folded(name)):
            return name, problem
        if name == "T" and all(other == name or other.islower() for other in names):
            return name, "The time is written t. If this is a weight, give it another name."
        meant = _run_together(name, known, functions) if len(name) <= _LONGEST else None
        pair = re.fullmatch(rf"(?!xi){_LETTER}{{2}}", name) and beside & set(name)
        if pair or _COEFFICIENT.fullmatch(name):
            meant = f"{name[:-1]}*{name[-1]}"
        if meant:
            return name, f"Did you mean {meant}? If {name} is one weight, give it another name."
    return None


def _run_together(name: str, factors: Collection[str], functions: Collection[str]) -> str | None:
    """xy as x*y, and sinx as sin(x), if nothing of `name` is left over."""

    @functools.cache
    def read(text: str, argument: bool) -> str | None:
        for end in range(len(text) - (text == name), 0, -1):
            head, tail = text[:end], text[end:]
            if head.lower() in functions and tail and (rest := read(tail, True)):
                return f"{head.lower()}({rest})"
            indexed = _INDEXED.fullmatch(head) and not tail[:1].isdigit()
            usual = argument and (_NUMBER if tail else _ARGUMENT).fullmatch(head)
            if head in factors or indexed or usual:
                if not tail:
                    return head
                if rest := read(tail, False):
                    return f"{head}*{rest}"
        return None

    return read(name, False)
