"""`compare`: sides, verdicts and the gate. Verdicts are tested on synthetic samples."""

import json
import subprocess

import numpy as np
import pytest
import scipy.stats

from pqcycles import selection, stats
from pqcycles.cli.options import Building, Measuring
from pqcycles.cli.recording import Recording
from pqcycles.compare.live import Comparer
from pqcycles.compare.verdicts import Gate, verdict
from pqcycles.measure import noise
from pqcycles.measure.campaign import Driver
from pqcycles.sources.sides import parse_side, split_sides, with_unique_labels
from support import FAST, ROOT, TESTS

SAMPLE = TESTS / "data" / "version-1.json"
TOY = ("--scheme", "toy", "--op", "sign", *FAST)


@pytest.mark.parametrize(
    ("low", "high", "word"),
    [
        (0.9, 0.999, "faster"),
        (1.001, 1.002, "slower"),
        (0.996, 1.004, "same"),
        (0.99, 1.001, "inconclusive"),
    ],
)
def test_verdicts(low, high, word):
    assert verdict(stats.Estimate((low + high) / 2, low, high, np.array([]))) == word


def test_the_trimmed_interval_is_tukey_and_mclaughlins():
    values = np.random.default_rng(1).standard_t(3, 25)
    centre, margin = stats.trimmed(values, 0.99)
    winsorised = scipy.stats.mstats.winsorize(values, (0.2, 0.2))
    assert centre == pytest.approx(scipy.stats.trim_mean(values, 0.2))
    assert margin == pytest.approx(
        scipy.stats.t.ppf(0.995, 14) * winsorised.std(ddof=1) / (0.6 * 5), rel=0.02
    )


class Synthetic(Driver):
    """The candidate costs `ratio` times the baseline, with 1% between layouts."""

    def __init__(self, ratio):
        self.ratio, self.processes = ratio, 0

    def sample(self, job, shape, layout, seconds, chance, tick):
        self.processes += 1
        records = np.tile([5000, 6000, 5000, 6000, 0, 10**6], (8, 2, 1))
        records[:, 1, -1] = (
            10**6 * self.ratio * (1 + 0.01 * scipy.stats.norm.ppf((layout * 5**0.5 + 0.3) % 1))
        )
        return records


@pytest.mark.parametrize(
    ("ratio", "outcome", "longer"),
    [
        (1.0, "pass", False),
        (1.1, "fail", False),
        (1.044, "pass", True),
        (1.056, "fail", True),
        (1.05, "undecided", True),
    ],
)
def test_a_borderline_row_is_measured_longer(lab, tmp_path, monkeypatch, ratio, outcome, longer):
    monkeypatch.setattr(noise, "device_gate", lambda *_: noise.Gate())
    sides = with_unique_labels(map(parse_side, ["ref", "ref"]))
    choices = selection.choose(lab, sides, ["falcon-512"], [], True)
    entries = selection.build_choices(lab, choices)
    measuring = Measuring(None, None, 0.5, 0, 59, False, 1, None, tmp_path / "run.json")
    plan = Recording(Building("host", None, "", 30), measuring).begin(
        lab, [], None, "comparison", 1, 0
    )
    plan = type(plan)(**vars(plan) | {"driver": Synthetic(ratio)})
    Comparer(plan, Gate(5, 1)).run(entries, {choices[0].scheme: ["keccak"]})
    (found,) = plan.run.comparisons
    assert (found.gate, plan.driver.processes > 20) == (outcome, longer)
    assert found.ratio == pytest.approx(ratio, abs=0.003)


def test_the_gate_allows_for_its_rows():
    assert 1 - Gate(1, 10).confidence == pytest.approx((1 - Gate(1, 1).confidence) / 10)


def test_labelled_candidates_are_saved_and_shown_again(toy):
    sides = ("old=ref", "new=twice", "ref@-O1", "ref")
    done = toy.run("compare", *sides, *TOY, "--format", "md", "--fail-if-slower", 10**6)
    assert "The gate passes" in done.stdout
    assert toy.run("table", *toy.saved, "--format", "md").stdout == done.stdout
    run = json.loads(toy.saved[0].read_text())
    assert [(c["baseline"], c["candidate"]) for c in run["comparisons"]] == [
        ("old", "new"),
        ("old", "ref@-O1"),
        ("old", "ref"),
    ]
    assert [build["flags"][-1] == "-O1" for build in run["builds"]] == [False, False, True, False]
    assert len(toy.rows("table", *toy.saved)) == 4
    toy.run("report")
    assert "99% interval" in (toy.folder / "site" / "index.html").read_text()


def test_rows_have_the_contracts_fields(toy):
    (row,) = toy.rows("compare", "ref", "twice", *TOY)
    assert (row["scheme"], row["op"]) == ("toy-1", "sign")
    assert row["ci_low"] <= row["ratio"] <= row["ci_high"]
    assert row["verdict"] in ("faster", "slower", "same", "inconclusive")


def test_a_side_can_have_its_own_compiler(toy, compiler):
    toy.run("compare", "ref", f"ref@{compiler} -O2", *TOY)
    used = json.loads(toy.saved[0].read_text())["builds"][1]["compiler"]
    assert used == subprocess.check_output([compiler, "--version"], text=True).split("\n")[0]


@pytest.mark.parametrize("sides", [("ref", "late-crash", "twice"), ("late-crash", "ref")])
def test_code_that_fails_late_keeps_no_figure(toy, sides):
    options = ("--scheme", "toy", "--op", "empty,sign,verify", "--message-bytes", 77, *FAST)
    rows = toy.rows("compare", *sides, *options, status=1)
    (failed,) = [row for row in rows if "late-crash" in (row["baseline"], row["candidate"])]
    assert (failed["status"], failed["ratio"]) == ("failed", None)
    assert "SIGSEGV" in failed["reason"]
    assert len(rows) == (4 if "twice" in sides else 1)
    assert all(
        row["median"] is None
        for row in toy.rows("table", *toy.saved)
        if row["variant"] == "late-crash"
    )


def scaled(folder, name, factor=1.0, change=lambda run: None):
    run = json.loads(SAMPLE.read_text())
    for figures in (row["figures"] for row in run["rows"]):
        for key in ("min", "median", "mean", "max", "ci_low", "ci_high"):
            figures[key] *= factor
        figures["by_process"] = [value * factor for value in figures["by_process"]]
    change(run)
    (folder / name).write_text(json.dumps(run))
    return name


@pytest.mark.parametrize(
    ("factor", "word", "gate", "status"),
    [
        (1.01, "inconclusive", "pass", 0),
        (0.8, "faster", "pass", 0),
        (1.1, "slower", "undecided", 1),
        (1.3, "slower", "fail", 1),
    ],
)
def test_saved_results_get_a_wider_doubt(cli, factor, word, gate, status):
    cli.environment["PATH"] = ""
    rows = cli.rows(
        "compare",
        SAMPLE,
        scaled(cli.folder, "new.json", factor),
        "--fail-if-slower",
        10,
        status=status,
    )
    assert len(rows) == 8
    assert {(round(row["ratio"], 4), row["verdict"], row["gate"]) for row in rows} == {
        (factor, word, gate)
    }


def test_a_row_that_one_side_lacks_does_not_pass_the_gate(cli):
    new = scaled(cli.folder, "new.json", 1, lambda run: run["rows"].pop())
    rows = cli.rows("compare", SAMPLE, new, "--fail-if-slower", 10, status=1)
    assert [row["gate"] for row in rows].count("undecided") == 1
    assert "only one side has it" in cli.run("compare", SAMPLE, new).stdout


def test_the_empty_op_does_not_block_the_gate(toy):
    options = ("--scheme", "toy", "--op", "empty,sign", "--fail-if-slower", 10**6)
    assert [row["gate"] for row in toy.rows("compare", "ref", "ref", *options, *FAST)] == [
        None,
        "pass",
    ]


def test_one_variant_of_a_saved_result_against_another(cli):
    (row,) = cli.rows(
        "compare", f"{SAMPLE}:ref", f"{SAMPLE}:avx2", "--scheme", "falcon-512", "--op", "sign"
    )
    ref, avx2 = (r["figures"]["median"] for r in json.loads(SAMPLE.read_text())["rows"][:2])
    assert row["ratio"] == pytest.approx(avx2 / ref)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda run: run["device"].update(name="other"), "the device differs"),
        (lambda run: run["settings"].update(unit="ns"), "the unit differs"),
        (lambda run: run.update(rows=[]), "nothing to compare"),
        (lambda run: run.update(complete=False), "did not finish"),
    ],
)
def test_unlike_results_are_refused(cli, change, message):
    assert message in cli.error(
        "compare", SAMPLE, scaled(cli.folder, "new.json", 1, change), "--fail-if-slower", 5
    )


def test_a_saved_result_against_code(toy):
    toy.run(
        "bench",
        "toy",
        "--variant",
        "ref",
        "--op",
        "sign",
        "--unit",
        "ns",
        *FAST,
        "--out",
        "old.json",
    )
    (row,) = toy.rows("compare", "old.json", "twice", *FAST)
    assert (row["unit"], row["interleaved"], row["candidate"]) == ("ns", False, "twice")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ref avx3", "Did you mean avx2"),
        ("ref ./missing.c", "missing.c: No such file"),
        ("ref ref --op nt", "Did you mean ntt"),
        ("ref ref --op ,", "empty"),
        ("ref ref@no-such-cc", "was not found"),
        ("ref ref --fail-if-slower -1", "--fail-if-slower"),
        ("ref git:HEAD", "not a git repository"),
        ("ref .", "no api.h"),
    ],
)
def test_bad_sides(cli, arguments, message):
    cli.environment["GIT_CEILING_DIRECTORIES"] = str(cli.folder.parent)
    assert message in cli.error("compare", *arguments.split())


def test_side_syntax(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("ref", "a=b@c,d"):
        (tmp_path / name).mkdir()
    assert [parse_side(text).kind for text in ("ref", "./ref", "a=b@c,d")] == [
        "variant",
        "path",
        "path",
    ]
    side = parse_side("fast=./ref@ccache gcc -O2 -DX=1")
    assert (side.label, side.name, side.compiler, side.flags) == (
        "fast",
        "./ref",
        ("ccache", "gcc"),
        ("-O2", "-DX=1"),
    )
    side = parse_side("git:main@{1}:src/x.c@-O2")
    assert (side.name, side.part, side.flags) == ("main@{1}", "src/x.c", ("-O2",))
    assert split_sides(["ref@-Wl,-z,now,avx2", "a=b@c,d"]) == ["ref@-Wl,-z,now", "avx2", "a=b@c,d"]


def commit(folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "work"]):
        subprocess.run(["git", *command], cwd=folder, check=True)


def test_a_git_revision_of_a_kernel(cli):
    kernel = cli.folder / "src" / "k.c"
    cli.run("new", "falcon-512", "ntt", kernel)
    good = kernel.read_text()
    kernel.write_text(good.replace("subtract(u, v)", "subtract(v, u)"))
    commit(cli.folder)
    kernel.write_text(good)
    commit(cli.folder)
    before = {
        file: file.read_bytes() for file in (cli.folder / ".git").rglob("*") if file.is_file()
    }
    old, same = cli.rows(
        "compare", "src/k.c", "git:HEAD~1", "git:HEAD", "--op", "ntt", *FAST, status=1
    )
    assert "ntt differs from ref" in old["reason"]
    assert (same["status"], "From commit" in same["notes"]) == ("ok", True)
    assert before == {
        file: file.read_bytes() for file in (cli.folder / ".git").rglob("*") if file.is_file()
    }
    assert "no such revision" in cli.error("compare", "git:nope", "src/k.c")
    assert "not in that revision" in cli.error("compare", "git:HEAD:other.c", "src/k.c")


def test_a_revision_cannot_lead_to_the_working_copy(cli):
    (cli.folder / "pqcycles.toml").write_text(f"root = '{cli.folder}'")
    commit(cli.folder)
    assert "outside the repository" in cli.error("compare", "git:HEAD", ".")


def test_a_git_revision_of_one_of_our_variants(cli):
    subprocess.run(["cp", "-R", ROOT / "impls", cli.folder], check=True)
    source = cli.folder / "impls" / "falcon" / "verify.c"
    source.write_text(source.read_text().replace("? 0 : -1", "? 0 : 0"))
    commit(cli.folder)
    (row,) = cli.rows("compare", "ref", "git:HEAD", "--scheme", "falcon-512", *FAST, status=1)
    assert "verify accepts" in row["reason"]
