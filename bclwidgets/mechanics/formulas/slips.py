"""Names in a formula that were probably not meant as weights. Each would be one, without a word."""

import functools
import re
import unicodedata
from collections.abc import Collection

_LONGEST = 40  # characters; a longer name is no slip of the hand
_USUAL = frozenset("xyzt")
_RESERVED = {
    "time": "The time is written t.",
    **dict.fromkeys(("inf", "infinity", "nan"), "A formula can hold only finite numbers."),
}


def folded(name: str) -> str:
    """𝑥, X and x alike, and x₁ as x1."""
    return unicodedata.normalize("NFKC", name).casefold()


def find_slip(names: Collection[str], functions: Collection[str]) -> tuple[str, str] | None:
    """The first doubtful one among a formula's `names`, and what was probably meant."""
    factors = {*names, *_USUAL, "pi", "π"}
    first: dict[str, str] = {}
    for name in names:
        twin = first.setdefault(folded(name), name)
        if twin != name:
            return name, f"Did you mean {twin}? If not, give the two more different names."
        if problem := _RESERVED.get(folded(name)):
            return name, problem
        if name == "T" and all(other == name or other.islower() for other in names):
            return name, "The time is written t. If this is a weight, give it another name."
        if len(name) <= _LONGEST and (meant := _run_together(name, factors, functions)):
            return name, f"Did you mean {meant}? If {name} is one weight, give it another name."
    return None


def _run_together(name: str, factors: Collection[str], functions: Collection[str]) -> str | None:
    """xy as x*y, and sinx as sin(x), if nothing of `name` is left over."""

    @functools.cache
    def read(text: str, numbers: bool) -> str | None:
        for end in range(len(text) - (text == name), 0, -1):
            head, tail = text[:end], text[end:]
            if head.lower() in functions and tail and (rest := read(tail, True)):
                return f"{head.lower()}({rest})"
            if head in factors or (numbers and re.fullmatch("[0-9]+", head)):
                if not tail:
                    return head
                if rest := read(tail, False):
                    return f"{head}*{rest}"
        return None

    return read(name, False)
