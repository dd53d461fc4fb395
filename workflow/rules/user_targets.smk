# The user's own functions and data: the settings `user_targets` and `modes_file`.

from logbarron.config.user_targets import create_slug, list_user_targets

USER_TARGETS = list_user_targets(SETTINGS.user_targets, SETTINGS.modes_file)
USER_TARGET_NAMES = {create_slug(name): name for name in USER_TARGETS}
REPORT_FIGURES += [f"figures/user-{slug}.png" for slug in USER_TARGET_NAMES]


def get_user_target(wildcards):
    return USER_TARGETS[USER_TARGET_NAMES[wildcards.slug]]


def get_user_file(wildcards):
    return get_user_target(wildcards).path


def get_user_target_settings(wildcards):
    target = get_user_target(wildcards)
    settings = target.model_dump(exclude={"modes", "samples"})
    settings["kind"] = "modes" if target.modes else "samples"
    return select_settings(SETTINGS.user_study) | settings


def get_user_plot_settings(wildcards):
    return PLOT_SETTINGS | {"title": USER_TARGET_NAMES[wildcards.slug]}


# Fits a samples file or reads a modes file, and measures networks of several depths.
rule evaluate_user_target:
    input:
        rerun_if_stale("evaluate_user_target"),
    output:
        errors="results/user/{slug}/errors.csv",
        spectrum="results/user/{slug}/spectrum.csv",
        summary="results/user/{slug}/summary.csv",
        checks="results/user/{slug}/checks.csv",
    log:
        "results/logs/evaluate_user_target/{slug}.log",
    resources:
        mem_mb=3000,
        runtime=scale_runtime(20),
    params:
        job=define_job(
            "experiments.user_targets.study",
            get_user_target_settings,
            name="study-{slug}",
            user_file=get_user_file,
        ),
    shell:
        RUN_JOB


rule plot_user_target:
    input:
        rerun_if_stale("plot_user_target"),
        errors="results/user/{slug}/errors.csv",
        spectrum="results/user/{slug}/spectrum.csv",
        summary="results/user/{slug}/summary.csv",
    output:
        **declare_figure("figures/user-{slug}"),
    log:
        "results/logs/plot_user_target/{slug}.log",
    group:
        "figures"
    params:
        job=define_job("plots.user_target", get_user_plot_settings, name="user-{slug}"),
    shell:
        RUN_JOB


# A modes file also passes through construct_networks and evaluate_errors, as the family "modes".
if SETTINGS.modes_file:

    rule read_modes_file:
        input:
            rerun_if_stale("read_modes_file"),
        output:
            cases="results/targets/modes-{targets_key}/cases.csv",
            targets="results/targets/modes-{targets_key}/targets.npz",
        log:
            "results/logs/read_modes_file/{targets_key}.log",
        params:
            job=define_job(
                "experiments.approximation.user_target",
                name="targets-modes",
                user_file=SETTINGS.modes_file,
            ),
        shell:
            RUN_JOB

    MODES_JOBS = [get_sweep_wildcards("modes", rules.read_modes_file)]

    rule merge_modes_errors:
        input:
            rerun_if_stale("merge_modes_errors"),
            errors=list_paths(rules.evaluate_errors.output.errors, MODES_JOBS),
            bounds=list_paths(rules.evaluate_errors.output.bounds, MODES_JOBS),
            slopes=list_paths(rules.evaluate_errors.output.slopes, MODES_JOBS),
        output:
            errors="results/modes-errors.csv",
            bounds="results/modes-bounds.csv",
            slopes="results/modes-slopes.csv",
        log:
            "results/logs/merge_modes_errors.log",
        localrule: True
        params:
            job=define_job("jobs.merge"),
        shell:
            RUN_JOB

    rule plot_modes_rate:
        input:
            rerun_if_stale("plot_modes_rate"),
            errors="results/modes-errors.csv",
        output:
            **declare_figure("figures/modes-rate"),
        log:
            "results/logs/plot_modes_rate.log",
        params:
            job=define_job("plots.rates", PLOT_SETTINGS | {"norm": None}),
        shell:
            RUN_JOB
