from .lab import Lab as Lab
from .size import SizeLab as SizeLab
from .mechanics import MechanicsLab as MechanicsLab
from .concept import ConceptLab as ConceptLab
