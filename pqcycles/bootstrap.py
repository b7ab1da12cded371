"""Makes a checkout's .venv and enters it. Only the standard library may be used here.

`python -m pqcycles.bootstrap EXTRA...` also installs optional groups of pyproject.toml.
"""

import os
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PROJECT = ROOT / "pyproject.toml"


def fail(message: str) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)


def stamp(group: str) -> Path:
    """A copy of pyproject.toml as it was when the group was installed."""
    return VENV / f"installed-{group}"


def is_ready(group: str) -> bool:
    try:
        return PYTHON.exists() and stamp(group).read_bytes() == PROJECT.read_bytes()
    except OSError:
        return False


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    import subprocess

    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.run(command, stdout=output, stderr=output, check=False).returncode == 0


def create_venv() -> None:
    import shutil

    if PYTHON.exists() and succeeds(PYTHON, "-m", "pip", "--version", quiet=True):
        return
    print("Creating .venv", file=sys.stderr)
    if not succeeds(sys.executable, "-m", "venv", "--clear", VENV, quiet=True):
        shutil.rmtree(VENV, ignore_errors=True)
        version = "python{}.{}".format(*sys.version_info)
        fail(
            f"this Python cannot create a virtual environment: '{version} -m venv' failed.\n"
            f"On Debian and Ubuntu, install the package python3-venv ({version}-venv)."
        )


def install(groups: list[str]) -> None:
    import tomllib

    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    known = {"main": project["dependencies"], **project["optional-dependencies"]}
    print("Installing Python packages into .venv", file=sys.stderr)
    packages = [package for group in groups for package in known[group]]
    if not succeeds(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", *packages):
        fail("pip could not install the Python packages; its message is above")
    for group in groups:
        stamp(group).write_bytes(PROJECT.read_bytes())


def prepare(*extras: str) -> None:
    groups = ["main", *extras]
    if all(map(is_ready, groups)):
        return
    import fcntl

    try:
        with (ROOT / ".venv.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            create_venv()
            if missing := [group for group in groups if not is_ready(group)]:
                install(missing)
    except OSError as error:
        fail(f"cannot set up {VENV}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit(130)


def enter_and_run() -> None:
    prepare()
    if Path(sys.prefix).resolve() != VENV.resolve():
        os.execv(PYTHON, [str(PYTHON), str(ROOT / "run.py"), *sys.argv[1:]])
    from pqcycles.cli import main

    main()


if __name__ == "__main__":
    prepare(*sys.argv[1:])
