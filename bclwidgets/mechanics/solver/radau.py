"""The Butcher tableau of Radau IIA with eight stages, which has order 15."""

import numpy as np
from numpy.polynomial import legendre

from ..lanes import WIDTH

_roots = np.append(np.sort(legendre.legroots([0] * (WIDTH - 1) + [-1, 1]).real)[:-1], 1.0)

TO_SERIES = np.linalg.inv(legendre.legvander(_roots, WIDTH - 1))  # stage values to Legendre terms
NODES = (_roots + 1) / 2  # the stages' times, as fractions of the step
A = legendre.legval(_roots, legendre.legint(TO_SERIES, lbnd=-1)).T / 2
QUADRATURE = A[-1].copy()
AT_START = legendre.legval(-1.0, TO_SERIES)  # extends stage values back to the step's start
