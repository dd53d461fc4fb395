"""The examples in the docs run, and their links resolve."""

import re

import pandas as pd
import pytest
from project import ROOT

import logbarron as lb

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
LISTING_PATTERN = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def read_listings(page):
    """Return the language, the file name (or "") and the text of each listing."""
    return LISTING_PATTERN.findall(page.read_text("utf-8"))


def read_examples(page):
    """Return the Python listings that are scripts. The doctests cover those of the API page."""
    listings = [] if page.name == "api.md" else read_listings(page)
    return [
        text for language, file_name, text in listings if language == "python" and not file_name
    ]


def select_diff_lines(diff, prefixes):
    return "\n".join(line[1:] for line in diff.splitlines() if line[0] in prefixes)


@pytest.mark.parametrize("page", list(filter(read_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for code in read_examples(page):
        if "torch" not in code:
            exec(code, namespace)
    assert namespace["lb"] is lb


def test_pytorch_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="PyTorch is optional, and is not installed")
    monkeypatch.chdir(tmp_path)
    examples, namespace = read_examples(ROOT / "docs/library.md"), {}
    assert any("torch" in code for code in examples)
    for code in examples:
        exec(code, namespace)


def test_example_modes_file_is_read(tmp_path):
    tables = [text for _, _, text in read_listings(ROOT / "docs/commands.md")]
    (tmp_path / "modes.csv").write_text(next(text for text in tables if text.startswith("ampl")))
    assert lb.read_modes(tmp_path / "modes.csv").norm() == 1.5


def test_extension_examples_add_an_experiment_a_figure_a_claim_and_a_rule(project):
    for language, file_name, text in read_listings(ROOT / "docs/extending.md"):
        if language == "diff":
            old, new = select_diff_lines(text, " -"), select_diff_lines(text, " +")
            project.replace_text(file_name, old, new)
        elif file_name:
            project.write_text(file_name, text)

    jobs = project.run_reproduce("--set", "user.sample_count=5000")
    assert jobs == {"sample-depth", "layers-per-sample", "checks", "claims", "report", "all"}
    claims = pd.read_csv(project.directory / "results/claims.csv", index_col="id")
    assert claims.verdict["sample-depth"] == "holds"
    assert '<figure id="figure-layers-per-sample">\n<h3>Layers per sample' in project.read_text(
        "results/report.html"
    )

    assert "sample-depth.5000,sample-depth,True" in project.read_text("results/checks.csv")
    assert project.run_reproduce("depth-sweep") == {"depths-100", "depths-1000", "depth-sweep"}

    errors = pd.read_csv(project.directory / "results/errors.csv").error_over_std
    for threshold in (0.5, 2):
        project.run_reproduce("count_large_errors", "--set", f"user.threshold={threshold}")
        assert project.read_text("results/large-errors.txt") == f"{(errors > threshold).sum()}\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs
