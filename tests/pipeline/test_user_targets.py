"""A user's own modes and samples in the workflow."""

import numpy as np
import pandas as pd

HOSTILE_NAME = "../$x^$ <b>beam"
USER_SETTINGS = f"""
user_targets:
  "{HOSTILE_NAME}": {{samples: beam.csv, value_column: deflection}}
  waves: {{modes: waves.csv, lower: [-1, 0], upper: [1, 2]}}
"""


def test_user_targets_get_a_figure_and_rerun_separately(project, rng):
    points = rng.uniform(0, 10, (150, 2))
    table = {"deflection": 3 + np.sin(points[:, 0]), "load": points[:, 0], "span": points[:, 1]}
    pd.DataFrame(table).to_csv(project.directory / "beam.csv", index=False)
    project.write_text("waves.csv", "amplitude,xi1,xi2\n1,1,0.5\n")
    project.write_text("config.yaml", project.read_text("config.yaml") + USER_SETTINGS)
    slug = "____x____b_beam"
    assert project.run_reproduce() == {
        *(f"{job}-{name}" for job in ("study", "user") for name in (slug, "waves")),
        *("report", "all"),
    }

    summary = pd.read_csv(project.directory / f"results/user/{slug}/summary.csv").iloc[0]
    assert (summary.dimension, summary.training_points, summary.test_points) == (2, 120, 30)
    for name in (slug, "waves"):
        errors = pd.read_csv(project.directory / f"results/user/{name}/errors.csv")
        errors = errors.set_index(["method", "depth"]).relative_rmse
        assert errors["ours", 64] < 0.01 < errors["paper", 64]
        assert ("trained", 4) in errors
    page = project.read_text("results/report.html")
    assert "../$x^$ &lt;b&gt;beam" in page
    assert "<b>beam" not in page

    project.write_text("waves.csv", "amplitude,xi1,xi2\n2,1,0.5\n")
    assert project.find_stale_jobs() == {"study-waves", "user-waves", "report", "all"}


def test_modes_file_gets_its_rates_and_keeps_them(project):
    command = "logbarron", "reproduce", "modes-rate"
    assert "--set modes_file=" in project.run_command(*command, succeeds=False)

    file_name = "it's $(my) <b>{modes}.csv"
    setting = "--set", f"modes_file={file_name}"
    project.write_text(file_name, "amplitude,xi1\n1,oops\n")
    output = project.run_command(*command, *setting, succeeds=False)
    assert "'oops' is not a number" in output
    assert "results/logs/read_modes_file" in output.replace("\\", "/")

    project.write_text(file_name, "amplitude,xi1\n1,3\n")
    assert {"errors-modes", "modes-rate", "user-modes", "report"} <= project.run_reproduce(*setting)
    page = project.read_text("results/report.html")
    assert "&lt;b&gt;{modes}" in page
    assert "<b>{modes}" not in page

    assert project.run_reproduce() == {"report", "all"}
    assert (project.directory / "figures/modes-rate.png").is_file()
    assert (project.directory / "results/modes-errors.csv").is_file()
