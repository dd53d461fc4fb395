"""The `job` parameter of a rule, which describes all that the job's result may depend on."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from logbarron.config.paths import PROJECT_DIRECTORY
from logbarron.jobs.records import HASH_LENGTH, compute_checksum, hash_json
from logbarron.pipeline.fingerprint import PACKAGE_NAME, CodeFingerprinter

# A value, or a function from the job's wildcards to that value.
SettingsSource = dict[str, Any] | Callable[[Any], dict[str, Any]]
PathSource = str | Callable[[Any], str] | None

# The jobs of the latest DAG, by their first output. `rerun_if_stale` adds each job.
DAG_JOBS: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class JobDefinition:
    """A params function that returns the argument of the job runner. See `define_job`."""

    fingerprinter: CodeFingerprinter
    run_directory: Path
    module: str
    settings: SettingsSource
    name: str | None
    sources: Sequence[Path]
    uses: Sequence[str]
    user_file: PathSource

    def __call__(self, wildcards: Any, input: Any, output: Any) -> str:
        # Snakemake passes `input` and `output` by these names.
        job = self.describe_job(dict(wildcards.items()), input, output)
        first_output = next(iter(job["outputs"].values()))
        if first_output not in DAG_JOBS:  # the job would otherwise keep a stale result
            sys.exit(
                f"error: the rule of {first_output} must call rerun_if_stale with its own name"
            )
        return json.dumps(job, separators=(",", ":"))  # Windows limits a command's length

    def describe_job(
        self, wildcards: Mapping[str, str], inputs: Mapping[str, Any], outputs: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return the job's identity and its named files, with no absolute path."""
        output_paths = {key: str(path) for key, path in outputs.items()}
        if not output_paths:
            raise ValueError(f'the rule of {self.module} must name its outputs, as in key="path"')
        identity = self.build_identity(wildcards)
        if not identity["name"]:
            labels = [value for key, value in sorted(wildcards.items()) if not key.endswith("key")]
            identity["name"] = "-".join([Path(next(iter(output_paths.values()))).stem, *labels])
        return {
            "identity": identity,
            "inputs": {key: _list_paths(paths) for key, paths in inputs.items()},
            "outputs": output_paths,
            "user_file": _evaluate_source(self.user_file, wildcards),
        }

    def build_identity(self, wildcards: Mapping[str, str]) -> dict[str, Any]:
        module = f"{PACKAGE_NAME}.{self.module}"
        fingerprint = self.fingerprinter.compute_fingerprint([module, *self.uses])
        user_file = _evaluate_source(self.user_file, wildcards)
        return {
            "name": self.name and self.name.format(**wildcards),
            "module": module,
            "settings": _evaluate_source(self.settings, wildcards),
            "code_hash": fingerprint.code_hash,
            "libraries": fingerprint.library_versions,
            "sources": {
                path.relative_to(PROJECT_DIRECTORY).as_posix(): compute_checksum(path)
                for path in (PROJECT_DIRECTORY / source for source in self.sources)
            },
            "user_checksum": user_file and compute_checksum(self.run_directory / user_file),
        }

    def compute_key(self, **wildcards: str) -> str:
        """Return the short hash of the job's identity that the paths of cached results contain."""
        return hash_json(self.build_identity(wildcards))[:HASH_LENGTH]


def _evaluate_source(source: Any, wildcards: Mapping[str, str]) -> Any:
    return source(SimpleNamespace(**wildcards)) if callable(source) else source


def _list_paths(paths: str | Sequence[str]) -> list[str]:
    return [str(paths)] if isinstance(paths, str) else [str(path) for path in paths]
