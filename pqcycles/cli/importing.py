"""The command `import`."""

from pathlib import Path
from typing import Any

import click
from click import option

from pqcycles.cli import options
from pqcycles.progress import say
from pqcycles.render.formats import Format


@click.command("import")
@click.argument("file", type=options.PATH)
@option("--device", metavar="NAME", help="The machine's name. Default: its CPU.")
@option("--cpu", metavar="NAME", help="The CPU that was measured.")
@option("--compiler", metavar="NAME", help="The compiler and its version.")
@option("--flags", metavar="FLAGS", help="The compiler's flags.")
@option("--source", metavar="TEXT", help="The paper that published the figures, such as NG23.")
@option("--scheme", metavar="S", help="For rows that name no scheme.")
@option("--variant", metavar="V", help="For rows that name no variant.")
@option(
    "--statistic",
    type=click.Choice(["median", "mean", "min"], case_sensitive=False),
    help="What the figures are. Default: median.",
)
@option("--unit", metavar="U", help="The unit of a column 'value', or of a counter.")
@option("--counter", metavar="C", help="Google Benchmark's field to read. Default: real_time.")
@option("--mhz", type=options.MEGAHERTZ, metavar="N", help="The clock, for converting to times.")
@option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if the file is unclear."
)
@option(
    "--out", type=options.PATH, metavar="FILE", help="Default: a new file under results/DEVICE/."
)
@options.form
def import_file(file: Path, out: Path | None, form: Format, **said: Any) -> None:
    """Save others' figures as a result file, marked as imported.

    \b
    FILE is one of:
      a CSV with the columns scheme, variant, op, and cycles or kcycles
      Google Benchmark's JSON
      pqm4's benchmarks.csv

    The options fill in what the file does not say.
    """
    from pqcycles.cli.saved import show
    from pqcycles.importing import read_runs
    from pqcycles.importing.entries import Given
    from pqcycles.progress import printable
    from pqcycles.results.store import Saver

    texts = {name: printable(x).strip() for name, x in said.items() if isinstance(x, str)}
    runs = read_runs(file, Given(mhz=said["mhz"], **texts))  # type: ignore[arg-type]
    savers = [Saver(out, run.device.name) for run in runs]
    for saver, run in zip(savers, runs, strict=True):
        saver.save(run)
        say(f"Saved {saver.path}")
    show(runs, form)
