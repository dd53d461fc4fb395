"""Renders Snakemake's rule graph into docs/dag.md, and its main chains into README.md."""

import re
import subprocess
import sys
import tempfile
from functools import cache

from logbarron.config.paths import PROJECT_DIRECTORY, SNAKEFILE

README_RULES = {
    "generate_targets", "construct_networks", "evaluate_errors", "merge_errors", "plot_l2_rate",
    "train_networks", "merge_training", "plot_figure1",
    "simulate_rademacher", "merge_rademacher", "plot_complexity",
    "evaluate_claims", "render_report",
}  # fmt: skip
MERMAID_BLOCK = re.compile(r"```mermaid\n.*?```", re.DOTALL)


@cache
def read_rule_edges() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-m", "snakemake", "--rulegraph", "mermaid-js", "--quiet", "all"]
        graph = subprocess.check_output(
            [*command, "--snakefile", SNAKEFILE], cwd=directory, text=True
        )
    rule_names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = re.findall(r"(id\d+) --> (id\d+)", graph)
    return sorted((rule_names[parent], rule_names[child]) for parent, child in edges)


def replace_graph(page_name: str, edges: list[tuple[str, str]]) -> str:
    lines = ["```mermaid", "flowchart LR"]
    lines += [f"    {parent} --> {child}" for parent, child in edges]
    page = (PROJECT_DIRECTORY / page_name).read_text(encoding="utf-8")
    return MERMAID_BLOCK.sub("\n".join([*lines, "```"]), page, count=1)


def render_dag_page() -> str:
    return replace_graph("docs/dag.md", read_rule_edges())


def render_readme() -> str:
    edges = [edge for edge in read_rule_edges() if README_RULES.issuperset(edge)]
    return replace_graph("README.md", edges)
