"""What a command is doing, on standard error: a bar on a terminal, and plain lines elsewhere."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


def printable(text: str) -> str:
    """Keeps users' text from steering the terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class Progress:
    def __init__(self, bar: "rich.progress.Progress | None" = None) -> None:
        self._bar = bar
        self._activity = ""
        if bar is not None:
            bar.add_task("", total=1)

    def update(self, activity: str, share: float) -> None:
        if self._bar is not None:
            self._bar.update(
                self._bar.task_ids[0],
                description=printable(activity),
                completed=share,
                refresh=True,
            )
        elif activity != self._activity:
            say(activity)
        self._activity = activity


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress
    from rich.console import Console

    # It is redrawn only between samples, so that no thread of ours competes with them.
    with progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield Progress(bar)
