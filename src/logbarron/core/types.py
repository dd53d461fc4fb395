"""Type aliases shared by all packages."""

import os
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# The norms of the paper's theorems, and those in which an error can be measured.
Norm = Literal["L2", "H1"]
ErrorNorm = Literal["L2", "H1", "Linf"]
Dtype = Literal["float64", "float32"]
PathLike = str | os.PathLike[str]
Seed = int | np.random.Generator
