"""The command `new`."""

from pathlib import Path

import click

from pqcycles.cli import options
from pqcycles.errors import InputError
from pqcycles.progress import say


@click.command()
@click.argument("words", nargs=-1, metavar="[SCHEME OP FILE.c]")
@click.option("--variant", metavar="V", help="Start from this variant's code. Default: portable C.")
@click.option(
    "--adapter", type=options.PATH, metavar="DIR", help="Draft a manifest and shim for DIR."
)
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="For the adapter. Default: NAME-adapter."
)
def new(
    words: tuple[str, ...], variant: str | None, adapter: Path | None, out: Path | None
) -> None:
    """Write a kernel to start from, or an adapter."""
    import shlex

    from pqcycles import catalog
    from pqcycles.sources import drafts
    from pqcycles.targets import find_target

    def typed(path: Path) -> str:
        return shlex.quote(str(path) if path.is_absolute() else f"./{path}")

    if adapter is not None and not words and variant is None:
        folder = drafts.draft_adapter(adapter, out)
        say(f"Edit pqcycles.toml and shim.c, then: pqcycles check --variant {typed(folder)}")
        return
    if len(words) != 3 or adapter is not None or out is not None:
        raise click.UsageError(
            "Give SCHEME OP FILE.c, as in 'falcon-512 ntt my_ntt.c', or --adapter DIR."
        )
    scheme, file = catalog.select_schemes([words[0]])[0], Path(words[2])
    if file.suffix != ".c":
        raise InputError(f"{file}: the kernel is written in C, so its name must end in .c")
    drafts.write_new(file, drafts.draft_kernel(scheme, words[1], variant))
    rival = variant or find_target("host").best_variant(scheme.family)
    say(f"Wrote {file}. Edit it, then: pqcycles compare {rival} {typed(file)}")
