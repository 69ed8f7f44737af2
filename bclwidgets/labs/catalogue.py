"""Every lab, in the order of the course."""

from .. import labs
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
    """Open every page of every lab once, which leaves all the kernels in numba's cache."""
    for name in NAMES:
        lab = lab_class(name)()
        for view in lab.VIEWS:
            lab.view = view
            lab.wait()
        lab.close()
