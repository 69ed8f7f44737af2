"""Why a run cannot go on, in words."""

from bclwidgets.mechanics.particle import DIVERGED, STUCK, Particle

MAX_STEPS = 2_000_000
STEPS_PER_STOP = 50


class SimulationError(ValueError):
    """The motion diverges, or cannot be followed in reasonable time."""


def check_progress(particle: Particle, stops: int = 0) -> None:
    """Raise if the particle cannot go on. It is allowed more steps for each stop it had to make."""
    now = particle.state[0]
    if now["status"] == DIVERGED and now["steps"] == 0:
        raise SimulationError(
            "The potential or its slope is undefined or infinite at the start. Start elsewhere."
        )
    if now["status"] == DIVERGED or (now["status"] == STUCK and abs(particle.position).max() > 1e6):
        raise SimulationError(
            f"The run diverges near t = {now['time']:.4g}: the weights run away without bound. "
            "Use a potential that has a lowest value, or start nearer to a minimum."
        )
    if now["status"] == STUCK:
        raise SimulationError(
            f"The run cannot be resolved past t = {now['time']:.4g}, where the potential or its "
            "slope diverges, jumps or is undefined. Start somewhere else, or smooth the potential."
        )
    if now["steps"] > MAX_STEPS + STEPS_PER_STOP * stops:
        raise SimulationError(
            f"The motion is too fast to be resolved in reasonable time: {now['steps']:,.0f} steps "
            f"reached only t = {now['time']:.4g} of {now['duration']:g}. "
            "Use more mass, more friction or a shorter duration."
        )
