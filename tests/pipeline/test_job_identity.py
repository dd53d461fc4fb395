"""Which jobs see a change, judged by their identities in Snakemake's dry run."""

import functools
import inspect
import re
from importlib import import_module, metadata
from pathlib import Path
from typing import get_args

import pytest

from logbarron.config.loader import flatten_settings
from logbarron.config.schema import Settings, iter_setting_fields
from logbarron.pipeline import workflow_state
from logbarron.pipeline.fingerprint import CodeFingerprinter, hash_syntax_tree
from logbarron.pipeline.reproduce import find_stale_jobs

BASE_SETTINGS = flatten_settings(Settings()) | {
    "errors.dimensions": [1, 2],
    "training.dimensions": [11, 13, 27],
    "training.baseline_dimensions": [11, 27],
    "training.long_dimensions": [11],
    "fitted.dimensions": [11, 27],
    "rademacher.dimensions": [1, 27, 64],
}
FIGURES = (
    "figure.|.*-rate|dimension|complexity|partial-norms|thesis|baselines|beyond|depth-separation"
    "|learning|extensions|width-depth"
)
RANDOM_JOBS = (
    "(targets|networks|errors|rivals|comparison|improvement|rademacher|training|fitted|learning"
    "|planted|width-depth|sup-norm|second-order|faster-rates)-.*|separation|two_unit"
)
# The jobs that must receive each setting, apart from the report. The first matching key applies.
EXPECTED_READERS = {
    "preset": f"{FIGURES}|table1|claims",
    "seed": RANDOM_JOBS,
    "targets.figure1": "targets-figure1|improvement-all|width-depth-all|(training|fitted)-.*",
    "targets.lacunary": "targets-lacunary|improvement-all|width-depth-all",
    "targets.windowed": "targets-windowed|improvement-all",
    "errors.(dimensions|rate_dimensions|box)": "targets-.*",
    "errors.rate_samples": "networks-(figure1|lacunary)",
    "errors.(samples|draws)": "networks-.*",
    "errors.points": "errors-.*",
    "table1": "rivals-all",
    "comparison": "comparison-all",
    "improvement": "improvement-all",
    "rademacher.dimensions": "",
    "rademacher.count_dimensions": "rademacher-d27",
    "rademacher.counts": "rademacher-d(1|27)",
    "rademacher": "rademacher-.*",
    "training.(long_)?dimensions": "",
    "training.(depths|steps|learning_rate)": r"training-d\d+",
    "training.(baseline|frequency)_dimensions": "training-d27",
    "training.(seeds|dense_depth|lowest_frequencies)": "training-d(11|27)",
    "training.long": "training-long-.*",
    "training": "training-.*",
    "(fitted|learning).dimensions": "",
    "fitted": "fitted-.*",
    "learning": "learning-.*",
    "planted": "planted-all",
    "width_depth": "width-depth-all",
    "sup_norm": "sup-norm-all",
    "second_order": "second-order-all",
    "faster_rates": "faster-rates-all",
    "user_study|plots.formats": "",
    "plots": FIGURES,
}
SETTING_FIELDS = {
    key: field
    for key, field in iter_setting_fields()
    if key not in ("modes_file", "user_targets", "user")
}
get_shared_fingerprinter = functools.cache(CodeFingerprinter)


def list_identities(tmp_path, overrides=BASE_SETTINGS, *, reread_code=False):
    with pytest.MonkeyPatch.context() as patch:
        if not reread_code:
            patch.setattr(workflow_state, "CodeFingerprinter", get_shared_fingerprinter)
        assert find_stale_jobs(tmp_path, overrides, ["all"])
    return {job["identity"]["name"]: job["identity"] for job in workflow_state.DAG_JOBS.values()}


@pytest.fixture(scope="module")
def base_identities(tmp_path_factory):
    return list_identities(tmp_path_factory.mktemp("base"))


def find_changed_jobs(before, after):
    return {name for name in after if before.get(name) != after[name]}


def select_jobs(identities, pattern):
    return {name for name in identities if re.fullmatch(pattern, name)}


def choose_other_value(key):
    value = BASE_SETTINGS[key]
    if isinstance(value, str):
        return next(item for item in get_args(SETTING_FIELDS[key].annotation) if item != value)
    if isinstance(value, list):
        return value[:-1] or None
    if isinstance(value, float):
        return 1.01 * value
    return value + 1 if value < 2 else value - 1


@pytest.mark.parametrize("key", SETTING_FIELDS)
def test_setting_changes_only_the_jobs_that_read_it(key, base_identities, tmp_path):
    after = list_identities(tmp_path, BASE_SETTINGS | {key: choose_other_value(key)})
    readers = next(jobs for pattern, jobs in EXPECTED_READERS.items() if re.match(pattern, key))
    assert find_changed_jobs(base_identities, after) == select_jobs(after, f"{readers}|report")


def test_swapped_values_change_the_identity(base_identities, tmp_path):
    swapped = {
        "errors.draws": BASE_SETTINGS["errors.points"],
        "errors.points": BASE_SETTINGS["errors.draws"],
    }
    after = list_identities(tmp_path, BASE_SETTINGS | swapped)
    expected = select_jobs(after, "(networks|errors)-.*|report")
    assert find_changed_jobs(base_identities, after) == expected


def test_modes_file_is_identified_by_its_content(tmp_path):
    def list_with_file(name, text):
        (tmp_path / name).write_text(text)
        return list_identities(tmp_path, BASE_SETTINGS | {"modes_file": str(tmp_path / name)})

    original = list_with_file("a.csv", "one")
    assert find_changed_jobs(original, list_with_file("b.csv", "one")) == {"report"}
    edited = list_with_file("a.csv", "two")
    assert find_changed_jobs(original, edited) == {"targets-modes", "study-modes"}


@pytest.mark.parametrize(
    ("module", "readers"),
    [
        ("plots/style.py", FIGURES),
        ("plots/wiring.py", "figure[34]"),
        ("training/__init__.py", "(training|fitted)-.*"),
        ("constructions/siegel_xu.py", "rivals-all|comparison-all"),
        ("experiments/comparison/__init__.py", "(rivals|comparison|improvement)-all|separation"),
        ("claims/figure1.py", "claims"),
        ("logbarron/__init__.py", ".*"),
        ("pipeline/runner.py", ".*"),
        ("pipeline/execution.py", ".*"),
        ("pipeline/environment.py", ".*"),
    ],
)
def test_edited_module_changes_the_jobs_that_import_it(
    module, readers, base_identities, tmp_path, monkeypatch
):
    read_bytes = Path.read_bytes

    def read_edited_bytes(path):
        return read_bytes(path) + (b"\nx = 1" if path.as_posix().endswith(module) else b"")

    monkeypatch.setattr(Path, "read_bytes", read_edited_bytes)
    after = list_identities(tmp_path, reread_code=True)
    assert find_changed_jobs(base_identities, after) == select_jobs(after, readers) != set()


@pytest.mark.parametrize(
    ("library", "readers"),
    [("finufft", "rademacher-.*|notebook"), ("matplotlib", f"{FIGURES}|notebook")],
)
def test_upgraded_library_changes_the_jobs_that_use_it(
    library, readers, base_identities, tmp_path, monkeypatch
):
    get_version = metadata.version
    monkeypatch.setattr(
        metadata, "version", lambda name: "999" if name == library else get_version(name)
    )
    after = list_identities(tmp_path, reread_code=True)
    assert find_changed_jobs(base_identities, after) == select_jobs(after, readers)


def test_syntax_hash_ignores_comments_docstrings_and_formatting():
    expected = hash_syntax_tree(b"def f(a):\n    return a + 1\n")
    documented = b'"""M."""\ndef f(\n  a,\n):\n  "Doc."\n  return (a + 1)  # why\n'
    assert hash_syntax_tree(documented) == expected
    assert hash_syntax_tree(b"def f(a):\n    return a + 2\n") != expected


def test_job_settings_match_the_module_signatures(base_identities):
    for identity in base_identities.values():
        signature = inspect.signature(import_module(identity["module"]).run_job)
        assert signature.bind(None, **identity["settings"])
