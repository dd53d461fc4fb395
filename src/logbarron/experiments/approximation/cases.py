"""A case of the error sweeps is a target, a norm and a domain. Jobs exchange cases as files."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Norm
from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import Row, read_table, write_table
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.protocol import norms
from logbarron.targets.windowed import WindowedSum


class Case(NamedTuple):
    family: str
    target: CosineSum | WindowedSum
    norm: Norm
    domain: Box
    domain_name: str
    uses_rate_samples: bool  # whether the case is also evaluated at `errors.rate_samples`

    @property
    def name(self) -> str:
        return "-".join(map(str, self.labels.values()))

    @property
    def labels(self) -> Row:
        return {
            "family": self.family,
            "dimension": self.target.dimension,
            "domain": self.domain_name,
            "norm": self.norm,
        }


def write_cases(files: JobFiles, cases: list[Case]) -> None:
    arrays, rows = {}, []
    for index, case in enumerate(cases):
        shift_field = "centre" if isinstance(case.target, WindowedSum) else "phases"
        arrays[f"{index}.box"] = np.array([case.domain.lower, case.domain.upper])
        for field in ("frequencies", "amplitudes", shift_field):
            arrays[f"{index}.{field}"] = getattr(case.target, field)
        rows.append(case.labels | {"rate": case.uses_rate_samples} | norms(case.target))
    np.savez(files.outputs["targets"], allow_pickle=False, **arrays)
    write_table(files, "cases", rows)


def read_cases(files: JobFiles) -> Iterator[Case]:
    with np.load(files.inputs["targets"][0]) as arrays:
        for index, row in enumerate(read_table(files, "cases").itertuples()):
            prefix = f"{index}."
            fields = {
                key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)
            }
            domain = Box(*fields.pop("box"))
            target = WindowedSum(**fields) if "centre" in fields else CosineSum(**fields)
            yield Case(row.family, target, row.norm, domain, row.domain, uses_rate_samples=row.rate)
