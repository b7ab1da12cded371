"""Merging, units, the author's table, LaTeX and the DataFrame. Prior work here is made up."""

import json
import re
import shutil
import subprocess

import pytest

from pqcycles.render.formats import Column, Table, as_latex
from pqcycles.results.frames import load_frame
from support import FAST, TESTS

SAMPLE = TESTS / "data" / "version-1.json"
RUN = json.loads(SAMPLE.read_text())
ROWS = {(r["variant"], r["op"]): r for r in RUN["rows"] if r["scheme"] == "falcon-512"}
SIGN = ROWS["avx2", "sign"]["figures"]
ONE = ("--scheme", "falcon-512", "--variant", "avx2", "--op", "sign")
HOSTILE = r"[*\input{nowhere} & 100% $x_1^2$ #1 ~ <|> } \\ ^^M"
FOREIGN = "Müller Łoś Čech Đặng ß µs Ω 中文 Жук 🙂"


def edited(quick, name, change):
    run = json.loads(SAMPLE.read_text())
    change(run)
    return quick.write(name, json.dumps(run))


def prior(quick, unit="est_cycles", statistic="median", cpu=RUN["device"]["cpu"], source="AB24"):
    text = f"scheme,variant,op,value,statistic\nfalcon-512,avx2,sign,900000,{statistic}"
    said = ("--unit", unit, "--cpu", cpu, "--source", source, "--compiler", "oldcc")
    quick.run("import", quick.write("prior.csv", text), *said, "--out", "prior.json")
    return "prior.json"


def cells(markdown):
    lines = (line for line in markdown.split("\n") if line.startswith("| "))
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]


@pytest.mark.parametrize(
    ("unit", "name", "expected"),
    [
        ("kilocycles", "est_kcycles", SIGN["median"] / 1000),
        ("µs", "us", SIGN["median"] / 2000),
        ("ops/s", "ops_per_s", 2e9 / SIGN["median"]),
    ],
)
def test_units(quick, unit, name, expected):
    [row] = quick.rows("table", SAMPLE, *ONE, "--unit", unit, "--mhz", 2000)
    assert (row["unit"], row["median"]) == (name, pytest.approx(expected))
    assert row["min"] < row["median"] < row["max"]
    assert row["ci_low"] < row["ci_high"]


def test_a_clock_is_recorded_or_given_but_never_guessed(quick):
    assert "give --mhz" in quick.error("table", SAMPLE, "--unit", "us")
    in_ns = RUN["settings"] | {"unit": "ns"}
    timed = edited(quick, "a.json", lambda run: run.update(clock_mhz=500, settings=in_ns))
    [row] = quick.rows("table", timed, *ONE, "--unit", "cycles")
    assert (row["unit"], row["median"]) == ("est_cycles", SIGN["median"] / 2)
    assert "500 MHz" in quick.text("table", timed, "--unit", "cycles")
    other = edited(quick, "b.json", lambda run: run["device"].update(name="other"))
    assert "whose clock" in quick.error("table", timed, other, "--unit", "us", "--mhz", 9)
    rows = quick.rows("table", timed, other, *ONE, "--unit", "us", "--mhz", "other=100")
    assert [row["median"] for row in rows] == pytest.approx(
        [SIGN["median"] / x for x in (1e3, 100)]
    )
    counted = edited(quick, "c.json", lambda run: run["settings"].update(unit="instructions"))
    assert "neither cycles" in quick.error("table", counted, "--unit", "kcycles")


def test_a_run_records_its_clock(toy):
    [row] = toy.rows("bench", "toy", "--variant", "ref", "--op", "sign", *FAST)
    assert 100 < row["mhz"] < 10_000


def test_the_spread_layout(quick):
    head, line = cells(quick.text("table", SAMPLE, *ONE, "--layout", "spread", "--format", "md"))
    assert head[3:7] == ["min", "mean", "max", "deviation"]
    shown = [float(cell.strip("?").replace(",", "")) for cell in line[3:7]]
    assert shown == pytest.approx([SIGN[name] for name in ("min", "mean", "max", "sd")], abs=0.5)


def test_another_statistic_has_no_interval(quick):
    _, row = quick.rows("table", SAMPLE, *ONE[:2], *ONE[4:], "--statistic", "min")
    assert (row["value"], row["ci_low"], row["speedup_ci_low"]) == (SIGN["min"], None, None)
    assert row["speedup"] == pytest.approx(ROWS["ref", "sign"]["figures"]["min"] / SIGN["min"])


def test_merging_takes_the_newest_row_and_unpairs_it(quick):
    def rerun(run):
        row = json.loads(json.dumps(ROWS["ref", "sign"]))
        row["figures"]["median"] = 123
        run.update(created="2100-01-01T00:00:00Z", rows=[row])

    rows = quick.rows("table", edited(quick, "new.json", rerun), SAMPLE, "--merge", *ONE[:2])
    found = {(row["variant"], row["op"]): row for row in rows}
    assert len(rows) == len(ROWS)
    assert found["ref", "sign"]["median"] == 123
    assert found["avx2", "sign"]["speedup"] is None
    assert found["avx2", "verify"]["speedup"] == ROWS["avx2", "verify"]["speedup"]["value"]


def test_merging_keeps_unlike_things_apart(quick):
    def recompile(run):
        for build in run["builds"]:
            build["compiler"] = "newcc"

    files = (SAMPLE, edited(quick, "a.json", recompile), prior(quick))
    rows = quick.rows("table", *files, "--merge", *ONE)
    assert {row["variant"]: row["compiler"] for row in rows} == {
        "avx2": "newcc",
        "avx2 (build 2)": RUN["builds"][0]["compiler"],
        "avx2 [AB24]": "oldcc",
    }
    for change in ({"unit": "ns"}, {"message_bytes": 1}):
        other = edited(quick, "b.json", lambda run, change=change: run["settings"].update(change))
        assert len(quick.rows("table", SAMPLE, other, "--merge", *ONE)) == 2


def test_the_authors_table(quick):
    text = quick.text("table", SAMPLE, prior(quick), "--this-work", "avx2", "--format", "md")
    head, sign, *_ = cells(text)
    reference, paired = (ROWS["ref", "sign"]["figures"], ROWS["avx2", "sign"]["speedup"])
    assert head[2:5] == ["Reference ref", r"Prior work avx2 \[AB24\]", "This work avx2"]
    assert [cell.strip("?").partition(" ±")[0] for cell in sign[2:]] == [
        f"{reference['median'] / 1000:,.1f}",
        "900.0†",
        f"{SIGN['median'] / 1000:.1f}",
        f"{paired['value']:.2f}",
        f"{900000 / SIGN['median']:.2f}",
    ]
    assert ["±" in cell for cell in sign[5:]] == [True, False]
    for fact in ("† Published in AB24", "oldcc", RUN["device"]["cpu"], "-O3", "59-byte messages"):
        assert fact in text
    assert "We measured ref and avx2" in text


@pytest.mark.parametrize(
    ("change", "speedup"),
    [
        ({"statistic": "mean"}, 900000 / SIGN["mean"]),
        ({"unit": "cycles"}, None),
        ({"unit": "ns"}, None),
        ({"cpu": "another"}, None),
    ],
)
def test_a_speedup_is_of_like_with_like(quick, change, speedup):
    rows = quick.rows("table", SAMPLE, prior(quick, **change), "--this-work", "avx2")
    [row] = [row for row in rows if row["role"] == "prior work"]
    assert row["this_work_speedup"] == (speedup and pytest.approx(speedup))
    assert row["this_work_ci_low"] is None


def test_converting_does_not_let_units_meet(quick):
    options = ("--this-work", "avx2", "--unit", "us", "--mhz", 1000)
    text = quick.text("table", SAMPLE, prior(quick, unit="ns"), *options)
    assert "No speed-up over avx2 [AB24] where the units differ" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--this-work", "avx"), "Did you mean avx2"),
        (("--unit", "parsecs"), "unknown unit"),
        (("--statistic", "min,max", "--layout", "ranking"), "one statistic"),
        (("--unit", "us", "--mhz", "nan"), "not a number"),
        (("--scheme", "falcom-512"), "Did you mean falcon-512"),
    ],
)
def test_bad_options(quick, options, message):
    assert message in quick.error("table", SAMPLE, *options)


@pytest.fixture
def typeset(tmp_path):
    if not (shutil.which("pdflatex") and shutil.which("kpsewhich")):
        pytest.skip("install texlive-latex-recommended to run this test")

    def compile_fragment(fragment, packages="booktabs"):
        start = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
        (tmp_path / "a.tex").write_text(f"{start}\n{fragment}\n\\end{{document}}", "ascii")
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        log = (tmp_path / "a.log").read_text(errors="replace")
        assert done.returncode == 0, log[-2000:]
        assert not re.search("Missing character|Float too large", log)
        return log

    return compile_fragment


@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_latex_compiles_with_hostile_and_foreign_names(quick, typeset, packages):
    def rename(run):
        run["device"].update(name=HOSTILE, cpu=FOREIGN)
        for item in (*run["rows"], *run["builds"]):
            item["scheme"] = HOSTILE + item["scheme"]
        run["builds"][0]["flags"] = [HOSTILE, "--x", '-DX="y"']

    files = (edited(quick, "a.json", rename), prior(quick, cpu=FOREIGN, source=FOREIGN + HOSTILE))
    commands = [("table", *files, "--layout", x) for x in ("rows", "ranking", "spread", "paper")]
    commands += [("compare", SAMPLE, SAMPLE), ("list", "ops")]
    fragment = "\n".join(quick.text(*command, "--format", "latex") for command in commands)
    typeset(fragment, packages)
    assert r"M\"{u}ller {\L}o\'{s} \v{C}ech" in fragment
    assert "U+4E2D" in fragment


def test_latex_compiles_with_any_character_and_many_rows(typeset):
    points = [*range(0x500), *range(0x1E00, 0x2200), *range(0xFB00, 0xFB07), 0xD800, 0x10FFFF]
    lines = [
        [chr(x) + "".join(map(chr, points[i + 1 : i + 2])), "?1†"] for i, x in enumerate(points)
    ]
    table = Table([Column("name"), Column("figure", True)], lines, "Title", ["A note."] * 99)
    fragment = as_latex(table)
    assert "Overfull" not in typeset(fragment, "booktabs,graphicx")
    assert fragment.count(r"$^?$1\rlap{$^\dagger$} \\") == len(points)


@pytest.mark.parametrize("form", ["text", "md", "latex", "csv", "json"])
def test_every_export_carries_its_cpu_compiler_and_flags(quick, form):
    commands = [("table", SAMPLE, "--layout", x) for x in ("rows", "ranking", "sizes", "paper")]
    for command in (*commands, ("compare", SAMPLE, SAMPLE)):
        text = quick.text(*command, "--format", form)
        assert all(x in text for x in (RUN["device"]["cpu"], RUN["builds"][0]["compiler"], "-O3"))


def test_the_data_frame(quick):
    frame = load_frame(SAMPLE, prior(quick), samples=True)
    assert len(frame) == len(RUN["rows"]) + 1
    ours, theirs = frame.query("scheme == 'falcon-512' and variant == 'avx2' and op == 'sign'").iloc
    assert (ours["median"], ours["n"], ours["samples"]) == (
        SIGN["median"],
        SIGN["n"],
        SIGN["samples"],
    )
    assert (theirs["value"], theirs["origin"], theirs["samples"]) == (900000, "published", [])
    assert theirs[["n", "mean", "ci_low", "quiet"]].isna().all()
    assert frame["ci_low"].dtype == float
