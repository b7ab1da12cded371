"""The parts of FIPS 204 that the checks need, by their definitions. Numbers are its algorithms'."""

from dataclasses import dataclass, replace
from functools import cache
from hashlib import shake_128, shake_256

import numpy as np

N = 256
Q = 8380417
ZETA = 1753
SEED_BYTES = 32
MU_BYTES = 64
MAX_CONTEXT_BYTES = 255


@dataclass(frozen=True)
class Parameters:
    name: str
    rows: int  # k
    columns: int  # l
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    c_tilde_bytes: int
    fips: bool = True

    @property
    def z_bound(self) -> int:
        return self.gamma1 - self.tau * self.eta

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def s_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def w1_values(self) -> int:
        return (Q - 1) // (2 * self.gamma2)

    @property
    def tr_bytes(self) -> int:
        return 64 if self.fips else 32

    @property
    def s_span(self) -> slice:
        """Where s1 and s2 are in a secret key."""
        start = 2 * SEED_BYTES + self.tr_bytes
        return slice(start, start + 32 * self.s_bits * (self.rows + self.columns))

    @property
    def public_key_bytes(self) -> int:
        return SEED_BYTES + 32 * 10 * self.rows

    @property
    def secret_key_bytes(self) -> int:
        return int(self.s_span.stop) + 32 * 13 * self.rows

    @property
    def signature_bytes(self) -> int:
        return self.c_tilde_bytes + 32 * self.z_bits * self.columns + self.omega + self.rows


ML_DSA = {
    2: Parameters("ml-dsa-44", 4, 4, 2, 39, 2**17, (Q - 1) // 88, 80, 32),
    3: Parameters("ml-dsa-65", 6, 5, 4, 49, 2**19, (Q - 1) // 32, 55, 48),
    5: Parameters("ml-dsa-87", 8, 7, 2, 60, 2**19, (Q - 1) // 32, 75, 64),
}
ROUND_3 = [
    replace(p, name=f"dilithium{level}", c_tilde_bytes=32, fips=False)
    for level, p in ML_DSA.items()
]
PARAMETERS = {p.name: p for p in (*ML_DSA.values(), *ROUND_3)}


@cache
def powers(sign: int) -> np.ndarray:
    """Entry (i, j) is the j-th power of the i-th point of evaluation, or of its inverse."""
    of_zeta = np.array([pow(ZETA, e, Q) for e in range(2 * N)])
    exponents = [2 * int(f"{i:08b}"[::-1], 2) + 1 for i in range(N)]
    return np.array(of_zeta[sign * np.outer(exponents, range(N)) % (2 * N)])


def ntt(a: np.ndarray) -> np.ndarray:
    return np.array(a % Q @ powers(1).T % Q)


def intt(a: np.ndarray) -> np.ndarray:
    return np.array(a % Q @ powers(-1) % Q * pow(N, -1, Q) % Q)


def pack(values: np.ndarray, bits: int) -> bytes:
    spread = values.reshape(-1, 1) >> np.arange(bits) & 1
    return np.packbits(spread, bitorder="little").tobytes()


def unpack(data: bytes, bits: int) -> np.ndarray:
    spread = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return np.array(spread.reshape(-1, bits) @ 2 ** np.arange(bits))


def candidates(rho: bytes, row: int, column: int) -> np.ndarray:
    """Far more than algorithm 30 ever looks at."""
    octets = np.frombuffer(shake_128(rho + bytes([column, row])).digest(3 * 336), np.uint8)
    return np.array(octets.reshape(-1, 3) @ [1, 2**8, 2**16] % 2**23)


def expand_a(p: Parameters, rho: bytes) -> np.ndarray:
    """Algorithm 32."""
    streams = (candidates(rho, r, s) for r in range(p.rows) for s in range(p.columns))
    return np.array([z[z < Q][:N] for z in streams]).reshape(p.rows, p.columns, N)


def expand_mask(p: Parameters, seed: bytes, kappa: int) -> np.ndarray:
    """Algorithm 34."""
    nonces = (((kappa + r) % 2**16).to_bytes(2, "little") for r in range(p.columns))
    stream = b"".join(shake_256(seed + nonce).digest(32 * p.z_bits) for nonce in nonces)
    return np.array(p.gamma1 - unpack(stream, p.z_bits))


def use_hint(p: Parameters, h: np.ndarray, r: np.ndarray) -> np.ndarray:
    """Algorithms 36 and 40."""
    r0 = p.gamma2 - (p.gamma2 - r) % (2 * p.gamma2)
    wraps = r - r0 == Q - 1
    r1, r0 = np.where(wraps, 0, (r - r0) // (2 * p.gamma2)), r0 - wraps
    return np.array((r1 + h * np.where(r0 > 0, 1, -1)) % p.w1_values)


def formatted(p: Parameters, message: bytes, context: bytes = b"") -> bytes:
    """M' of algorithm 2."""
    return bytes([0, len(context)]) + context + message if p.fips else message


def compute_mu(p: Parameters, pk: bytes, m_prime: bytes) -> bytes:
    return shake_256(shake_256(pk).digest(p.tr_bytes) + m_prime).digest(MU_BYTES)
