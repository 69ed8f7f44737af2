"""How the cost of each part of concept learning grows, and the time and memory of a large table."""

import resource
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import bclwidgets as bcl
from benchmarks.timing import Call, Growth, print_growth

GRID = np.linspace(-3, 3, 48)


def clusters(objects: int = 200, features: int = 10) -> pd.DataFrame:
    """Object i is in cluster i mod 10. The clusters differ in the first five features alone."""
    random = np.random.default_rng(3)
    points = random.normal(size=(objects, features))
    points[:, :5] += 2 * random.normal(size=(10, features))[np.arange(objects) % 10, :5]
    return pd.DataFrame(points).rename(index=str).add_prefix("f")


def chosen(concepts: int = 1, examples: int = 4) -> dict[str, list[str]]:
    return {f"c{c}": [str((c + 10 * k) % 200) for k in range(examples)] for c in range(concepts)}


def learn(objects: pd.DataFrame, examples: dict[str, list[str]]) -> Call:
    return partial(bcl.learn_concepts, objects, examples, progress=False)


def asking(question: Callable[[Any], Any], **size: int) -> Call:
    posterior = bcl.learn_concepts(clusters(**size), chosen(), tolerance=1, progress=False)
    return partial(question, posterior)


def plane(posterior: bcl.Posterior) -> np.ndarray:
    return posterior.inness_on_plane("c0", "f0", "f1", GRID, GRID)


def particle(objects: pd.DataFrame) -> Call:
    return partial(bcl.simulate_concept, objects, chosen(), duration=1000)


def single_site(objects: pd.DataFrame) -> Call:
    return partial(bcl.single_site_metropolis, objects, chosen(), prior=bcl.Prior())


CASES: list[Growth] = [
    ("`learn_concepts`, objects", 200, lambda n: learn(clusters(n), chosen())),
    ("`learn_concepts`, features", 5, lambda n: learn(clusters(features=n), chosen())),
    ("`learn_concepts`, examples", 2, lambda n: learn(clusters(), chosen(examples=n))),
    ("`learn_concepts`, concepts", 1, lambda n: learn(clusters(), chosen(concepts=n))),
    ("`similarity`, objects", 200, lambda n: partial(bcl.similarity, clusters(n), "1", "2")),
    (
        "`principal_components`, objects",
        200,
        lambda n: partial(bcl.principal_components, clusters(n)),
    ),
    ("`why`, features", 5, lambda n: asking(lambda p: p.why("1", "c0"), features=n)),
    ("`inness_on_plane`, objects", 200, lambda n: asking(plane, objects=n)),
    ("`to_frame`, objects", 200, lambda n: asking(bcl.Posterior.to_frame, objects=n)),
    ("`learn_interval`, examples", 3, lambda n: partial(bcl.learn_interval, [50] * n)),
    ("`single_site_metropolis`, objects", 200, lambda n: single_site(clusters(n))),
    ("`simulate_concept`, objects", 50, lambda n: particle(clusters(n))),
    ("`simulate_concept`, features", 1, lambda n: particle(clusters(features=n))),
]

if __name__ == "__main__":
    start = time.perf_counter()
    large = learn(clusters(20_000, 100), chosen(examples=6))()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3  # kB on Linux
    print(
        f"20,000 × 100: {time.perf_counter() - start:.0f} s, peak {peak:.0f} MB. {large.status}\n"
    )
    print_growth(CASES)
