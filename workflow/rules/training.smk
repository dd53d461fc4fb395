# The trained networks of Figure 1, and their baselines. Each variant is one job: "d11" is the
# run in dimension 11, and "long-d11" is the deeper and longer run there.

TRAINING_VARIANTS = [f"d{dimension}" for dimension in SETTINGS.training.dimensions]
TRAINING_VARIANTS += [f"long-d{dimension}" for dimension in SETTINGS.training.long_dimensions or []]


def get_training_settings(wildcards):
    training = SETTINGS.training
    dimension = int(wildcards.variant.rpartition("d")[2])
    names = ["depths", "steps", "learning_rate"]
    names += ["extra_width", "wiring", "initialisation", "batch", "points"]
    settings = {"dimension": dimension, "shape": FAMILIES["figure1"]}
    if wildcards.variant.startswith("long"):
        settings["long"] = True
        settings["depths"] = training.long_depths
        settings["steps"] = training.long_steps
        settings["learning_rate"] = training.long_learning_rate
        return select_settings(training, *names) | settings
    if dimension in training.baseline_dimensions:
        names += ["seeds", "dense_depth"]
    if dimension in training.frequency_dimensions:
        names.append("lowest_frequencies")
    return select_settings(training, *names) | settings


rule train_networks:
    input:
        rerun_if_stale("train_networks"),
    output:
        training="results/training/{variant}-{key}/training.csv",
        spectrum="results/training/{variant}-{key}/spectrum.csv",
        checks="results/training/{variant}-{key}/checks.csv",
    log:
        "results/logs/train_networks/{variant}-{key}.log",
    priority: 4
    resources:
        mem_mb=2000,
        runtime=scale_runtime(20),
    params:
        job=define_job("experiments.training", get_training_settings, name="training-{variant}"),
    shell:
        RUN_JOB


TRAINING_JOBS = [
    add_cache_key(rules.train_networks, variant=variant) for variant in TRAINING_VARIANTS
]
CHECK_FILES += list_paths(rules.train_networks.output.checks, TRAINING_JOBS)


rule merge_training:
    input:
        rerun_if_stale("merge_training"),
        training=list_paths(rules.train_networks.output.training, TRAINING_JOBS),
        spectrum=list_paths(rules.train_networks.output.spectrum, TRAINING_JOBS),
    output:
        training="results/training.csv",
        spectrum="results/spectrum.csv",
    log:
        "results/logs/merge_training.log",
    localrule: True
    params:
        job=define_job("jobs.merge"),
    shell:
        RUN_JOB
