# From tables to verdicts, and from verdicts and figures to the report.

from logbarron.config.loader import flatten_settings
from logbarron.config.paths import CAPTION_DIRECTORY, NOTEBOOK
from logbarron.pipeline.fingerprint import find_notebook_modules


# These are input functions, so that they also see the files that later rules add.
def get_report_figures(wildcards):
    return REPORT_FIGURES


def get_check_files(wildcards):
    return CHECK_FILES


rule merge_checks:
    input:
        rerun_if_stale("merge_checks"),
        checks=get_check_files,
    output:
        checks="results/checks.csv",
    log:
        "results/logs/merge_checks.log",
    localrule: True
    params:
        job=define_job("jobs.checks"),
    shell:
        RUN_JOB


rule evaluate_claims:
    input:
        rerun_if_stale("evaluate_claims"),
        checks="results/checks.csv",
        errors="results/errors.csv",
        bounds="results/bounds.csv",
        slopes="results/slopes.csv",
        training="results/training.csv",
        rademacher="results/rademacher.csv",
        table1="results/table1.csv",
        comparison="results/comparison.csv",
        norms="results/norms.csv",
        improvement="results/improvement.csv",
        separation="results/separation.csv",
        identities="results/identities.csv",
        corrections="results/corrections.csv",
        series="results/series.csv",
        constants="results/constants.csv",
        learning="results/learning.csv",
        planted="results/planted.csv",
        fitted="results/fitted.csv",
        two_unit="results/two_unit.csv",
        sup_norm="results/sup_norm.csv",
        second_order="results/second_order.csv",
        faster_rates="results/faster_rates.csv",
    output:
        claims="results/claims.csv",
        conclusion="results/conclusion.csv",
    log:
        "results/logs/evaluate_claims.log",
    localrule: True
    params:
        job=define_job("claims.ledger", {"quick": IS_QUICK}),
    shell:
        RUN_JOB


rule render_notebook:
    input:
        rerun_if_stale("render_notebook"),
    output:
        notebook="results/notebook.html",
    log:
        "results/logs/render_notebook.log",
    priority: 1
    params:
        job=define_job(
            "report.notebook",
            sources=[NOTEBOOK],
            uses=["matplotlib", *find_notebook_modules(NOTEBOOK)],
        ),
    shell:
        RUN_JOB


rule render_report:
    input:
        rerun_if_stale("render_report"),
        claims="results/claims.csv",
        conclusion="results/conclusion.csv",
        table1="results/table1.csv",
        notebook="results/notebook.html",
        figures=get_report_figures,
    output:
        report="results/report.html",
        manifest="results/manifest.json",
    log:
        "results/logs/render_report.log",
    localrule: True
    params:
        job=define_job(
            "report.page",
            {"settings": flatten_settings(SETTINGS), "overridden_keys": sorted(STATE.overrides)},
            sources=[
                TEMPLATE_DIRECTORY / "report.html.j2",
                TEMPLATE_DIRECTORY / "report.css",
                *sorted(CAPTION_DIRECTORY.glob("*.toml")),
            ],
        ),
    shell:
        RUN_JOB
