"""What every signature scheme must do."""

from collections.abc import Iterator

from numpy.random import Generator

from pqcycles.build.recipes import Recipe
from pqcycles.checks.tally import Tally
from pqcycles.errors import CodeError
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
    valid: tuple[bytes, bytes, bytes],
    recipe: Recipe,
    chance: Generator,
    tally: Tally,
) -> None:
    """Outside code need not survive wrong lengths, and an unknown format may have unused bits."""
    for index, what in enumerate(("public key", "message", "signature")):
        changes = list(with_flips(valid[index], chance))
        if what == "message" or (what == "signature" and not recipe.foreign):
            changes += with_wrong_lengths(valid[index])
        forged = {how: (*valid[:index], x, *valid[index + 1 :]) for how, x in changes}
        if what == "message" and impl.holds_message:
            pk, message, signed = valid
            forged = {
                how: (pk, x, signed.replace(message, x))
                for how, x in changes
                if len(x) == len(message)
            }
        accepted = [how for how, parts in forged.items() if impl.verify(*parts)]
        if recipe.own_format and what != "message" and len(accepted) < len(changes) / 4:
            accepted = []
        tally.passed += len(forged) - len(accepted)
        tally.failures += [f"verify accepts a forgery: a {what} with {how}" for how in accepted]


def check_signatures(impl: Implementation, recipe: Recipe, chance: Generator, tally: Tally) -> None:
    """A slow scheme makes one key, or one signature, where others make several."""
    slow = recipe.scheme.manifest.slow
    pk, sk = impl.some_key(chance.bytes(TAPE_BYTES))
    other_pk = None if slow else impl.keygen(chance.bytes(TAPE_BYTES))[0]
    for op in impl.signers:
        for length in [59] if "sign" in slow else MESSAGE_LENGTHS:
            message = chance.bytes(length)
            signature, sk = impl.sign_on(sk, message, chance.bytes(TAPE_BYTES), op)
            if signature is None:
                raise CodeError(f"{op} failed with a valid key")
            what = f"the signature that {op} made for {length} bytes"
            tally.expect(impl.verify(pk, message, signature), f"a bug: verify rejects {what}")
            if length == 59:
                check_forgeries(impl, (pk, message, signature), recipe, chance, tally)
            if length == 59 and other_pk is not None:
                accepted = impl.verify(other_pk, message, signature)
                tally.expect(not accepted, f"verify accepts {what} under another key")
