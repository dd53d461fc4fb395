# Replicates arXiv:2601.01295. `snakemake --cores all` builds everything.
#
# Settings come from config.yaml, then the preset, then `--config settings_file=FILE seed=1`.
# docs/extending.md explains how to add a rule.


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/approximation.smk"
include: "workflow/rules/rademacher.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/extensions.smk"
include: "workflow/rules/user_targets.smk"
include: "workflow/rules/report.smk"


# Fails if a check of our own work failed, after the report that says so has been written.
rule all:
    default_target: True
    input:
        rerun_if_stale("all"),
        report="results/report.html",
    output:
        audit="results/audit.txt",
    log:
        "results/logs/all.log",
    localrule: True
    params:
        job=define_job("jobs.audit", name="all"),
    shell:
        RUN_JOB
