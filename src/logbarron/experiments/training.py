"""Training at one input dimension: the curves of Figure 1, and baselines for them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logbarron.core.spectrum import compute_l1_norms
from logbarron.core.statistics import estimate_root_mean
from logbarron.core.types import Array
from logbarron.experiments.checks import check_layer_consistency
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import compute_envelope, figure1_target
from logbarron.training.fit import DivergedError, train
from logbarron.training.models import MODELS, TrainedNetwork
from logbarron.training.polynomial import count_coefficients, fit_polynomial

TEST_POINTS = 16384
POLYNOMIAL_POINTS = 32768
DIVERGENCE_THRESHOLD = 2  # test RMSE divided by std(f), which is the RMSE of a constant


@dataclass(frozen=True)
class Hyperparameters:
    """The keyword arguments of `train` that differ between the models."""

    depth: int
    width: int
    wiring: str
    initialisation: str = "identity"
    learning_rate: float | None = None

    def count_parameters(self, dimension: int) -> int:
        return MODELS[self.wiring](dimension, self.depth, self.width).parameter_count


class Dataset:
    """One target with its training and test samples."""

    def __init__(
        self, dimension: int, shape: dict[str, Any], replicate: int, point_count: int, seed: int
    ) -> None:
        self.dimension = dimension
        self.labels = {"dimension": dimension, "lowest": shape["lowest"], "replicate": replicate}
        self.seed_key = seed, "training", dimension, replicate
        rng = derive_rng(*self.seed_key)
        self.target = figure1_target(dimension, **shape, seed=rng)
        self.test_points = rng.random((TEST_POINTS, dimension))
        self.points = rng.random((point_count, dimension))
        self.values = self.target(self.points)
        self.test_values = self.target(self.test_points)

    def measure_test_error(self, predict: Callable[[Array], Array] | None) -> Row:
        """Return the error columns. `predict` is None for a run whose weights overflowed."""
        if predict is None:
            return {"rmse": np.nan, "relative_rmse": np.nan, "relative_stderr": np.nan}
        # In high dimension the values are so small that their squares underflow.
        magnitude = np.abs(self.test_values).max()
        target_std = magnitude * (self.test_values / magnitude).std()
        relative_errors = (predict(self.test_points) - self.test_values) / target_std
        rmse, stderr = estimate_root_mean(np.square(relative_errors))
        return {"rmse": rmse * target_std, "relative_rmse": rmse, "relative_stderr": stderr}


class TrainingStudy:
    """Fits models to datasets, and collects the rows of training.csv and the checks."""

    def __init__(self, steps: int, batch: int, long: bool) -> None:
        self.steps, self.batch, self.long = steps, batch, long
        self.rows: list[Row] = []
        self.checks: dict[str, Check] = {}

    def train_network(
        self, dataset: Dataset, model: str, depth: int, hyperparameters: Hyperparameters
    ) -> None:
        """Train one network, and list it under `model` and `depth`."""
        rng = derive_rng(*dataset.seed_key, model, depth)
        options: dict[str, Any] = {"steps": self.steps, "batch": self.batch, "seed": rng}
        options |= vars(hyperparameters)
        network: TrainedNetwork | None
        try:
            network, rejected = train(dataset.points, dataset.values, **options), False
        except DivergedError as error:
            network, rejected = error.network, True
        parameter_count = hyperparameters.count_parameters(dataset.dimension)
        row = self._append_row(dataset, model, depth, parameter_count, network, rejected)
        if network is not None and model == "deep" and not row["diverged"]:
            suffix = "-long" if self.long else ""
            name = f"trained.d{dataset.dimension}{suffix}"
            self.checks[name] = check_layer_consistency(name, "training", network, rng)

    def fit_polynomials(self, dataset: Dataset) -> None:
        points, values = dataset.points[:POLYNOMIAL_POINTS], dataset.values[:POLYNOMIAL_POINTS]
        for degree, model in ((1, "affine"), (2, "quadratic")):
            parameter_count = count_coefficients(dataset.dimension, degree)
            polynomial = fit_polynomial(points, values, degree)
            self._append_row(dataset, model, 0, parameter_count, polynomial, rejected=False)

    def train_baselines(self, dataset: Dataset, deep: Hyperparameters, dense_depth: int) -> None:
        """Train a shallow network with as many parameters as `deep`, and dense ones of its size."""
        parameters_per_unit = dataset.dimension + 2
        width = max(round(deep.count_parameters(dataset.dimension) / parameters_per_unit), 1)
        shallow = Hyperparameters(depth=1, width=width, wiring="dense")
        self.train_network(dataset, "shallow", deep.depth, shallow)
        if deep.depth <= dense_depth:
            for initialisation in ("identity", "he"):
                dense = replace(
                    deep, wiring="dense", initialisation=initialisation, learning_rate=None
                )
                self.train_network(dataset, f"dense, {initialisation}", deep.depth, dense)

    def _append_row(
        self,
        dataset: Dataset,
        model: str,
        depth: int,
        parameter_count: int,
        predict: Callable[[Array], Array] | None,
        rejected: bool,
    ) -> Row:
        errors = dataset.measure_test_error(predict)
        row = {
            **dataset.labels,
            "model": model,
            "depth": depth,
            "parameters": parameter_count,
            "steps": self.steps,
            "long": self.long,
            **errors,
            "diverged": rejected or not errors["relative_rmse"] <= DIVERGENCE_THRESHOLD,
        }
        self.rows.append(row)
        return row


def run_job(
    files: JobFiles,
    *,
    dimension: int,
    shape: dict[str, Any],
    depths: Sequence[int],
    extra_width: int,
    wiring: str,
    initialisation: str,
    learning_rate: float,
    steps: int,
    batch: int,
    points: int,
    seed: int,
    seeds: int = 1,
    dense_depth: int = 0,
    lowest_frequencies: Sequence[float] = (),
    long: bool = False,
) -> list[Check]:
    """Write the training and spectrum tables for one dimension.

    `shape` holds the arguments of `figure1_target`. Each of `seeds` replicates has its own target.
    Only the first gets the baselines, and `dense_depth` = 0 omits the baseline networks.
    """
    study = TrainingStudy(steps, batch, long)
    sweep = [
        Hyperparameters(depth, dimension + extra_width, wiring, initialisation, learning_rate)
        for depth in depths
    ]
    for replicate in range(seeds):
        dataset = Dataset(dimension, shape, replicate, points, seed)
        for deep in sweep:
            study.train_network(dataset, "deep", deep.depth, deep)
        if replicate == 0:
            write_table(files, "spectrum", _iter_spectrum_rows(dataset.target, long))
            study.fit_polynomials(dataset)
        if replicate == 0 and dense_depth > 0:
            for deep in sweep:
                study.train_baselines(dataset, deep, dense_depth)

    for lowest in lowest_frequencies:
        if lowest != shape["lowest"]:
            dataset = Dataset(dimension, shape | {"lowest": lowest}, 0, points, seed)
            for deep in sweep:
                study.train_network(dataset, "deep, other range", deep.depth, deep)

    write_table(files, "training", study.rows)
    return list(study.checks.values())


def _iter_spectrum_rows(target: CosineSum, long: bool) -> Iterator[Row]:
    radii = compute_l1_norms(target.frequencies)
    magnitudes = len(radii) * target.amplitudes
    envelopes = compute_envelope(radii, target.dimension)
    for radius, magnitude, envelope in zip(radii, magnitudes, envelopes, strict=True):
        yield {
            "dimension": target.dimension,
            "long": long,
            "radius": radius,
            "magnitude": magnitude,
            "envelope": envelope,
        }
