"""Paths of the workflow's own files, and of a run's files relative to its run directory."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
# A wheel contains the workflow inside the package. A checkout has it at the top level.
if (PACKAGE_DIRECTORY / "bundle").is_dir():
    PROJECT_DIRECTORY = PACKAGE_DIRECTORY / "bundle"
else:
    PROJECT_DIRECTORY = PACKAGE_DIRECTORY.parents[1]

SNAKEFILE = PROJECT_DIRECTORY / "Snakefile"
WORKFLOW_DIRECTORY = PROJECT_DIRECTORY / "workflow"
REFERENCE_DIRECTORY = PROJECT_DIRECTORY / "results" / "reference"
NOTEBOOK = WORKFLOW_DIRECTORY / "notebooks" / "tour.ipynb"
TEMPLATE_DIRECTORY = WORKFLOW_DIRECTORY / "report"
CAPTION_DIRECTORY = TEMPLATE_DIRECTORY / "captions"

MANIFEST = Path("results/manifest.json")
OVERRIDES_FILE = Path("overrides.yaml")
LOG_DIRECTORY = Path("results/logs")
BACKUP_DIRECTORY = Path("results/backup")
STATE_DIRECTORY = Path("results/.run")
RUN_TOKEN_FILE = STATE_DIRECTORY / "token"
SCRATCH_DIRECTORY = STATE_DIRECTORY / "scratch"
RUN_TOKEN_VARIABLE = "LOGBARRON_RUN"
