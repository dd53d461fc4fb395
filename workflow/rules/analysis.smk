# Short experiments that have no settings.


# The paper's identities, and the counterexamples to its printed statements.
rule check_identities:
    input:
        rerun_if_stale("check_identities"),
    output:
        identities="results/identities.csv",
        corrections="results/corrections.csv",
        checks="results/identities/checks.csv",
    log:
        "results/logs/check_identities.log",
    priority: 1
    group:
        "analysis"
    params:
        job=define_job("experiments.analysis.identities"),
    shell:
        RUN_JOB


CHECK_FILES.append(rules.check_identities.output.checks)


# Which norms of the functions in Section 4.1 are finite.
rule evaluate_embeddings:
    input:
        rerun_if_stale("evaluate_embeddings"),
    output:
        shells="results/shells.csv",
        series="results/series.csv",
        constants="results/constants.csv",
    log:
        "results/logs/evaluate_embeddings.log",
    priority: 1
    group:
        "analysis"
    params:
        job=define_job("experiments.analysis.embeddings", name="embeddings"),
    shell:
        RUN_JOB


# The weights and values that Figures 2 to 4 show.
rule extract_diagrams:
    input:
        rerun_if_stale("extract_diagrams"),
    output:
        diagrams="results/diagrams.csv",
        gamma="results/gamma.csv",
    log:
        "results/logs/extract_diagrams.log",
    priority: 1
    group:
        "analysis"
    params:
        job=define_job("experiments.analysis.diagrams"),
    shell:
        RUN_JOB
