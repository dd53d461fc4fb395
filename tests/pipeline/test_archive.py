import shutil
import zipfile

from project import Project


def read_members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_unpacked_archive_verifies_and_has_nothing_to_do(project, tmp_path):
    (tmp_path / "outside.csv").write_text("amplitude,xi1\n1,3\n")
    target = f"user_targets.mine.modes={tmp_path / 'outside.csv'}"
    project.run_reproduce("--set", target, "--set", "table1.draws=9")
    project.write_text("results/notes.txt", "private")
    project.run_command("logbarron", "archive", "--out", tmp_path / "run.zip")
    (tmp_path / "outside.csv").unlink()

    members = read_members(tmp_path / "run.zip")
    assert {"run", "requirements.lock", "results/report.html", "figures/user-mine.pdf"} <= {
        *members
    }
    assert "results/notes.txt" not in members
    assert not [name for name, data in members.items() if str(tmp_path).encode() in data]
    shutil.unpack_archive(tmp_path / "run.zip", tmp_path / "unpacked")
    unpacked = Project(tmp_path / "unpacked")
    assert "No." not in unpacked.run_command("logbarron", "verify")
    assert unpacked.run_reproduce() == set()
    assert unpacked.read_outputs() == {
        name: data for name, data in project.read_outputs().items() if name != "results/notes.txt"
    }


def test_equal_runs_give_equal_archives(project, tmp_path):
    project.run_command("logbarron", "archive", "--out", tmp_path / "first.zip")
    (project.directory / "results/gamma.csv").unlink()
    command = "logbarron", "archive", "--out", tmp_path / "second.zip"
    assert "gamma.csv is missing" in project.run_command(*command, succeeds=False)
    assert "diagrams" in project.run_reproduce()
    project.run_command(*command)
    assert (tmp_path / "first.zip").read_bytes() == (tmp_path / "second.zip").read_bytes()
    assert "--force" in project.run_command(*command, succeeds=False)
