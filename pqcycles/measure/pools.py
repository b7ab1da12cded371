"""The inputs that a measurement rotates through. harness/workload.h has their layout."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from numpy.random import Generator

from pqcycles.checks.signatures import TAPE_BYTES
from pqcycles.errors import CodeError
from pqcycles.harness import Implementation
from pqcycles.lab import Build, Lab
from pqcycles.oracles import Kernel

KEYS = 8
SIGNATURES = 1024
MAX_MESSAGE_TOTAL = 2**24
PATIENCE_SECONDS = 1.0

Pair = tuple[bytes, bytes]


@dataclass(frozen=True)
class Pool:
    keys: list[Pair]
    items: list[Pair]

    @property
    def fields(self) -> list[bytes]:
        return [field for pair in self.keys + self.items for field in pair]


@contextmanager
def blaming(side: int) -> Iterator[None]:
    try:
        yield
    except CodeError as error:
        raise CodeError(str(error), side) from None


def while_cheap(most: int) -> Iterator[int]:
    """Counts up to `most`, but stops early for a scheme that is slow."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    for count in range(most):
        yield count
        if time.monotonic() > deadline:
            return


def signature_pool(impl: Implementation, op: str, message_bytes: int, chance: Generator) -> Pool:
    if op == "keygen":
        return Pool([], [])
    keys = [impl.keygen(chance.bytes(TAPE_BYTES)) for _ in while_cheap(KEYS)]
    items = []
    if op == "verify":
        for i in while_cheap(min(SIGNATURES, MAX_MESSAGE_TOTAL // max(message_bytes, 1))):
            message = chance.bytes(message_bytes)
            items.append(
                (message, impl.sign(keys[i % len(keys)][1], message, chance.bytes(TAPE_BYTES)))
            )
    return Pool(keys, items)


def whole_op_pools(
    lab: Lab, builds: list[Build], op: str, message_bytes: int, chance: Generator
) -> list[Pool]:
    """All sides share one. The last makes it, since the baseline is usually the slowest."""
    with blaming(len(builds) - 1), lab.running(builds[-1]) as impl:
        return [signature_pool(impl, op, message_bytes, chance)] * len(builds)


def kernel_pools(
    lab: Lab, builds: list[Build], reference: Build, kernel: Kernel, chance: Generator
) -> list[Pool]:
    """The same inputs for all, each with the fingerprint of that side's own checked output."""
    inputs = [kernel.random(chance) for _ in range(kernel.pool)]
    pools = []
    with lab.running(reference) as judge:
        answers = [judge.run(kernel.op, data) for data in inputs if kernel.difference]
    for side, build in enumerate(builds):
        with blaming(side), lab.running(build) as impl:
            outputs = [impl.run_with_fingerprint(kernel.op, data) for data in inputs]
        for i, answer in enumerate(answers):
            if kernel.difference and (problem := kernel.difference(outputs[i][0], answer)):
                raise CodeError(
                    f"{kernel.op} differs from ref on timing input {i}: {problem}", side
                )
        pools.append(
            Pool([], [(data, mark) for data, (_, mark) in zip(inputs, outputs, strict=True)])
        )
    return pools
