"""Every lab, in the order of the course."""

from .. import labs
from .core.definition import Snapshot
from .lab import Lab

NAMES = (
    "SizeLab",
    "ConceptLab",
    "SamplerLab",
    "MechanicsLab",
    "SettlingLab",
    "ActionLab",
    "BackpropLab",
    "LogicLab",
    "BridgeLab",
)


def lab_class(name: str) -> type[Lab]:
    return getattr(labs, name)


def warm_up() -> None:
    """Draw every view of every lab once, which leaves all the kernels in numba's cache."""
    for lab in map(lab_class, NAMES):
        result = Snapshot(lab, {}).result()
        for view in lab.VIEWS:
            Snapshot(lab, {"view": view} if view else {}).picture(result)
