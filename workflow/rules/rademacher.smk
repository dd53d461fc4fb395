# The Rademacher complexity of the log-Barron ball. Each dimension is one job.


def get_rademacher_settings(wildcards):
    dimension = int(wildcards.dimension)
    names = ["count", "draws", "effort"]
    if dimension in SETTINGS.rademacher.count_dimensions:
        names.append("counts")
    return select_settings(SETTINGS.rademacher, *names) | {"dimension": dimension}


rule simulate_rademacher:
    input:
        rerun_if_stale("simulate_rademacher"),
    output:
        rademacher="results/rademacher/d{dimension}-{key}/rademacher.csv",
        effort="results/rademacher/d{dimension}-{key}/effort.csv",
        checks="results/rademacher/d{dimension}-{key}/checks.csv",
    log:
        "results/logs/simulate_rademacher/d{dimension}-{key}.log",
    priority: 3
    resources:
        mem_mb=1000,
        runtime=scale_runtime(15),
    params:
        job=define_job(
            "experiments.rademacher", get_rademacher_settings, name="rademacher-d{dimension}"
        ),
    shell:
        RUN_JOB


RADEMACHER_JOBS = [
    add_cache_key(rules.simulate_rademacher, dimension=str(dimension))
    for dimension in SETTINGS.rademacher.dimensions
]
CHECK_FILES += list_paths(rules.simulate_rademacher.output.checks, RADEMACHER_JOBS)


rule merge_rademacher:
    input:
        rerun_if_stale("merge_rademacher"),
        rademacher=list_paths(rules.simulate_rademacher.output.rademacher, RADEMACHER_JOBS),
        effort=list_paths(rules.simulate_rademacher.output.effort, RADEMACHER_JOBS),
    output:
        rademacher="results/rademacher.csv",
        effort="results/effort.csv",
    log:
        "results/logs/merge_rademacher.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB
