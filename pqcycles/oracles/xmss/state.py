"""What a stateful signer must do, and the ends of the index's range."""

from numpy.random import Generator

from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles.xmss import model
from pqcycles.oracles.xmss.model import KEY_HEAD, N, Parameters


def check_walk(
    p: Parameters, impl: Implementation, count: int, chance: Generator, tally: Tally
) -> bytes:
    """The first signatures of a key, by the model. Returns the key as they leave it."""
    pk, sk = impl.some_key(b"")
    for index in range(count):
        message = chance.bytes(index % 200)
        signature, moved = impl.sign_on(sk, message, b"")
        if signature is None or not model.verify(p, pk, message, signature):
            tally.expect(False, f"signature number {index} of a key is not valid")
            break
        stated = int.from_bytes(signature[:4])
        tally.expect(stated == index, f"signature number {index} of a key has index {stated}")
        if not impl.foreign:
            exact = signature == model.sign(sk, message, signature[-p.height * N :])
            tally.expect(exact, f"the signature at index {index} does not follow from the seeds")
        sk = moved
    return sk


def check_range(p: Parameters, impl: Implementation, chance: Generator, tally: Tally) -> None:
    """With keys made up around one leaf, so that no tree is computed."""
    last = 2**p.height - 1
    for index in (0, last // 3, last, last + 1, 2**32 - 1):
        path = chance.bytes(p.height * N)
        pk, head = model.lone_leaf(p, index, chance.bytes(3 * N), path)
        signature = model.sign(head, b"m", path)
        if index <= last:
            tally.expect(impl.verify(pk, b"m", signature), f"verify rejects index {index}")
        if impl.foreign:
            continue
        sk = (head + path).ljust(impl.secret_key_bytes, b"\0")
        made, moved = impl.sign_on(sk, b"m", b"")
        if index > last:
            tally.expect(not impl.verify(pk, b"m", signature), f"verify accepts index {index}")
            tally.expect((made, moved) == (None, sk), f"sign takes a key at index {index}")
            continue
        tally.expect(made == signature, f"sign is wrong at index {index}")
        other = (p.oid ^ 3).to_bytes(4)
        tally.expect(not impl.verify(other + pk[4:], b"m", signature), "verify ignores the OID")
        tally.expect(impl.try_sign(other + sk[4:], b"m", b"") is None, "sign ignores the OID")
        if index == last:
            tally.expect(impl.try_sign(moved, b"m", b"") is None, "an exhausted key signs")
            secrets = KEY_HEAD.unpack_from(moved)[2:4]
            tally.expect(secrets == (bytes(N),) * 2, "an exhausted key keeps its secrets")
