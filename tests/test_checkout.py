"""run.py and the Makefile, in copies of the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from support import FAST, ROOT, strict_json

PARTS = ["pqcycles", "impls", "harness", "counters", "suites", "report"]


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "it's my $HOME: #1"
    for part in PARTS:
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("run.py", "Makefile", "pyproject.toml"):
        shutil.copy(ROOT / file, copy)
    return copy


def run(checkout, *command, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PQCYCLES_CACHE"}
    options = {"capture_output": True, "text": True, "env": inherited | environment}
    return subprocess.run(command, cwd=checkout, check=False, **options)


def lend_packages(checkout):
    """A .venv that sees the tests' own packages, so that nothing is downloaded."""
    venv.create(lent := checkout.parent / "venv", symlinks=True)
    (next(lent.glob("lib/*/site-packages")) / "lent.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copy(checkout / "pyproject.toml", lent / "installed-main")
    (lent / "bin" / "ninja").symlink_to(shutil.which("ninja", path=sysconfig.get_path("scripts")))
    lent.rename(checkout / ".venv")


def test_make_in_a_path_with_spaces_and_quotes(checkout):
    lend_packages(checkout)
    quick = checkout / "suites" / "quick.toml"
    quick.write_text(re.sub("schemes = .*", 'schemes = ["falcon-512"]', quick.read_text()))
    done = run(checkout, "make", f"PYTHON={sys.executable}")
    assert done.returncode == 0, done.stderr
    assert "falcon-512" in done.stdout
    assert "<svg" in (checkout / "site" / "index.html").read_text()
    assert "HOME" not in next(checkout.glob("results/*/*.json")).read_text()

    again = run(checkout, sys.executable, "run.py", "bench", *FAST, "--format", "json")
    assert strict_json(again.stdout)[0]["status"] == "ok"
    assert "Compiling" not in again.stderr


def test_a_python_without_venv(checkout, tmp_path):
    (tmp_path / "venv.py").write_text("raise SystemExit('ensurepip is not available')")
    done = run(checkout, sys.executable, "run.py", "list", PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert "python3-venv" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (checkout / ".venv").exists()
