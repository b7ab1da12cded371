"""The built-in checks of whole signatures. A slow set signs once."""

import json
from dataclasses import replace
from pathlib import Path

from numpy.random import Generator

from pqcycles.checks import nist
from pqcycles.checks.signatures import TAPE_BYTES, flipped
from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles.sphincs import model
from pqcycles.oracles.sphincs.kernels import probe_sign, probe_verify
from pqcycles.oracles.sphincs.model import Parameters

Signed = tuple[bytes, bytes, bytes]  # the public key, the message and the signature


def draws(p: Parameters) -> nist.Draws:
    return nist.Draws(keygen=(3 * p.n,), sign=(p.n,))


def check_first_record(p: Parameters, impl: Implementation, tally: Tally) -> Signed:
    sources = json.loads(Path(__file__).with_name("digests.json").read_bytes())
    known = next(source["sha256"][p.name] for source in sources if p.name in source["sha256"])
    seed, message = nist.first_inputs()
    pk, sk, signature = nist.replay(impl, draws(p), seed, message)
    found = nist.record_digest(seed, message, pk, sk, signature + message)
    tally.expect(found == known, "NIST's record 0 does not have its known digest")
    return pk, message, signature


def fresh_signature(impl: Implementation, chance: Generator) -> Signed:
    pk, sk = impl.keygen(chance.bytes(TAPE_BYTES))
    message = chance.bytes(59)
    return pk, message, impl.sign(sk, message, chance.bytes(TAPE_BYTES))


def check_parts(p: Parameters, impl: Implementation, signed: Signed, tally: Tally) -> None:
    """Every part of a signature must matter, up to its last bit."""
    pk, message, signature = signed
    tally.expect(model.verify(p, *signed), "a signature is not valid by the specification")
    tally.expect(impl.verify(*signed), "verify rejects a valid signature")
    fors_end = 1 + p.k * (1 + p.a)
    nodes = {"R": 0, "the last FORS secret": fors_end - 1 - p.a, "the last FORS path": fors_end - 1}
    for layer in (0, p.d - 1):
        path = fors_end + layer * (p.chains + p.hp) + p.chains
        nodes[f"the checksum of layer {layer}"] = path - 1
        nodes[f"the path of layer {layer}"] = path + p.hp - 1
    for part, node in nodes.items():
        forged = flipped(signature, 8 * p.n * (node + 1) - 1)
        tally.expect(not impl.verify(pk, message, forged), f"verify ignores a change to {part}")
    if not impl.foreign:
        for what, forged in {"a zero": b"\0", "a node": signature[-p.n :]}.items():
            accepted = impl.verify(pk, message, signature + forged)
            tally.expect(not accepted, f"verify accepts a signature with {what} added")


def check_false_root(p: Parameters, impl: Implementation, chance: Generator, tally: Tally) -> None:
    """Signing never checks PK.root, so this signature fails only in the last comparison."""
    pk, sk = (flipped(key, 8 * len(key) - 1) for key in impl.keygen(chance.bytes(TAPE_BYTES)))
    accepted = impl.verify(pk, b"", impl.sign(sk, b"", chance.bytes(p.n)))
    tally.expect(not accepted, "verify ignores the last bit of the root")


def check_contexts(
    p: Parameters, impl: Implementation, signed: Signed, slow: bool, chance: Generator, tally: Tally
) -> None:
    pk, message, signature = signed
    whole, longest = model.with_context(p, message), 255 if p.prefixed else 0
    tally.expect(probe_verify(impl, pk, whole, None, signature), "M' is not as specified")
    moved = probe_verify(impl, pk, message[1:], message[:1], signature)
    tally.expect(not moved, "verify takes the start of a message as its context")
    made = probe_sign(impl, chance.bytes(4 * p.n), message, bytes(longest + 1))
    tally.expect(not made, f"sign takes a context of {longest + 1} bytes")
    if slow or not p.prefixed:
        return
    pk, sk = impl.keygen(chance.bytes(TAPE_BYTES))
    context = chance.bytes(256)
    made = probe_sign(impl, sk, message, context[:255])
    whole = model.with_context(p, message, context[:255])
    tally.expect(model.verify_internal(p, pk, whole, made), "signing with a context is wrong")
    tally.expect(probe_verify(impl, pk, message, context[:255], made), "verify rejects a context")
    r = model.prf_msg(p, sk[p.n : 2 * p.n], pk[: p.n], whole)
    tally.expect(made[: p.n] == r, "deterministic signing does not use PK.seed")
    # If the length wrapped round to 0, this M' would be that of the long context.
    wrapped = probe_verify(impl, pk, message, context, probe_sign(impl, sk, context + message, b""))
    tally.expect(not wrapped, "verify takes a context of 256 bytes")


def other_version(p: Parameters, impl: Implementation, chance: Generator) -> str | None:
    signed = fresh_signature(impl, chance)
    order = (
        "it reads FORS indices from the least significant bit, as SPHINCS+ 3.1 does"
        if p.high_bit_first
        else "it reads FORS indices from the most significant bit, as FIPS 205 does"
    )
    prefix = (
        "it puts no context before the message"
        if p.prefixed
        else "it puts FIPS 205's context before the message"
    )
    guesses = [
        (None, p),
        (prefix, replace(p, prefixed=not p.prefixed)),
        (order, replace(p, high_bit_first=not p.high_bit_first)),
        (
            f"{order}; {prefix}",
            replace(p, prefixed=not p.prefixed, high_bit_first=not p.high_bit_first),
        ),
        (f"it hashes with {'SHAKE' if p.sha2 else 'SHA-2'}", replace(p, sha2=not p.sha2)),
    ]
    return next((how for how, guess in guesses if model.verify(guess, *signed)), None)
