"""SLH-DSA as FIPS 205 writes it, with switches for the two differences of SPHINCS+ 3.1."""

import hashlib
import hmac
import struct
from dataclasses import dataclass
from typing import NamedTuple

W = 16
WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF = range(7)

# Table 2: n, h, d, a, k and m.
SETS = {
    "128s": (16, 63, 7, 12, 14, 30),
    "128f": (16, 66, 22, 6, 33, 34),
    "192s": (24, 63, 7, 14, 17, 39),
    "192f": (24, 66, 22, 8, 33, 42),
    "256s": (32, 64, 8, 14, 22, 47),
    "256f": (32, 68, 17, 9, 35, 49),
}


@dataclass(frozen=True)
class Parameters:
    name: str
    sha2: bool
    prefixed: bool  # the message follows its context
    high_bit_first: bool  # in FORS indices
    n: int
    h: int
    d: int
    a: int
    k: int
    m: int

    @property
    def hp(self) -> int:
        return self.h // self.d

    @property
    def chains(self) -> int:
        return 2 * self.n + 3

    @property
    def signature_bytes(self) -> int:
        return (1 + self.k * (1 + self.a) + self.h + self.d * self.chains) * self.n

    @property
    def wide_hash(self) -> str:
        return "sha256" if self.n == 16 else "sha512"


PARAMETERS = {
    (name := f"{family}-{function}-{size}"): Parameters(name, function == "sha2", fips, fips, *row)
    for family, fips in (("sphincs", False), ("slh-dsa", True))
    for function in ("sha2", "shake")
    for size, row in SETS.items()
}


class Address(NamedTuple):
    layer: int
    tree: int
    type: int
    key_pair: int
    word_2: int = 0  # the chain, or the height
    word_3: int = 0  # the position in a chain, or the index in a level

    def full(self) -> bytes:
        return struct.pack(">I4xQ4I", *self)

    def compressed(self) -> bytes:
        return struct.pack(">BQB3I", *self)


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[i : i + size] for i in range(0, len(data), size)]


def wots_digits(message: bytes) -> list[int]:
    digits = [int(digit, W) for digit in message.hex()]
    return digits + [int(digit, W) for digit in f"{sum(W - 1 - d for d in digits):03x}"]


@dataclass(frozen=True)
class Trees:
    """The functions under one key. `at` gives a layer, a tree and a key pair."""

    p: Parameters
    pk_seed: bytes
    sk_seed: bytes = b""

    def thash(self, adrs: Address, data: bytes) -> bytes:
        """F, H, T and PRF: section 11."""
        n = self.p.n
        if not self.p.sha2:
            return hashlib.shake_256(self.pk_seed + adrs.full() + data).digest(n)
        function, block = (hashlib.sha256, 64) if n in (16, len(data)) else (hashlib.sha512, 128)
        return function(self.pk_seed.ljust(block, b"\0") + adrs.compressed() + data).digest()[:n]

    def chain(self, x: bytes, start: int, end: int, at: Address, i: int) -> bytes:
        for j in range(start, end):
            x = self.thash(Address(at.layer, at.tree, WOTS_HASH, at.key_pair, i, j), x)
        return x

    def wots_sign(self, digits: list[int], at: Address) -> bytes:
        secrets = (
            self.thash(at._replace(type=WOTS_PRF, word_2=i), self.sk_seed)
            for i in range(self.p.chains)
        )
        return b"".join(self.chain(sk, 0, digits[i], at, i) for i, sk in enumerate(secrets))

    def wots_pk(self, sig: bytes, digits: list[int], at: Address) -> bytes:
        ends = (self.chain(x, digits[i], W - 1, at, i) for i, x in enumerate(pieces(sig, self.p.n)))
        return self.thash(at._replace(type=WOTS_PK), b"".join(ends))

    def xmss_node(self, i: int, z: int, at: Address) -> bytes:
        if z == 0:
            zeros, leaf = [0] * self.p.chains, at._replace(key_pair=i)
            return self.wots_pk(self.wots_sign(zeros, leaf), zeros, leaf)
        children = self.xmss_node(2 * i, z - 1, at) + self.xmss_node(2 * i + 1, z - 1, at)
        return self.thash(Address(at.layer, at.tree, TREE, 0, z, i), children)

    def climb(self, node: bytes, index: int, path: bytes, inner: Address) -> bytes:
        for z, sibling in enumerate(pieces(path, self.p.n), 1):
            pair = sibling + node if index % 2 else node + sibling
            index //= 2
            node = self.thash(inner._replace(word_2=z, word_3=index), pair)
        return node

    def xmss_sign(self, message: bytes, at: Address) -> bytes:
        path = (self.xmss_node(at.key_pair >> j ^ 1, j, at) for j in range(self.p.hp))
        return self.wots_sign(wots_digits(message), at) + b"".join(path)

    def xmss_pk(self, sig: bytes, message: bytes, at: Address) -> bytes:
        split = self.p.chains * self.p.n
        leaf = self.wots_pk(sig[:split], wots_digits(message), at)
        return self.climb(leaf, at.key_pair, sig[split:], at._replace(type=TREE, key_pair=0))

    def fors_secret(self, i: int, at: Address) -> bytes:
        return self.thash(at._replace(type=FORS_PRF, word_3=i), self.sk_seed)

    def fors_node(self, i: int, z: int, at: Address) -> bytes:
        below = (
            self.fors_node(2 * i, z - 1, at) + self.fors_node(2 * i + 1, z - 1, at)
            if z > 0
            else self.fors_secret(i, at)
        )
        return self.thash(at._replace(type=FORS_TREE, word_2=z, word_3=i), below)

    def fors_sign(self, leaves: list[int], at: Address) -> bytes:
        return b"".join(
            self.fors_secret(leaf, at)
            + b"".join(self.fors_node(leaf >> j ^ 1, j, at) for j in range(self.p.a))
            for leaf in leaves
        )

    def fors_pk(self, sig: bytes, leaves: list[int], at: Address) -> bytes:
        n, inner = self.p.n, at._replace(type=FORS_TREE)
        roots = (
            self.climb(self.thash(inner._replace(word_3=leaf), part[:n]), leaf, part[n:], inner)
            for leaf, part in zip(leaves, pieces(sig, (1 + self.p.a) * n), strict=True)
        )
        return self.thash(at._replace(type=FORS_ROOTS), b"".join(roots))


def prf_msg(p: Parameters, sk_prf: bytes, opt_rand: bytes, message: bytes) -> bytes:
    if p.sha2:
        return hmac.digest(sk_prf, opt_rand + message, p.wide_hash)[: p.n]
    return hashlib.shake_256(sk_prf + opt_rand + message).digest(p.n)


def h_msg(p: Parameters, r: bytes, pk: bytes, message: bytes) -> bytes:
    if not p.sha2:
        return hashlib.shake_256(r + pk + message).digest(p.m)
    seed = r + pk[: p.n] + hashlib.new(p.wide_hash, r + pk + message).digest()
    return b"".join(hashlib.new(p.wide_hash, seed + i.to_bytes(4)).digest() for i in (0, 1))[: p.m]


def selection(p: Parameters, digest: bytes) -> tuple[list[int], list[Address]]:
    """The leaves of FORS, numbered through, and the key pair in each layer."""
    md_end = -(-p.k * p.a // 8)
    tree_end = md_end + -(-(p.h - p.hp) // 8)
    md = int.from_bytes(digest[:md_end], "big" if p.high_bit_first else "little")
    shifts = (8 * md_end - (i + 1) * p.a if p.high_bit_first else i * p.a for i in range(p.k))
    leaves = [i * 2**p.a + (md >> shift) % 2**p.a for i, shift in enumerate(shifts)]
    tree = int.from_bytes(digest[md_end:tree_end]) % 2 ** (p.h - p.hp)
    index = tree * 2**p.hp + int.from_bytes(digest[tree_end:]) % 2**p.hp
    places = (divmod(index >> layer * p.hp, 2**p.hp) for layer in range(p.d))
    return leaves, [Address(layer, tree, 0, pair) for layer, (tree, pair) in enumerate(places)]


def keygen(p: Parameters, seeds: bytes) -> tuple[bytes, bytes]:
    sk_seed, _, pk_seed = pieces(seeds, p.n)
    root = Trees(p, pk_seed, sk_seed).xmss_node(0, p.hp, Address(p.d - 1, 0, 0, 0))
    return pk_seed + root, seeds + root


def with_context(p: Parameters, message: bytes, context: bytes = b"") -> bytes:
    return bytes([0, len(context)]) + context + message if p.prefixed else message


def sign_internal(p: Parameters, sk: bytes, message: bytes, addrnd: bytes = b"") -> bytes:
    sk_seed, sk_prf, pk_seed, root = pieces(sk, p.n)
    r = prf_msg(p, sk_prf, addrnd or pk_seed, message)
    leaves, layers = selection(p, h_msg(p, r, pk_seed + root, message))
    trees = Trees(p, pk_seed, sk_seed)
    parts = [r, trees.fors_sign(leaves, layers[0])]
    node = trees.fors_pk(parts[-1], leaves, layers[0])
    for at in layers:
        parts.append(trees.xmss_sign(node, at))
        node = trees.xmss_pk(parts[-1], node, at)
    return b"".join(parts)


def verify_internal(p: Parameters, pk: bytes, message: bytes, sig: bytes) -> bool:
    if len(sig) != p.signature_bytes:
        return False
    leaves, layers = selection(p, h_msg(p, sig[: p.n], pk, message))
    trees, split = Trees(p, pk[: p.n]), (1 + p.k * (1 + p.a)) * p.n
    node = trees.fors_pk(sig[p.n : split], leaves, layers[0])
    for at, part in zip(layers, pieces(sig[split:], (p.chains + p.hp) * p.n), strict=True):
        node = trees.xmss_pk(part, node, at)
    return node == pk[p.n :]


def verify(p: Parameters, pk: bytes, message: bytes, sig: bytes) -> bool:
    """With an empty context."""
    return verify_internal(p, pk, with_context(p, message), sig)
