# Usage: ./run logbarron reproduce -- --profile workflow/profile/slurm
executor: slurm
jobs: 32
latency-wait: 30
# Long rules declare their own memory and run time, and these apply to the short ones.
# Add your account and partition here, as slurm_account and slurm_partition.
default-resources:
  mem_mb: 1000
  runtime: 3
# Unlike sacct, squeue also works on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 2
seconds-between-status-checks: 2
# The three stages of a target family share one submission.
groups:
  generate_targets: sweep
  construct_networks: sweep
  evaluate_errors: sweep
# Analysis and figure jobs are grouped into shared submissions of this many jobs.
group-components:
  analysis: 4
  figures: 6
