"""Inputs and definitions of Hawk's kernels, and of the probes that only the checks call."""

import itertools
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator, default_rng

from pqcycles.oracles import Kernel, equal_as
from pqcycles.oracles.hawk import model
from pqcycles.oracles.hawk.model import PRIMES, Parameters, Poly

PRODUCT_MODULUS = 7681


def packed(dtype: str, *arrays: Poly | Iterable[int]) -> bytes:
    return b"".join(np.array(a).astype(dtype).tobytes() for a in arrays)


def rows(data: bytes, dtype: str, count: int) -> Poly:
    return np.frombuffer(data, dtype).astype(np.int64).reshape(count, -1)


def or_failure(dtype: str, size: int, result: Poly | None) -> bytes:
    return packed(dtype, np.full(size, -1) if result is None else result)


def corners(dtype: str, size: int, least: int, most: int) -> dict[str, bytes]:
    chance = default_rng(size)
    patterns = {
        "all zeros": np.zeros(size),
        "all least": np.full(size, least),
        "all most": np.full(size, most),
        "alternating": np.resize([least, most], size),
        "one spike": np.append(most, np.zeros(size - 1)),
        "small": chance.integers(-1, 2, size),
        **{f"random ends {i}": chance.choice([least, most], size) for i in range(4)},
    }
    return {name: packed(dtype, values) for name, values in patterns.items()}


def uniform(dtype: str, size: int, least: int, most: int, chance: Generator) -> bytes:
    return packed(dtype, chance.integers(least, most + 1, size))


def transforms(p: Parameters) -> list[Kernel]:
    def both_ntts(a: Poly) -> Poly:
        return np.array([model.ntt(a, prime)[model.reversed_bits(p.n)] for prime in PRIMES])

    def kernel(op: str, least: int, most: int) -> Kernel:
        transform = {"fixed-fft": model.fft, "fixed-ifft": model.inverse_fft, "ntt": both_ntts}[op]
        return Kernel(
            op,
            lambda chance: uniform("<i4", p.n, least, most, chance),
            lambda data: packed("<i4", transform(rows(data, "<i4", 1)[0])),
            equal_as("<i4"),
            lambda: corners("<i4", p.n, least, most),
            "<i4",
        )

    return [
        kernel("fixed-fft", -(2**29), 2**29),
        kernel("fixed-ifft", -(2**31), 2**31 - 1),
        kernel("ntt", -(2**30), 2**30),
    ]


def sign_product(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        f, g, x0, x1 = rows(data, "i1", 4)
        w1, half = model.multiply(f, x1) - model.multiply(g, x0), PRODUCT_MODULUS // 2
        return packed("<i2", (w1 + half) % PRODUCT_MODULUS - half)

    return Kernel(
        "sign-product",
        lambda chance: chance.bytes(4 * p.n),
        expected,
        equal_as("<i2"),
        lambda: corners("i1", 4 * p.n, -128, 127),
        "i1",
    )


def sampler_input(values: list[int], chance: Generator, parity: int) -> bytes:
    """These 78-bit values, with random signs and unused bits."""
    tops = chance.integers(2, size=(2, len(values))).tolist()
    a = np.array([c % 2**63 + (s << 63) for c, s in zip(values, tops[0], strict=True)], "<u8")
    b = np.array([(c >> 63) + (s << 15) for c, s in zip(values, tops[1], strict=True)], "<u2")
    y = np.hstack(
        [a.reshape(-1, 4, 4).swapaxes(1, 2).reshape(-1, 16), b.view("<u8").reshape(-1, 4)]
    )
    return y.tobytes() + bytes([255 * parity]) * (len(values) // 8)


def sampler(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        return packed(
            "i1", model.sampler_sign(p, data[: 20 * p.n], model.bits_of(data[20 * p.n :]))
        )

    def extremes() -> dict[str, bytes]:
        """Uniform values would never reach most entries, nor tie with any."""
        chance, count = default_rng(p.n), 2 * p.n
        entries = model.cdt(p, 0) + model.cdt(p, 1)
        near = [c + d for c in entries for d in (0, *(s << k for k in range(78) for s in (1, -1)))]
        near += [(m << k) - d for k in range(79) for m in range(1, 8) for d in (0, 1)]
        near += [
            c >> k << k | int.from_bytes(chance.bytes(10)) % 2**k
            for c in entries
            for k in range(79)
        ]
        values = [c for c in near if 0 <= c < 2**78]
        values += values[: -len(values) % count]
        return {
            f"near the entries of T{t}, from {i}": sampler_input(values[i : i + count], chance, t)
            for i, t in itertools.product(range(0, len(values), count), (0, 1))
        }

    size = 20 * p.n + p.n // 4
    return Kernel(
        "sampler-sign", lambda chance: chance.bytes(size), expected, equal_as("i1"), extremes, "<u8"
    )


def binary_product(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        b, h0, h1 = model.bits_of(data[p.n :]).reshape(3, -1)
        t = model.multiply(h0, rows(data[: p.n], "i1", 1)[0]) + model.multiply(h1, b)
        return model.bytes_of(t % 2)

    size = p.n + 3 * p.n // 8
    return Kernel(
        "binary-product",
        lambda chance: chance.bytes(size),
        expected,
        equal_as("u1"),
        lambda: corners("u1", size, 0, 255),
    )


def fixed_quotient(p: Parameters) -> Kernel:
    m = p.n // 2

    def expected(data: bytes) -> bytes:
        q01, w1, q00, alpha = np.split(rows(data, "<i4", 1)[0], [p.n, 2 * p.n, 5 * m])
        return or_failure("<i4", p.n, model.fft_quotient(q01, w1, q00 + alpha))

    def random(chance: Generator) -> bytes:
        """Divisors of every size, and quotients that fill up to 32 bits."""
        q01, w1 = chance.integers(-(2**29), 2**29, (2, p.n)) >> chance.integers(30, size=(2, p.n))
        (a, b), (c, d) = q01.reshape(2, m), w1.reshape(2, m)
        least = (np.maximum(abs(a * c - b * d), abs(a * d + b * c)) >> 32) + 1
        v = least + (chance.integers(2**28, size=m) >> chance.integers(40, size=m))
        alpha = int(chance.integers(2**27))
        return packed("<i4", q01, w1, v - alpha, [alpha])

    def extremes() -> dict[str, bytes]:
        cases = [
            *((2**16, 2**16, v) for v in (-1, 0, 1, 2)),
            (0, 0, 0),
            (2**16 - 1, 2**16 + 1, 1),
            (2**29 - 1, 2**29 + 1, 2**26),
            (2**29, 2**29, 2**26),
            *((2**29 - 1, 2**29 - 3, 2**29 + d) for d in (-3, -2, -1)),
        ]
        found = {}
        for i, ((a, b, v), sign, part) in enumerate(itertools.product(cases, (1, -1), (0, 1))):
            q01, w1, q00, at = np.zeros(p.n), np.zeros(p.n), np.ones(m), 37 * i % m
            q01[at], w1[at + part * m], q00[at] = sign * a, b, v
            found[f"{sign * a} * {b} / {v} in part {part}"] = packed("<i4", q01, w1, q00, [0])
        return found

    return Kernel("fixed-quotient", random, expected, equal_as("<i4"), extremes, "<i4")


def random_form(p: Parameters, chance: Generator) -> tuple[Poly, Poly]:
    """Shaped like a key, with any q00[0], and the others from tiny to a little too wide."""
    widths = 2.0 ** (np.array([p.code_00[0], p.code_01[0]]) + chance.uniform(-3, 1.2, 2))
    q00, q01 = np.rint(chance.normal(0, widths[:, None], (2, p.n))).astype(np.int64)
    q00[0] = chance.integers(-(2**11), 2**15)
    return model.self_adjoint(q00[: p.n // 2]), q01


def constant(p: Parameters, value: int) -> Poly:
    return np.append(value, np.zeros(p.n - 1, np.int64))


def rebuild_s0(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        q00, q01, w1 = rows(data[p.n // 8 :], "<i4", 3)
        h0 = model.bits_of(data[: p.n // 8])
        return or_failure("<i4", p.n, model.rebuild_s0(p, q00, q01, w1, h0))

    def random(chance: Generator) -> bytes:
        most = 2 ** (p.code_s1[1] + 1)
        w1 = chance.integers(2 - most, most + 2, p.n) >> chance.integers(6)
        return chance.bytes(p.n // 8) + packed("<i4", *random_form(p, chance), w1)

    def extremes() -> dict[str, bytes]:
        """With q00 = 1, s0 is half of q01 w1."""
        edge, found = 2 ** (p.high_s0 - 4), {}
        for w1, h0 in itertools.product((-edge - 1, -edge, edge - 1, edge), (0, 255)):
            polys = (constant(p, x) for x in (1, 32, w1))
            found[f"s0 near {16 * w1}, h0 {h0}"] = bytes([h0]) * (p.n // 8) + packed("<i4", *polys)
        for q00 in (-(2**15), -1, 0, 1, 2**15 - 1):
            widest = np.full(p.n, -(2 ** p.code_01[1])), np.full(p.n, 2 ** (p.code_s1[1] + 1) + 1)
            found[f"widest over {q00}"] = bytes(p.n // 8) + packed("<i4", constant(p, q00), *widest)
        return found

    return Kernel("rebuild-s0", random, expected, equal_as("<i4"), extremes, "<i4")


def poly_qnorm(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        q00, q01, w1, w0 = rows(data, "<i4", 4)
        found = (model.poly_qnorm(q00, q01, w0, w1, prime) for prime in PRIMES)
        return packed("<i4", [-1 if r is None else r for r in found])

    def random(chance: Generator) -> bytes:
        return packed("<i4", *random_form(p, chance)) + uniform(
            "<i4", 2 * p.n, -32769, 32769, chance
        )

    def extremes() -> dict[str, bytes]:
        found = {}
        for prime, at in itertools.product(PRIMES, (0, 77, p.n // 2 - 1)):
            q00 = model.self_adjoint(np.eye(1, p.n // 2, 1, np.int64)[0])
            q00[0] = (prime // 2 - model.ntt(q00, prime)[at]) % prime - prime // 2
            found[f"q00 has root {at} modulo {prime}"] = packed("<i4", q00, np.ones(3 * p.n))
        return found

    return Kernel("poly-qnorm", random, expected, equal_as("<i4"), extremes, "<i4")


def edge_forms(p: Parameters) -> dict[str, tuple[Poly, Poly]]:
    """Runs of values at and beyond each end of the ranges, and codes that just fit or do not."""
    zero, found = constant(p, 0), {}
    for which, (_, high) in enumerate((p.code_00, p.code_01)):
        for value, run in itertools.product(
            (-(2**high) - 1, -(2**high), 2**high - 1, 2**high), (1, 9)
        ):
            form = [zero.copy(), zero.copy()]
            form[which][3 : 3 + run] = value
            found[f"{run} of {value} in q0{which}"] = form[0], form[1]
    for value in (-(2**15), 2**15 - 1):
        found[f"q00 = {value}"] = constant(p, value), zero
    used = len(model.bytes_of(np.array(model.q00_code(p, zero))))
    spare = 8 * (p.public_key_bytes - used) - p.n * (p.code_01[0] + 2)
    for bits in (spare - 1, spare, spare + 1):
        q01 = (np.arange(p.n) + bits) // p.n << p.code_01[0]
        found[f"{spare - bits} bits left"] = zero, q01
    return found


def encode_public(p: Parameters) -> Kernel:
    def expected(data: bytes) -> bytes:
        return model.encode_public(p, *rows(data, "<i2", 2)) or b"\xff" * p.public_key_bytes

    return Kernel(
        "encode-public",
        lambda chance: packed("<i2", *random_form(p, chance)),
        expected,
        equal_as("u1"),
        lambda: {name: packed("<i2", *form) for name, form in edge_forms(p).items()},
        "<i2",
    )


def decode_public(p: Parameters) -> Kernel:
    size = p.public_key_bytes

    def expected(data: bytes) -> bytes:
        key = model.decode_public(p, data)
        return or_failure("<i2", 2 * p.n, key and np.array(key))

    def unchecked(q00: Poly, q01: Poly) -> bytes:
        """As an encoder that knew no limits would write it, cut to size."""
        v = 16 - p.code_00[1]
        y00 = model.compress(np.append(q00[0] >> v, q00[1 : p.n // 2]), p.code_00[0], 32)
        y01 = model.compress(q01, p.code_01[0], 32)
        assert y00 is not None and y01 is not None
        code = model.bytes_of(np.append(y00, q00[0] >> np.arange(v) & 1)) + model.bytes_of(y01)
        return code.ljust(size, b"\0")[:size]

    def random(chance: Generator) -> bytes:
        y = model.bits_of(unchecked(*random_form(p, chance)))
        y[chance.integers(len(y), size=chance.integers(3))] ^= 1
        return model.bytes_of(y)

    def extremes() -> dict[str, bytes]:
        found = {name: unchecked(*form) for name, form in edge_forms(p).items()}
        for zeros in (23, 24, 256, 257):
            found[f"{zeros} zeros in a row"] = unchecked(
                constant(p, 0), constant(p, zeros << p.code_01[0])
            )
        return found | {"all zeros": bytes(size), "all ones": b"\xff" * size}

    return Kernel("decode-public", random, expected, equal_as("<i2"), extremes)


def all_kernels(p: Parameters) -> list[Kernel]:
    probes = (binary_product, fixed_quotient, rebuild_s0, poly_qnorm, encode_public, decode_public)
    return [*transforms(p), sign_product(p), sampler(p), *(probe(p) for probe in probes)]
