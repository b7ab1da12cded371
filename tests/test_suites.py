"""What the suites select, and their tables."""

import re

import pytest

from pqcycles import catalog, selection, suites
from support import FAST


def selected(lab, name):
    suite = suites.find(name)[1]
    choices = selection.choose(lab, [], [], suite.schemes, False)
    return {s.name: ops for s, ops in selection.choose_ops(choices, suite.ops).items()}


@pytest.mark.parametrize("name", suites.built_in())
def test_each_scheme_of_a_suite_gets_an_op(lab, name):
    assert all(selected(lab, name).values())


def test_the_ranking_has_the_papers_rows(lab):
    sphincs = {f"sphincs-shake-{bits}{kind}" for bits in (128, 192, 256) for kind in "sf"}
    lattices = {f"{name}-{n}" for name in ("falcon", "hawk") for n in (512, 1024)}
    others = {"dilithium2", "dilithium3", "dilithium5", "xmss-sha2-16-256"}
    assert set(selected(lab, "ranking")) == sphincs | lattices | others


def test_kernels_has_every_kernel_and_a_shared_one_once(lab):
    found = selected(lab, "kernels")
    ops = [op for own in found.values() for op in own]
    assert (ops.count("keccak"), ops.count("sha256"), ops.count("ntt")) == (1, 1, 3)
    every = {(n, op.kind) for s in catalog.schemes().values() for n, op in s.ops.items()}
    assert set(ops) == {name for name, kind in every if kind == "kernel"} - {"empty"}


def test_a_users_suite_is_ranked_by_level(cli):
    schemes = '["falcon-1024", "dilithium2", "dilithium3", "falcon-512"]'
    suite = f'schemes = {schemes}\nvariants = ["ref"]\nops = ["verify"]\nlayout = "ranking"\n'
    (cli.folder / "my suite.toml").write_text(suite)
    text = cli.run("bench", "--suite", "my suite.toml", "--message-bytes", 1000, *FAST).stdout
    assert "1000-byte messages" in text
    groups = [
        re.findall(r"^(\w+-?\d+) +[IV]+ .* (\S+)$", x, re.MULTILINE) for x in text.split("\n\n")
    ]
    first, third, fifth = filter(None, groups)
    assert (third, fifth) == ([("dilithium3", "1.0")], [("falcon-1024", "1.0")])
    costs = {row["scheme"]: row["median"] for row in cli.rows("table", *cli.saved)}
    best, other = sorted(["falcon-512", "dilithium2"], key=costs.get)
    assert first == [(best, "1.0"), (other, f"{costs[other] / costs[best]:.1f}")]


def test_sizes_are_those_of_the_specifications(cli):
    wanted = {
        "hawk-512": (1024, 184, 555),
        "dilithium3": (1952, 4000, 3293),
        "ml-dsa-65": (1952, 4032, 3309),
        "sphincs-shake-128f": (32, 64, 17088),
    }
    rows = {
        row["scheme"]: row
        for row in cli.rows("bench", "--suite", "sizes", "falcon-512", *wanted, *FAST)
    }
    for name, sizes in wanted.items():
        fields = ("public_key", "secret_key", "signature_min")
        assert tuple(rows[name][f"{field}_bytes"] for field in fields) == sizes
    low, mean, high = (rows["falcon-512"][f"signature_{x}_bytes"] for x in ("min", "mean", "max"))
    assert 640 < low < mean < high <= 666
    text = cli.run("table", *cli.saved).stdout
    assert re.search(r"^sphincs-shake-128f +I +32 +64 +17,088 +17,120 +30.79$", text, re.MULTILINE)
    cli.run("report")
    assert "signature, bytes (log scale)" in (cli.folder / "site" / "index.html").read_text()


def test_sizes_need_verify(toy):
    command = ("bench", "toy", "--variant", "ref", "--op", "sign", *FAST)
    assert "while verify is measured" in toy.error(*command, "--layout", "sizes")
    toy.run(*command)
    assert "while verify is measured" in toy.error("table", *toy.saved, "--layout", "sizes")
