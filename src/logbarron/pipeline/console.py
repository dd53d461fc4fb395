"""The console that the run commands print to. Users' text is never interpreted as markup."""

import os

from rich.console import Console


class _RunConsole(Console):
    def on_broken_pipe(self) -> None:
        """Discard further output where Rich would exit, so that `reproduce | head` completes."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


console = _RunConsole(highlight=False, markup=False, emoji=False, soft_wrap=True)
