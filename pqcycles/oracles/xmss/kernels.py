"""Inputs and answers for the kernels. impls/xmss/ops.c has their layouts."""

import struct

import numpy as np
from numpy.random import Generator

from pqcycles.oracles import Kernel, equal_as
from pqcycles.oracles.xmss import model
from pqcycles.oracles.xmss.model import CHAINS, LAST, N

MOST_PAIRS = CHAINS // 2
TIMED_PAIRS = 32
LEVEL = struct.Struct(f"<5I{N}s{2 * MOST_PAIRS * N}s")
KEY = struct.Struct(f"<I{N}s{CHAINS * N}s{CHAINS}s{CHAINS}s2x")


def level_input(chance: Generator, count: int = TIMED_PAIRS) -> bytes:
    kind, (leaf, first) = (
        chance.choice([model.L_TREE, model.HASH_TREE]),
        chance.integers(2**16, size=2),
    )
    nodes = chance.bytes(2 * MOST_PAIRS * N)
    return LEVEL.pack(kind, leaf, chance.integers(16), first, count, chance.bytes(N), nodes)


def level_output(data: bytes) -> bytes:
    kind, leaf, height, first, count, seed, nodes = LEVEL.unpack(data)
    pairs = (nodes[2 * N * i : 2 * N * (i + 1)] for i in range(count))
    return b"".join(
        model.masked_hash(model.H, pair, seed, (kind, leaf, height, first + i))
        for i, pair in enumerate(pairs)
    )


def level_extremes() -> dict[str, bytes]:
    chance = np.random.default_rng(0)
    return {f"{count} pairs": level_input(chance, count) for count in range(1, MOST_PAIRS + 1)}


def chains_input(
    chance: Generator, starts: bytes = bytes(CHAINS), ends: bytes = bytes([LAST]) * CHAINS
) -> bytes:
    return KEY.pack(chance.integers(2**16), chance.bytes(N), chance.bytes(CHAINS * N), starts, ends)


def chains_output(data: bytes) -> bytes:
    leaf, seed, nodes, starts, ends = KEY.unpack(data)
    return b"".join(
        model.chain(node, starts[i], ends[i], seed, leaf, i)
        for i, node in enumerate(model.split(nodes))
    )


def chains_extremes() -> dict[str, bytes]:
    chance = np.random.default_rng(0)
    low, high = map(bytes, np.sort(chance.integers(LAST + 1, size=(2, CHAINS)), axis=0).tolist())
    spans = {
        "no steps": (low, low),
        "as in signing": (bytes(CHAINS), high),
        "as in verifying": (low, bytes([LAST]) * CHAINS),
        "any spans": (low, high),
        "only the first chain": (bytes(CHAINS), bytes([LAST]) + bytes(CHAINS - 1)),
        "only the last chain": (bytes(CHAINS), bytes(CHAINS - 1) + bytes([LAST])),
    }
    return {name: chains_input(chance, *span) for name, span in spans.items()}


KERNELS = [
    Kernel("thash", level_input, level_output, equal_as("u1"), level_extremes, pool=16),
    Kernel("wots-chain", chains_input, chains_output, equal_as("u1"), chains_extremes, pool=16),
]
