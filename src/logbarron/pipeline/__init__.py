"""What runs the workflow: the job runner, fingerprints, the run lock and the run commands."""
