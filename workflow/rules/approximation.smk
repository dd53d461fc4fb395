# The paper's construction: targets, then networks, then their errors. Each family is one job.

FAMILIES = SETTINGS.targets.model_dump()


def get_target_settings(wildcards):
    names = ["dimensions", "rate_dimensions", "box_lower", "box_upper"]
    family = {"family": wildcards.family, "shape": FAMILIES[wildcards.family]}
    return select_settings(SETTINGS.errors, *names) | family


def get_network_settings(wildcards):
    if wildcards.family == "windowed":  # its samples share no frequency, so large m is too slow
        return select_settings(SETTINGS.errors, "samples", "draws")
    return select_settings(SETTINGS.errors, "samples", "draws", "rate_samples")


rule generate_targets:
    input:
        rerun_if_stale("generate_targets"),
    output:
        cases="results/targets/{family}-{targets_key}/cases.csv",
        targets="results/targets/{family}-{targets_key}/targets.npz",
    log:
        "results/logs/generate_targets/{family}-{targets_key}.log",
    wildcard_constraints:
        family="|".join(FAMILIES),
    priority: 2
    params:
        job=define_job(
            "experiments.approximation.targets", get_target_settings, name="targets-{family}"
        ),
    shell:
        RUN_JOB


rule construct_networks:
    input:
        rerun_if_stale("construct_networks"),
        cases="results/targets/{family}-{targets_key}/cases.csv",
        targets="results/targets/{family}-{targets_key}/targets.npz",
    output:
        networks="results/networks/{family}-{targets_key}-{networks_key}/networks.csv",
        network="results/networks/{family}-{targets_key}-{networks_key}/network.npz",
    log:
        "results/logs/construct_networks/{family}-{targets_key}-{networks_key}.log",
    priority: 2
    resources:
        mem_mb=2000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.approximation.networks", get_network_settings, name="networks-{family}"
        ),
    shell:
        RUN_JOB


rule evaluate_errors:
    input:
        rerun_if_stale("evaluate_errors"),
        cases="results/targets/{family}-{targets_key}/cases.csv",
        targets="results/targets/{family}-{targets_key}/targets.npz",
        networks=rules.construct_networks.output.networks,
        network=rules.construct_networks.output.network,
    output:
        errors="results/errors/{family}-{targets_key}-{networks_key}-{errors_key}/errors.csv",
        bounds="results/errors/{family}-{targets_key}-{networks_key}-{errors_key}/bounds.csv",
        slopes="results/errors/{family}-{targets_key}-{networks_key}-{errors_key}/slopes.csv",
        checks="results/errors/{family}-{targets_key}-{networks_key}-{errors_key}/checks.csv",
    log:
        "results/logs/evaluate_errors/{family}-{targets_key}-{networks_key}-{errors_key}.log",
    priority: 2
    resources:
        mem_mb=2000,
        runtime=scale_runtime(15),
    params:
        job=define_job(
            "experiments.approximation.errors",
            select_settings(SETTINGS.errors, "points"),
            name="errors-{family}",
        ),
    shell:
        RUN_JOB


def get_sweep_wildcards(family, target_rule):
    return {
        "family": family,
        "targets_key": add_cache_key(target_rule, family=family)["key"],
        "networks_key": add_cache_key(rules.construct_networks, family=family)["key"],
        "errors_key": add_cache_key(rules.evaluate_errors, family=family)["key"],
    }


ERROR_JOBS = [get_sweep_wildcards(family, rules.generate_targets) for family in FAMILIES]
CHECK_FILES += list_paths(rules.evaluate_errors.output.checks, ERROR_JOBS)


rule merge_errors:
    input:
        rerun_if_stale("merge_errors"),
        errors=list_paths(rules.evaluate_errors.output.errors, ERROR_JOBS),
        bounds=list_paths(rules.evaluate_errors.output.bounds, ERROR_JOBS),
        slopes=list_paths(rules.evaluate_errors.output.slopes, ERROR_JOBS),
    output:
        errors="results/errors.csv",
        bounds="results/bounds.csv",
        slopes="results/slopes.csv",
    log:
        "results/logs/merge_errors.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB
