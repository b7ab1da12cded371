"""What every signature scheme must do."""

from collections.abc import Iterator

from numpy.random import Generator

from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation

TAPE_BYTES = 256
MESSAGE_LENGTHS = (0, 1, 59, 96, 5000)
FLIPS = 24


def flipped(data: bytes, bit: int) -> bytes:
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def with_flips(data: bytes, chance: Generator) -> Iterator[tuple[str, bytes]]:
    """One bit changed in the first byte, in the last, and at random places."""
    bits = 8 * len(data)
    for bit in {0, bits - 1, *map(int, chance.integers(bits, size=FLIPS))}:
        yield f"bit {bit} flipped", flipped(data, bit)


def with_wrong_lengths(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Trailing zeros are left alone, since a scheme may allow padding."""
    yield "no bytes", b""
    yield "half of its bytes", data[: len(data) // 2]
    yield "a byte missing", data.rstrip(b"\0")[:-1]
    yield "a byte added", data + b"\1"


def check_forgeries(
    impl: Implementation,
    pk: bytes,
    message: bytes,
    signature: bytes,
    chance: Generator,
    tally: Tally,
) -> None:
    for how, altered in [*with_flips(message, chance), *with_wrong_lengths(message)]:
        tally.expect(
            not impl.verify(pk, altered, signature), f"verify accepts a message with {how}"
        )
    for how, altered in [*with_flips(signature, chance), *with_wrong_lengths(signature)]:
        tally.expect(
            not impl.verify(pk, message, altered), f"verify accepts a signature with {how}"
        )
    for how, altered in with_flips(pk, chance):
        accepted = impl.verify(altered, message, signature)
        tally.expect(not accepted, f"verify accepts a public key with {how}")


def check_signatures(impl: Implementation, chance: Generator, tally: Tally) -> None:
    pk, sk = impl.keygen(chance.bytes(TAPE_BYTES))
    other_pk, _ = impl.keygen(chance.bytes(TAPE_BYTES))
    for op in impl.signers:
        for length in MESSAGE_LENGTHS:
            message = chance.bytes(length)
            signature = impl.sign(sk, message, chance.bytes(TAPE_BYTES), op)
            what = f"the signature that {op} made for {length} bytes"
            tally.expect(impl.verify(pk, message, signature), f"verify rejects {what}")
            if length == 59:
                check_forgeries(impl, pk, message, signature, chance, tally)
                accepted = impl.verify(other_pk, message, signature)
                tally.expect(not accepted, f"verify accepts {what} under another key")


def check_exchange(
    impl: Implementation, reference: Implementation, chance: Generator, tally: Tally
) -> None:
    """Keys and signatures pass between the two in every combination."""
    parties = {"this variant": impl, "ref": reference}
    for owner, generator in parties.items():
        pk, sk = generator.keygen(chance.bytes(TAPE_BYTES))
        for signer_name, signer in parties.items():
            message = chance.bytes(59)
            signature = signer.try_sign(sk, message, chance.bytes(TAPE_BYTES))
            tally.expect(signature, f"{signer_name} cannot sign with a key of {owner}")
            for verifier_name, verifier in parties.items():
                tally.expect(
                    signature and verifier.verify(pk, message, signature),
                    f"{verifier_name} rejects a signature of {signer_name} with a key of {owner}",
                )
