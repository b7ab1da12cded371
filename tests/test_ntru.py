"""The NTRU solver against exact integer arithmetic, under the sanitizers."""

import math

import numpy as np
import pytest

from pqcycles import catalog
from pqcycles.build.recipes import include_folders, module_sources
from pqcycles.oracles.falcon import model
from support import SANITIZERS, run_c_test


def solve(folder, logn, q, bits, pairs):
    ntru = catalog.modules()["ntru"]
    (folder / "pairs").write_bytes(np.array(pairs, np.int8).tobytes())
    flags = [*SANITIZERS.split(), *(f"-I{path}" for path in include_folders(ntru, ["ref"]))]
    sources = [file for used in ntru.with_dependencies() for file in module_sources(used, ["ref"])]
    arguments = [str(logn), str(q), str(bits), folder / "pairs"]
    lines = run_c_test("solver", folder, flags, sources, arguments).splitlines()
    results = [np.array(line.split(), int) for line in lines]
    assert len(results) == len(pairs)
    return [None if result[0] else result[1:].reshape(2, -1) for result in results]


def resultant(f):
    """By field norms, in Python's own integers."""
    f = np.array(f.tolist(), object)
    while len(f) > 1:
        full = np.append(np.convolve(f, f * (-1) ** np.arange(len(f))), 0)
        f = (full[: len(f)] - full[len(f) :])[::2]
    return f[0]


# Falcon's two sets, and the narrower f and g with q = 1 of Hawk-512.
@pytest.mark.parametrize(
    ("logn", "q", "sigma", "bits"),
    [(9, 12289, 4.05, 3200), (10, 12289, 2.86, 6400), (9, 1, 1.42, 2450)],
)
def test_solves_exactly_the_coprime_pairs(tmp_path, logn, q, sigma, bits):
    chance = np.random.default_rng(logn + q)
    pairs = []
    while len(pairs) < 30:
        f, g = np.rint(chance.normal(0, sigma, (2, 2**logn))).astype(int)
        spread = np.abs(model.evaluate(f)) ** 2 + np.abs(model.evaluate(g)) ** 2
        if f.sum() % 2 and np.mean(1 / spread) * np.mean(spread) < 1.9:
            pairs.append((f, g))
    solved = 0
    for (f, g), solution in zip(pairs, solve(tmp_path, logn, q, bits, pairs), strict=True):
        assert (solution is not None) == (math.gcd(resultant(f), resultant(g)) == 1)
        if solution is not None:
            solved += 1
            big_f, big_g = solution
            determinant = model.multiply(f, big_g) - model.multiply(g, big_f)
            assert determinant.tolist() == [q] + [0] * (len(f) - 1)
    assert solved >= 20


def test_hopeless_pairs_fail_cleanly(tmp_path):
    one, zero, ones = np.eye(512, dtype=int)[0], np.zeros(512, int), np.ones(512, int)
    chance = np.random.default_rng(1)
    f = np.rint(chance.normal(0, 4, 512)).astype(int)
    f[0] += 1 - f.sum() % 2
    huge = chance.integers(-127, 128, (2, 512))
    pairs = [(zero, zero), (f, zero), (f, f), (2 * f, 2 * ones), (127 * ones - one, ones), huge]
    assert solve(tmp_path, 9, 12289, 3200, pairs) == [None] * len(pairs)
