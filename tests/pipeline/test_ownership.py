"""No command destroys a file that the project did not write, or another command's results."""

import pytest


def read_tree(directory):
    """Return the bytes and modification time of each result and figure."""
    paths = [*directory.glob("results/**/*"), *directory.glob("figures/**/*")]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["logbarron", "reproduce", "figure2", "--dir", "out"],
        ["snakemake", "figures/figure2.png", "--cores", "1", "--directory", "out"],
    ],
    ids=["logbarron", "snakemake"],
)
def test_users_files_at_output_paths_are_moved_aside(project, command):
    paths = ["figures/figure2.png", "results/gamma.csv", "results/logs/plot_figure2.log"]
    for path in paths:
        project.write_text(f"out/{path}", f"my {path}")
    output = project.run_command(*command)
    for path in paths:
        assert project.read_text(f"out/results/backup/1/{path}") == f"my {path}"
        assert f"results/backup/1/{path}" in output
    assert project.read_text("out/results/gamma.csv").startswith("varies,")


def test_edited_output_is_moved_aside_and_unedited_ones_are_not(project):
    project.write_text("results/gamma.csv", "my edit")
    project.run_reproduce("figure2")
    backups = [path for path in project.directory.glob("results/backup/**/*") if path.is_file()]
    assert [path.read_text() for path in backups] == ["my edit"]


def test_read_only_commands_change_no_result(project):
    assert project.run_reproduce("figure2", "--set", "plots.dpi=50") == {"figure2"}
    project.run_reproduce("figure2")
    project.write_text("config.yaml", project.read_text("config.yaml") + "seed: 1\n")
    (project.directory / "results/.run/token").unlink()
    before = read_tree(project.directory)
    for command in (
        ["logbarron", "reproduce", "--dry-run"],
        ["logbarron", "reproduce", "--", "--dry-run"],
        ["snakemake", "--dry-run"],
        ["snakemake", "--dag"],
    ):
        assert "figure1" in project.run_command(*command)
    assert read_tree(project.directory) == before


def test_clean_deletes_only_what_the_project_wrote(project):
    kept_paths = ["results/notes.txt", "figures/mine.png", "results/logs/mine.log"]
    kept_paths += ["results/errors/notes.md", "results/claims.csv"]
    for path in kept_paths:
        project.write_text(path, "mine")
    project.run_command("logbarron", "clean")
    remaining = {
        path.relative_to(project.directory).as_posix()
        for path in read_tree(project.directory)
        if not {"reference", ".run"} & set(path.parts)
    }
    assert remaining == set(kept_paths)
    assert (project.directory / "results/reference/quick/claims.csv").is_file()
