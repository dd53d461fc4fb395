from types import SimpleNamespace

import pandas as pd
import pytest

from logbarron.experiments.approximation import errors, networks, targets


class JobRunner:
    """Runs job modules directly. Every output is an input of the later jobs."""

    def __init__(self, output_directory):
        self.output_directory = output_directory
        self.inputs = {}

    def run_job(self, module, output_names, **settings):
        outputs = {name.partition(".")[0]: self.output_directory / name for name in output_names}
        checks = module.run_job(SimpleNamespace(inputs=self.inputs, outputs=outputs), **settings)
        self.inputs |= {file_key: [path] for file_key, path in outputs.items()}
        return checks

    def read_table(self, file_key):
        return pd.read_csv(self.inputs[file_key][0])

    def generate_targets(self, family, shape, dimension=2, box=(-2, 1)):
        self.run_job(
            targets,
            ["cases.csv", "targets.npz"],
            family=family,
            shape=shape,
            dimensions=[dimension],
            rate_dimensions=[dimension],
            box_lower=box[0],
            box_upper=box[1],
            seed=0,
        )

    def evaluate_errors(self, samples, draws):
        self.run_job(
            networks, ["networks.csv", "network.npz"], samples=samples, draws=draws, seed=0
        )
        return self.run_job(errors, ["errors.csv", "bounds.csv", "slopes.csv"], points=128, seed=0)


@pytest.fixture
def runner(tmp_path):
    return JobRunner(tmp_path)
