"""Whether a key pair is one that algorithm 13 may give."""

from fractions import Fraction

import numpy as np

from pqcycles.oracles.hawk import model
from pqcycles.oracles.hawk.model import Parameters, Poly, adjoint, multiply


def quotient(a: Poly, b: Poly) -> Poly:
    twist = np.exp(1j * np.pi * np.arange(len(a)) / len(a))
    with np.errstate(all="ignore"):
        ratio = np.fft.ifft(np.fft.fft(a * twist) / np.fft.fft(b * twist)) / twist
    return np.nan_to_num(ratio.real)


def basis(p: Parameters, sk: bytes, q00: Poly, q01: Poly) -> Poly:
    """f, g, F and G. The NTRU equation gives F q00 = f q01 - g* and G q00 = g q01 + f*."""
    f, g = model.regenerate_fg(p, sk[: p.seed_bytes])
    multiples = multiply(f, q01) - adjoint(g), multiply(g, q01) + adjoint(f)
    solution = np.rint([quotient(a, q00) for a in multiples]).clip(-128, 128)
    return np.array([f, g, *solution], np.int64)


def defect(p: Parameters, pk: bytes, sk: bytes) -> str | None:
    if len(sk) != p.secret_key_bytes or (key := model.decode_public(p, pk)) is None:
        return "a key is malformed"
    q00, q01 = key
    f, g, big_f, big_g = rows = basis(p, sk, q00, q01)
    one = np.append(1, np.zeros(p.n - 1))

    def gram(i: int, j: int) -> Poly:
        total: Poly = np.sum([multiply(rows[i + k], adjoint(rows[j + k])) for k in (0, 1)], axis=0)
        return total

    conditions = {
        "q00 is not that of kgseed": np.array_equal(q00, gram(0, 0)),
        "f or g is even": f.sum() % 2 and g.sum() % 2,
        "(f, g) is too short": q00[0] > 2 * p.n * Fraction(p.sigma_krsec) ** 2,
        "q00 has no inverse": all(model.ntt(q00, prime).all() for prime in model.PRIMES),
        # The authors' code decides this one in fixed point.
        "1/q00 is too large": quotient(one, q00)[0] * p.inverse_beta_0 < 1.0001,
        "the NTRU equation fails": np.array_equal(multiply(f, big_g) - multiply(g, big_f), one),
        "q01 is not that of the basis": np.array_equal(q01, gram(2, 0)),
        "F or G is too large": np.abs(rows).max() <= 127,
        "q11 is too large": np.abs(gram(2, 2)[1:]).max() < 2**p.high_11,
        "the secret key has other F, G or hpub": sk[p.seed_bytes :]
        == model.bytes_of(rows[2:] % 2) + model.shake(pk, p.hpub_bytes),
    }
    return next((problem for problem, holds in conditions.items() if not holds), None)
