"""Falcon 1.2 from its definitions, sharing nothing with the C code. It does not sign."""

import bisect
import hashlib
import math
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Poly = NDArray[np.int64]

Q = 12289
NONCE_BYTES = 40
SIGMA_MAX = 1.8205
GS_BOUND_SQUARED = 1.17**2 * Q

# Table 3.1 of the specification.
RCDT = (
    3024686241123004913666,
    1564742784480091954050,
    636254429462080897535,
    199560484645026482916,
    47667343854657281903,
    8595902006365044063,
    1163297957344668388,
    117656387352093658,
    8867391802663976,
    496969357462633,
    20680885154299,
    638331848991,
    14602316184,
    247426747,
    3104126,
    28824,
    198,
    1,
)


@dataclass(frozen=True)
class Parameters:
    logn: int
    sigma: float
    sigma_min: float
    beta_squared: int
    padded_bytes: int
    longest_signature: int
    fg_bits: int

    @property
    def n(self) -> int:
        return 1 << self.logn

    @property
    def name(self) -> str:
        return f"falcon-{self.n}"

    @property
    def public_key_bytes(self) -> int:
        return 1 + 14 * self.n // 8

    @property
    def secret_key_bytes(self) -> int:
        return 1 + (2 * self.fg_bits + 8) * self.n // 8


PARAMETERS = {
    p.name: p
    for p in (
        Parameters(9, 165.736617183, 1.2778336969128337, 34034726, 666, 752, 6),
        Parameters(10, 168.388571447, 1.298280334344292, 70265242, 1280, 1462, 5),
    )
}


def bit_reversal(n: int) -> Poly:
    return np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)])


def multiply(a: Poly, b: Poly) -> Poly:
    """Over the integers, modulo x^n + 1. Doubles are faster, and exact below 2^53."""
    full = np.append(np.convolve(a.astype(float), b.astype(float)), 0).astype(np.int64)
    return full[: len(a)] - full[len(a) :]


@cache
def vandermonde(n: int, sign: int) -> NDArray[np.float64]:
    """Row i holds the powers of psi^(2r + 1), where r is i bit-reversed; or of its inverse."""
    powers = np.array([pow(7, sign * k * 1024 // n, Q) for k in range(2 * n)], float)
    return powers[np.outer(2 * bit_reversal(n) + 1, np.arange(n)).astype(np.int32) % (2 * n)]


def ntt(a: Poly) -> Poly:
    return np.asarray(vandermonde(len(a), 1) @ (a % Q) % Q, np.int64)


def intt(a: Poly) -> Poly:
    sums = (a % Q) @ vandermonde(len(a), -1)
    return np.asarray(sums % Q * pow(len(a), -1, Q) % Q, np.int64)


def divide(a: Poly, b: Poly) -> Poly | None:
    """Modulo q. None if b has no inverse."""
    values = ntt(b)
    if not values.all():
        return None
    return intt(ntt(a) * np.array([pow(int(x), -1, Q) for x in values], np.int64))


def centred(a: Poly) -> Poly:
    return (a + Q // 2) % Q - Q // 2


def evaluate(a: ArrayLike) -> NDArray[np.complex128]:
    """At exp(i pi (4r + 1) / n) for r < n/2, along the last axis."""
    n = np.shape(a)[-1]
    return np.fft.ifft(a * np.exp(1j * np.pi * np.arange(n) / n), norm="forward")[..., ::2]


def hash_stream(n: int, data: bytes) -> Poly:
    return np.frombuffer(hashlib.shake_256(data).digest(4 * n), ">u2").astype(np.int64)


def hash_to_point(n: int, data: bytes) -> Poly:
    values = hash_stream(n, data)
    return values[values < 5 * Q][:n] % Q


def pack(values: ArrayLike, bits: int) -> bytes:
    columns = np.asarray(values)[:, None] >> np.arange(bits)[::-1] & 1
    return np.packbits(columns.astype(np.uint8)).tobytes()


def unpack(data: bytes, bits: int, signed: bool) -> Poly:
    weights = 1 << np.arange(bits)[::-1]
    weights[0] *= -1 if signed else 1
    return np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, bits) @ weights


def encode_public_key(p: Parameters, h: Poly) -> bytes:
    return bytes([p.logn]) + pack(h, 14)


def decode_public_key(p: Parameters, pk: bytes) -> Poly | None:
    if len(pk) != p.public_key_bytes or pk[0] != p.logn:
        return None
    h = unpack(pk[1:], 14, signed=False)
    return h if h.max() < Q else None


def encode_secret_key(p: Parameters, f: ArrayLike, g: ArrayLike, big_f: ArrayLike) -> bytes:
    return bytes([0x50 + p.logn]) + pack(f, p.fg_bits) + pack(g, p.fg_bits) + pack(big_f, 8)


def split_secret_key(p: Parameters, sk: bytes) -> tuple[Poly, Poly, Poly]:
    """f, g and F, unchecked."""
    f, g = unpack(sk[1 : -p.n], p.fg_bits, signed=True).reshape(2, -1)
    return f, g, unpack(sk[-p.n :], 8, signed=True)


def public_key_of(p: Parameters, sk: bytes) -> bytes | None:
    if len(sk) != p.secret_key_bytes:
        return None
    f, g, _ = split_secret_key(p, sk)
    h = divide(g, f)
    return None if h is None else encode_public_key(p, h)


def key_problem(p: Parameters, pk: bytes, sk: bytes) -> str | None:
    """What keeps this from being an output of algorithm 4."""
    if public_key_of(p, sk) != pk or sk[0] != 0x50 + p.logn:
        return "the public key is not g/f"
    f, g, big_f = split_secret_key(p, sk)
    big_g = divide(multiply(g, big_f), f)
    assert big_g is not None
    determinant = multiply(f, centred(big_g)) - multiply(g, big_f)
    if determinant[0] != Q or determinant[1:].any():
        return "f G - g F is not q"
    if max(np.abs(big_f).max(), np.abs(centred(big_g)).max()) > 127:
        return "F or G has a coefficient beyond 127"
    orthogonal = np.mean(Q**2 / (np.abs(evaluate(f)) ** 2 + np.abs(evaluate(g)) ** 2))
    if max(f @ f + g @ g, orthogonal) > GS_BOUND_SQUARED:
        return "the Gram-Schmidt norm is above 1.17 sqrt(q)"
    return None


def signature_from_bits(p: Parameters, nonce: bytes, bits: str) -> bytes:
    bits += "0" * (-len(bits) % 8)
    return bytes([0x30 + p.logn]) + nonce + int(bits, 2).to_bytes(len(bits) // 8)


def compress(s2: Poly) -> str:
    return "".join(f"{x < 0:d}{abs(x) & 127:07b}{'0' * (abs(x) >> 7)}1" for x in s2.tolist())


@cache
def codes_of_values() -> dict[str, int]:
    """Minus zero has none, and neither has a size of 2048 or more."""
    return {compress(np.array([x])): x for x in range(-2047, 2048)}


def decode_signature(p: Parameters, signature: bytes) -> Poly | None:
    """s2, from the compressed or the padded form."""
    body = signature[1 + NONCE_BYTES :]
    if not body or signature[0] != 0x30 + p.logn or len(signature) > p.longest_signature:
        return None
    bits = f"{int.from_bytes(body):0{8 * len(body)}b}"
    codes = re.findall(r"[01]{8}0*1", bits)
    used = sum(map(len, codes))
    exact = len(bits) - used < 8 or len(signature) == p.padded_bytes
    if (
        len(codes) != p.n
        or "1" in bits[used:]
        or not exact
        or not codes_of_values().keys() >= set(codes)
    ):
        return None
    return np.array(list(map(codes_of_values().get, codes)))


def open_envelope(p: Parameters, sm: bytes) -> tuple[bytes, bytes]:
    """The message and the detached signature: from section 3.11.6, or padded and in front."""
    if sm[:1] == bytes([0x30 + p.logn]):
        return sm[p.padded_bytes :], sm[: p.padded_bytes]
    start = len(sm) - int.from_bytes(sm[:2])
    if not 2 + NONCE_BYTES <= start < len(sm):
        return b"", b""
    nonce, message = sm[2 : 2 + NONCE_BYTES], sm[2 + NONCE_BYTES : start]
    return message, bytes([sm[start] ^ 0x10]) + nonce + sm[start + 1 :]


def seal_envelope(p: Parameters, message: bytes, signature: bytes) -> bytes:
    """Section 3.11.6, which has no padding."""
    nonce, body = signature[1 : 1 + NONCE_BYTES], signature[1 + NONCE_BYTES :].rstrip(b"\0")
    return (1 + len(body)).to_bytes(2) + nonce + message + bytes([0x20 + p.logn]) + body


def short_vector(p: Parameters, pk: bytes, message: bytes, signature: bytes) -> Poly | None:
    """Algorithm 16. Returns the rows s1 and s2 if the signature is valid."""
    h, s2 = decode_public_key(p, pk), decode_signature(p, signature)
    if h is None or s2 is None:
        return None
    c = hash_to_point(p.n, signature[1 : 1 + NONCE_BYTES] + message)
    s = np.stack([centred(c - multiply(s2, h)), s2])
    return s if (s**2).sum() <= p.beta_squared else None


def base_sample(u: int) -> int:
    return len(RCDT) - bisect.bisect_right(RCDT[::-1], u)


def split_attempts(p: Parameters, mu: float, inverse_sigma: float, octets: bytes) -> list[bytes]:
    """The bytes of each attempt of one SamplerZ call: 9 for u, 1 for b, and BerExp's."""
    attempts = []
    while len(octets) > 10:
        z0 = base_sample(int.from_bytes(octets[:9]))
        z = z0 + 1 if octets[9] & 1 else -z0
        x = ((z - mu % 1) * inverse_sigma) ** 2 / 2 - (z0 / SIGMA_MAX) ** 2 / 2
        threshold = min(int(2**64 * p.sigma_min * inverse_sigma * math.exp(-x)), 2**64 - 1)
        ties = 0
        while ties < 7 and octets[10 : 11 + ties] == threshold.to_bytes(8)[: ties + 1]:
            ties += 1
        attempts.append(octets[: 11 + ties])
        octets = octets[11 + ties :]
    return attempts
