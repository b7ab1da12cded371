"""All C under both compilers' warnings and sanitizers, with a seeded fuzz of the decoders."""

import subprocess

import numpy as np
import pytest

from pqcycles import catalog
from pqcycles.build import recipes
from pqcycles.build.toolchain import find_toolchain
from pqcycles.checks.runner import run_built_in
from pqcycles.lab import open_lab
from pqcycles.oracles.falcon import model
from pqcycles.progress import Progress
from support import FAST, HOST, SANITIZERS, WARNINGS


@pytest.fixture(scope="module")
def sanitized_lab(compiler):
    with open_lab(HOST, find_toolchain(HOST, compiler, SANITIZERS), 120, Progress()) as lab:
        yield lab


@pytest.fixture
def sanitized(sanitized_lab, scheme, variant):
    lab = sanitized_lab
    return lab.build([recipes.variant_recipe(scheme, variant, lab.toolchain)])[0]


def test_checks_pass_under_the_sanitizers(sanitized_lab, sanitized):
    tally = run_built_in(sanitized_lab, sanitized, sanitized)
    assert tally.failures == []
    assert tally.passed > 500


def mutated(data, chance, resize):
    """Flipped bits, a run of one byte, random bytes, or another length."""
    changed = bytearray(data)
    start = int(chance.integers(len(data)))
    end = min(len(data), start + int(2 ** chance.uniform(0, 10)))
    match int(chance.integers(6 if resize else 4)):
        case 0 | 1:
            changed[start] ^= 1 << int(chance.integers(8))
        case 2:
            changed[start:end] = bytes([int(chance.choice([0, 0, 1, 0x80, 0xFF]))]) * (end - start)
        case 3:
            changed[start:end] = chance.bytes(end - start)
        case 4:
            del changed[start:end]
        case 5:
            changed[start:start] = bytes(end - start)
    return bytes(changed)


def test_decoders_survive_a_fuzz_and_agree_with_the_model(sanitized_lab, sanitized, scheme):
    p, chance = model.PARAMETERS[scheme.name], np.random.default_rng(6)
    with sanitized_lab.running(sanitized) as impl:
        pk, sk = impl.keygen(b"fuzz")
        signatures = [impl.sign(sk, b"m", b"", op) for op in ("sign", "sign-padded")]
        cases = [(pk, mutated(signatures[i % 2], chance, resize=True)) for i in range(2500)]
        cases += [(mutated(pk, chance, resize=False), signatures[0]) for _ in range(300)]
        cases += [(pk, signatures[0].ljust(1500, b"\0")[:size]) for size in range(1500)]
        verdicts = [impl.verify(key, b"m", signature) for key, signature in cases]
        assert verdicts == [model.short_vector(p, key, b"m", s) is not None for key, s in cases]
        assert any(verdicts)
        for _ in range(600):
            bad = mutated(sk, chance, resize=False)
            assert (impl.try_sign(bad, b"m", b"") is None) == (bad != sk)


def test_measuring_is_clean_under_the_sanitizers(cli, compiler):
    options = ("--cc", compiler, "--cflags", SANITIZERS, "--variant", "ref")
    rows = cli.rows("bench", "falcon-512", "--op", "all", *options, *FAST)
    assert len(rows) == len(catalog.schemes()["falcon-512"].ops)


def test_implementations_have_no_warnings(cli, compiler):
    rows = cli.rows("check", "--cc", compiler, "--cflags", WARNINGS)
    assert rows
    assert all(row["failed"] == 0 for row in rows)


def test_the_harness_has_no_warnings(compiler, tmp_path):
    toolchain = find_toolchain(HOST, compiler)
    for unit in recipes.harness_units(HOST, toolchain) + recipes.pad_units(toolchain):
        command = [compiler, *unit.arguments, *WARNINGS.split(), "-c", unit.source]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stderr) == (0, "")


def test_without_128_bit_integers(cli):
    options = ("--variant", "ref", "--cflags", "-U__SIZEOF_INT128__")
    assert cli.rows("check", "falcon-512", *options)[0]["failed"] == 0
