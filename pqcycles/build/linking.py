"""Linking objects, each time in another layout."""

import os
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path

from pqcycles.build.compiling import excerpt
from pqcycles.build.toolchain import Toolchain
from pqcycles.errors import CodeError


def link(toolchain: Toolchain, objects: Sequence[Path], output: Path, flags: Sequence[str]) -> None:
    """All files are in one folder, so that no message holds its path."""
    done = subprocess.run(
        [*toolchain.command, *(path.name for path in objects), "-o", output.name, *flags],
        cwd=output.parent,
        env=os.environ | {"LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        raise CodeError(f"does not link:\n{excerpt(done.stderr)}")


def link_harness(toolchain: Toolchain, objects: Sequence[Path], output: Path) -> None:
    loader = ["-ldl"] if "linux" in toolchain.machine else []
    link(toolchain, objects, output, [*toolchain.sanitizers, *loader])


def link_library(
    toolchain: Toolchain, objects: Sequence[Path], pads: Sequence[Path], output: Path, seed: str
) -> None:
    """Shuffles the objects, with 0 to 4 kB of padding among them."""
    chance = random.Random(seed)
    order = [*objects, *(pad for pad in pads if chance.random() < 0.5)]
    chance.shuffle(order)
    # A sanitizer's symbols stay undefined until the harness supplies them.
    strict = "apple" not in toolchain.machine and not toolchain.sanitizers
    flags = ["-shared", *toolchain.flags, "-lm", *(["-Wl,-z,defs"] if strict else [])]
    link(toolchain, order, output, flags)
