"""Hawk's known answers. The specification leaves open which solvable candidates a key generator
gives up on, so a record's keys are remade from the kgseed that was accepted."""

import re
from collections.abc import Callable

from pqcycles.checks import nist
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document, Record
from pqcycles.errors import InputError
from pqcycles.harness import Implementation
from pqcycles.oracles import Case
from pqcycles.oracles.hawk import keys, model
from pqcycles.oracles.hawk.model import PARAMETERS, SETS, Parameters

MOST_KEY_DRAWS = 2000
MOST_SIGNING_ATTEMPTS = 8

# The draws that key generation took in NIST's record 0, and the record's SHA-256. These digests are
# not published: they are of the files that hawk-sign/dev ac3a98c makes, whose whole digests are.
FIRST_RECORDS = {
    "hawk-512": (48, "5e8f86fd24e1117741199cf2b79f90eafc4d142c1e603f9908dbbcc2ad6cc26a"),
    "hawk-1024": (22, "13791b17d048fc141f29357700cec2edcf0a68535aea57b80edc3599868945b8"),
}


def replay(
    p: Parameters, impl: Implementation, seed: bytes, key_draws: int, message: bytes
) -> tuple[bytes, bytes, bytes]:
    """The keys from the last of these draws, and the signature from those that follow."""
    attempt = (p.seed_bytes, model.SAMPLER_RANDOM_BYTES)
    draws = nist.Draws((p.seed_bytes,) * key_draws, attempt * MOST_SIGNING_ATTEMPTS)
    for_keygen, for_signing = draws.tapes(seed)
    pk, sk = impl.keygen(for_keygen[-p.seed_bytes :])
    return pk, sk, impl.sign(sk, message, for_signing)


def check_first_record(p: Parameters, impl: Implementation, tally: Tally) -> None:
    key_draws, sha256 = FIRST_RECORDS[p.name]
    seed, message = nist.first_inputs()
    pk, sk, signature = replay(p, impl, seed, key_draws, message)
    found = nist.record_digest(seed, message, pk, sk, message + signature)
    tally.expect(found == sha256, "NIST's record 0 does not have its known digest")
    tally.expect(impl.verify(pk, message, signature), "verify rejects NIST's record 0")


def draws_until(seed: bytes, kgseed: bytes) -> int | None:
    generator = nist.NistGenerator(seed)
    counts = range(1, MOST_KEY_DRAWS + 1)
    return next((count for count in counts if generator.draw(len(kgseed)) == kgseed), None)


def nist_case(p: Parameters, record: Record) -> Callable[[Implementation, Tally], None]:
    """Each record is used for the fields that it has. `seed` is of use only with `sk`."""
    seed, pk, sk = (record.hex(name) if name in record else b"" for name in ("seed", "pk", "sk"))
    stated = record.sized("msg", "mlen") if "msg" in record else None
    signed = record.fields.get("sm") or record.fields.get("smlen")
    sm = record.sized("sm", "smlen") if signed else b""
    sizes = {"seed": nist.SEED_BYTES, "pk": p.public_key_bytes, "sk": p.secret_key_bytes}
    for (name, size), value in zip(sizes.items(), (seed, pk, sk), strict=True):
        if len(value) not in (0, size):
            raise InputError(f"{record.where}: '{name}' has {len(value)} bytes, not {size}")
    if not pk or not (sm or sk):
        raise InputError(f"{record.where}: this record needs 'pk', and 'sm' or 'sk'")
    message, signature = sm[: -p.signature_bytes] if sm else stated or b"", sm[-p.signature_bytes :]
    kgseed = sk[: p.seed_bytes]

    def check(impl: Implementation, tally: Tally) -> None:
        if sm:
            tally.expect(stated in (None, message), "'sm' does not hold 'msg'")
            tally.expect(impl.verify(pk, message, signature), "verify rejects the known signature")
            accepted = impl.verify(pk, message + b"!", signature)
            tally.expect(not accepted, "verify accepts another message")
        if not sk:
            return
        tally.expect_none(keys.defect(p, pk, sk), "'pk' and 'sk' are no key pair")
        fresh = impl.try_sign(sk, message, seed)
        valid = fresh and model.rejection(p, pk, message, fresh) is None
        tally.expect(valid, "it cannot sign with 'sk'")
        if impl.foreign:
            return
        tally.expect(impl.keygen(kgseed) == (pk, sk), "this kgseed gives other keys")
        if seed:
            key_draws = draws_until(seed, kgseed)
            tally.expect(key_draws, "the kgseed of 'sk' is not drawn from 'seed'")
            if key_draws and sm:
                made = replay(p, impl, seed, key_draws, message)[2]
                tally.expect(made == signature, "this seed gives another signature")

    return check


def parameters_of(document: Document, record: Record) -> Parameters | None:
    """By the file's title, or else by the sizes of the keys."""
    if named := re.search(r"hawk\D*(512|1024)", document.title, re.IGNORECASE):
        return PARAMETERS[f"hawk-{named[1]}"]
    sizes = {name: len(str(record.fields[name])) // 2 for name in ("pk", "sk") if name in record}
    for p in SETS:
        if sizes and sizes.items() <= {("pk", p.public_key_bytes), ("sk", p.secret_key_bytes)}:
            return p
    return None


def cases(document: Document) -> list[Case]:
    sets = [parameters_of(document, record) for record in document.records]
    if (usual := next(filter(None, sets), None)) is None:
        return []
    return [
        Case((p or usual).name, record.where, nist_case(p or usual, record))
        for p, record in zip(sets, document.records, strict=True)
    ]
