"""`simulate` beside SciPy, Diffrax and numbalsoda, at the same energy error.

Each method runs at the loosest tolerance on a ladder that keeps T + V + D within 1e-6 of E(0) at
all 1,000 times, and each library is credited with its fastest method. The peers integrate D as one
more equation and get compiled right-hand sides. `simulate` is timed on the same ladder, and at
its default tolerance.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
import numba
import numbalsoda
import numpy as np
from scipy import integrate

from bclwidgets.mechanics import simulate
from benchmarks.ode_problems import FURTHER, MAIN, TIMES, Problem, compiled
from benchmarks.timing import seconds

jax.config.update("jax_enable_x64", True)

ENERGY_ERROR = 1e-6
LADDER = 10 ** -np.arange(3, 12.5, 0.5)

Solver = Callable[[float], np.ndarray]  # a tolerance → times × (w, ẇ, D)


def peers(problem: Problem) -> Iterator[tuple[str, str, Solver]]:
    size, beta, mass, gradient = len(problem.start), problem.beta, problem.mass, problem.gradient
    first = np.concatenate([problem.start, np.zeros(size + 1)])
    stiff = beta > 100  # explicit methods give up there, or need seconds

    @compiled
    def fill(state: np.ndarray, out: np.ndarray) -> np.ndarray:
        gradient(state[:size], out[size : 2 * size])
        out[2 * size] = 0
        for i in range(size):
            out[i] = state[size + i]
            out[size + i] = -beta * state[size + i] - out[size + i] / mass
            out[2 * size] += beta * mass * state[size + i] ** 2
        return out

    @numba.cfunc(numbalsoda.lsoda_sig)
    def pointer(t: float, state: Any, out: Any, _: Any) -> None:
        fill(numba.carray(state, len(first)), numba.carray(out, len(first)))

    rate = compiled(lambda t, state: fill(state, np.empty(len(state))))

    def with_odeint(tol: float) -> np.ndarray:
        return integrate.odeint(rate, first, TIMES, tfirst=True, rtol=tol, atol=tol, mxstep=10**6)

    def with_solve_ivp(method: str, tol: float) -> np.ndarray:
        return integrate.solve_ivp(rate, (0, 50), first, method, TIMES, rtol=tol, atol=tol).y.T

    def with_numbalsoda(method: Any, tol: float) -> np.ndarray:
        return method(pointer.address, first, TIMES, rtol=tol, atol=tol, mxstep=10**6)[0]

    def field(t: Any, state: Any, _: Any) -> Any:
        w, v = state[:size], state[size:-1]
        push = -beta * v - jax.grad(problem.jax_potential)(w) / mass
        return jnp.concatenate([v, push, beta * mass * (v @ v)[None]])

    def with_diffrax(solver: Any, tol: Any) -> Any:
        return diffrax.diffeqsolve(
            *(diffrax.ODETerm(field), solver, 0.0, 50.0, None, jnp.asarray(first)),
            saveat=diffrax.SaveAt(ts=TIMES),
            stepsize_controller=diffrax.PIDController(rtol=tol, atol=tol),
            adjoint=diffrax.ForwardMode(),
            max_steps=10**6,
            throw=False,
        ).ys

    yield "SciPy", "odeint", with_odeint
    for method in ("LSODA", "BDF", "Radau") if stiff else ("LSODA", "DOP853", "RK45"):
        yield "SciPy", method, functools.partial(with_solve_ivp, method)
    for name in ("Kvaerno3", "Kvaerno5") if stiff else ("Tsit5", "Dopri8"):
        solve = jax.jit(functools.partial(with_diffrax, getattr(diffrax, name)()))
        yield "Diffrax", name, lambda tol, solve=solve: np.asarray(solve(tol))
    for name in ("lsoda",) if stiff else ("lsoda", "dop853"):
        yield "numbalsoda", name, functools.partial(with_numbalsoda, getattr(numbalsoda, name))


def energy_error(problem: Problem, states: np.ndarray) -> float:
    size = len(problem.start)
    if len(states) < len(TIMES) or not np.isfinite(states).all():
        return np.inf
    kinetic = problem.mass * (states[:, size:-1] ** 2).sum(axis=1) / 2
    energy = kinetic + problem.potential(states[:, :size]) + states[:, -1]
    return abs(energy / energy[0] - 1).max()


def loosest(problem: Problem, solve: Solver) -> float | None:
    return next((tol for tol in LADDER if energy_error(problem, solve(tol)) <= ENERGY_ERROR), None)


def compare(problem: Problem) -> Iterator[float]:
    """Print a row for each library. Yields our lead, at our default and on the ladder."""
    solvers = list(peers(problem))
    reference = solvers[0][2](1e-13)[:, : len(problem.start)]

    def row(library: str, method: str, cost: float, states: np.ndarray) -> None:
        path_error = abs(states[:, : len(problem.start)] - reference).max()
        errors = f"{energy_error(problem, states):.0e} | {path_error:.0e}"
        print(
            f"| {problem.name} | {library} | {method} | {1e3 * cost:.3g} | {errors} |", flush=True
        )

    best: dict[str, tuple[float, str, np.ndarray]] = {}
    for library, method, solve in solvers:
        tol = loosest(problem, solve)
        if tol is not None:
            cost = seconds(functools.partial(solve, tol))
            if library not in best or cost < best[library][0]:
                best[library] = cost, f"{method} at {tol:.0e}", solve(tol)
    for library, (cost, method, states) in best.items():
        row(library, method, cost, states)

    ours = functools.partial(
        simulate, problem.potential, problem.start, beta=problem.beta, mass=problem.mass
    )

    def our_states(tol: float) -> np.ndarray:
        run = ours(tolerance=tol)
        return np.column_stack([run.position, run.velocity, run.energy["dissipated"]])

    fastest = min(entry[0] for entry in best.values())
    matched = loosest(problem, our_states)
    for name, tol in ("at its default", 1e-6), (f"at {matched:.0e}", matched):
        cost = seconds(functools.partial(ours, tolerance=tol))
        row("**simulate**", f"{name}: **{fastest / cost:.2f}×** the fastest", cost, our_states(tol))
        yield fastest / cost


if __name__ == "__main__":
    print("| problem | library | method | ms | energy error | path error |\n" + "|---" * 6 + "|")
    ratios = [list(compare(problem)) for problem in MAIN + FURTHER]
    for label, chosen in ("the first three", ratios[: len(MAIN)]), ("all", ratios):
        default, matched = np.exp(np.log(chosen).mean(axis=0))
        print(f"\nGeometric mean over {label}: {matched:.2f}×, or {default:.2f}× at our default")
