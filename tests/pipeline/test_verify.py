import shutil

import pandas as pd
import pytest


@pytest.fixture
def verified(project):
    """A run whose reference is a copy of its own tables."""
    reference_directory = project.directory / "results/reference/default"
    shutil.rmtree(reference_directory)
    reference_directory.mkdir()
    for path in project.directory.glob("results/*.csv"):
        shutil.copy(path, reference_directory)
    shutil.copy(project.directory / "results/manifest.json", reference_directory)
    return project


def scale_cell(path, column, factor):
    table = pd.read_csv(path)
    table.loc[2, column] *= factor
    table.to_csv(path, index=False)


def run_failing_verify(project):
    return project.run_command("logbarron", "verify", succeeds=False)


def test_verify_passes_an_intact_run_and_names_modified_outputs(verified):
    assert verified.run_command("logbarron", "verify").count("Yes") == 3
    scale_cell(verified.directory / "results/errors.csv", "error", 1.001)
    (verified.directory / "figures/figure1.pdf").unlink()
    verified.replace_text("results/manifest.json", '"platform": "', '"platform": "another ')
    output = run_failing_verify(verified)
    assert "results/errors.csv has changed since the run" in output
    assert "results/errors.csv: error differs in 1 row(s), most on line 4" in output
    assert "figures/figure1.pdf is missing" in output
    assert "manifest.json has changed" in output


def test_verify_fails_an_intact_run_that_disagrees(verified):
    scale_cell(verified.directory / "results/reference/default/table1.csv", "slope", 1.01)
    integrity, agreement = run_failing_verify(verified).split("Do the tables")
    assert "No." not in integrity
    assert "results/table1.csv: slope differs" in agreement


def test_verify_fails_after_a_code_change(verified):
    verified.replace_text("src/logbarron/plots/figure2.py", "\n\n\n", "\nUNUSED = 1\n\n\n")
    assert "2 job(s) would run again: figure2, report" in run_failing_verify(verified)


def test_verify_fails_after_a_change_to_config_yaml(verified):
    verified.replace_text("config.yaml", "steps: 50, points", "steps: 51, points")
    assert "changed since the run: training.steps" in run_failing_verify(verified)


@pytest.mark.parametrize(("job", "table"), [("training-d2", "training"), ("diagrams", "gamma")])
def test_verify_fails_if_a_job_was_renamed(verified, job, table):
    for name in ("manifest.json", f"{table}.csv"):
        path = f"results/reference/default/{name}"
        text = verified.read_text(path)
        verified.write_text(path, text.replace(f'"{job}"', '"old"').replace(f",{job}\n", ",old\n"))
    assert f"results/{table}.csv: the settings are the reference's" in run_failing_verify(verified)


def test_verify_counts_the_compared_tables_under_other_settings(project):
    output = project.run_command("logbarron", "verify")
    assert "These settings are not the reference's: targets.figure1.modes" in output
    skipped_tables = output.partition("Not compared")[2]
    assert "results/errors.csv" in skipped_tables
    assert "results/corrections.csv" not in skipped_tables
    assert output.splitlines()[-1].startswith("  Partly compared: ")
