# One rule for each figure. Its title and caption are in workflow/report/captions/NAME.toml.


rule plot_figure1:
    input:
        rerun_if_stale("plot_figure1"),
        training="results/training.csv",
        spectrum="results/spectrum.csv",
        fitted="results/fitted.csv",
    output:
        **declare_figure("figures/figure1"),
    log:
        "results/logs/plot_figure1.log",
    group:
        "figures"
    params:
        job=define_job("plots.figure1", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_figure2:
    input:
        rerun_if_stale("plot_figure2"),
        gamma="results/gamma.csv",
    output:
        **declare_figure("figures/figure2"),
    log:
        "results/logs/plot_figure2.log",
    group:
        "figures"
    params:
        job=define_job("plots.figure2", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_figure3:
    input:
        rerun_if_stale("plot_figure3"),
        diagrams="results/diagrams.csv",
    output:
        **declare_figure("figures/figure3"),
    log:
        "results/logs/plot_figure3.log",
    group:
        "figures"
    params:
        job=define_job("plots.figure3", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_figure4:
    input:
        rerun_if_stale("plot_figure4"),
        diagrams="results/diagrams.csv",
    output:
        **declare_figure("figures/figure4"),
    log:
        "results/logs/plot_figure4.log",
    group:
        "figures"
    params:
        job=define_job("plots.figure4", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_l2_rate:
    input:
        rerun_if_stale("plot_l2_rate"),
        errors="results/errors.csv",
    output:
        **declare_figure("figures/l2-rate"),
    log:
        "results/logs/plot_l2_rate.log",
    group:
        "figures"
    params:
        job=define_job("plots.rates", PLOT_SETTINGS | {"norm": "L2"}),
    shell:
        RUN_JOB


rule plot_h1_rate:
    input:
        rerun_if_stale("plot_h1_rate"),
        errors="results/errors.csv",
    output:
        **declare_figure("figures/h1-rate"),
    log:
        "results/logs/plot_h1_rate.log",
    group:
        "figures"
    params:
        job=define_job("plots.rates", PLOT_SETTINGS | {"norm": "H1"}),
    shell:
        RUN_JOB


rule plot_dimension:
    input:
        rerun_if_stale("plot_dimension"),
        errors="results/errors.csv",
        slopes="results/slopes.csv",
    output:
        **declare_figure("figures/dimension"),
    log:
        "results/logs/plot_dimension.log",
    group:
        "figures"
    params:
        job=define_job("plots.dimension", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_complexity:
    input:
        rerun_if_stale("plot_complexity"),
        rademacher="results/rademacher.csv",
        effort="results/effort.csv",
    output:
        **declare_figure("figures/complexity"),
    log:
        "results/logs/plot_complexity.log",
    group:
        "figures"
    params:
        job=define_job("plots.complexity", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_partial_norms:
    input:
        rerun_if_stale("plot_partial_norms"),
        shells="results/shells.csv",
    output:
        **declare_figure("figures/partial-norms"),
    log:
        "results/logs/plot_partial_norms.log",
    group:
        "figures"
    params:
        job=define_job("plots.partial_norms", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_baselines:
    input:
        rerun_if_stale("plot_baselines"),
        training="results/training.csv",
    output:
        **declare_figure("figures/baselines"),
    log:
        "results/logs/plot_baselines.log",
    group:
        "figures"
    params:
        job=define_job("plots.baselines", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_depth_separation:
    input:
        rerun_if_stale("plot_depth_separation"),
        separation="results/separation.csv",
    output:
        **declare_figure("figures/depth-separation"),
    log:
        "results/logs/plot_depth_separation.log",
    group:
        "figures"
    params:
        job=define_job("plots.separation", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_thesis:
    input:
        rerun_if_stale("plot_thesis"),
        comparison="results/comparison.csv",
        norms="results/norms.csv",
    output:
        **declare_figure("figures/thesis"),
    log:
        "results/logs/plot_thesis.log",
    group:
        "figures"
    params:
        job=define_job("plots.thesis", PLOT_SETTINGS),
    shell:
        RUN_JOB


rule plot_beyond:
    input:
        rerun_if_stale("plot_beyond"),
        improvement="results/improvement.csv",
    output:
        **declare_figure("figures/beyond"),
    log:
        "results/logs/plot_beyond.log",
    group:
        "figures"
    params:
        job=define_job("plots.beyond", PLOT_SETTINGS),
    shell:
        RUN_JOB
