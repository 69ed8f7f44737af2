"""Why a run cannot go on, in words."""

from .particle import DIVERGED, STUCK, Particle

MAX_STEPS = 2_000_000
STEPS_PER_STOP = 50


class SimulationError(ValueError):
    """The motion diverges, or cannot be followed in reasonable time."""


def check_progress(particle: Particle, stops: int = 0, remedy: str = "") -> None:
    """Raise if the particle cannot go on. It is allowed more steps for each stop it had to make."""
    now = particle.state[0]
    when = f"t = {now['time']:.4g}"
    if now["status"] == DIVERGED and now["steps"] == 0:
        cause = "The potential or its slope is undefined or infinite at the start."
        usual = "Start elsewhere."
    elif now["status"] == DIVERGED or (
        now["status"] == STUCK and abs(particle.position).max() > 1e6
    ):
        cause = f"The run diverges near {when}: the weights run away without bound."
        usual = "Use a potential that has a lowest value, or start nearer to a minimum."
    elif now["status"] == STUCK:
        cause = (
            f"The run cannot be resolved past {when}, "
            "where the potential or its slope diverges, jumps or is undefined."
        )
        usual = "Start elsewhere, or smooth the potential."
    elif now["steps"] > MAX_STEPS + STEPS_PER_STOP * stops:
        cause = (
            f"The motion is too fast to be resolved in reasonable time: {now['steps']:,.0f} steps "
            f"reached only {when} of {now['duration']:g}."
        )
        usual = "Use more mass or a shorter duration, or smooth the potential where it is sharp."
    else:
        return
    raise SimulationError(f"{cause} {remedy or usual}")
