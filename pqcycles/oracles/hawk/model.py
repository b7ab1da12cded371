"""Hawk 1.0 from its pseudocode, in exact integers. None stands for the specification's failure."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache

import numpy as np

Poly = np.ndarray
PRIMES = (2147473409, 2147389441)
SAMPLER_RANDOM_BYTES = 40


@dataclass(frozen=True)
class Parameters:
    n: int
    public_key_bytes: int
    signature_bytes: int
    seed_bytes: int  # of kgseed, and of the salt
    sigma_sign: str
    sigma_verify: str
    sigma_krsec: str
    inverse_beta_0: int
    code_00: tuple[int, int]  # low and high
    code_01: tuple[int, int]
    code_s1: tuple[int, int]
    high_11: int
    high_s0: int

    @property
    def name(self) -> str:
        return f"hawk-{self.n}"

    @property
    def hpub_bytes(self) -> int:
        return self.n // 16

    @property
    def secret_key_bytes(self) -> int:
        return self.seed_bytes + self.n // 4 + self.hpub_bytes

    @property
    def bound(self) -> int:
        return int(8 * self.n * Fraction(self.sigma_verify) ** 2)


SETS = (
    Parameters(
        512, 1024, 555, 24, "1.278", "1.425", "1.425", 1000, (5, 9), (9, 12), (5, 9), 15, 13
    ),
    Parameters(
        1024, 2440, 1221, 40, "1.299", "1.571", "1.974", 3000, (6, 10), (10, 14), (6, 10), 17, 14
    ),
)
PARAMETERS = {p.name: p for p in SETS}


def shake(data: bytes, size: int) -> bytes:
    return hashlib.shake_256(data).digest(size)


def shake_x4(seed: bytes, size: int) -> bytes:
    streams = [np.frombuffer(shake(seed + bytes([j]), size // 4), "<u8") for j in range(4)]
    return np.array(streams).T.tobytes()


def bits_of(data: bytes) -> Poly:
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").astype(np.int64)


def bytes_of(bits: Poly) -> bytes:
    return np.packbits(bits.ravel().astype(np.uint8), bitorder="little").tobytes()


def multiply(a: Poly, b: Poly) -> Poly:
    """Doubles hold these sums exactly, and convolve faster."""
    assert int(np.abs(a).sum()) * int(np.abs(b).max()) < 2**53
    full = np.append(np.convolve(a.astype(float), b.astype(float)), 0).astype(np.int64)
    return full[: len(a)] - full[len(a) :]


def adjoint(a: Poly) -> Poly:
    return np.append(a[0], -a[:0:-1])


def self_adjoint(half: Poly) -> Poly:
    return np.concatenate([half, [0], -half[:0:-1]])


def compress(x: Poly, low: int, high: int) -> Poly | None:
    """Algorithm 6."""
    v = np.where(x < 0, -x - 1, x)
    if v.max() >= 2**high:
        return None
    ends = np.cumsum((v >> low) + 1)
    unary = np.zeros(ends[-1], np.int64)
    unary[ends - 1] = 1
    return np.concatenate([x < 0, (v[:, None] >> np.arange(low) & 1).ravel(), unary])


def decompress(y: Poly, k: int, low: int, high: int) -> tuple[Poly, int] | None:
    """Algorithm 7: the values, and the number of bits read."""
    start = k * (low + 1)
    ones = np.flatnonzero(y[start:])[:k]
    z = np.diff(ones, prepend=-1) - 1
    if len(z) < k or z.max() >= 2 ** (high - low):
        return None
    v = y[k:start].reshape(k, low) @ 2 ** np.arange(low) + (z << low)
    return np.where(y[:k], -v - 1, v), start + int(ones[-1]) + 1


def padded(y: Poly | None, size: int) -> bytes | None:
    return None if y is None or len(y) > 8 * size else bytes_of(y).ljust(size, b"\0")


def q00_code(p: Parameters, q00: Poly) -> Poly | None:
    v = 16 - p.code_00[1]
    y = compress(np.append(q00[0] >> v, q00[1 : p.n // 2]), *p.code_00)
    return None if y is None else np.append(y, q00[0] >> np.arange(v) & 1)


def encode_public(p: Parameters, q00: Poly, q01: Poly) -> bytes | None:
    """Algorithm 8."""
    y00, y01 = q00_code(p, q00), compress(q01, *p.code_01)
    if y00 is None or y01 is None:
        return None
    return padded(np.append(bits_of(bytes_of(y00)), y01), p.public_key_bytes)


def decode_public(p: Parameters, pk: bytes) -> tuple[Poly, Poly] | None:
    """Algorithm 9."""
    y, v = bits_of(pk), 16 - p.code_00[1]
    if len(pk) != p.public_key_bytes or not (first := decompress(y, p.n // 2, *p.code_00)):
        return None
    half, j = first
    half[0] = (half[0] << v) + y[j : j + v] @ 2 ** np.arange(v)
    start = j + v + -(j + v) % 8
    second = decompress(y[start:], p.n, *p.code_01)
    if y[j + v : start].any() or not second or y[start + second[1] :].any():
        return None
    return self_adjoint(half), second[0]


def encode_signature(p: Parameters, salt: bytes, s1: Poly) -> bytes | None:
    """Algorithm 10."""
    code = padded(compress(s1, *p.code_s1), p.signature_bytes - p.seed_bytes)
    return code and salt + code


def decode_signature(p: Parameters, signature: bytes) -> Poly | None:
    """Algorithm 11, without the salt."""
    y = bits_of(signature[p.seed_bytes :])
    found = decompress(y, p.n, *p.code_s1) if len(signature) == p.signature_bytes else None
    return found[0] if found and not y[found[1] :].any() else None


def regenerate_fg(p: Parameters, kgseed: bytes) -> Poly:
    """Algorithm 12."""
    b = p.n // 64
    fg: Poly = bits_of(shake_x4(kgseed, p.n * b // 4)).reshape(2, p.n, b).sum(axis=2) - b // 2
    return fg


def weights(p: Parameters, parity: int) -> list[Decimal]:
    """The chances that a sample with this parity has the sizes parity, parity + 2, and so on."""
    with localcontext(prec=60):
        variance = 4 * Decimal(p.sigma_sign) ** 2
        rho = [(-x * x / (2 * variance)).exp() * (2 if x else 1) for x in range(parity, 60, 2)]
        return [value / sum(rho) for value in rho]


@cache
def cdt(p: Parameters, parity: int) -> list[int]:
    """T0 or T1, from the distribution."""
    with localcontext(prec=60):
        chances = weights(p, parity)
        return list(filter(None, (int(2**78 * sum(chances[k:])) for k in range(1, 20))))


def sampler_sign(p: Parameters, stream: bytes, t: Poly) -> Poly:
    """Algorithm 14, from the output of SHAKE256x4."""
    y = np.frombuffer(stream, "<u8").reshape(-1, 5, 4)
    a = y[:, :4].transpose(0, 2, 1).ravel()
    high, low = np.ascontiguousarray(y[:, 4]).view("<u2").ravel() & 0x7FFF, a & np.uint64(2**63 - 1)
    v = t.copy()
    for parity in (0, 1):
        for entry_high, entry_low in (divmod(entry, 2**63) for entry in cdt(p, parity)):
            below = (high < entry_high) | (high == entry_high) & (low < np.uint64(entry_low))
            v += 2 * (below & (t == parity))
    return np.where(a != low, -v, v)


def sym_break(w: Poly) -> bool:
    return bool(w[np.argmax(w != 0)] > 0)


def hash_message(p: Parameters, pk: bytes, message: bytes, salt: bytes) -> Poly:
    digest = shake(message + shake(pk, p.hpub_bytes), 64)
    return bits_of(shake(digest + salt, p.n // 4)).reshape(2, p.n)


def sign(p: Parameters, sk: bytes, message: bytes, draw: Callable[[int], bytes]) -> bytes:
    """Algorithm 15."""
    kgseed, hpub = sk[: p.seed_bytes], sk[-p.hpub_bytes :]
    big_f, big_g = bits_of(sk[p.seed_bytes : -p.hpub_bytes]).reshape(2, p.n)
    f, g = regenerate_fg(p, kgseed)
    digest, a = shake(message + hpub, 64), 0
    while True:
        salt = shake(digest + kgseed + a.to_bytes(4, "little") + draw(p.seed_bytes), p.seed_bytes)
        h0, h1 = bits_of(shake(digest + salt, p.n // 4)).reshape(2, p.n)
        t = np.append(multiply(h0, f) + multiply(h1, big_f), multiply(h0, g) + multiply(h1, big_g))
        seed = digest + kgseed + (a + 1).to_bytes(4, "little") + draw(SAMPLER_RANDOM_BYTES)
        x = sampler_sign(p, shake_x4(seed, 20 * p.n), t % 2)
        a += 2
        if x @ x > p.bound:
            continue
        w1 = multiply(f, x[p.n :]) - multiply(g, x[: p.n])
        if signature := encode_signature(p, salt, (h1 - (w1 if sym_break(w1) else -w1)) // 2):
            return signature


@cache
def reversed_bits(n: int) -> Poly:
    return np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)])


@cache
def delta() -> Poly:
    """Real and imaginary parts, as columns for a layer's blocks."""
    roots = 2**31 * np.exp(1j * np.pi * reversed_bits(1024) / 1024)
    return np.rint([roots.real, roots.imag]).astype(np.int64)[:, :, None]


def wrapped(a: Poly) -> Poly:
    return a.astype(np.int32).astype(np.int64)


def fft(a: Poly) -> Poly:
    """Algorithm 16."""
    for m in 2 ** np.arange(1, len(a).bit_length() - 1):
        e_re, e_im = delta()[:, m : m + m // 2]
        x1, (x2_re, x2_im) = np.moveaxis(a.reshape(2, m // 2, 2, -1), 2, 0)
        t = np.array([x2_re * e_re - x2_im * e_im, x2_re * e_im + x2_im * e_re])
        a = np.stack([(2**31 * x1 + t) >> 32, (2**31 * x1 - t) >> 32], axis=2).ravel()
    return a


def inverse_fft(a: Poly) -> Poly:
    """Algorithm 17, on 32-bit words."""
    for m in 2 ** np.arange(1, len(a).bit_length() - 1)[::-1]:
        e_re, e_im = delta()[:, m : m + m // 2]
        x1, x2 = np.moveaxis(a.reshape(2, m // 2, 2, -1), 2, 0)
        t_re, t_im = wrapped(x1 - x2)
        turned = np.array([t_re * e_re + t_im * e_im, t_im * e_re - t_re * e_im])
        a = np.stack([wrapped(x1 + x2) >> 1, turned >> 32], axis=2).ravel()
    return a


def fft_quotient(q01: Poly, w1: Poly, v: Poly) -> Poly | None:
    """The first loop of algorithm 18."""
    (a, b), (c, d) = q01.reshape(2, -1), w1.reshape(2, -1)
    x = np.array([a * c - b * d, a * d + b * c])
    if (v <= 0).any() or (np.abs(x) >= v * 2**32).any():
        return None
    return wrapped(np.sign(x) * (np.abs(x) // v)).ravel()


def rebuild_s0(p: Parameters, q00: Poly, q01: Poly, w1: Poly, h0: Poly) -> Poly | None:
    """Algorithm 18, which gives w0."""
    c_w1, c_q00, c_q01 = (1 << 29 - x for x in (1 + p.code_s1[1], p.code_00[1], p.code_01[1]))
    c_s0 = 2 * c_w1 * c_q01 // (p.n * c_q00)
    v = 2 * c_q00 * q00[0] // p.n + fft(c_q00 * np.append(0, q00[1:]))[: p.n // 2]
    if q00[0] < 0 or (y := fft_quotient(fft(c_q01 * q01), fft(c_w1 * w1), v)) is None:
        return None
    z = (c_s0 * h0 + inverse_fft(y) + c_s0) // (2 * c_s0)
    return h0 - 2 * z if -(2**p.high_s0) <= z.min() and z.max() < 2**p.high_s0 else None


@cache
def powers(n: int, prime: int) -> Poly:
    """Of the root of order 2n that the least quadratic non-residue gives."""
    base = next(x for x in range(2, prime) if pow(x, prime // 2, prime) != 1)
    return np.array([pow(base, prime // (2 * n) * i, prime) for i in range(n)])


def ntt(a: Poly, prime: int) -> Poly:
    """Entry i is a(psi^(2i + 1)): a twist, and then a cyclic transform by decimation in time."""
    n, psi = len(a), powers(len(a), prime)
    table: Poly = (a * psi % prime)[None, :]
    while len(table) < n:
        even, odd = np.hsplit(table, 2)
        odd = odd * psi[:: n // len(table), None]
        table = np.vstack([even + odd, even - odd]) % prime
    return np.ravel(table)


def inverses(a: Poly, prime: int) -> Poly:
    result = np.ones_like(a)
    for bit in f"{prime - 2:b}":
        result = result * result % prime * (a if bit == "1" else 1) % prime
    return result


def poly_qnorm(q00: Poly, q01: Poly, w0: Poly, w1: Poly, prime: int) -> int | None:
    """Algorithm 19. The adjoint has the same values in reverse order."""
    q00, q01, w0, w1 = (ntt(a, prime) for a in (q00, q01, w0, w1))
    if not q00.all():
        return None
    d = w1 * inverses(q00, prime) % prime
    e = (w0 + d * q01) % prime
    return int(((q00 * e % prime * e[::-1] + d * w1[::-1]) % prime).sum() % prime)


def rejection(p: Parameters, pk: bytes, message: bytes, signature: bytes) -> str | None:
    """Algorithm 20: the step that rejects, if any."""
    if (s1 := decode_signature(p, signature)) is None:
        return "DecodeSignature"
    if (key := decode_public(p, pk)) is None:
        return "DecodePublic"
    h0, h1 = hash_message(p, pk, message, signature[: p.seed_bytes])
    if not sym_break(w1 := h1 - 2 * s1):
        return "sym-break"
    if (w0 := rebuild_s0(p, *key, w1, h0)) is None:
        return "RebuildS0"
    r1, r2 = (poly_qnorm(*key, w0, w1, prime) for prime in PRIMES)
    if r1 is None or r1 != r2 or r1 % p.n:
        return "PolyQnorm"
    return "the bound" if r1 // p.n > p.bound else None
