"""The commands as a user meets them."""

import csv
import getpass
import json
import os
import platform
import re
import subprocess
import sys

import pytest

from support import FAST, HOST, ROOT, Cli, write_toy_family

BENCH_FIELDS = "scheme variant op unit n min median mean max ci_low ci_high quiet"


def test_the_quick_suite_from_command_to_page(cli):
    done = cli.run("bench", *FAST)
    assert re.search(r"^falcon-512 +I +\??[\d,.]+ +\??[\d,.]+", done.stdout, re.MULTILINE)
    assert "kilocycles" in done.stdout
    assert all(name in done.stdout for name in ("hawk-512", "dilithium2", "sphincs-shake-128f"))
    (saved,) = cli.saved
    assert cli.run("table", saved).stdout == done.stdout
    for row in cli.rows("table", saved):
        assert set(row) >= set(BENCH_FIELDS.split())
        assert 0 < row["min"] <= row["median"] <= row["max"]
        assert row["ci_low"] <= row[row["statistic"]] <= row["ci_high"]
    cli.run("report")
    assert "<svg" in (cli.folder / "site" / "index.html").read_text()


def test_every_op_is_measured_and_the_file_stays_small(cli):
    rows = cli.rows("bench", "FALCON_512", "--op", "all", *FAST)
    listed = {op["op"] for op in cli.rows("list", "ops") if op["family"] == "falcon"}
    assert {row["op"] for row in rows} == listed
    assert {row["statistic"] for row in rows if row["op"] == "keygen"} == {"mean"}
    assert cli.saved[0].stat().st_size < 4000 * len(rows)


def test_csv_holds_the_same_rows_as_json(toy):
    text = toy.run("bench", "toy", "--variant", "ref,twice", *FAST, "--format", "csv").stdout
    rows = toy.rows("table", *toy.saved)
    lines = list(csv.DictReader(text.splitlines()))
    assert [list(line) for line in lines] == [list(row) for row in rows]
    assert [float(line["median"]) for line in lines] == [row["median"] for row in rows]


def test_a_result_file_does_not_identify_its_user(toy):
    flags = f"-I{toy.folder} -I/home/somebody/include -DWHERE=/opt/secret/x"
    toy.run("bench", "toy", "--variant", "ref,typo", "--cflags", flags, *FAST, status=1)
    text = toy.saved[0].read_text()
    assert "toy.c" in text
    assert not re.search(r"[\s\"'=I]/[a-z]", text)
    words = set(re.findall(r"[\w.-]+", text))
    assert not words & ({getpass.getuser(), platform.node(), "somebody", "secret"} - {"vm"})


def test_the_saved_command_repeats_the_run(toy):
    toy.run("bench", "toy", "--variant", "ref", "--op", "sign", "--fixed-input", "--seed", 5, *FAST)
    first = json.loads(toy.saved[0].read_text())
    toy.run(*first["command"].split()[1:], "--out", "again.json")
    assert json.loads((toy.folder / "again.json").read_text())["settings"] == first["settings"]


def test_only_changes_are_compiled_and_checked(tmp_path):
    source = write_toy_family(tmp_path / "impls") / "toy" / "toy.c"
    cli = Cli(tmp_path, PQCYCLES_IMPLS=str(tmp_path / "impls"))
    command = ("bench", "toy", "--variant", "ref", "--op", "verify", *FAST)

    def steps(*options, status=0):
        return re.findall("Compiling|Checking", cli.run(*command, *options, status=status).stderr)

    assert steps()[0] == "Compiling"
    assert steps() == []
    assert steps("--cflags", "-O1 -DONLY_HERE") == ["Compiling", "Checking"]
    old = source.stat()
    source.write_text(source.read_text().replace("fault = FAULT", "fault = GULLIBLE"))
    os.utime(source, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert steps(status=1) == ["Compiling", "Checking"]
    assert steps(status=1) == ["Checking"]


def test_a_variant_that_the_cpu_lacks(toy):
    assert "lacks warp_drive" in toy.error("bench", "toy", "--variant", "exotic")
    (toy.folder / "mine.toml").write_text('schemes = ["toy"]\nvariants = ["ref", "exotic"]\n')
    out = toy.run("bench", "--suite", "mine.toml", *FAST).stdout
    assert "Skipped: toy-1 exotic (keygen, sign, verify): this CPU lacks warp_drive" in out


def test_results_are_never_overwritten(toy):
    command = ("bench", "toy", "--variant", "ref", "--op", "verify", *FAST, "--out", "a b/run.json")
    toy.run(*command)
    before = (toy.folder / "a b" / "run.json").read_bytes()
    assert "never overwritten" in toy.error(*command)
    assert (toy.folder / "a b" / "run.json").read_bytes() == before


def test_a_device_name_cannot_leave_the_results_folder(toy):
    (row,) = toy.rows(
        "bench", "toy", "--variant", "ref", "--op", "verify", *FAST, "--device", "../My Pi"
    )
    assert (row["device"], toy.saved[0].parent.name) == ("../My Pi", "my-pi")


@pytest.mark.parametrize(
    ("options", "unit"),
    [(["--counter", "clock"], "est_cycles"), (["--unit", "ns"], "ns")]
    + [(["--counter", "rdtsc", "--unit", "ticks"], "ticks")] * (HOST.arch == "x86_64"),
)
def test_counters_and_units(toy, options, unit):
    (row,) = toy.rows("bench", "toy", "--variant", "ref", "--op", "sign", *FAST, *options)
    assert row["unit"] == unit


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bench falcon-521", "Did you mean falcon-512"),
        ("bench --variant avx3", "Did you mean avx2"),
        ("bench --op sing", "Did you mean sign"),
        ("bench --op ,", "empty"),
        ("bench --suite quack", "Did you mean quick"),
        ("bench --suite missing.toml", "missing.toml: No such file"),
        ("bench --counter rdtcs", "Did you mean rdtsc"),
        ("bench --target hots", "Did you mean host"),
        ("bench --unit cycle", "Did you mean cycles"),
        ("bench --counter clock --unit cycles", "clock counts ns"),
        ("bench --seconds 0", "--seconds"),
        ("bench --seconds nan", "not a number"),
        ("bench --out /dev/null/run.json", "cannot save"),
        ("bench --cflags '", "No closing quotation"),
        ("check --cc no-such-cc", "'no-such-cc' was not found"),
        ("check --cc false", "does not work as a C compiler"),
        ("check --vectors missing.rsp", "missing.rsp: No such file"),
        ("list scheems", "Did you mean schemes"),
        ("list --format xml", "xml"),
        ("table missing.json", "missing.json: No such file"),
        ("report", "no folder ./results"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, message):
    assert message in cli.error(*arguments.split())
    assert cli.saved == []


@pytest.mark.parametrize("what", ["schemes", "variants", "ops", "counters", "targets", "suites"])
def test_listing_needs_no_compiler(cli, what):
    cli.environment["PATH"] = ""
    rows = cli.rows("list", what)
    assert rows[0][what.removesuffix("s")] in cli.run("list", what, "--format", "md").stdout


@pytest.mark.parametrize("command", ["--help", "list"])
def test_quick_commands_import_nothing_heavy(command):
    line = [sys.executable, "-X", "importtime", "-m", "pqcycles", command]
    imports = subprocess.run(line, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not re.search("numpy|scipy|matplotlib|jinja2", imports)


def test_doctor_explains_every_counter(cli):
    counters = {row["name"]: row for row in cli.rows("doctor") if row["topic"] == "counter"}
    assert set(counters) == {row["counter"] for row in cli.rows("list", "counters")}
    assert counters["clock"]["status"] == "ok"
    for name, row in counters.items():
        if row["status"] != "ok":
            assert row["fix"] in cli.error("bench", "--counter", name)


def test_without_a_compiler(cli):
    cli.environment |= {"PATH": "", "CC": ""}
    assert "build-essential" in cli.error("bench")
    assert "build-essential" in cli.run("doctor", status=1).stdout
