"""Long work is done in short pieces, so that a lab can show drafts and stop between any two."""

import functools
import inspect
from collections.abc import Callable, Generator
from typing import Any, ParamSpec, TypeVar, get_args

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# After each piece it yields a draft, or None if it has nothing new. It returns its result.
Pieces = Generator[Result | None, None, Result]


def finish(pieces: Pieces[Result]) -> Result:
    while True:
        try:
            next(pieces)
        except StopIteration as end:
            return end.value


def at_once(work: Callable[Arguments, Pieces[Result]]) -> Callable[Arguments, Result]:
    """Make a function that is written in pieces return its result. `in_pieces` undoes this."""

    @functools.wraps(work)
    def whole(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return finish(work(*arguments, **keywords))

    signature = inspect.signature(work)  # for help()
    result = get_args(signature.return_annotation)[-1]
    vars(whole)["__signature__"] = signature.replace(return_annotation=result)
    return whole


def in_pieces(
    whole: Callable[Arguments, Result],
) -> Callable[Arguments, Generator[Any, None, Result]]:
    return inspect.unwrap(whole)
