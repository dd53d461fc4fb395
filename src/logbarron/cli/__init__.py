"""The command line, with one module for each command.

A command imports its dependencies when it runs, so that `--help` starts quickly.
"""

import atexit
import gc
import sys

import typer

from logbarron.cli.approximate import run_approximate_command
from logbarron.cli.fit import run_fit_command
from logbarron.cli.predict import run_predict_command
from logbarron.cli.rademacher import run_rademacher_command
from logbarron.cli.workflow import register_workflow_commands

app = typer.Typer(
    help="An independent replication of arXiv:2601.01295: deep ReLU networks in log-Barron space.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
register_workflow_commands(app)
app.command("fit")(run_fit_command)
app.command("predict")(run_predict_command)
app.command("approximate")(run_approximate_command)
app.command("rademacher")(run_rademacher_command)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. An invalid input ends in a one-line error, not a traceback."""
    if arguments is None:
        arguments = sys.argv[1:]
        # The garbage collector would scan the imported libraries repeatedly, and again at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    snakemake_arguments: list[str] = []
    if arguments[:1] == ["reproduce"] and "--" in arguments:
        separator_index = arguments.index("--")
        snakemake_arguments = arguments[separator_index + 1 :]
        arguments = arguments[:separator_index]
    try:
        app(arguments, prog_name="logbarron", obj=snakemake_arguments)
    except ValueError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if error.filename:
            sys.exit(f"error: {error.filename}: {error.strerror}")
        sys.exit(f"error: {error}")
