"""What the real workflow reruns. It has tiny settings, and a path with spaces and a quote."""

import os
import re
import shutil

import pandas as pd

SWEEP_JOBS = {"targets-lacunary", "networks-lacunary", "errors-lacunary", "errors", "l2-rate"}


def test_reproduce_runs_nothing_after_a_move_a_touch_and_a_comment(project):
    for file in sorted(project.directory.rglob("*"), reverse=True):
        os.utime(file)
    project.replace_text("src/logbarron/core/box.py", '"""', '# A comment.\n"""An edit. ')
    shutil.rmtree(project.directory / ".snakemake")
    assert project.run_reproduce() == set()
    assert project.find_jobs_run_by("snakemake", "--cores", "all") == set()
    # The same detection does see a real change.
    project.replace_text("src/logbarron/plots/figure2.py", "\n\n\n", "\nUNUSED = 1\n\n\n")
    assert project.run_reproduce() == {"figure2", "report", "all"}
    assert "Nothing to be done" in project.run_command("logbarron", "reproduce")


def test_touch_immediately_after_a_run_reruns_nothing(project):
    shutil.rmtree(project.directory / ".snakemake")
    touch_time_ns = (project.directory / "results/audit.txt").stat().st_mtime_ns + 10**6
    os.utime(project.directory / "results/report.html", ns=(touch_time_ns, touch_time_ns))
    assert project.find_jobs_run_by("snakemake", "--cores", "1") == set()


def test_changed_setting_is_cached_without_snakemake_metadata(project, finished):
    shutil.rmtree(project.directory / ".snakemake")
    arguments = "l2-rate", "--set", "targets.lacunary.power=2.5"
    assert project.find_stale_jobs(*arguments) == SWEEP_JOBS
    assert project.run_reproduce(*arguments) == SWEEP_JOBS
    expected = finished.read_outputs()
    assert project.read_outputs()["results/errors.csv"] != expected["results/errors.csv"]
    assert project.run_reproduce("l2-rate") == {"errors", "l2-rate"}
    assert project.read_outputs() == expected


def test_new_dimension_reruns_only_itself_and_the_summaries(project):
    summaries = {"training", "checks", "figure1", "baselines", "claims", "report", "all"}
    stale_jobs = project.find_stale_jobs("--set", "training.dimensions=[2,3]")
    assert stale_jobs == {"training-d3", *summaries}


def test_plot_formats_add_svg(project):
    assert project.run_reproduce("figure2", "--set", "plots.formats=[pdf,svg]") == {"figure2"}
    assert "<svg" in project.read_text("figures/figure2.svg")


def test_plain_snakemake_follows_settings_and_refuses_invalid_ones(project, finished):
    project.write_text("mine.yaml", "plots: {dpi: 50}")
    command = "snakemake", "figures/figure2.png", "--cores", "1"
    expected = finished.read_outputs()
    for settings in (
        ["--config", "settings_file=mine.yaml"],
        ["--config", "plots={width: 5.5}"],
        ["--configfile", "mine.yaml"],
    ):
        assert project.find_jobs_run_by(*command, *settings) == {"figure2"}
        assert project.read_outputs()["figures/figure2.png"] != expected["figures/figure2.png"]
    assert project.find_jobs_run_by(*command) == {"figure2"}
    assert project.read_outputs() == expected
    output = project.run_command(*command, "--config", "sede=1", succeeds=False)
    assert "the nearest is seed" in output


def test_settings_file_route_executes_nothing(project):
    project.write_text(
        "stranger.yaml", "__use_yte__: true\nseed: ?open('executed', 'w').write('x')"
    )
    command = "snakemake", "--dry-run", "--config", "settings_file=stranger.yaml"
    assert "unknown setting __use_yte__" in project.run_command(*command, succeeds=False)
    assert not (project.directory / "executed").exists()


def test_plain_snakemake_rebuilds_a_cached_result_and_its_dependents(project, finished):
    shutil.rmtree(project.directory / "results/rivals")
    (project.directory / "figures/figure2.pdf").unlink()
    jobs = project.find_jobs_run_by("snakemake", "--cores", "all")
    assert jobs == {"rivals-all", "table1", "checks", "claims", "figure2", "report", "all"}
    assert project.read_outputs() == finished.read_outputs()


def test_damaged_files_are_rebuilt_to_the_same_bytes_on_one_core(project, finished):
    next(project.directory.glob("results/networks/lacunary-*/networks.csv")).write_text("damaged")
    next(project.directory.glob("results/.records/results/rivals/*/checks*")).write_text("{}")
    (project.directory / "figures/figure2.pdf").unlink()
    project.replace_text("results/training.csv", "deep", "peed")
    jobs = project.run_reproduce("--cores", "1")
    assert jobs >= {"networks-lacunary", "rivals-all", "figure2", "training"}
    assert not jobs & {"targets-lacunary", "training-d2", "figure3"}
    assert project.read_outputs() == finished.read_outputs()


def test_failed_check_voids_its_claims_and_fails_reproduce_and_verify(project):
    path = "src/logbarron/constructions/siegel_xu.py"
    project.replace_text(path, "-(math.tau**2)", "-2 * (math.tau**2)")
    project.replace_text("config.yaml", "[16, 64], draws: 8", "[16, 64], draws: 64")
    for targets in ([], ["table1"]):  # the second command has no job left to run
        output = project.run_command("logbarron", "reproduce", *targets, succeeds=False)
        assert "expectation.table-1.siegel-xu" in output
    claims = pd.read_csv(project.directory / "results/claims.csv", index_col="id")
    assert claims.verdict["table-1.siegel-xu"] == "inconclusive"
    assert "checks of our own work failed" in project.read_text("results/report.html")
    output = project.run_command("logbarron", "verify", succeeds=False)
    assert "the check expectation.table-1.siegel-xu" in output


def test_rule_graph_shows_the_chain_by_name(project):
    graph = project.run_command("snakemake", "--rulegraph", "mermaid-js", "--quiet", "all")
    rule_names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(rule_names[a], rule_names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    assert edges >= {
        ("generate_targets", "construct_networks"),
        ("construct_networks", "evaluate_errors"),
        ("evaluate_errors", "merge_errors"),
        ("merge_errors", "plot_l2_rate"),
        ("plot_l2_rate", "render_report"),
        ("train_networks", "merge_training"),
        ("simulate_rademacher", "merge_rademacher"),
        ("evaluate_claims", "render_report"),
    }


def test_named_target_of_a_current_run_skips_snakemake(project):
    project.run_reproduce()
    shutil.rmtree(project.directory / ".snakemake")
    assert "figures/l2-rate.png" in project.run_command("logbarron", "reproduce", "l2-rate")
    assert not (project.directory / ".snakemake").exists()
    project.run_command("logbarron", "reproduce", "results/missing.csv", succeeds=False)
