# The settings, and the helpers that all rules use.

import sys

from logbarron.config.paths import TEMPLATE_DIRECTORY
from logbarron.pipeline.workflow_state import (
    TRIGGER_FILE,
    WorkflowState,
    exit_on_invalid_input,
    read_snakemake_overrides,
)
from logbarron.report.captions import read_caption

with exit_on_invalid_input():
    STATE = WorkflowState(read_snakemake_overrides(workflow))
SETTINGS = STATE.settings
config.update(SETTINGS.model_dump())
config["captions"] = {}
define_job = STATE.define_job

PYTHON = sys.executable
# -P keeps the run directory off the import path, and -W overrides PYTHONWARNINGS.
RUN_JOB = (
    "{PYTHON:q} -P -X utf8 -W once -m logbarron.pipeline.runner {rule} {params.job:q}"
    " > {log:q} 2>&1"
)
IS_QUICK = SETTINGS.preset == "quick"
PLOT_SETTINGS = {"style": SETTINGS.plots.model_dump(exclude={"formats"}) | {"quick": IS_QUICK}}
REPORT_FIGURES = []
CHECK_FILES = []  # the tables that are merged into results/checks.csv


wildcard_constraints:
    key="[0-9a-f]+",
    targets_key="[0-9a-f]+",
    networks_key="[0-9a-f]+",
    errors_key="[0-9a-f]+",


onstart:
    with exit_on_invalid_input():
        STATE.start_run()


onsuccess:
    STATE.finish_run()


onerror:
    STATE.finish_run()


def rerun_if_stale(rule_name):
    """Return an input function that makes a job run unless its job record is current."""

    def get_trigger(wildcards):
        if STATE.is_job_current(rule_name, rules, wildcards):
            return ancient(TRIGGER_FILE.as_posix())
        return TRIGGER_FILE.as_posix()

    return get_trigger


def declare_figure(path_stem):
    """Return a figure's outputs, one for each format, and add the figure to both reports."""
    png_path = f"{path_stem}.png"
    if "{" not in path_stem:
        REPORT_FIGURES.append(png_path)
    outputs = {"png": show_in_snakemake_report(png_path, "Figures")}
    for suffix in SETTINGS.plots.formats:
        outputs.setdefault(suffix, f"{path_stem}.{suffix}")
    return outputs


def show_in_snakemake_report(path, category):
    config["captions"][path] = read_caption(Path(path).stem).caption
    return report(path, caption=str(TEMPLATE_DIRECTORY / "caption.rst"), category=category)


def select_settings(section, *names):
    """Return the seed and the named settings of a section, or all its settings."""
    return section.model_dump(include=set(names) or None) | {"seed": SETTINGS.seed}


def add_cache_key(rule, **wildcards):
    """Return `wildcards` with the `key` wildcard of that job of `rule`."""
    with exit_on_invalid_input():
        return wildcards | {"key": rule.params.job.compute_key(**wildcards)}


def list_paths(pattern, jobs):
    """Return the output `pattern` filled in with the wildcards of each job."""
    return [str(pattern).format(**wildcards) for wildcards in jobs]


def scale_runtime(minutes):
    return 10 * minutes if SETTINGS.preset == "full" else minutes
