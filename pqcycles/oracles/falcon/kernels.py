"""Inputs and right answers for the ops of impls/falcon/ops.c and sampler_ops.c."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from pqcycles.oracles import Kernel, close_doubles, equal_as
from pqcycles.oracles.falcon import model
from pqcycles.oracles.falcon.model import RCDT, SIGMA_MAX, Parameters, Poly, Q

BASE_SAMPLES = 960
LEAVES = 512
SEED_BYTES = 56

Reals = NDArray[np.float64]


def shorts(values: ArrayLike) -> bytes:
    return np.asarray(values).astype("<i2").tobytes()


def doubles(*parts: ArrayLike) -> bytes:
    return np.concatenate(parts, axis=None).astype("<f8").tobytes()


def extreme_polys(p: Parameters) -> dict[str, Poly]:
    """Constant and square-wave patterns add up in one direction, as lazy reduction fears."""
    i = np.arange(p.n)
    polys = {f"all {x}": np.full(p.n, x) for x in (0, 1, Q // 2, Q // 2 + 1, Q - 1)}
    polys |= {f"{Q - 1} at {k} alone": (i == k) * (Q - 1) for k in (0, 1, p.n - 1)}
    for bit in range(p.logn):
        polys[f"runs of {2**bit} at 0 and {Q - 1}"] = (i >> bit & 1) * (Q - 1)
        polys[f"runs of {2**bit} at {Q // 2} and {Q // 2 + 1}"] = Q // 2 + (i >> bit & 1)
    return polys


def modular(p: Parameters, op: str, operands: int, answer: Callable[..., Poly | None]) -> Kernel:
    def expected(data: bytes) -> bytes:
        result = answer(*np.frombuffer(data, "<i2").astype(np.int64).reshape(operands, -1))
        return shorts(np.zeros(p.n) if result is None else result % Q)

    return Kernel(
        op,
        lambda chance: shorts(chance.integers(Q, size=operands * p.n)),
        expected,
        equal_as("<i2"),
        lambda: {name: shorts(poly) * operands for name, poly in extreme_polys(p).items()},
        "<i2",
    )


def fft(f: Reals) -> Reals:
    values = model.evaluate(f)[model.bit_reversal(len(f) // 2)]
    return np.concatenate([values.real, values.imag])


def inverse_fft(values: Reals) -> Reals:
    m = len(values) // 2
    natural = (values[:m] + 1j * values[m:])[model.bit_reversal(m)]
    folded = np.fft.fft(natural, norm="forward") * np.exp(-0.5j * np.pi * np.arange(m) / m)
    return np.concatenate([folded.real, folded.imag])


def transform(p: Parameters, op: str, answer: Callable[[Reals], Reals]) -> Kernel:
    def extremes() -> dict[str, bytes]:
        inputs = {name: doubles(poly) for name, poly in extreme_polys(p).items()}
        ramp = np.arange(p.n) - p.n / 3
        inputs |= {f"a ramp of degree {2**k}": doubles(ramp[: 2**k]) for k in range(5, p.logn)}
        return inputs | {f"a ramp times 2^{k}": doubles(ramp * 2.0**k) for k in (-200, 200)}

    return Kernel(
        op,
        lambda chance: doubles(chance.normal(0, 1000, p.n)),
        lambda data: doubles(answer(np.frombuffer(data, "<f8"))),
        close_doubles(),
        extremes,
        "<f8",
    )


def ldl(p: Parameters) -> Kernel:
    def random(chance: Generator) -> bytes:
        rows = chance.normal(0, 90, (2, 2, p.n)).view(complex)
        g00, g11 = (np.abs(rows) ** 2).sum(axis=1)
        g01 = (rows[0] * rows[1].conj()).sum(axis=0)
        return doubles(g01.real, g01.imag, g00, g11)

    def expected(data: bytes) -> bytes:
        re, im, g00, g11 = np.frombuffer(data, "<f8").reshape(4, -1)
        return doubles(re / g00, -im / g00, g00, g11 - (re**2 + im**2) / g00)

    def extremes() -> dict[str, bytes]:
        matrices = {"the identity": (0, 0, 1, 1), "nearly singular": (3e4, -4e4, 1, 2.5e9 + 1)}
        return {
            f"{name}, of degree {2**k}": doubles(np.repeat(entries, 2**k // 2))
            for name, entries in matrices.items()
            for k in range(4, p.logn + 1)
        }

    return Kernel("ldl", random, expected, close_doubles(parts=2), extremes, "<f8")


def base_sampler_input(values: list[int]) -> bytes:
    """Filled up to a whole call by repeating the values."""
    return b"".join(values[i % len(values)].to_bytes(9, "little") for i in range(BASE_SAMPLES))


def base_sampler() -> Kernel:
    def expected(data: bytes) -> bytes:
        values = (int.from_bytes(data[i : i + 9], "little") for i in range(0, len(data), 9))
        return np.array([model.base_sample(u) for u in values], "<i4").tobytes()

    def extremes() -> dict[str, bytes]:
        """Random values never meet the deep entries, nor tie with one in any limb."""
        inputs = {"the least and the greatest": [0, 2**72 - 1]}
        for i, entry in enumerate(RCDT):
            near = [entry + sign * 2**bit for bit in range(72) for sign in (1, -1)]
            ends = [entry >> bit << bit for bit in range(72)] + [
                entry | 2**bit - 1 for bit in range(72)
            ]
            inputs[f"around RCDT[{i}]"] = [u % 2**72 for u in (entry, *near, *ends)]
        return {name: base_sampler_input(values) for name, values in inputs.items()}

    return Kernel(
        "base-sampler",
        lambda chance: chance.bytes(9 * BASE_SAMPLES),
        expected,
        equal_as("<i4"),
        extremes,
    )


def sampler_input(centres: Reals, sigmas: Reals, chance: Generator) -> bytes:
    """Two centres and one width for each of the leaves."""
    return doubles(np.column_stack([centres, 1 / sigmas])) + chance.bytes(SEED_BYTES)


def sampler_z(p: Parameters) -> Kernel:
    def random(chance: Generator) -> bytes:
        sigmas = chance.uniform(p.sigma_min, SIGMA_MAX, LEAVES)
        return sampler_input(chance.normal(0, 100, (LEAVES, 2)), sigmas, chance)

    return Kernel("sampler-z", random, None, None, pool=128)


def hash_to_point(p: Parameters) -> Kernel:
    lengths = (0, 95, 96, 97, 216)  # around the end of SHAKE256's first block
    return Kernel(
        "hash-to-point",
        lambda chance: chance.bytes(model.NONCE_BYTES + 59),
        lambda data: shorts(model.hash_to_point(p.n, data)),
        equal_as("<i2"),
        lambda: (
            {f"{k} message bytes": bytes(model.NONCE_BYTES + k) for k in lengths}
            | {f"that meets 5q{d:+d}": boundary_input(p, 5 * Q + d) for d in (-1, 0)}
        ),
        pool=1024,
    )


def boundary_input(p: Parameters, value: int) -> bytes:
    """An input whose stream holds this 16-bit value early on."""
    for attempt in range(2**16):
        data = attempt.to_bytes(model.NONCE_BYTES)
        if value in model.hash_stream(p.n, data)[: p.n]:
            return data
    raise AssertionError("one in 128 inputs should do")


def all_kernels(p: Parameters) -> list[Kernel]:
    return [
        modular(p, "ntt", 1, model.ntt),
        modular(p, "intt", 1, model.intt),
        modular(p, "ntt-product", 2, model.multiply),
        modular(p, "ntt-quotient", 2, model.divide),
        transform(p, "fft", fft),
        transform(p, "ifft", inverse_fft),
        ldl(p),
        base_sampler(),
        sampler_z(p),
        hash_to_point(p),
    ]
