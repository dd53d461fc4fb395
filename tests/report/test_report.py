import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from logbarron.report import manifest
from logbarron.report.filters import format_claim_title, render_math, render_scripts

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
OFFLINE_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture
def open_page(finished, tmp_path):
    """Opens a copy of a result page offline, and fails the test on any browser error."""
    browser_errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE_FLAGS)

        def open_copy(name, width=1280):
            page = browser.new_page(offline=True, viewport={"width": width, "height": 800})
            page.on("console", lambda message: browser_errors.append(message.text))
            page.on("pageerror", lambda error: browser_errors.append(str(error)))
            page.on("requestfailed", lambda request: browser_errors.append(request.url))
            shutil.copy(finished.directory / "results" / name, tmp_path)
            page.goto((tmp_path / name).as_uri())
            return page

        yield open_copy
        browser.close()
    assert browser_errors == []


def list_image_widths(page):
    return page.evaluate("[...document.images].map(image => image.naturalWidth)")


@needs_chromium
def test_notebook_page_shows_its_images(open_page):
    widths = list_image_widths(open_page("notebook.html"))
    assert len(widths) >= 5
    assert all(widths)


@needs_chromium
def test_report_shows_every_figure_and_verdict(open_page, finished):
    page = open_page("report.html")
    widths = list_image_widths(page)
    # The main figure is shown a second time, beside the conclusion.
    assert len(widths) == len(list(finished.directory.glob("figures/*.png"))) + 1
    assert all(widths)

    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(node => node.id)")
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links if not link.startswith("data:")} <= set(ids)

    summary = page.locator("#summary").bounding_box()
    assert summary["y"] + summary["height"] <= 800
    assert page.locator("math").first.bounding_box()["width"] > 10
    assert "targets.figure1.modes" in page.locator("#changed-settings").inner_text()
    assert not re.search(r"\bnan\b", page.locator("body").text_content(), re.IGNORECASE)
    assert "plot_figure1" in page.locator("#figure-figure1").inner_text()
    claims = pd.read_csv(finished.directory / "results/claims.csv")
    shown = [page.locator(f'[id="{name}"] .verdict').inner_text() for name in claims.id]
    assert shown == claims.verdict.tolist()


@needs_chromium
def test_report_fits_a_phone_screen(open_page):
    assert open_page("report.html", 390).evaluate("document.documentElement.scrollWidth") == 390


def test_claims_name_rules_and_modules_of_the_run(finished):
    jobs = json.loads(finished.read_text("results/manifest.json"))["jobs"].values()
    claims = pd.read_csv(finished.directory / "results/claims.csv").dropna(subset="source")
    origins = {(job["rule"], job["module"]) for job in jobs}
    assert set(zip(claims.rule, claims.module, strict=True)) <= origins


def test_snakemake_report_has_the_captions(project):
    project.run_command("snakemake", "--report", "snakemake.html")
    assert "exact expectation" in project.read_text("snakemake.html")


def test_figures_embed_no_type_3_font_and_no_date(finished):
    figures = list(finished.directory.glob("figures/*.pdf"))
    assert len(figures) >= 12
    for figure in figures:
        assert not re.search(rb"/Type3|CreationDate", figure.read_bytes())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_table_1_compiles_with_latex(finished, tmp_path):
    table = finished.read_text("results/table1.tex")
    (tmp_path / "page.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_filters_escape_text():
    expected = "&lt;b&gt;B<sup>1,log</sup> of n<sup>−1/2</sup>"
    assert render_scripts("<b>B^{1,log} of n^(−1/2)") == expected
    assert render_scripts("-0.5 ± 1e-3 in table-1") == "−0.5 ± 1e-3 in table-1"
    assert render_math("a < $x$").startswith("a &lt; <math")
    assert format_claim_title("table-1.barron") == "Table 1 (Barron)"
    assert format_claim_title("lemma-3.1") == "Lemma 3.1"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_state_has_the_commit_and_the_modified_flag(tmp_path, monkeypatch):
    def run_git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    monkeypatch.setattr(manifest, "PROJECT_DIRECTORY", tmp_path)
    assert manifest.read_git_state() is None
    run_git("init", "--quiet")
    run_git("commit", "--quiet", "--allow-empty", "--message", "Start")
    assert manifest.read_git_state() == {"commit": run_git("rev-parse", "HEAD"), "modified": False}
    (tmp_path / "new.py").touch()
    assert manifest.read_git_state()["modified"]
