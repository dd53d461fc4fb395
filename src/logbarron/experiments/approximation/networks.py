"""Network construction: the seeds of the paper's networks, for every case and sample count.

Saving every draw would take gigabytes, and a seed determines its draw. The table gives the seed,
size and sum of absolute weights of each first draw; later draws take the following seeds. The error
stage builds each of them as it measures it. One network is saved whole.
"""

from collections.abc import Sequence

from logbarron.constructions.paper import construct
from logbarron.experiments.approximation.cases import Case, read_cases
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_seed
from logbarron.jobs.tables import Row, write_table

SAVED_SAMPLE_COUNT = 64


def run_job(
    files: JobFiles,
    *,
    samples: Sequence[int],
    draws: int,
    seed: int,
    rate_samples: Sequence[int] = (),
) -> None:
    rows = []
    for case in read_cases(files):
        sample_counts = set(samples)
        if case.uses_rate_samples:
            sample_counts.update(rate_samples)
        for sample_count in sorted(sample_counts):
            rows.append(_record_draws(case, sample_count, draws, seed))
    write_table(files, "networks", rows)

    saved_network = construct(case.target, SAVED_SAMPLE_COUNT, case.norm, case.domain, seed)
    saved_network.save(files.outputs["network"])


def _record_draws(case: Case, sample_count: int, draw_count: int, seed: int) -> Row:
    # The division keeps every seed within the int64 range that the CSV reader uses.
    first_seed = derive_seed(seed, "network", case.name, sample_count) // 4
    network = construct(case.target, sample_count, case.norm, case.domain, first_seed)
    return {
        "case": case.name,
        "samples": sample_count,
        "draws": draw_count,
        "first_seed": first_seed,
        "width": network.width,
        "depth": network.depth,
        "weight": abs(network.weights).sum(),
    }
