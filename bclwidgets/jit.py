"""The one way in which this package compiles a function."""

import functools
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` that releases the GIL, divides as NumPy does, and caches wherever it can."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compiled(function: Any) -> Any:
        # numba notices a change to a kernel's own file, but not to the files of those it calls.
        # It names its cache after the function, so the name carries a checksum of them all.
        function.__qualname__ += "_" + _checksum()
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # no folder is writable
            return numba.njit(**options)(function)

    return compiled


@functools.cache
def _checksum() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*/*.py")))
    return f"{zlib.crc32(b''.join(text for text in sources if b'@kernel' in text)):08x}"
