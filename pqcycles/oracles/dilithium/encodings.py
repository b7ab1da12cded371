"""Crafted keys and signatures, each wrong in one way only.

Under a public key with t1 = 0, verification does not depend on c. So any z and any hints can be
given the c-tilde that makes them valid, and only a test of their form can reject them.
"""

from collections.abc import Iterator, Sequence
from hashlib import shake_256
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles.dilithium import calls, model
from pqcycles.oracles.dilithium.calls import Interface, Message
from pqcycles.oracles.dilithium.model import MAX_CONTEXT_BYTES, SEED_BYTES, N, Parameters

MESSAGE = b"crafted"

# The positions of the ones, in each of the first polynomials.
Hints = Sequence[Sequence[int]]


class Forger:
    def __init__(self, p: Parameters, chance: Generator) -> None:
        self.p = p
        self.pk = chance.bytes(SEED_BYTES).ljust(p.public_key_bytes, b"\0")
        self.z = chance.integers(1 - p.z_bound, p.z_bound, (p.columns, N))
        self._a_hat = model.expand_a(p, self.pk[:SEED_BYTES])

    def sign(
        self, z: np.ndarray | None = None, hints: Hints = (), m_prime: bytes | None = None
    ) -> bytes:
        p, z = self.p, self.z if z is None else z
        rows = [*hints, *[()] * (p.rows - len(hints))]
        h = np.array([np.isin(range(N), row) for row in rows])
        w1 = model.use_hint(p, h, model.intt((self._a_hat * model.ntt(z)).sum(axis=1)))
        mu = model.compute_mu(p, self.pk, m_prime or model.formatted(p, MESSAGE))
        commitment = mu + model.pack(w1, (p.w1_values - 1).bit_length())
        return (
            shake_256(commitment).digest(p.c_tilde_bytes)
            + model.pack(p.gamma1 - z, p.z_bits)
            + bytes(i for row in rows for i in row).ljust(p.omega, b"\0")
            + bytes(accumulate(map(len, rows)))
        )


def with_byte(data: bytes, index: int, value: int) -> bytes:
    changed = bytearray(data)
    changed[index] = value
    return bytes(changed)


def norm_cases(forger: Forger) -> Iterator[tuple[str, bytes, bool]]:
    p = forger.p
    for index in (0, N + 77, p.columns * N - 1):
        for value in (p.z_bound - 1, 1 - p.z_bound, p.z_bound, -p.z_bound, p.gamma1):
            z = forger.z.copy()
            z.flat[index] = value
            yield f"coefficient {index} of z at {value}", forger.sign(z), abs(value) < p.z_bound


def hint_cases(forger: Forger) -> Iterator[tuple[str, bytes, bool]]:
    p = forger.p
    before_last: Hints = [()] * (p.rows - 1)
    full = forger.sign(hints=[*before_last, range(N - p.omega, N)])
    yield "no hints", forger.sign(), True
    yield "omega hints in the first row", forger.sign(hints=[range(p.omega)]), True
    yield "omega hints in the last row", full, True
    yield "hints at both ends of each row", forger.sign(hints=[(0, N - 1)] * p.rows), True
    yield "hints on zeros", forger.sign(0 * forger.z, [(3, 4)]), True
    for row, skipped in (("first", ()), ("last", before_last)):
        yield f"falling hints in the {row} row", forger.sign(hints=[*skipped, (9, 8)]), False
        yield f"a repeated hint in the {row} row", forger.sign(hints=[*skipped, (8, 8)]), False

    two = forger.sign(hints=[(5, 6)])
    yield "a one just after the hints", with_byte(two, 2 - p.omega - p.rows, 1), False
    yield "a one in the last unused position", with_byte(two, -1 - p.rows, 1), False
    # A lax decoder finds no hints in the last row, and takes the one position for padding.
    yield "a hint count that falls", with_byte(forger.sign(hints=[(0,)]), -1, 0), False
    # A lax decoder reads the first count as one more position, which is above the others.
    first, last = range(p.omega - 1), (0, p.omega - 1)
    excess = forger.sign(hints=[first, *before_last[1:], last])
    yield "omega + 1 hints", excess[: -p.rows - 1] + excess[-p.rows :], False


def check_signatures(
    p: Parameters, impl: Implementation, strict: bool, chance: Generator, tally: Tally
) -> None:
    forger = Forger(p, chance)
    cases = [*norm_cases(forger), *hint_cases(forger)]
    valid = forger.sign()
    last = p.c_tilde_bytes - 1
    cases.append(("a wrong last byte of c-tilde", with_byte(valid, last, valid[last] ^ 1), False))
    if strict:
        cases += [("a zero added", valid + b"\0", False), ("a zero cut", valid[:-1], False)]
    for what, signature, good in cases:
        verdict = "rejects" if good else "accepts"
        accepted = impl.verify(forger.pk, MESSAGE, signature)
        tally.expect(accepted == good, f"verify {verdict} a signature with {what}")


def check_secret_keys(p: Parameters, impl: Implementation, chance: Generator, tally: Tally) -> None:
    sk = impl.keygen(chance.bytes(SEED_BYTES))[1]
    for index in (0, p.columns * N - 1, p.columns * N, (p.columns + p.rows) * N - 1):
        for field in (2 * p.eta, 2 * p.eta + 1, 2**p.s_bits - 1):
            fields, changed = model.unpack(sk[p.s_span], p.s_bits), bytearray(sk)
            fields[index] = field
            changed[p.s_span] = model.pack(fields, p.s_bits)
            for op in impl.signers:
                signs = impl.try_sign(bytes(changed), MESSAGE, bytes(SEED_BYTES), op) is not None
                what = f"{'takes' if signs else 'refuses'} a secret coefficient of {p.eta - field}"
                tally.expect(signs == (field <= 2 * p.eta), f"{op} {what}")


def check_interfaces(p: Parameters, impl: Implementation, chance: Generator, tally: Tally) -> None:
    """A context, M' and mu must lead to one signature, and a context too long to none."""
    pk, sk = impl.keygen(chance.bytes(SEED_BYTES))
    for length in (0, 1, MAX_CONTEXT_BYTES) if p.fips else (0,):
        pure = Message(MESSAGE, chance.bytes(length))
        m_prime = model.formatted(p, MESSAGE, pure.context)
        mu = model.compute_mu(p, pk, m_prime)
        signature = calls.sign(impl, sk, pure, None) or b""
        for message in (
            pure,
            Message(m_prime, interface=Interface.INTERNAL),
            Message(mu, interface=Interface.MU),
        ):
            what = f"the {message.interface.name} interface, with a context of {length} bytes"
            made = calls.sign(impl, sk, message, bytes(SEED_BYTES) if p.fips else None)
            tally.expect(made == signature, f"sign gives another signature through {what}")
            tally.expect(calls.verify(impl, pk, message, signature), f"verify fails through {what}")

    # Lax code would write this context's length as 0, or leave it out.
    excessive = Message(MESSAGE, bytes(MAX_CONTEXT_BYTES + 1 if p.fips else 1))
    forger = Forger(p, chance)
    lax = forger.sign(m_prime=b"\0\0" + excessive.context + MESSAGE if p.fips else MESSAGE)
    tally.expect(calls.sign(impl, sk, excessive, None) is None, "sign takes too long a context")
    tally.expect(
        not calls.verify(impl, forger.pk, excessive, lax), "verify takes too long a context"
    )


def other_version(p: Parameters, impl: Implementation, chance: Generator) -> str | None:
    if impl.public_key_bytes != p.public_key_bytes:
        return None
    forger = Forger(p, chance)

    def accepts(signature: bytes) -> bool:
        return impl.verify(forger.pk, MESSAGE, signature)

    if accepts(forger.sign()):
        return None
    if p.fips and accepts(forger.sign(m_prime=MESSAGE)):
        return "it hashes no context, like the 2023 draft of FIPS 204 or the internal interface"
    if accepts(forger.sign(0 * forger.z)):
        return "it expands the matrix A in another way, like the AES variants of round 3"
    return None
