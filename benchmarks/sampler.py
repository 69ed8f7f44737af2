"""The sampler's cost beside PyMC and NumPyro, and the wait for a default answer.

Cost is CPU seconds × the mean squared error of `predictive`, on the published vectors and prior.
Compilation is left out. Our warm-up counts; the peers, whose runs are short, are let off the
warm-up's share of their iterations. `--no-peers` needs neither library.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from bclwidgets.concepts import PUBLISHED_PRIOR, learn_concepts, refine_concepts
from bclwidgets.concepts.sampler.chains import usable_cores
from bclwidgets.tables import load_objects
from benchmarks.sampler_peers import DRAWS_PER_WARMUP, PEERS

REFERENCE = json.loads((Path(__file__).parents[1] / "tests/concepts/reference.json").read_bytes())
EXAMPLES = REFERENCE["examples"]
TRUTH = np.array(next(case for case in REFERENCE["cases"] if case["floor"])["predictive"])


def cost(
    sample: Callable, predictive: Callable, seeds: int, charged: float = 1
) -> dict[str, float]:
    seconds, squares = [], []
    for seed in range(seeds):
        start = time.process_time()
        result = sample(seed)
        seconds.append(time.process_time() - start)
        squares.append(np.mean((predictive(result) - TRUTH) ** 2))
    cpu, square = charged * np.mean(seconds), np.mean(squares)
    return {"CPU s": cpu, "RMS error": np.sqrt(square), "cost": cpu * square}


def compare(objects: pd.DataFrame, peer_seeds: int) -> pd.DataFrame:
    def ours(seed: int):
        return learn_concepts(objects, EXAMPLES, prior=PUBLISHED_PRIOR, seed=seed, progress=False)

    def from_draws(draws: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        precision, prototype = (np.asarray(values, float)[:, :, None] for values in draws)
        inness = PUBLISHED_PRIOR.floor + np.exp(-(precision * abs(points - prototype)).sum(-1))
        return (inness / inness.sum(-1, keepdims=True)).mean(axis=0)

    points = objects.to_numpy()
    counts = np.array([objects.index.isin(names) for names in EXAMPLES.values()], float)
    ours(0)
    rows = {"bclwidgets": cost(ours, lambda posterior: posterior.predictive.T.to_numpy(), 30)}
    charged = DRAWS_PER_WARMUP / (DRAWS_PER_WARMUP + 1)
    for name, peer in PEERS.items() if peer_seeds else ():
        rows[name] = cost(peer(points, counts, peer_seeds), from_draws, peer_seeds, charged)
    table = pd.DataFrame(rows).T
    return table.assign(ratio=table["cost"] / table["cost"].iloc[0])


def waits(objects: pd.DataFrame, examples: dict[str, list[str]]) -> dict[str, float]:
    """Median milliseconds over 20 seeds, with default settings."""
    times = []
    for seed in range(20):
        wall, cpu = time.perf_counter(), time.process_time()
        seen = [time.perf_counter() - wall for _ in refine_concepts(objects, examples, seed=seed)]
        times.append((seen[0], seen[-1], time.process_time() - cpu))
    return dict(zip(["first answer", "last", "CPU"], 1e3 * np.median(times, axis=0), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-seeds", type=int, default=4)
    parser.add_argument("--no-peers", dest="peer_seeds", action="store_const", const=0)
    seeds = parser.parse_args().peer_seeds
    published = load_objects("published")
    print(compare(published, seeds).to_string(float_format="{:.3g}".format))
    toy = {c: [name.removeprefix("toy_") for name in names] for c, names in EXAMPLES.items()}
    table = {"toy": waits(load_objects("toy"), toy), "published": waits(published, EXAMPLES)}
    print(f"\nThree concepts, ms, threads: {usable_cores()}\n{pd.DataFrame(table).T.round(1)}")


if __name__ == "__main__":
    main()
