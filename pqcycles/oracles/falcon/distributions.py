"""Statistical tests. A signer with the wrong distribution still verifies, and leaks its key.

Each test is a score that is standard normal for right code. The sample sizes put a width that is
2% off at about 14, and right code passes the limit once in 10^9 times.
"""

import numpy as np
from numpy.random import Generator

from pqcycles.checks.signatures import TAPE_BYTES
from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles.falcon import model
from pqcycles.oracles.falcon.kernels import LEAVES, Reals, sampler_input
from pqcycles.oracles.falcon.model import SIGMA_MAX, Parameters

LIMIT = 6.1
SAMPLES = 2**18
CLASSES = 16


def chi_square_score(statistic: float | Reals, freedom: int) -> Reals:
    """By Wilson and Hilferty's cube root."""
    variance = 2 / (9 * freedom)
    return np.asarray((np.cbrt(statistic / freedom) - 1 + variance) / np.sqrt(variance))


def mean_score(values: Reals, variance: float = 1) -> float:
    return float(values.sum() / np.sqrt(values.size * variance))


def moment_scores(x: Reals) -> dict[str, float]:
    """Of values that should be standard normal, by Hermite polynomials."""
    square = x * x
    return {
        "mean": mean_score(x),
        "width": mean_score(square - 1, 2),
        "skewness": mean_score(x * (square - 3), 6),
        "kurtosis": mean_score(square * (square - 6) + 3, 24),
    }


def histogram_score(z: Reals, centres: Reals, sigmas: Reals) -> float:
    """Column k of `z` against the exact discrete Gaussian, with rare values pooled."""
    statistic, freedom = 0.0, 0
    for samples, centre, sigma in zip(z.T, centres, sigmas, strict=True):
        support = np.floor(centre) + np.arange(-20, 22)
        expected = np.exp(-(((support - centre) / sigma) ** 2) / 2)
        expected *= len(samples) / expected.sum()
        common = expected >= 10
        counts = (samples[:, None] == support[common]).sum(axis=0)
        counts = np.append(counts, len(samples) - counts.sum())
        expected = np.append(expected[common], expected[~common].sum())
        statistic += ((counts - expected) ** 2 / expected).sum()
        freedom += len(counts) - 1
    return float(chi_square_score(statistic, freedom))


def judge(scores: dict[str, float], subject: str, tally: Tally) -> None:
    for name, score in sorted(scores.items(), key=lambda item: -abs(item[1])):
        complaint = f"{subject} has the wrong distribution: its {name} is off by {score:+.1f} sigma"
        tally.expect(abs(score) < LIMIT, complaint)


def sampler_scores(z: Reals, centres: Reals, sigmas: Reals) -> dict[str, float]:
    """`z` has one column per centre, and its rows follow each other in time."""
    x = ((z - centres) / sigmas).ravel()
    scores = moment_scores(x) | {"histogram": histogram_score(z, centres, sigmas)}
    for lag in (1, 2):
        scores[f"correlation at lag {lag}"] = mean_score(x[lag:] * x[:-lag])
        scores[f"correlation of sizes at lag {lag}"] = mean_score(
            (x[lag:] ** 2 - 1) * (x[:-lag] ** 2 - 1), 4
        )
    return scores


def check_sampler(p: Parameters, impl: Implementation, chance: Generator, tally: Tally) -> None:
    centres = chance.normal(0, 100, (CLASSES, 2))
    centres[[0, -1]] = [[0, -1e-12], [-7, 2**20 + 0.5]]
    sigmas = np.linspace(p.sigma_min * (1 + 1e-15), SIGMA_MAX, CLASSES)
    leaves = np.tile(centres, (LEAVES // CLASSES, 1)), np.tile(sigmas, LEAVES // CLASSES)
    calls = range(SAMPLES // (2 * LEAVES))
    output = b"".join(impl.run("sampler-z", sampler_input(*leaves, chance)) for _ in calls)
    z = np.frombuffer(output, "<f8").reshape(-1, 2 * CLASSES)
    judge(sampler_scores(z, centres.ravel(), sigmas.repeat(2)), "sampler-z", tally)


def signature_scores(p: Parameters, sk: bytes, vectors: Reals) -> dict[str, float]:
    """Signatures must be spherical: no wider along the secret basis than across it, at any root."""
    x = vectors / p.sigma
    f, g, _ = map(model.evaluate, model.split_secret_key(p, sk))
    s1, s2 = np.moveaxis(model.evaluate(x), 1, 0) / np.sqrt(p.n / 2 * (abs(f) ** 2 + abs(g) ** 2))
    along, across = s1 * g.conj() - s2 * f.conj(), s1 * f + s2 * g
    energies = (np.abs([along, across]) ** 2).sum(axis=1)
    by_root = chi_square_score(energies, 2 * len(x))
    coupling = np.abs((along * across.conj()).sum(axis=0)) ** 2 * 2 / (energies[0] * 2)
    return moment_scores(x) | {
        "width along the key": mean_score(by_root[0]),
        "width across the key": mean_score(by_root[1]),
        "width by root": float(chi_square_score((by_root**2).sum(), p.n)),
        "covariance by root": float(chi_square_score(coupling.sum(), p.n)),
        "mean by coefficient": float(
            chi_square_score((x.sum(axis=0) ** 2).sum() / len(x), 2 * p.n)
        ),
    }


def check_signer(
    p: Parameters, impl: Implementation, op: str, chance: Generator, tally: Tally
) -> None:
    pk, sk = impl.keygen(chance.bytes(TAPE_BYTES))
    vectors = []
    for _ in range(SAMPLES // (2 * p.n)):
        message = chance.bytes(32)
        signature = impl.sign(sk, message, chance.bytes(TAPE_BYTES), op)
        if (vector := model.short_vector(p, pk, message, signature)) is None:
            tally.expect(False, f"{op} makes a signature that the specification rejects")
            return
        vectors.append(vector)
    judge(signature_scores(p, sk, np.array(vectors, float)), op, tally)
