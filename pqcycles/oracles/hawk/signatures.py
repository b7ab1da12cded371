"""Signers against the model or the distribution, and verifiers on crafted inputs."""

import io
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles.hawk import keys, model
from pqcycles.oracles.hawk.kernels import constant
from pqcycles.oracles.hawk.model import Parameters, Poly, multiply

TAPE_BYTES = 1024
SAMPLES = 2**17
LIMIT = 6.1  # standard deviations, which right code passes all but once in 10^9 times


def check_exact(
    p: Parameters, impl: Implementation, sk: bytes, message: bytes, tape: bytes, tally: Tally
) -> None:
    wanted = model.sign(p, sk, message, io.BytesIO(tape).read)
    tally.expect(impl.try_sign(sk, message, tape) == wanted, "sign differs from the specification")


def samples_of(
    p: Parameters, pk: bytes, rows: Poly, message: bytes, signature: bytes
) -> Poly | None:
    """The signer's x, up to its sign: the secret basis times w."""
    key, s1 = model.decode_public(p, pk), model.decode_signature(p, signature)
    h0, h1 = model.hash_message(p, pk, message, signature[: p.seed_bytes])
    if key is None or s1 is None or (w0 := model.rebuild_s0(p, *key, h1 - 2 * s1, h0)) is None:
        return None
    return np.array([multiply(rows[i], w0) + multiply(rows[i + 2], h1 - 2 * s1) for i in (0, 1)])


def scores(p: Parameters, x: Poly) -> dict[str, float]:
    """In standard deviations. `x` has a row for each signature, whose overall sign is lost."""
    found = {}
    for parity in (0, 1):
        chances = np.array(model.weights(p, parity), float)
        sizes, drawn = 2.0 * np.arange(len(chances)) + parity, np.abs(x[x % 2 == parity])
        statistics = {"variance": sizes**2, "fourth moment": sizes**4}
        statistics |= {f"share of {2 * k + parity}": sizes == sizes[k] for k in range(4)}
        for name, values in statistics.items():
            mean = chances @ values
            deviation = math.sqrt(chances @ (values - mean) ** 2 / max(len(drawn), 1))
            seen = values[np.minimum(drawn // 2, len(sizes) - 1)].sum() / max(len(drawn), 1)
            found[f"{name} at parity {parity}"] = (seen - mean) / deviation
    for lag in (1, 4, 16, p.n):
        products = (x[:, lag:] * x[:, :-lag]).astype(float)
        found[f"correlation at lag {lag}"] = products.sum() / math.sqrt((products**2).sum() + 1)
    return found


def check_distribution(
    p: Parameters, impl: Implementation, pk: bytes, sk: bytes, chance: Generator, tally: Tally
) -> None:
    """For a signer that draws its random bytes in its own way. The key must be sound."""
    key = model.decode_public(p, pk)
    assert key is not None
    rows, drawn = keys.basis(p, sk, *key), []
    for _ in range(SAMPLES // (2 * p.n)):
        message = chance.bytes(16)
        x = samples_of(p, pk, rows, message, impl.sign(sk, message, chance.bytes(TAPE_BYTES)))
        if x is None:
            tally.expect(False, "sign makes an invalid signature")
            return
        drawn.append(x.ravel())
    for name, score in scores(p, np.array(drawn)).items():
        complaint = f"sign has the wrong distribution: its {name} is {score:+.1f} deviations off"
        tally.expect(abs(score) < LIMIT, complaint)


@dataclass(frozen=True)
class Crafted:
    what: str
    rejection: str | None  # the one step of algorithm 20 that it fails
    pk: bytes
    message: bytes
    signature: bytes


def mirrored(p: Parameters, pk: bytes, message: bytes, signature: bytes) -> bytes | None:
    """With -w, which is as short as w."""
    salt, s1 = signature[: p.seed_bytes], model.decode_signature(p, signature)
    h1 = model.hash_message(p, pk, message, salt)[1]
    return None if s1 is None else model.encode_signature(p, salt, h1 - s1)


def scalar_key(p: Parameters, q00: int) -> bytes:
    """Under it, the squared norm is q00 |h0|^2 + |w1|^2 / q00, so anyone can sign."""
    pk = model.encode_public(p, constant(p, q00), constant(p, 0))
    assert pk is not None
    return pk


def forge(p: Parameters, pk: bytes, q00: int, scaled_norm: int) -> tuple[bytes, bytes]:
    """A message and a signature whose squared norm is this over q00, under a scalar key."""
    salt = bytes(p.seed_bytes)
    for attempt in itertools.count():
        message = b"%d" % attempt
        h0, h1 = model.hash_message(p, pk, message, salt)
        w1, missing = h1.copy(), int(scaled_norm - q00**2 * h0.sum() - h1.sum())
        if missing % 4 == 0:
            for i in np.flatnonzero(h1 == 0):
                w1[i] = 2 * math.isqrt(missing // 4)
                missing -= int(w1[i]) ** 2
            signature = model.encode_signature(p, salt, (h1 - w1) // 2)
            assert signature is not None
            return message, signature
    raise AssertionError


def with_bit(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") | 1 << bit).to_bytes(len(data), "little")


def padding_ends(data: bytes) -> dict[str, int]:
    return {"first": int.from_bytes(data, "little").bit_length(), "last": 8 * len(data) - 1}


def crafted(p: Parameters) -> Iterator[Crafted]:
    """The specification accepts keys that no key generation gives. They allow any norm."""
    for what, rejection, q00, scaled_norm in [
        ("a norm at the bound", None, 1, p.bound),
        ("a norm one above the bound", "the bound", 1, p.bound + 1),
        ("a whole norm under a key that is not unimodular", None, 3, 3 * p.bound),
        ("a norm with a half", "PolyQnorm", 2, 2 * p.bound - 1),
        ("a norm with a third", "PolyQnorm", 3, 3 * p.bound - 1),
        ("q00 = 0", "RebuildS0", 0, p.bound),
        ("q00 = -1", "RebuildS0", -1, p.bound),
    ]:
        pk = scalar_key(p, q00)
        yield Crafted(what, rejection, pk, *forge(p, pk, q00, scaled_norm))

    pk = scalar_key(p, 1)
    message, signature = forge(p, pk, 1, p.bound)
    yield Crafted("-w", "sym-break", pk, message, mirrored(p, pk, message, signature) or b"")
    yield Crafted("a zero byte added", "DecodeSignature", pk, message, signature + b"\0")
    yield Crafted("a zero byte missing", "DecodeSignature", pk, message, signature[:-1])
    for end, bit in padding_ends(signature).items():
        what = f"the {end} bit of the signature's padding set"
        yield Crafted(what, "DecodeSignature", pk, message, with_bit(signature, bit))
    between = len(np.array(model.q00_code(p, constant(p, 1))))
    for end, bit in (padding_ends(pk) | {"inner": between}).items():
        other = with_bit(pk, bit)
        what = f"the {end} bit of the key's padding set"
        yield Crafted(what, "DecodePublic", other, *forge(p, other, 1, p.bound))


def check_crafted(p: Parameters, impl: Implementation, tally: Tally) -> None:
    for case in crafted(p):
        accepted = impl.verify(case.pk, case.message, case.signature)
        verdict = "accepts" if accepted else "rejects"
        tally.expect(accepted == (case.rejection is None), f"verify {verdict} {case.what}")
