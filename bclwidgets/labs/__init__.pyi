from .lab import Lab as Lab
from .size import SizeLab as SizeLab
