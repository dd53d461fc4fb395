"""`logbarron clean`."""

from pathlib import Path

from logbarron.cli.reproduce import RunDirectory


def run_clean_command(run_directory: RunDirectory = Path()) -> None:
    """Delete the results, figures and logs that logbarron wrote. All other files are kept."""
    from logbarron.pipeline.ownership import remove_project_files

    if not run_directory.is_dir():
        raise ValueError(f"--dir: there is no directory {run_directory}")
    print(f"Deleted {remove_project_files(run_directory)} file(s).")
