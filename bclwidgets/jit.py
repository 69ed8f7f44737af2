"""The one way in which this package compiles a function."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

PACKAGE = Path(__file__).parent
# The import contracts keep every other part from reading these, so editing them compiles nothing.
TOP_LAYERS = ("exercises", "labs", "launch")

# Options for `kernel`. All but `forceinline` are undocumented, which is why numba has an upper
# bound. A kernel that allocates nothing need not count references, and one that only other kernels
# call needs no Python wrapper. Both save compilation.
ENTRY: dict[str, Any] = {"_nrt": False}
INNER: dict[str, Any] = {**ENTRY, "no_cpython_wrapper": True, "forceinline": True}
LARGE: dict[str, Any] = {**INNER, "forceinline": False}  # a copy in each caller compiles slowly


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` that releases the GIL, divides as NumPy does, and caches wherever it can."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compiled(function: Any) -> Any:
        # numba notices a change to a kernel's own file, but not to the constants, classes and
        # kernels that it reads from others. It names its cache after the function, so the name
        # carries a checksum of every file that the kernel could read.
        on_top = function.__module__.startswith(tuple(f"{__package__}.{n}" for n in TOP_LAYERS))
        function.__qualname__ += "_" + _checksum(() if on_top else TOP_LAYERS)
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # no folder is writable
            return numba.njit(**options)(function)

    return compiled


@functools.cache
def _checksum(skipping: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).parts[0] not in skipping:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]
