# Our answers to the open questions of Remark 6.2 and Section 7.

WIDTH_DEPTH_FAMILIES = {family: FAMILIES[family] for family in ["figure1", "lacunary"]}


# Width d + 3 against d + 4, in rational arithmetic.
rule compare_widths:
    input:
        rerun_if_stale("compare_widths"),
    output:
        two_unit="results/two_unit.csv",
    log:
        "results/logs/compare_widths.log",
    group:
        "analysis"
    params:
        job=define_job("experiments.extensions.two_unit", {"seed": SETTINGS.seed}),
    shell:
        RUN_JOB


# The error of our construction over width and depth.
rule measure_width_depth:
    input:
        rerun_if_stale("measure_width_depth"),
    output:
        width_depth="results/width_depth/{key}/width_depth.csv",
        checks="results/width_depth/{key}/checks.csv",
    log:
        "results/logs/measure_width_depth/{key}.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.extensions.width_depth",
            select_settings(SETTINGS.width_depth) | {"families": WIDTH_DEPTH_FAMILIES},
            name="width-depth-all",
        ),
    shell:
        RUN_JOB


WIDTH_DEPTH_JOBS = [add_cache_key(rules.measure_width_depth)]
CHECK_FILES += list_paths(rules.measure_width_depth.output.checks, WIDTH_DEPTH_JOBS)


# The largest error that a search finds, beside a certified bound.
rule measure_sup_norm:
    input:
        rerun_if_stale("measure_sup_norm"),
    output:
        sup_norm="results/sup_norm/{key}/sup_norm.csv",
        checks="results/sup_norm/{key}/checks.csv",
    log:
        "results/logs/measure_sup_norm/{key}.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.extensions.sup_norm",
            select_settings(SETTINGS.sup_norm),
            name="sup-norm-all",
        ),
    shell:
        RUN_JOB


SUP_NORM_JOBS = [add_cache_key(rules.measure_sup_norm)]
CHECK_FILES += list_paths(rules.measure_sup_norm.output.checks, SUP_NORM_JOBS)


# The H² error of networks with ReLU² units.
rule measure_second_order:
    input:
        rerun_if_stale("measure_second_order"),
    output:
        second_order="results/second_order/{key}/second_order.csv",
        checks="results/second_order/{key}/checks.csv",
    log:
        "results/logs/measure_second_order/{key}.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.extensions.second_order",
            select_settings(SETTINGS.second_order),
            name="second-order-all",
        ),
    shell:
        RUN_JOB


SECOND_ORDER_JOBS = [add_cache_key(rules.measure_second_order)]
CHECK_FILES += list_paths(rules.measure_second_order.output.checks, SECOND_ORDER_JOBS)


# The slope of our construction's error, against the regularity of the target.
rule measure_faster_rates:
    input:
        rerun_if_stale("measure_faster_rates"),
    output:
        faster_rates="results/faster_rates/{key}/faster_rates.csv",
    log:
        "results/logs/measure_faster_rates/{key}.log",
    priority: 3
    resources:
        mem_mb=1000,
        runtime=scale_runtime(10),
    params:
        job=define_job(
            "experiments.extensions.faster_rates",
            select_settings(SETTINGS.faster_rates),
            name="faster-rates-all",
        ),
    shell:
        RUN_JOB


FASTER_RATES_JOBS = [add_cache_key(rules.measure_faster_rates)]


rule merge_extensions:
    input:
        rerun_if_stale("merge_extensions"),
        width_depth=list_paths(rules.measure_width_depth.output.width_depth, WIDTH_DEPTH_JOBS),
        sup_norm=list_paths(rules.measure_sup_norm.output.sup_norm, SUP_NORM_JOBS),
        second_order=list_paths(rules.measure_second_order.output.second_order, SECOND_ORDER_JOBS),
        faster_rates=list_paths(rules.measure_faster_rates.output.faster_rates, FASTER_RATES_JOBS),
    output:
        width_depth="results/width_depth.csv",
        sup_norm="results/sup_norm.csv",
        second_order="results/second_order.csv",
        faster_rates="results/faster_rates.csv",
    log:
        "results/logs/merge_extensions.log",
    localrule: True
    params:
        job=define_job("jobs.merge", name="merge-extensions"),
    shell:
        RUN_JOB


rule plot_width_depth:
    input:
        rerun_if_stale("plot_width_depth"),
        width_depth="results/width_depth.csv",
    output:
        **declare_figure("figures/width-depth"),
    log:
        "results/logs/plot_width_depth.log",
    group:
        "figures"
    params:
        job=define_job("plots.width_depth", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_extensions:
    input:
        rerun_if_stale("plot_extensions"),
        sup_norm="results/sup_norm.csv",
        second_order="results/second_order.csv",
        faster_rates="results/faster_rates.csv",
    output:
        **declare_figure("figures/extensions"),
    log:
        "results/logs/plot_extensions.log",
    group:
        "figures"
    params:
        job=define_job("plots.extensions", PLOT_SETTINGS),
    shell:
        RUN_JOB
