"""Printing result files."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pqcycles.cli import options
from pqcycles.progress import say
from pqcycles.render.formats import Format, emit

if TYPE_CHECKING:
    from pqcycles.results.schema import Run


def show(runs: list["Run"], form: Format, layout: str | None = None) -> None:
    from pqcycles.render.runs import caveats, records
    from pqcycles.render.tables import table_of

    emit(form, records(runs), [table_of(run, layout) for run in runs])
    if form in (Format.csv, Format.json):
        for note in (note for run in runs for note in caveats(run)):
            say(note)


@click.command()
@click.argument("results", nargs=-1, required=True, type=options.PATH)
@options.layout
@options.form
def table(results: tuple[Path, ...], layout: str | None, form: Format) -> None:
    """Print saved runs, from files or folders."""
    from pqcycles.results import store

    show([store.load(path) for path in store.result_files(results)], form, layout)
