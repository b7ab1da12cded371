"""The command `compare`."""

import click

from pqcycles.cli import options
from pqcycles.render.formats import Format


@click.command()
@click.argument("baseline")
@click.argument("candidates", nargs=-1, required=True, metavar="CANDIDATE...")
@click.option("--scheme", multiple=True, metavar="S", help="Default: what the code is for.")
@click.option(
    "--op",
    multiple=True,
    metavar="OP",
    help="Default: a kernel with sign and verify, or keygen,sign,verify.",
)
@click.option(
    "--fail-if-slower",
    type=options.Amount(0, 10**6),
    metavar="PERCENT",
    help="Exit with 1 unless every row is shown to be at most this much slower.",
)
@options.measuring
@options.building
@options.form
def compare(
    baseline: str,
    candidates: tuple[str, ...],
    scheme: tuple[str, ...],
    op: tuple[str, ...],
    fail_if_slower: float | None,
    measuring: options.Measuring,
    building: options.Building,
    form: Format,
) -> int:
    """Tell whether code is really faster than a baseline.

    \b
    Each side is [LABEL=]WHAT[@COMPILER FLAGS], where WHAT is one of:
      avx2, pqclean-avx2    a variant or a baseline; see 'list variants'
      ./my_ntt.c            a kernel, or a folder of kernels
      ./my-falcon           a whole implementation
      git:REV[:PATH]        your code at another revision
      run.json[:VARIANT]    a saved result

    The ratio is candidate / baseline, so below 1 is faster.
    """
    from pqcycles.cli.comparing import Request, compare_sides
    from pqcycles.names import split_list
    from pqcycles.sources.sides import parse_side, split_sides, with_unique_labels

    sides = with_unique_labels(map(parse_side, [baseline, *split_sides(candidates)]))
    schemes, ops = split_list("schemes", scheme), split_list("ops", op)
    run = compare_sides(Request(sides, schemes, ops, fail_if_slower, measuring, building, form))
    return int(
        any(c.status == "failed" or c.gate in ("fail", "undecided") for c in run.comparisons)
    )
