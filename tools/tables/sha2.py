"""SHA-2's constants, by sections 4.2 and 5.3 of FIPS 180-4."""

from tools.tables.c_source import array

PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]


def root_fraction(number: int, degree: int, bits: int) -> int:
    """The first bits of the fractional part of a root."""
    root = 0
    for bit in reversed(range(bits + 8)):
        if (root | 1 << bit) ** degree <= number << (degree * bits):
            root |= 1 << bit
    return root % (1 << bits)


def table(name: str, bits: int, degree: int, count: int) -> str:
    values = (f"0x{root_fraction(prime, degree, bits):0{bits // 4}x}" for prime in PRIMES[:count])
    return array(f"uint{bits}_t {name}[{count}]", values)


def headers() -> dict[str, list[str]]:
    return {
        "common/sha2/sha2_constants.h": [
            "#include <stdint.h>",
            table("SHA256_INITIAL", 32, 2, 8),
            table("SHA256_K", 32, 3, 64),
            table("SHA512_INITIAL", 64, 2, 8),
            table("SHA512_K", 64, 3, 80),
        ]
    }
