"""NIST's known-answer records, for schemes whose keys and signatures follow from the seed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Record
from pqcycles.errors import InputError
from pqcycles.harness import Implementation

SEED_BYTES = 48


class NistGenerator:
    """AES-256 CTR_DRBG with no derivation function. Each draw ends with an update."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def _blocks(self, count: int) -> bytes:
        counters = b"".join(((self._counter + 1 + i) % 2**128).to_bytes(16) for i in range(count))
        self._counter += count
        return Cipher(algorithms.AES(self._key), modes.ECB()).encryptor().update(counters)

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(3), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:])

    def draw(self, size: int) -> bytes:
        output = self._blocks(-(-size // 16))[:size]
        self._update(bytes(SEED_BYTES))
        return output


@dataclass(frozen=True)
class Draws:
    """The size of each request for random bytes."""

    keygen: tuple[int, ...]
    sign: tuple[int, ...]

    def tapes(self, seed: bytes) -> tuple[bytes, bytes]:
        generator = NistGenerator(seed)
        return b"".join(map(generator.draw, self.keygen)), b"".join(map(generator.draw, self.sign))


def replay(
    impl: Implementation, draws: Draws, seed: bytes, message: bytes
) -> tuple[bytes, bytes, bytes]:
    """The public key, the secret key and the signature."""
    for_keygen, for_signing = draws.tapes(seed)
    pk, sk = impl.keygen(for_keygen)
    return pk, sk, impl.sign(sk, message, for_signing)


def first_inputs() -> tuple[bytes, bytes]:
    """The seed and the message of record 0, which are the same for every scheme."""
    generator = NistGenerator(bytes(range(SEED_BYTES)))
    return generator.draw(SEED_BYTES), generator.draw(33)


def record_text(count: int, seed: bytes, message: bytes, pk: bytes, sk: bytes, sm: bytes) -> str:
    names = ("count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm")
    values = (count, seed, len(message), message, pk, sk, len(sm), sm)
    return "".join(
        f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
        for name, value in zip(names, values, strict=True)
    )


def record_digest(seed: bytes, message: bytes, pk: bytes, sk: bytes, sm: bytes) -> str:
    """Of record 0, as PQClean publishes it."""
    return hashlib.sha256(record_text(0, seed, message, pk, sk, sm).encode()).hexdigest()


def check_first_record(impl: Implementation, draws: Draws, sha256: str, tally: Tally) -> None:
    """Outside code may draw in its own way. It answers to `ref`, which has passed this."""
    if not impl.foreign:
        seed, message = first_inputs()
        pk, sk, signature = replay(impl, draws, seed, message)
        found = record_digest(seed, message, pk, sk, signature + message)
        tally.expect(found == sha256, "NIST's record 0 does not have its known digest")
        tally.expect(impl.verify(pk, message, signature), "verify rejects NIST's record 0")


def record_check(record: Record, draws: Draws) -> Callable[[Implementation, Tally], None]:
    """For `sm` as signature and message. Each record is used for the fields that it has."""
    seed, pk, sk = (record.hex(name) if name in record else b"" for name in ("seed", "pk", "sk"))
    message = record.sized("msg", "mlen")
    stated = record.fields.get("sm") or record.fields.get("smlen")
    sm = record.sized("sm", "smlen") if stated else b""
    signature = sm[: len(sm) - len(message)]
    if len(seed) not in (0, SEED_BYTES):
        raise InputError(f"{record.where}: 'seed' has {len(seed)} bytes, not {SEED_BYTES}")
    if not pk or not (sm or sk or seed):
        raise InputError(f"{record.where}: this record needs 'pk', and 'sm', 'sk' or 'seed'")

    def check(impl: Implementation, tally: Tally) -> None:
        if sm:
            tally.expect(sm.endswith(message), "'sm' does not hold 'msg'")
            tally.expect(impl.verify(pk, message, signature), "verify rejects the known signature")
            accepted = impl.verify(pk, message + b"!", signature)
            tally.expect(not accepted, "verify accepts another message")
        if seed and not impl.foreign:
            made = replay(impl, draws, seed, message)
            wanted = {"public key": pk, "secret key": sk, "signature": signature}
            for (what, known), own in zip(wanted.items(), made, strict=True):
                if known:
                    tally.expect(own == known, f"this seed gives another {what}")
        elif sk:
            fresh = impl.try_sign(sk, message, seed)
            tally.expect(fresh and impl.verify(pk, message, fresh), "it cannot sign with 'sk'")

    return check
