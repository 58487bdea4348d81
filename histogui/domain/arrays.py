"""Names for the arrays that cross module borders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
"""RGB, (height, width, 3), or a stack of such pictures."""

type Colour = tuple[int, int, int]
type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

type Outline = Floats
"""An open ring of (x, y) vertices, (n, 2). The first pixel spans 0 to 1."""
