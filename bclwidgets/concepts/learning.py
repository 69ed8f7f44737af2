"""Learning concepts from examples: all at once, or as a stream of ever sharper answers."""

import contextlib
import itertools
import warnings
from typing import Any

import pandas as pd

from ..arguments import number, whole_number
from ..pieces import Pieces
from .model.examples import Examples
from .model.prior import Prior
from .model.problem import Problem, make_problem
from .posterior import Posterior
from .sampler.chains import Chains, checkpoints

MIN_SWEEPS = 256  # before this, chains that agree may just not have left their starts
MAX_SWEEPS = 2**19
MAX_WORK = 10**12  # in cells: several CPU minutes
LONG_WORK = 5 * 10**9  # a second or two; counted, not timed, so that stored outputs are stable
CAUTION = 1.15  # an error is itself uncertain, and a bar should not fill before its run ends
DEFAULT_PRIOR = Prior()


def learn_concepts(
    objects: pd.DataFrame,
    examples: Examples,
    *,
    prior: Prior = DEFAULT_PRIOR,
    tolerance: float = 0.01,
    seed: int = 0,
    max_sweeps: int | None = None,
    progress: bool | None = None,
) -> Posterior:
    """The posterior over concepts, given a few examples of each: `{"dog": ["dog1", "dog2"]}`.

    Chains run until the standard error of every in-ness, raw in-ness, predictive and relevance is
    within `tolerance`. If `max_sweeps` (by default, a few minutes' work) comes first, it warns and
    `converged` is False. `progress` forces the bar on or off; by default only long runs show it.
    """
    pieces = refine_concepts(
        objects, examples, prior=prior, tolerance=tolerance, seed=seed, max_sweeps=max_sweeps
    )
    with contextlib.ExitStack() as stack:
        bar = None
        for posterior in filter(None, pieces):
            if bar is None and (posterior.work > LONG_WORK if progress is None else progress):
                bar = stack.enter_context(_progress_bar())
            if bar is not None:
                bar.update(posterior.progress - bar.n)
    if not posterior.converged:
        warnings.warn(posterior.status, RuntimeWarning, stacklevel=2)
    return posterior


def refine_concepts(
    objects: pd.DataFrame,
    examples: Examples,
    *,
    prior: Prior = DEFAULT_PRIOR,
    tolerance: float = 0.01,
    seed: int = 0,
    max_sweeps: int | None = None,
) -> Pieces[Posterior]:
    """Ever sharper posteriors, the last of which is `learn_concepts`' answer.

    Every step is short, and gives None if it has nothing new to show. Stop iterating to stop.
    Bad arguments raise at once, not at the first step.
    """
    problem = make_problem(objects, examples, prior)
    tolerance = number("tolerance", tolerance, at_least=1e-6, at_most=1)
    chains = Chains(problem.model, whole_number("seed", seed))
    if max_sweeps is None:
        max_sweeps = max(MIN_SWEEPS, min(MAX_SWEEPS, MAX_WORK // chains.sweep_work))
    return _steps(problem, chains, tolerance, whole_number("max_sweeps", max_sweeps, at_least=4))


def _steps(
    problem: Problem, chains: Chains, tolerance: float, max_sweeps: int
) -> Pieces[Posterior]:
    progress, counted, ends = 0.0, 0, checkpoints()
    while True:
        until = min(next(ends), max_sweeps)
        for summary in chains.advance(until):
            if summary is None:
                yield None
                continue
            excess = summary.largest_error / tolerance
            converged = chains.sweeps == until >= MIN_SWEEPS and excess <= 1
            finished = converged or chains.sweeps == max_sweeps
            # The forecast may lengthen, so each piece takes its share of what is left of the bar,
            # which then neither stalls nor goes back.
            needed = chains.sweeps if finished else _forecast(chains.sweeps, excess, max_sweeps)
            progress = 1 - (1 - progress) * (needed - chains.sweeps) / (needed - counted)
            counted = chains.sweeps
            yield (posterior := Posterior(problem, summary, tolerance, converged, progress))
            if finished:
                return posterior


def _forecast(sweeps: int, excess: float, max_sweeps: int) -> int:
    """The checkpoint at which a run should end, as errors fall with the root of its length."""
    needed = min(max_sweeps, max(MIN_SWEEPS, sweeps + 1, sweeps * (CAUTION * excess) ** 2))
    return min(max_sweeps, next(itertools.dropwhile(lambda at: at < needed, checkpoints())))


def _progress_bar() -> Any:
    from tqdm.auto import tqdm

    # tqdm's monitor is a thread that would outlive the bar.
    quiet = type("Bar", (tqdm,), {"monitor_interval": 0})
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    # By default tqdm waits for as much progress as it last saw, and freezes if the pace drops.
    return quiet(total=1.0, desc="Learning concepts", bar_format=layout, leave=False, miniters=0)
