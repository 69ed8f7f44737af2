from .concept import ConceptLab as ConceptLab
from .lab import Lab as Lab
from .mechanics import MechanicsLab as MechanicsLab
from .size import SizeLab as SizeLab
