from .catalogue import warm_up as warm_up
from .core.definition import Snapshot as Snapshot
from .core.settings import Settings as Settings
from .course.action import ActionLab as ActionLab
from .course.backprop import BackpropLab as BackpropLab
from .course.bridge import BridgeLab as BridgeLab
from .course.concept.lab import ConceptLab as ConceptLab
from .course.logic import LogicLab as LogicLab
from .course.mechanics import MechanicsLab as MechanicsLab
from .course.sampler import SamplerLab as SamplerLab
from .course.settling import SettlingLab as SettlingLab
from .course.size import SizeLab as SizeLab
from .lab import Lab as Lab

COMM_PREFIX: str
