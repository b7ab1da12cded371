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
    """Write a static site from saved runs: an index, and a page for each device.

    RESULTS are files or folders, by default ./results. The site starts at DIR/index.html.
    """
    from pqcycles.results import store
    from pqcycles.site.archive import Archive

    if not results and not store.DEFAULT_FOLDER.is_dir():
        raise InputError("there is no folder ./results yet. 'pqcycles bench' makes one.")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder: choose another --out")
    archive, refused = Archive(), []
    for path in store.result_files(results or [store.DEFAULT_FOLDER]):
        try:
            archive.add(store.load(path))
        except InputError as error:
            refused.append(str(error))
        except OverflowError:
            refused.append(f"{path}: damaged: a number or a date is out of range")
    if not (runs := archive.runs()):
        raise InputError("\n".join(refused))
    for reason in refused:
        say(f"Left out {reason}")

    from pqcycles.site.build import site_files
    from pqcycles.site.folder import write_site

    write_site(out, site_files(runs))
    say(f"Wrote {out / 'index.html'}")
    return int(bool(refused))
