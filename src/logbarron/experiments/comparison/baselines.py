"""Table 1's rows, measured on one lacunary target."""

from collections.abc import Sequence

import numpy as np

from logbarron.core.box import resolve_domain
from logbarron.core.statistics import estimate_root_mean
from logbarron.experiments.checks import check_expectation, check_layer_consistency
from logbarron.experiments.comparison.methods import (
    Method,
    create_liao_ming_methods,
    create_paper_method,
    create_shallow_method,
    measure_method,
)
from logbarron.experiments.sweep import Sweep
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.slopes import fit_log_slope, fit_slope
from logbarron.networks.base import ReluNetwork
from logbarron.targets.families import lacunary

LIAO_MING_DEPTHS = [2, 3]
POINT_COUNT = 256
EXPLICIT_SAMPLE_COUNTS = (32, 128)  # small enough to hold every method's dense layers in memory


def run_job(
    files: JobFiles, *, dimension: int, octaves: int, samples: Sequence[int], draws: int, seed: int
) -> list[Check]:
    target = lacunary(dimension, octaves, seed=derive_rng(seed, "rivals"))
    cube = resolve_domain(None, dimension)
    methods = [
        create_shallow_method(target, cube, "L2"),
        create_shallow_method(target, cube, "H1"),
        *create_liao_ming_methods(target, cube, LIAO_MING_DEPTHS),
        create_paper_method(target, cube, "L2"),
        create_paper_method(target, cube, "H1"),
    ]
    error_rows, slope_rows, checks = [], [], []
    for method in methods:
        name = f"{method.name}-{method.norm}"
        if method.layers:
            name += f"-{method.layers}"
        rng = derive_rng(seed, "rivals", name)
        sweep = measure_method(
            method,
            target,
            sample_counts=samples,
            draw_count=draws,
            point_count=POINT_COUNT,
            rng=rng,
        )
        small_networks = [method.build(count, rng) for count in EXPLICIT_SAMPLE_COUNTS]

        labels = {"method": method.name, "norm": method.norm, "layers": method.layers}
        error_rows += [labels | row for row in sweep.iter_rows(method.variance)]
        size_name = "width" if method.layers else "depth"
        slope_rows.append(
            {
                **labels,
                "dimension": dimension,
                "octaves": octaves,
                "against": size_name,
                "draws": draws,
                **_fit_rate(method, sweep, total_amplitude=target.norm()),
                "parameter_exponent": _fit_parameter_exponent(small_networks, size_name),
            }
        )

        subject = f"paper-{method.norm}" if method.name == "paper" else method.name
        ratios = sweep.compute_expectation_ratios(method.variance)
        checks.append(check_layer_consistency(f"table-1.{name}", subject, small_networks[0], rng))
        checks.append(check_expectation(f"table-1.{name}", subject, ratios))

    write_table(files, "rivals", error_rows)
    write_table(files, "baseline_slopes", slope_rows)
    return checks


def _fit_rate(method: Method, sweep: Sweep, total_amplitude: float) -> Row:
    """Return the error's slope in the size, and C in error = C · total_amplitude / √size."""
    sizes = sweep.widths if method.layers else sweep.depths
    slope = fit_slope(sizes, sweep.squared_errors, power=0.5)
    constant = estimate_root_mean((sweep.squared_errors * sizes).mean(axis=1) / total_amplitude**2)
    return slope._asdict() | {"constant": constant.value, "constant_stderr": constant.stderr}


def _fit_parameter_exponent(networks: list[ReluNetwork], size_name: str) -> float:
    """Return the exponent of the number of weights and biases, zeros included, in the size."""
    sizes = [getattr(network, size_name) for network in networks]
    parameter_counts = [
        sum(weights.size + bias.size for weights, bias in network.layers()) for network in networks
    ]
    return fit_log_slope(np.array(sizes), np.array(parameter_counts))
