"""Names for the arrays that cross module borders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""RGB, (height, width, 3), or a stack of such pictures."""

Colour = tuple[int, int, int]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Outline = Floats
"""An open ring of (x, y) vertices, (n, 2). The first pixel spans 0 to 1."""
