"""Incremental, parallel compilation through Ninja."""

import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import ninja

from pqcycles.build.recipes import Unit
from pqcycles.errors import InputError

MAX_MESSAGE_LINES = 12


def digest(parts: Iterable[bytes | str]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(os.fsencode(part)).digest())
    return total.hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    """Of names and contents, wherever the files lie."""
    return digest(part for file in files for part in (file.name, read_source(file)))


def read_source(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""  # the compiler will say what is wrong with it


@cache
def headers_digest(folder: Path) -> str:
    return files_digest(sorted(folder.glob("*.h")))


def with_includes(unit: Unit) -> list[Path]:
    """The source and what it names in quotes. The compiler reports none of the assembler's."""
    files = [unit.source]
    for file in files:
        for name in re.findall(rb'[.#] *inc(?:lude|bin)\s+"([^"\0]+)"', read_source(file)):
            places = (folder / os.fsdecode(name) for folder in (file.parent, *unit.includes))
            found = next((place.resolve() for place in places if place.is_file()), None)
            files += [found] if found and found not in files else []
    return files


def source_digest(unit: Unit) -> str:
    return digest([files_digest(with_includes(unit)), *map(headers_digest, unit.includes)])


def object_name(unit: Unit) -> str:
    stem = re.sub(r"\W", "_", unit.source.stem, flags=re.ASCII)
    return f"{stem}-{digest([*unit.compiler, str(unit.source), *unit.arguments])[:16]}.o"


def excerpt(messages: str) -> str:
    """A compiler's or linker's output, from about its first error on."""
    lines = messages.strip().splitlines()
    first = next((i for i, line in enumerate(lines) if "error:" in line), 0)
    start = first if len(lines) > MAX_MESSAGE_LINES and first < len(lines) - 1 else 0
    return "\n".join(lines[start : start + MAX_MESSAGE_LINES])


def edge(unit: Unit, compiler_version: str) -> str:
    """The command ends with a digest of its inputs, so an edit that keeps an old date is seen."""
    name = object_name(unit)
    words = [*unit.compiler, *unit.arguments, "-MMD", "-MF", f"{name}.d", "-c", str(unit.source)]
    stamp = digest([source_digest(unit), compiler_version])
    command = f"rm -f {name}; {shlex.join(words)} -o {name} >{name}.log 2>&1 # {stamp}"
    if "\n" in command:
        raise InputError(f"a path or flag for {unit.source.name} holds a line break")
    return f"build {name}: compile\n  run = {command.replace('$', '$$')}\n"


def compile_all(
    folder: Path, units: dict[Unit, str], on_progress: Callable[[int, int], None]
) -> dict[Unit, str]:
    """Brings each unit's object in `folder` up to date, given its compiler's version.

    Returns the compiler's messages for those that failed. The caller holds the folder's lock.
    """
    rule = "rule compile\n  command = $run\n  description = $out\n  depfile = $out.d\n"
    edges = (edge(unit, version) for unit, version in units.items())
    (folder / "build.ninja").write_bytes(os.fsencode("".join([rule, *edges])))
    with subprocess.Popen(
        [str(Path(ninja.BIN_DIR) / "ninja"), "-k", "0"],
        cwd=folder,
        env=os.environ | {"NINJA_STATUS": "@%f/%t ", "MAKEFLAGS": "", "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if status := re.match(r"@(\d+)/(\d+) ", line):
                    on_progress(int(status[1]), int(status[2]))
                elif line.startswith(("ninja: error", "ninja: fatal")):
                    raise InputError(f"cannot build in {folder}: {line.strip()}")
        except BaseException:
            process.terminate()
            raise
    return {
        unit: excerpt(read_source(folder / f"{object_name(unit)}.log").decode(errors="replace"))
        for unit in units
        if not (folder / object_name(unit)).exists()
    }
