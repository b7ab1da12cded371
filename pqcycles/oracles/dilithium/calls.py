"""Signing and verifying through any of the interfaces of FIPS 204."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from pqcycles.harness import Implementation
from pqcycles.oracles.dilithium.model import SEED_BYTES

# What a probe holds, less the largest key and signature.
MAX_PROBED_BYTES = 24000


class Interface(IntEnum):
    PURE = 0
    INTERNAL = 1
    MU = 2


@dataclass(frozen=True)
class Message:
    data: bytes
    context: bytes = b""
    interface: Interface = Interface.PURE

    @property
    def plain(self) -> bool:
        """Whether `sign` and `verify` take it. Any other needs the probes."""
        return self.interface == Interface.PURE and not self.context

    def request(self, key: bytes, rest: bytes) -> bytes:
        header = struct.pack("<3I", self.interface, len(self.context), len(self.data))
        return header + key + self.context + self.data + rest


def can_take(impl: Implementation, message: Message) -> bool:
    return message.plain or "sign-probe" in impl.kernels


def sign(impl: Implementation, sk: bytes, message: Message, rnd: bytes | None) -> bytes | None:
    """Deterministic without rnd. None if it refuses."""
    if message.plain:
        op = "sign-deterministic" if rnd is None else "sign"
        tape = rnd or bytes(SEED_BYTES)
        return impl.try_sign(sk, message.data, tape, op if op in impl.signers else "sign")
    if len(sk) != impl.secret_key_bytes:
        return None
    return impl.run("sign-probe", message.request(sk, rnd or b"")) or None


def verify(impl: Implementation, pk: bytes, message: Message, signature: bytes) -> bool:
    if message.plain:
        return impl.verify(pk, message.data, signature)
    fits = len(pk) == impl.public_key_bytes
    return fits and impl.run("verify-probe", message.request(pk, signature)) == b"\1"
