"""The inputs that a measurement rotates through. harness/workload.h has their layout."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from numpy.random import Generator

from pqcycles.checks.interoperation import Translated, translated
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
    notes: list[str] = field(default_factory=list)

    @property
    def fields(self) -> list[bytes]:
        return [part for pair in self.keys + self.items for part in pair]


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


def shared_pools(
    maker: Implementation,
    users: list[Implementation],
    op: str,
    message_bytes: int,
    chance: Generator,
) -> list[Pool]:
    """The same keys and signatures for each user, in its own envelope."""
    count = 0 if op == "keygen" else KEYS
    keys = [maker.keygen(chance.bytes(TAPE_BYTES)) for _ in while_cheap(count)]
    pools = [Pool(keys, []) for _ in users]
    count = min(SIGNATURES, MAX_MESSAGE_TOTAL // max(message_bytes, 1)) if op == "verify" else 0
    for _ in while_cheap(count):
        message, (_, sk) = chance.bytes(message_bytes), keys[len(pools[0].items) % len(keys)]
        signature = maker.sign(sk, message, chance.bytes(TAPE_BYTES))
        forms = [
            u.native(message, signature) if isinstance(u, Translated) else signature for u in users
        ]
        if None not in forms:
            for pool, form in zip(pools, forms, strict=True):
                pool.items.append((message, form or b""))
    return pools


def understands(impl: Implementation, other: Implementation) -> bool:
    """For two whose formats we do not know."""
    shapes = {
        (x.public_key_bytes, x.secret_key_bytes, x.signature_bytes, x.holds_message)
        for x in (impl, other)
    }
    if len(shapes) > 1:
        return False
    pk, sk = other.keygen(b"pairing")
    made = impl.try_sign(sk, b"m", b"")
    return (
        made is not None
        and other.verify(pk, b"m", made)
        and impl.verify(pk, b"m", other.sign(sk, b"m", b""))
    )


def is_seeded(impl: Implementation, op: str, pool: Pool) -> bool:
    if op == "keygen":
        return impl.keygen(b"seeded") == impl.keygen(b"seeded")
    return (
        op not in impl.signers
        or len({impl.sign(pool.keys[0][1], b"m", b"", op) for _ in range(2)}) == 1
    )


def whole_op_pools(
    lab: Lab, builds: list[Build], op: str, message_bytes: int, chance: Generator
) -> list[Pool]:
    """Sides with a common format share their inputs."""
    recipes = [build.recipe for build in builds]
    with ExitStack() as stack:
        impls: list[Implementation] = []
        groups: dict[int, list[int]] = {}  # by their first side
        for side, recipe in enumerate(recipes):
            with blaming(side):
                impl = stack.enter_context(lab.running(builds[side]))
                impls.append(
                    translated(impl, recipe.scheme)
                    if recipe.foreign and not recipe.own_format
                    else impl
                )
                alike = (
                    first for first in groups if recipes[first].own_format == recipe.own_format
                )
                fitting = (f for f in alike if not recipe.own_format or understands(impl, impls[f]))
                groups.setdefault(next(fitting, side), []).append(side)

        pools: dict[int, Pool] = {}
        for sides in groups.values():
            # One of ours if possible, and the last, since the baseline is usually the slowest.
            maker = max(sides, key=lambda side: (not recipes[side].foreign, side))
            with blaming(maker):
                made = shared_pools(
                    impls[maker], [impls[s] for s in sides], op, message_bytes, chance
                )
            pools |= dict(zip(sides, made, strict=True))
        for side, pool in pools.items():
            if side not in groups[0] and pool.keys:
                pool.notes.append(
                    f"Its keys and signatures could not be paired with {recipes[0].variant}'s."
                )
            with blaming(side):
                if recipes[side].foreign and not is_seeded(impls[side], op, pool):
                    pool.notes.append("It draws its own randomness, which could not be paired.")
    return [pools[side] for side in range(len(builds))]


def kernel_pools(
    lab: Lab, builds: list[Build], reference: Build | None, kernel: Kernel, chance: Generator
) -> list[Pool]:
    """The same inputs for all, each with the fingerprint of that side's own checked output."""
    inputs = [kernel.random(chance) for _ in range(kernel.pool)]
    answers = []
    if reference is not None and kernel.difference is not None:
        with lab.running(reference) as judge:
            answers = [judge.run(kernel.op, data) for data in inputs]
    pools = []
    for side, build in enumerate(builds):
        with blaming(side), lab.running(build) as impl:
            outputs = [impl.run_with_fingerprint(kernel.op, data) for data in inputs]
        pool = Pool([], [(data, mark) for data, (_, mark) in zip(inputs, outputs, strict=True)])
        if kernel.op in build.recipe.extra_ops:
            pool.notes.append(
                f"Its {kernel.op} is checked only for giving the same output each time."
            )
        elif kernel.op in impl.unchecked:
            pool.notes.append(
                f"Its {kernel.op} may have its own layout; its group is checked as a whole."
            )
        elif kernel.difference is not None:
            for i, answer in enumerate(answers):
                if problem := kernel.difference(outputs[i][0], answer):
                    raise CodeError(
                        f"{kernel.op} differs from ref on timing input {i}: {problem}", side
                    )
        pools.append(pool)
    return pools
