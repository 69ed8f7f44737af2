"""CPU time, and how it grows with the size of a job."""

import time
import timeit
from collections.abc import Callable
from typing import Any

Call = Callable[[], Any]
Growth = tuple[str, int, Callable[[int], Call]]  # what grows, its size at 1×, a call of that size


def seconds(call: Call) -> float:
    """The least CPU time of a call, over about half a second of them, and at least two."""
    once = timeit.timeit(call, timer=time.process_time, number=1)
    repeats = int(min(max(0.5 / max(once, 1e-5), 1), 1000))
    return min(once, *timeit.repeat(call, timer=time.process_time, number=1, repeat=repeats))


def print_growth(cases: list[Growth]) -> None:
    print("| What grows | Size at 1× | CPU ms at 1× | At 10× | At 100× |\n" + "|---" * 5 + "|")
    for name, size, make in cases:
        costs = [seconds(make(size * factor)) for factor in (1, 10, 100)]
        grown = " | ".join(f"{cost / costs[0]:.1f}×" for cost in costs[1:])
        print(f"| {name} | {size:,} | {1e3 * costs[0]:.3g} | {grown} |", flush=True)
