"""Mistakes in a rule or a job module get a message that names the cause."""

import pytest

RULES = "workflow/rules/analysis.smk"
MODULE = "src/logbarron/experiments/analysis/diagrams.py"
CALL = 'rerun_if_stale("extract_diagrams")'


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (RULES, CALL, 'rerun_if_stale("typo")', 'rerun_if_stale("typo") must name the rule'),
        (RULES, CALL, 'rerun_if_stale("evaluate_embeddings")', "rerun_if_stale with its own name"),
        (MODULE, 'files, "gamma"', 'files, "gama"', "no file named 'gama'; it has diagrams, gamma"),
    ],
)
def test_mistake_is_named(project, path, old, new, expected):
    project.replace_text(path, old, new)
    assert expected in project.run_command("logbarron", "reproduce", "gamma", succeeds=False)
