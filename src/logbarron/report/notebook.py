"""The job that executes the tutorial notebook and renders it as an offline page."""

import re

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from logbarron.config.paths import NOTEBOOK
from logbarron.jobs.files import JobFiles


def run_job(files: JobFiles) -> None:
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    page_path = files.outputs["notebook"]
    # With no kernel directories, "python3" can only be the kernel of the running interpreter.
    kernel_specs = KernelSpecManager(kernel_dirs=[])
    kernel_manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernel_specs)
    resources = {"metadata": {"path": str(page_path.parent), "name": "A tour of logbarron"}}
    client = NotebookClient(notebook, km=kernel_manager, record_timing=False, resources=resources)
    client.execute(cleanup_kc=True)
    html, _ = HTMLExporter(exclude_anchor_links=True).from_notebook_node(notebook, resources)
    # The template's scripts only download libraries that this notebook does not use.
    offline_html = re.sub(r"<script\b.*?</script>", "", html, flags=re.DOTALL)
    page_path.write_text(offline_html, encoding="utf-8", newline="\n")
