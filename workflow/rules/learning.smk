# Learning from samples with `fit_cosine_sum`.


def get_learning_settings(wildcards):
    settings = select_settings(SETTINGS.learning, "counts", "draws", "noise", "effort")
    return settings | {"dimension": int(wildcards.dimension)}


def get_fitted_settings(wildcards):
    settings = select_settings(SETTINGS.fitted, "depths", "points", "effort")
    return settings | {"dimension": int(wildcards.dimension), "shape": FAMILIES["figure1"]}


# The test error and the generalisation gap against the number of samples.
rule measure_learning:
    input:
        rerun_if_stale("measure_learning"),
    output:
        learning="results/learning/d{dimension}-{key}/learning.csv",
    log:
        "results/logs/measure_learning/d{dimension}-{key}.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.learning.curves", get_learning_settings, name="learning-d{dimension}"
        ),
    shell:
        RUN_JOB


# The dimensions and frequencies at which the fit finds a single cosine.
rule search_planted_frequencies:
    input:
        rerun_if_stale("search_planted_frequencies"),
    output:
        planted="results/planted/{key}/planted.csv",
    log:
        "results/logs/search_planted_frequencies/{key}.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.learning.planted", select_settings(SETTINGS.planted), name="planted-all"
        ),
    shell:
        RUN_JOB


LEARNING_JOBS = [
    add_cache_key(rules.measure_learning, dimension=str(dimension))
    for dimension in SETTINGS.learning.dimensions
]
PLANTED_JOBS = [add_cache_key(rules.search_planted_frequencies)]


rule merge_learning:
    input:
        rerun_if_stale("merge_learning"),
        learning=list_paths(rules.measure_learning.output.learning, LEARNING_JOBS),
        planted=list_paths(rules.search_planted_frequencies.output.planted, PLANTED_JOBS),
    output:
        learning="results/learning.csv",
        planted="results/planted.csv",
    log:
        "results/logs/merge_learning.log",
    localrule: True
    params:
        job=define_job("jobs.merge", name="merge-learning"),
    shell:
        RUN_JOB


# Figure 1's target, fitted from samples and compiled to each depth.
rule fit_figure1_target:
    input:
        rerun_if_stale("fit_figure1_target"),
    output:
        fitted="results/fitted/d{dimension}-{key}/fitted.csv",
        checks="results/fitted/d{dimension}-{key}/checks.csv",
    log:
        "results/logs/fit_figure1_target/d{dimension}-{key}.log",
    priority: 4
    resources:
        mem_mb=2000,
        runtime=scale_runtime(20),
    params:
        job=define_job(
            "experiments.learning.fitted", get_fitted_settings, name="fitted-d{dimension}"
        ),
    shell:
        RUN_JOB


FITTED_JOBS = [
    add_cache_key(rules.fit_figure1_target, dimension=str(dimension))
    for dimension in SETTINGS.fitted.dimensions
]
CHECK_FILES += list_paths(rules.fit_figure1_target.output.checks, FITTED_JOBS)


rule merge_fitted:
    input:
        rerun_if_stale("merge_fitted"),
        fitted=list_paths(rules.fit_figure1_target.output.fitted, FITTED_JOBS),
    output:
        fitted="results/fitted.csv",
    log:
        "results/logs/merge_fitted.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB


rule plot_learning:
    input:
        rerun_if_stale("plot_learning"),
        learning="results/learning.csv",
        planted="results/planted.csv",
    output:
        **declare_figure("figures/learning"),
    log:
        "results/logs/plot_learning.log",
    group:
        "figures"
    params:
        job=define_job("plots.learning", PLOT_SETTINGS),
    shell:
        RUN_JOB
