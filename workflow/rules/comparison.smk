# The paper's construction beside the earlier ones of Table 1, beside ours, and beside a lower bound.


# The five rows of Table 1, measured on one target.
rule measure_baselines:
    input:
        rerun_if_stale("measure_baselines"),
    output:
        baseline_slopes="results/rivals/{key}/slopes.csv",
        rivals="results/rivals/{key}/rivals.csv",
        checks="results/rivals/{key}/checks.csv",
    log:
        "results/logs/measure_baselines/{key}.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.comparison.baselines", select_settings(SETTINGS.table1), name="rivals-all"
        ),
    shell:
        RUN_JOB


BASELINE_JOBS = [add_cache_key(rules.measure_baselines)]
CHECK_FILES += list_paths(rules.measure_baselines.output.checks, BASELINE_JOBS)


rule render_table1:
    input:
        rerun_if_stale("render_table1"),
        rivals=list_paths(rules.measure_baselines.output.rivals, BASELINE_JOBS),
        baseline_slopes=list_paths(rules.measure_baselines.output.baseline_slopes, BASELINE_JOBS),
    output:
        table1=show_in_snakemake_report("results/table1.csv", "Tables"),
        rivals="results/rivals.csv",
        md="results/table1.md",
        tex="results/table1.tex",
    log:
        "results/logs/render_table1.log",
    localrule: True
    params:
        job=define_job("report.table1", {"preset": SETTINGS.preset}),
    shell:
        RUN_JOB


# The network size that each construction needs to reach an error.
rule compare_sizes:
    input:
        rerun_if_stale("compare_sizes"),
    output:
        comparison="results/comparison/{key}/comparison.csv",
        norms="results/comparison/{key}/norms.csv",
    log:
        "results/logs/compare_sizes/{key}.log",
    priority: 3
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.comparison.sizes",
            select_settings(SETTINGS.comparison),
            name="comparison-all",
        ),
    shell:
        RUN_JOB


COMPARISON_JOBS = [add_cache_key(rules.compare_sizes)]


rule merge_comparison:
    input:
        rerun_if_stale("merge_comparison"),
        comparison=list_paths(rules.compare_sizes.output.comparison, COMPARISON_JOBS),
        norms=list_paths(rules.compare_sizes.output.norms, COMPARISON_JOBS),
    output:
        comparison="results/comparison.csv",
        norms="results/norms.csv",
    log:
        "results/logs/merge_comparison.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB


# Our construction beside the paper's, at equal depth.
rule compare_constructions:
    input:
        rerun_if_stale("compare_constructions"),
    output:
        improvement="results/improvement/{key}/improvement.csv",
        checks="results/improvement/{key}/checks.csv",
    log:
        "results/logs/compare_constructions/{key}.log",
    priority: 3
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.comparison.improvement",
            select_settings(SETTINGS.improvement) | {"families": FAMILIES},
            name="improvement-all",
        ),
    shell:
        RUN_JOB


IMPROVEMENT_JOBS = [add_cache_key(rules.compare_constructions)]
CHECK_FILES += list_paths(rules.compare_constructions.output.checks, IMPROVEMENT_JOBS)


rule merge_improvement:
    input:
        rerun_if_stale("merge_improvement"),
        improvement=list_paths(rules.compare_constructions.output.improvement, IMPROVEMENT_JOBS),
    output:
        improvement="results/improvement.csv",
    log:
        "results/logs/merge_improvement.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB


# The units that a shallow network provably needs, beside the size of deep networks.
rule measure_separation:
    input:
        rerun_if_stale("measure_separation"),
    output:
        separation="results/separation.csv",
    log:
        "results/logs/measure_separation.log",
    group:
        "analysis"
    params:
        job=define_job("experiments.comparison.separation", {"seed": SETTINGS.seed}),
    shell:
        RUN_JOB
