"""The Google Benchmark driver, with the real library."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from support import FAST

BENCH = ("bench", "toy", "--op", "sign", "--driver", "gbench", *FAST)
COMPARE_PY = Path(os.environ.get("GBENCH_COMPARE", "/usr/share/benchmark/compare.py"))


@pytest.fixture(autouse=True)
def library():
    probe = ["c++", "-fsyntax-only", "-include", "benchmark/benchmark.h", "-x", "c++", os.devnull]
    if not COMPARE_PY.exists() or subprocess.run(probe, check=False).returncode != 0:
        pytest.skip("install libbenchmark-dev and libbenchmark-tools to run this test")


def test_flags_pass_through_and_compare_py_reads_the_json(toy):
    flags = ("--benchmark_repetitions=3", "--benchmark_min_time=0.001", "--benchmark_out=kept.json")
    ref, twice = toy.rows(*BENCH, "--variant", "ref,twice", *flags)
    assert {ref["n"], twice["n"]} <= {3 * 3, 3 * 4}  # a process on a busy core may be left out
    text = (toy.folder / "kept.json").read_text()
    assert text.count('"run_type": "iteration"') == 2 * 3 * 4
    assert f'"{platform.node()}"' not in text
    assert {entry["run_type"] for entry in json.loads(text)["benchmarks"]} == {
        "iteration",
        "aggregate",
    }
    command = [sys.executable, COMPARE_PY, "--no-color", "filters", "kept.json", "ref", "twice"]
    output = subprocess.check_output(command, cwd=toy.folder, text=True)
    assert "toy-1/[ref vs. twice]/sign" in output
    assert "U Test" in output
    imported = {row["variant"]: row for row in toy.rows("import", "kept.json")}
    found = {name: (row["scheme"], row["op"], row["n"]) for name, row in imported.items()}
    assert found == dict.fromkeys(["ref", "twice"], ("toy-1", "sign", 3 * 4))


def test_it_runs_the_same_checks(toy):
    options = ("--variant", "ref,late-crash,chatty", "--message-bytes", 77)
    rows = toy.rows(*BENCH, *options, status=1)
    assert [row["status"] for row in rows] == ["ok", "failed", "ok"]
    assert json.loads(toy.saved[0].read_text())["settings"]["driver"] == "gbench"


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--benchmark_nonsense=1", "does not know the flag --benchmark_nonsense"),
        ("--benchmark_filter=nothing", "no repetition"),
        ("--secnods", "--seconds"),
    ],
)
def test_bad_flags(toy, flag, message):
    assert message in toy.error(*BENCH, "--variant", "ref", flag)
