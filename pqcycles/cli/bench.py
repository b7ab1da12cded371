"""The command `bench`."""

import click

from pqcycles.cli import options
from pqcycles.names import split_list
from pqcycles.render.formats import Format


@click.command()
@options.schemes
@click.option(
    "--suite", metavar="S", help="A name or a TOML file. Default: quick, with no scheme or op."
)
@options.variants
@click.option("--op", multiple=True, metavar="OP", help="Ops, or all. Default: keygen,sign,verify.")
@options.measuring
@options.building
@options.layout
@options.form
def bench(
    scheme: tuple[str, ...],
    suite: str | None,
    variant: tuple[str, ...],
    op: tuple[str, ...],
    measuring: options.Measuring,
    building: options.Building,
    layout: str | None,
    form: Format,
) -> int:
    """Build, check and measure, and save the run."""
    from pqcycles import catalog, selection, suites
    from pqcycles.cli.recording import Recording
    from pqcycles.cli.saved import show
    from pqcycles.measure.bench import Bench

    suite = suite or (None if scheme or op else "quick")
    suite, base = suites.find(suite) if suite else (None, suites.Suite())
    schemes = catalog.select_schemes(split_list("schemes", scheme) or base.schemes)
    ops = selection.choose_ops(schemes, split_list("ops", op) or base.ops)
    schemes = [s for s in schemes if ops[s]]
    variants = split_list("variants", variant) or base.variants
    choices = selection.choose_variants(schemes, variants, building.find_target(), bool(variant))
    layout = layout or base.layout
    words = ["bench", *(s.name for s in schemes), "--layout", layout]
    words += ["--variant", ",".join(dict.fromkeys(v for c in choices for v in c.variants))]
    words += ["--op", ",".join(dict.fromkeys(name for names in ops.values() for name in names))]

    recording = Recording(building, measuring)
    with recording.showing(lambda run: show([run], form)), building.lab() as lab:
        entries = selection.build_choices(lab, choices)
        run, counter = recording.begin(lab, words, suite, layout, base.seconds)
        wait = min(4 * run.settings.seconds, 10) if measuring.wait is None else measuring.wait
        Bench(lab, counter, run, wait, recording.saver.save).run(entries, ops)
    return int(any(row.status == "failed" for row in run.rows))
