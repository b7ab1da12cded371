"""Keccak-f[1600], step by step as FIPS 202 section 3.2 writes it, on an array of bits."""

from functools import cache

import numpy as np

from pqcycles.catalog import Scheme
from pqcycles.oracles import Kernel, Oracle, equal_as


@cache
def rho_pi() -> np.ndarray:
    """Where each bit of the state, indexed [y, x, z], comes from."""
    source = np.arange(1600).reshape(5, 5, 64)
    x, y = 1, 0
    for t in range(24):
        source[y, x] = np.roll(source[y, x], (t + 1) * (t + 2) // 2)
        x, y = y, (2 * x + 3 * y) % 5
    return np.array([[source[x, (x + 3 * y) % 5] for x in range(5)] for y in range(5)])


def permute(state: bytes) -> bytes:
    a = np.unpackbits(np.frombuffer(state, np.uint8), bitorder="little").reshape(5, 5, 64)
    register = 1
    for _ in range(24):
        c = np.bitwise_xor.reduce(a, axis=0)
        a = a ^ np.roll(c, 1, axis=0) ^ np.roll(c, (-1, 1), axis=(0, 1))
        a = a.ravel()[rho_pi()]
        a ^= (np.roll(a, -1, axis=1) ^ 1) & np.roll(a, -2, axis=1)
        for j in range(7):
            a[0, 0, 2**j - 1] ^= register & 1
            register = (register << 1) ^ (0x171 if register & 0x80 else 0)
    return np.packbits(a, bitorder="little").tobytes()


class Keccak(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        extremes = {"all zeros": bytes(200), "all ones": b"\xff" * 200}
        return [
            Kernel(
                "keccak",
                lambda chance: chance.bytes(200),
                permute,
                equal_as("<u8"),
                extremes.copy,
                "<u8",
            )
        ]


ORACLE = Keccak()
