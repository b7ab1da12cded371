"""Finding a C compiler."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pqcycles.errors import InputError
from pqcycles.targets import Target

INSTALL_HINT = (
    "Install the package build-essential or gcc on Linux, or run 'xcode-select --install' on "
    "macOS, or name a compiler with --cc or CC."
)


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    version: str
    machine: str  # as in x86_64-linux-gnu
    flags: tuple[str, ...]  # the user's, which come after ours
    features: frozenset[str] = frozenset()  # of the CPU that it builds for
    optimisation: tuple[str, ...] | None = None  # a paper's flags, in place of ours

    @property
    def sanitizers(self) -> tuple[str, ...]:
        """The harness must be built with these too, since it brings their runtime."""
        return tuple(flag for flag in self.flags if "sanitize" in flag)


def split_words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{option} '{text}': {error}") from None


def ask(command: list[str], question: str) -> str:
    try:
        answer = subprocess.run(
            [*command, question],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=30,
            check=True,
        )
        return answer.stdout.strip().splitlines()[0]
    except (OSError, subprocess.SubprocessError, IndexError):
        message = f"'{shlex.join(command)}' does not work as a C compiler. {INSTALL_HINT}"
        raise InputError(message) from None


def find_toolchain(target: Target, cc: str | None = None, cflags: str = "") -> Toolchain:
    named = (cc or os.environ.get("CC", "")).strip()
    named = named or next((name for name in target.compilers if shutil.which(name)), "")
    if not named:
        raise InputError(f"no C compiler found. {INSTALL_HINT}")
    command = [named] if shutil.which(named) else split_words("compiler", named)
    if (program := shutil.which(command[0])) is None:
        raise InputError(f"the C compiler '{command[0]}' was not found. {INSTALL_HINT}")
    command[0] = str(Path(program).absolute())  # builds run in another folder
    version = ask(command, "--version")
    if version.startswith("cc ("):  # GCC calls itself by the name that it was started with
        version = "g" + version
    flags = tuple(split_words("--cflags", cflags))
    machine = ask(command, "-dumpmachine")
    return Toolchain(tuple(command), version, machine, flags, target.features)
