"""NIST's .rsp files and ACVP's JSON, for SPHINCS+ 3.1 and SLH-DSA."""

import hashlib
import re
from collections.abc import Callable

from pqcycles.checks import nist
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document, Record
from pqcycles.errors import InputError
from pqcycles.harness import Implementation
from pqcycles.oracles import Case
from pqcycles.oracles.sphincs import model
from pqcycles.oracles.sphincs.kernels import has_probes, probe_sign, probe_verify
from pqcycles.oracles.sphincs.model import PARAMETERS, Parameters
from pqcycles.oracles.sphincs.signatures import draws

Check = Callable[[Implementation, Tally], None]

FAMILY = re.compile(r"sphincs|slh.?dsa", re.IGNORECASE)
SET = re.compile(
    r"(sphincs|slh.?dsa).*?(sha2|shake).*?((?:128|192|256)[sf])(?!.*robust)", re.IGNORECASE
)
RECORDS_TRIED = 3

# HashSLH-DSA's functions, in the order of their identifiers under 2.16.840.1.101.3.4.2.
PRE_HASHES = {
    "SHA2-256": "sha256",
    "SHA2-384": "sha384",
    "SHA2-512": "sha512",
    "SHA2-224": "sha224",
    "SHA2-512/224": "sha512_224",
    "SHA2-512/256": "sha512_256",
    "SHA3-224": "sha3_224",
    "SHA3-256": "sha3_256",
    "SHA3-384": "sha3_384",
    "SHA3-512": "sha3_512",
    "SHAKE-128": "shake_128",
    "SHAKE-256": "shake_256",
}


def named(text: str) -> Parameters | None:
    if not (found := SET.search(text.lower())):
        return None
    return PARAMETERS[f"{'sphincs' if found[1] == 'sphincs' else 'slh-dsa'}-{found[2]}-{found[3]}"]


def fixed(record: Record, name: str, size: int) -> bytes:
    if len(data := record.hex(name)) != size:
        raise InputError(f"{record.where}: '{name}' has {len(data)} bytes, not {size}")
    return data


def has_our_keys(record: Record) -> bool:
    """By the text alone, since another family's file is not ours to complain about."""
    pk, sk, sm, message = (record.fields.get(name, "") for name in ("pk", "sk", "sm", "msg"))
    return any(
        len(pk) == 4 * p.n
        and (sk[4 * p.n :] == pk or len(sm) - len(message) == 2 * p.signature_bytes)
        for p in PARAMETERS.values()
    )


def by_content(record: Record) -> Parameters | None:
    """The set under which the signature verifies. Keys alone are the same in both versions."""
    pk = record.hex("pk")
    sized = [p for p in PARAMETERS.values() if len(pk) == 2 * p.n]
    if record.fields.get("sm"):
        message, sm = record.sized("msg", "mlen"), record.sized("sm", "smlen")
        signature = sm[: len(sm) - len(message)]
        return next((p for p in sized if model.verify(p, pk, message, signature)), None)
    seeds = fixed(record, "sk", 2 * len(pk))[: 3 * len(pk) // 2]
    quickest = sorted((p for p in sized if not p.prefixed), key=lambda p: p.hp)
    return next((p for p in quickest if model.keygen(p, seeds)[0] == pk), None)


def nist_cases(document: Document) -> list[Case]:
    first = document.records[:RECORDS_TRIED]
    if not first or not (FAMILY.search(document.title) or any(map(has_our_keys, first))):
        return []
    p = (
        named(document.title)
        or next(filter(None, map(by_content, first)), None)
        or named(document.path.name)
    )
    if p is None:
        raise InputError(
            f"{first[0].where}: this fits no set of SLH-DSA or of SPHINCS+ 3.1 simple. "
            "Is it damaged, of an earlier round, or for the robust or Haraka sets?"
        )
    return [Case(p.name, r.where, nist.record_check(r, draws(p))) for r in document.records]


def message_and_context(record: Record) -> tuple[bytes, bytes | None]:
    """No context means the internal interface, which also serves a pre-hashed message."""
    message = record.hex("message")
    if "messageLength" in record and record.integer("messageLength") != 8 * len(message):
        raise InputError(f"{record.where}: 'message' does not have the length in 'messageLength'")
    if (
        record.fields.get("signatureInterface", "external" if "context" in record else "")
        != "external"
    ):
        return message, None
    context = record.hex("context") if "context" in record else b""
    if record.fields.get("preHash") != "preHash":
        return message, context
    if (name := str(record.fields.get("hashAlg"))) not in PRE_HASHES or len(context) > 255:
        raise InputError(f"{record.where}: 'hashAlg' is unknown, or 'context' is too long")
    length = {"SHAKE-128": [32], "SHAKE-256": [64]}.get(name, [])
    digest = hashlib.new(PRE_HASHES[name], message).digest(*length)
    oid = bytes.fromhex("06096086480165030402") + bytes([list(PRE_HASHES).index(name) + 1])
    return bytes([1, len(context)]) + context + oid + digest, None


def check_key_signs(
    p: Parameters, impl: Implementation, sk: bytes, message: bytes, tally: Tally
) -> None:
    """What outside code can do with a case that needs a seed, a context or an internal call."""
    made = impl.try_sign(sk, message, b"")
    tally.expect(made and model.verify(p, sk[2 * p.n :], message, made), "it cannot sign with 'sk'")


def keygen_check(p: Parameters, record: Record) -> Check:
    seeds = b"".join(fixed(record, name, p.n) for name in ("skSeed", "skPrf", "pkSeed"))
    keys = fixed(record, "pk", 2 * p.n), fixed(record, "sk", 4 * p.n)

    def check(impl: Implementation, tally: Tally) -> None:
        if impl.keygen(seeds) == keys:
            tally.passed += 1
        elif impl.foreign:
            check_key_signs(p, impl, keys[1], seeds, tally)
        else:
            tally.failures.append("these seeds give other keys")

    return check


def signing_check(p: Parameters, record: Record) -> Check:
    sk, signature = fixed(record, "sk", 4 * p.n), fixed(record, "signature", p.signature_bytes)
    hedged = (
        record.fields.get("additionalRandomness") or record.fields.get("deterministic") is False
    )
    addrnd = fixed(record, "additionalRandomness", p.n) if hedged else b""
    message, context = message_and_context(record)

    def check(impl: Implementation, tally: Tally) -> None:
        if not has_probes(impl):
            check_key_signs(p, impl, sk, message, tally)
            return
        made = probe_sign(impl, sk, message, context, addrnd)
        tally.expect(made == signature, "sign does not give the known signature")
        accepted = probe_verify(impl, sk[2 * p.n :], message, context, signature)
        tally.expect(accepted, "verify rejects the known signature")

    return check


def verifying_check(p: Parameters, record: Record) -> Check:
    pk, signature = fixed(record, "pk", 2 * p.n), record.hex("signature")
    message, context = message_and_context(record)
    if not isinstance(valid := record.fields.get("testPassed"), bool):
        raise InputError(f"{record.where}: 'testPassed' is not true or false")
    reason = record.fields.get("reason", "no reason is given")
    complaint = "verify rejects a valid signature" if valid else f"verify accepts it: {reason}"

    def check(impl: Implementation, tally: Tally) -> None:
        if has_probes(impl):
            tally.expect(probe_verify(impl, pk, message, context, signature) == valid, complaint)
        elif len(signature) == p.signature_bytes:
            # Outside code uses the empty context, under which no other signature is valid.
            wanted = valid and context == b""
            problem = complaint if context == b"" else "verify ignores the context's prefix"
            tally.expect(impl.verify(pk, message, signature) == wanted, problem)

    return check


def acvp_case(record: Record) -> Case:
    if (p := named(str(record.fields.get("parameterSet")))) is None:
        raise InputError(f"{record.where}: 'parameterSet' is not a set of SLH-DSA")
    readers = {"keyGen": keygen_check, "sigGen": signing_check, "sigVer": verifying_check}
    if (read := readers.get(str(record.fields.get("mode")))) is None:
        raise InputError(f"{record.where}: 'mode' is not one of {', '.join(readers)}")
    return Case(p.name, record.where, read(p, record))


def cases(document: Document) -> list[Case]:
    if document.json is None:
        return nist_cases(document)
    sets = (str(record.fields.get("parameterSet")) for record in document.records)
    if not any(map(FAMILY.search, [document.title, *sets])):
        return []
    return [acvp_case(record) for record in document.records]
