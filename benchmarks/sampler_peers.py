"""The published model in PyMC and NumPyro.

Each function compiles, and returns a sampler from a seed to draws of (precision, prototype), each
draws × concepts × features. `counts`, concepts × objects, says how often each is an example.
"""

import logging
from collections.abc import Callable

import numpy as np

from bclwidgets.concepts import PUBLISHED_PRIOR as PRIOR

DRAWS_PER_WARMUP = 3

Sampler = Callable[[int], tuple[np.ndarray, np.ndarray]]


def pymc_compound(points: np.ndarray, counts: np.ndarray, seeds: int, draws=450) -> Sampler:
    import pymc as pm
    import pytensor.tensor as pt

    logging.getLogger("pymc").setLevel(logging.CRITICAL)
    shape = len(counts), points.shape[1]
    with pm.Model() as model:
        p = pm.Beta("p", 2, 2)
        matters = pm.Bernoulli("matters", 1 - p, shape=shape)
        slab = pm.Gamma("slab", PRIOR.precision_shape, 1 / PRIOR.precision_scale, shape=shape)
        prototype = pm.Normal("prototype", 0, PRIOR.prototype_sd, shape=shape)
        distance = ((matters * slab)[:, None] * pt.abs(points - prototype[:, None])).sum(-1)
        log_inness = pt.logaddexp(-distance, np.log(PRIOR.floor))
        pm.Potential("examples", (counts * pt.special.log_softmax(log_inness, axis=1)).sum())
        steps = [pm.NUTS([p, slab, prototype]), pm.BinaryGibbsMetropolis([matters])]

    def sample(seed: int) -> tuple[np.ndarray, np.ndarray]:
        trace = pm.sample(
            draws, tune=draws // DRAWS_PER_WARMUP, step=steps, chains=1, cores=1,
            random_seed=seed, model=model, progressbar=False,
            compute_convergence_checks=False, return_inferencedata=False,
        )  # fmt: skip
        return trace["matters"] * trace["slab"], trace["prototype"]

    pm.sample(2, tune=2, step=steps, chains=1, model=model, progressbar=False)
    return sample


def numpyro_gibbs(points: np.ndarray, counts: np.ndarray, seeds: int) -> Sampler:
    from numpyro.infer import NUTS, DiscreteHMCGibbs

    kernel = DiscreteHMCGibbs(NUTS(_numpyro_model(points, counts)), modified=True)
    return _compiled(kernel, seeds, draws=1500)


def numpyro_mixed(points: np.ndarray, counts: np.ndarray, seeds: int) -> Sampler:
    from numpyro.infer import HMC, MixedHMC

    inner = HMC(_numpyro_model(points, counts), trajectory_length=1.2)
    return _compiled(MixedHMC(inner, modified=True), seeds, draws=3000)


def _numpyro_model(points: np.ndarray, counts: np.ndarray) -> Callable[[], None]:
    import jax
    import jax.numpy as jnp
    import numpyro
    from numpyro import distributions as dist

    shape = len(counts), points.shape[1]

    def model() -> None:
        p = numpyro.sample("p", dist.Beta(2, 2))
        matters = numpyro.sample("matters", dist.Bernoulli(1 - p).expand(shape))
        gamma = dist.Gamma(PRIOR.precision_shape, 1 / PRIOR.precision_scale)
        slab = numpyro.sample("slab", gamma.expand(shape))
        prototype = numpyro.sample("prototype", dist.Normal(0, PRIOR.prototype_sd).expand(shape))
        distance = ((matters * slab)[:, None] * jnp.abs(points - prototype[:, None])).sum(-1)
        log_inness = jnp.logaddexp(-distance, np.log(PRIOR.floor))
        numpyro.factor("examples", (counts * jax.nn.log_softmax(log_inness)).sum())

    return model


def _compiled(kernel, seeds: int, draws: int) -> Sampler:
    """One compiled loop, so that no tracing or dispatch is charged to the peer."""
    import jax

    warmup = draws // DRAWS_PER_WARMUP
    starts = [kernel.init(jax.random.PRNGKey(seed), warmup, None, (), {}) for seed in range(seeds)]
    constrain = kernel.postprocess_fn((), {})

    def step(state, _):
        state = kernel.sample(state, (), {})
        values = constrain(state.z)
        return state, (values["matters"] * values["slab"], values["prototype"])

    run = jax.jit(lambda state: jax.lax.scan(step, state, length=warmup + draws)[1])
    run = run.lower(starts[0]).compile()
    return lambda seed: tuple(np.asarray(values)[warmup:] for values in run(starts[seed]))


PEERS = {
    "PyMC, compound step": pymc_compound,
    "NumPyro, DiscreteHMCGibbs": numpyro_gibbs,
    "NumPyro, MixedHMC": numpyro_mixed,
}
