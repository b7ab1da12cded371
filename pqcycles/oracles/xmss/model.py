"""XMSS as RFC 8391 writes it, with the key derivation of NIST SP 800-208."""

import hashlib
import struct
from dataclasses import dataclass

N = 32
CHAINS = 67
LAST = 15
OTS, L_TREE, HASH_TREE = range(3)
F, H, H_MSG, PRF, PRF_KEYGEN = range(5)

# OID, index, SK_SEED, SK_PRF, root and SEED. What follows is each implementation's own.
KEY_HEAD = struct.Struct(">II32s32s32s32s")

Address = tuple[int, int, int, int]  # words 3 to 6


@dataclass(frozen=True)
class Parameters:
    height: int
    oid: int

    @property
    def name(self) -> str:
        return f"xmss-sha2-{self.height}-256"

    @property
    def signature_bytes(self) -> int:
        return 4 + N * (1 + CHAINS + self.height)


PARAMETERS = {p.name: p for p in (Parameters(10, 1), Parameters(16, 2))}


def split(data: bytes) -> list[bytes]:
    return [data[i : i + N] for i in range(0, len(data), N)]


def keyed(domain: int, key: bytes, message: bytes) -> bytes:
    return hashlib.sha256(domain.to_bytes(N) + key + message).digest()


def encode(at: Address, key_and_mask: int) -> bytes:
    return struct.pack(">12x5I", *at, key_and_mask)


def masked_hash(domain: int, data: bytes, seed: bytes, at: Address) -> bytes:
    key, *masks = (keyed(PRF, seed, encode(at, i)) for i in range(1 + len(data) // N))
    masked = int.from_bytes(data) ^ int.from_bytes(b"".join(masks))
    return keyed(domain, key, masked.to_bytes(len(data)))


def chain(node: bytes, start: int, end: int, seed: bytes, leaf: int, number: int) -> bytes:
    for step in range(start, end):
        node = masked_hash(F, node, seed, (OTS, leaf, number, step))
    return node


def positions(r: bytes, root: bytes, index: int, message: bytes) -> list[int]:
    digits = keyed(H_MSG, r + root + index.to_bytes(N), message).hex()
    checksum = sum(LAST - int(digit, 16) for digit in digits)
    return [int(digit, 16) for digit in f"{digits}{checksum:03x}"]


def root_from(signature: bytes, message: bytes, root: bytes, seed: bytes) -> bytes:
    """Algorithm 13, for any index."""
    index, (r, *parts) = int.from_bytes(signature[:4]), split(signature[4:])
    starts = positions(r, root, index, message)
    nodes = [chain(parts[i], starts[i], LAST, seed, index, i) for i in range(CHAINS)]
    height = 0
    while len(nodes) > 1:
        parents = [
            masked_hash(H, nodes[2 * i] + nodes[2 * i + 1], seed, (L_TREE, index, height, i))
            for i in range(len(nodes) // 2)
        ]
        nodes, height = parents + nodes[2 * len(parents) :], height + 1
    node = nodes[0]
    for height, sibling in enumerate(parts[CHAINS:]):
        pair = sibling + node if index >> height & 1 else node + sibling
        node = masked_hash(H, pair, seed, (HASH_TREE, 0, height, index >> height + 1))
    return node


def verify(p: Parameters, pk: bytes, message: bytes, signature: bytes) -> bool:
    if (len(pk), len(signature)) != (4 + 2 * N, p.signature_bytes):
        return False
    root, seed = split(pk[4:])
    in_range = int.from_bytes(pk[:4]) == p.oid and int.from_bytes(signature[:4]) < 2**p.height
    return in_range and root_from(signature, message, root, seed) == root


def sign(key: bytes, message: bytes, path: bytes) -> bytes:
    """Algorithm 12, given the authentication path."""
    _, index, sk_seed, sk_prf, root, seed = KEY_HEAD.unpack_from(key)
    r = keyed(PRF, sk_prf, index.to_bytes(N))
    nodes = (
        chain(
            keyed(PRF_KEYGEN, sk_seed, seed + encode((OTS, index, i, 0), 0)), 0, end, seed, index, i
        )
        for i, end in enumerate(positions(r, root, index, message))
    )
    return b"".join([index.to_bytes(4), r, *nodes, path])


def lone_leaf(p: Parameters, index: int, seeds: bytes, path: bytes) -> tuple[bytes, bytes]:
    """A public key and the head of a secret key, for a tree in which only this leaf is real."""
    sk_seed, sk_prf, seed = split(seeds)
    rootless = KEY_HEAD.pack(p.oid, index, sk_seed, sk_prf, bytes(N), seed)
    root = root_from(sign(rootless, b"", path), b"", bytes(N), seed)
    head = KEY_HEAD.pack(p.oid, index, sk_seed, sk_prf, root, seed)
    return p.oid.to_bytes(4) + root + seed, head
