import os
import subprocess
import sys
import zipfile

from project import ROOT, TINY_SETTINGS


def test_wheel_runs_the_workflow_without_a_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert "logbarron/bundle/results/reference/quick/manifest.json" in wheel.namelist()
    (tmp_path / "tiny.yaml").write_text(TINY_SETTINGS)
    command = ["reproduce", "table1", "--config", "tiny.yaml", "--dir", "out"]
    script = f"import logbarron.cli as cli; assert 'site' in cli.__file__; cli.main({command})"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert "Liao and Ming" in (tmp_path / "out/results/table1.md").read_text("utf-8")
