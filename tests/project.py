"""A copy of the project in which tests run the real workflow, and edit or damage its files."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TINY_SETTINGS = """
preset: default
errors: {dimensions: [2], rate_dimensions: [2], samples: [16, 256], rate_samples: [512], draws: 8, points: 32}
targets: {figure1: {modes: 32}, lacunary: {octaves: 6}, windowed: {octaves: 6}}
table1: {dimension: 2, samples: [16, 64], draws: 8}
comparison: {dimension: 2, octaves: 3, powers: [3], errors: [0.1, 0.3], draws: 2}
improvement: {dimensions: [2], depths: [16, 64], draws: 2}
rademacher: {dimensions: [1], count: 32, counts: [32, 64], draws: 4}
training: {dimensions: [2], depths: [1, 2], steps: 50, points: 512}
fitted: {dimensions: [2], depths: [1, 4], points: 64, effort: 0.01}
learning: {dimensions: [2], counts: [32], draws: 2, effort: 0.01}
planted: {dimensions: [2], radii: [2], count: 32, draws: 1, effort: 0.01}
width_depth: {dimension: 2, extra_widths: [2, 8], depths: [4]}
sup_norm: {dimensions: [1], samples: [16], depths: [16], draws: 2}
second_order: {dimensions: [2], samples: [16, 64], draws: 2}
faster_rates: {dimensions: [1], regularities: [1], modes: 16, depths: [16], draws: 2}
user_study: {depths: [4, 64], trained_depth: 4, steps: 50, draws: 2}
plots: {dpi: 40}
"""  # noqa: E501
# Another test process may be writing bytecode or a Numba cache during a copy.
IGNORE_TEMPORARY_FILES = shutil.ignore_patterns("*.pyc.*", "*.tmp.*")
FILES_WITH_TIMINGS = {"results/report.html", "results/manifest.json"}


class Project:
    def __init__(self, directory):
        self.directory = directory

    @classmethod
    def create_copy(cls, directory):
        pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
        bundled = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
        directory.mkdir(parents=True)
        for name in ["src", *bundled]:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, directory / name, ignore=IGNORE_TEMPORARY_FILES)
            else:
                shutil.copy(ROOT / name, directory)
        (directory / "config.yaml").write_text(TINY_SETTINGS)
        return cls(directory)

    def copy_to(self, directory):
        return Project(shutil.copytree(self.directory, directory))

    def start_command(self, program, *arguments, environment=None, **options):
        environment = os.environ | {"PYTHONPATH": str(self.directory / "src")} | (environment or {})
        return subprocess.Popen(
            [Path(sys.executable).with_name(program), *map(str, arguments)],
            cwd=self.directory,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def run_command(self, *command, succeeds=True, environment=None):
        process = self.start_command(*command, environment=environment)
        output = process.communicate(timeout=900)[0]
        assert (process.returncode == 0) == succeeds, output
        assert "Traceback" not in output
        return output

    def find_jobs_run_by(self, *command, environment=None):
        """Return the jobs that wrote a record, whatever the command printed."""
        before = self._read_job_times()
        self.run_command(*command, environment=environment)
        return {name for name, _ in self._read_job_times() - before}

    def run_reproduce(self, *arguments, environment=None):
        return self.find_jobs_run_by("logbarron", "reproduce", *arguments, environment=environment)

    def find_stale_jobs(self, *arguments):
        output = self.run_command("logbarron", "reproduce", *arguments, "--dry-run")
        return {line.strip() for line in output.splitlines()[1:]}

    def read_text(self, path):
        return (self.directory / path).read_text(encoding="utf-8")

    def write_text(self, path, text):
        (self.directory / path).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / path).write_text(text, encoding="utf-8")

    def replace_text(self, path, old, new):
        text = self.read_text(path)
        assert old in text
        self.write_text(path, text.replace(old, new, 1))

    def read_outputs(self):
        """Return the bytes of the published results and figures that contain no timings."""
        files = [*self.directory.glob("results/*.*"), *self.directory.glob("figures/*.*")]
        paths = {file.relative_to(self.directory).as_posix(): file for file in files}
        return {
            name: file.read_bytes()
            for name, file in paths.items()
            if file.is_file() and name not in FILES_WITH_TIMINGS
        }

    def _read_job_times(self):
        paths = self.directory.glob("results/.records/**/*.json")
        records = [json.loads(path.read_bytes()) for path in paths]
        return {(record["identity"]["name"], record["mtime_ns"]) for record in records if record}
