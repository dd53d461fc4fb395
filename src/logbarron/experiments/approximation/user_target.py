"""Target generation from the user's own modes file."""

from typing import get_args

from logbarron.core.box import resolve_domain
from logbarron.core.types import Norm
from logbarron.experiments.approximation.cases import Case, write_cases
from logbarron.experiments.families import validate_amplitude
from logbarron.io.user_files import read_modes
from logbarron.jobs.files import JobFiles


def run_job(files: JobFiles) -> None:
    path = files.inputs["user"][0]
    target = read_modes(path)
    if not target.modes().frequencies.any():
        raise ValueError(f"{path}: the function is constant, so no error rate can be measured")
    validate_amplitude(target, str(path))
    cube = resolve_domain(None, target.dimension)
    cases = [
        Case("modes", target, norm, cube, "cube", uses_rate_samples=True) for norm in get_args(Norm)
    ]
    write_cases(files, cases)
