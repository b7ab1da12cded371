"""Inputs and right answers for Dilithium's kernel ops."""

from functools import partial

import numpy as np
from numpy.random import Generator

from pqcycles.oracles import Kernel, equal_as
from pqcycles.oracles.dilithium import model
from pqcycles.oracles.dilithium.model import SEED_BYTES, N, Parameters, Q

PRODUCT_BOUND = 2**26
MAX_TERMS = 8
INT32 = np.iinfo(np.int32)

# Values of rho, found by search, with rare events in the first four rows and columns of A.
RARE_SEEDS = {
    "two in a row are rejected": 24,
    "only candidate 255 is rejected": 45,
    "a candidate is q - 1": 124,
    "the first candidate is rejected": 191,
    "a candidate is q": 4800,
}


def words(values: np.ndarray) -> bytes:
    return values.astype("<i4").tobytes()


def polys(data: bytes) -> np.ndarray:
    return np.frombuffer(data, "<i4").astype(np.int64).reshape(-1, N)


def patterns(bound: int) -> dict[str, bytes]:
    """Signs that follow each bit of the index drive a different layer's sums furthest."""
    index = np.arange(N)
    shapes = {"zeros": 0 * index, "all largest": bound + 0 * index, "all least": 0 * index - bound}
    shapes |= {f"signs by bit {b}": np.where(index >> b & 1, -bound, bound) for b in range(8)}
    shapes |= {f"a one at {i}": np.eye(N, dtype=int)[i] for i in (0, 1, N - 1)}
    shapes |= {f"all {x:#x}": x + 0 * index for x in (0x7FFF, 0x8000, 0xFFFF, Q - 1)}
    return {name: words(shape) for name, shape in shapes.items()}


def transforms() -> list[Kernel]:
    def random(bound: int, chance: Generator) -> bytes:
        return words(chance.integers(-bound, bound + 1, N))

    answers = {
        "ntt": (Q - 1, lambda data: words(model.ntt(polys(data)))),
        "intt": (PRODUCT_BOUND, lambda data: words(model.intt(polys(data) << 32))),
    }
    return [
        Kernel(op, partial(random, bound), answer, equal_as("<i4"), partial(patterns, bound), "<i4")
        for op, (bound, answer) in answers.items()
    ]


def pointwise(p: Parameters) -> Kernel:
    def random(chance: Generator, count: int = p.columns) -> bytes:
        a, b = chance.integers(Q, size=count * N), chance.integers(INT32.min, INT32.max, count * N)
        return words(a) + words(b)

    def expected(data: bytes) -> bytes:
        a, b = np.split(polys(data), 2)
        return words((a * b % Q).sum(axis=0) * pow(2, -32, Q) % Q)

    def extremes() -> dict[str, bytes]:
        counts = range(1, MAX_TERMS + 1)
        return {f"{n} terms": random(np.random.default_rng(n), n) for n in counts} | {
            f"every product {a} * {b}": words(np.repeat([a, b], MAX_TERMS * N))
            for a in (0, Q - 1)
            for b in (INT32.min, INT32.max)
        }

    return Kernel("pointwise", random, expected, equal_as("<i4"), extremes, "<i4")


def expand_a(p: Parameters) -> Kernel:
    return Kernel(
        "expand-a",
        lambda chance: chance.bytes(SEED_BYTES),
        lambda rho: words(model.expand_a(p, rho)),
        equal_as("<i4"),
        lambda: {name: n.to_bytes(SEED_BYTES, "little") for name, n in RARE_SEEDS.items()},
        pool=1024,
    )


def expand_mask(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        return words(model.expand_mask(p, data[:-2], int.from_bytes(data[-2:], "little")))

    def extremes() -> dict[str, bytes]:
        return {f"kappa {k}": b"\xff" * 64 + k.to_bytes(2, "little") for k in (0, 254, 65534)}

    return Kernel(
        "expand-mask", lambda chance: chance.bytes(66), expected, equal_as("<i4"), extremes
    )


def all_kernels(p: Parameters) -> list[Kernel]:
    return [*transforms(), pointwise(p), expand_a(p), expand_mask(p)]
