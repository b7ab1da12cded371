"""The `report` command."""

from pathlib import Path

import click

from pqcycles.cli import options
from pqcycles.errors import InputError
from pqcycles.progress import say


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@click.option("--out", default="site", type=options.PATH, metavar="DIR", help="Default: site.")
def report(results: tuple[Path, ...], out: Path) -> int:
    """Write an HTML page from saved runs.

    RESULTS are files or folders, by default ./results. The page is DIR/index.html.
    """
    from pqcycles.results import store

    if not results and not store.DEFAULT_FOLDER.is_dir():
        raise InputError("there is no folder ./results yet. 'pqcycles bench' makes one.")
    runs, refused = [], []
    for path in store.result_files(results or [store.DEFAULT_FOLDER]):
        try:
            runs.append(store.load(path))
        except InputError as error:
            refused.append(str(error))
    if not runs:
        raise InputError("\n".join(refused))
    for reason in refused:
        say(f"Left out {reason}")

    from pqcycles.render.report import write_report

    say(f"Wrote {write_report(runs, out)}")
    return int(bool(refused))
