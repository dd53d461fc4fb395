"""Target generation: one family's functions for every case of the sweeps."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import Norm
from logbarron.experiments.approximation.cases import Case, write_cases
from logbarron.experiments.families import create_family_target
from logbarron.jobs.files import JobFiles

MAX_BOX_OCTAVES = 30  # keeps the phases on a larger box below the precision limit


def run_job(
    files: JobFiles,
    *,
    family: str,
    shape: dict[str, Any],
    dimensions: Sequence[int],
    rate_dimensions: Sequence[int],
    box_lower: float,
    box_upper: float,
    seed: int,
) -> None:
    box_dimension = rate_dimensions[0]
    box = Box(np.full(box_dimension, box_lower), np.full(box_dimension, box_upper))
    box_shape = dict(shape)
    if "octaves" in shape:
        box_shape["octaves"] = min(shape["octaves"], MAX_BOX_OCTAVES)

    cases = []
    for norm in get_args(Norm):
        for dimension in sorted({*dimensions, *rate_dimensions}):
            target = create_family_target(family, shape, dimension, norm, seed)
            cube = resolve_domain(None, dimension)
            uses_rate_samples = dimension in rate_dimensions
            cases.append(Case(family, target, norm, cube, "cube", uses_rate_samples))
        target = create_family_target(family, box_shape, box_dimension, norm, seed)
        cases.append(Case(family, target, norm, box, "box", uses_rate_samples=True))
    write_cases(files, cases)
