"""Falcon's known answers: built in, and from the public files."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document, Record
from pqcycles.errors import InputError
from pqcycles.harness import Implementation
from pqcycles.oracles import Case
from pqcycles.oracles.falcon import kernels, model
from pqcycles.oracles.falcon.model import NONCE_BYTES, PARAMETERS, Parameters

Check = Callable[[Implementation, Tally], None]

TAPE = bytes(range(88))


def draws_as_the_authors(impl: Implementation) -> bool:
    """Only then do equal random bytes give equal signatures."""
    return impl.supports("sampler-replay", kernels.doubles([0, 0, 0.6]))


def check_signing(
    p: Parameters, impl: Implementation, pk: bytes | None, sk: bytes, message: bytes, tally: Tally
) -> None:
    own_pk = model.public_key_of(p, sk)
    if pk is not None:
        tally.expect(own_pk == pk, "the secret key does not belong to the public key")
    for op in impl.signers:
        signature = impl.try_sign(sk, message, TAPE, op)
        if signature is None or own_pk is None:
            tally.expect(False, f"{op} refuses the secret key")
            continue
        valid = model.short_vector(p, own_pk, message, signature) is not None
        tally.expect(valid and impl.verify(own_pk, message, signature), f"{op} signs wrongly")


def check_verifying(
    impl: Implementation, pk: bytes, message: bytes, signature: bytes, tally: Tally
) -> None:
    tally.expect(impl.verify(pk, message, signature), "verify rejects the known signature")
    tally.expect(not impl.verify(pk, message + b"!", signature), "verify accepts another message")


def nist_case(p: Parameters, record: Record) -> Check:
    """`seed` is of no use: the specification does not fix how keys follow from it."""
    pk, sk = (record.hex(name) or None if name in record else None for name in ("pk", "sk"))
    stated = record.sized("msg", "mlen") if "msg" in record else None
    sm = (
        record.sized("sm", "smlen")
        if record.fields.get("sm") or record.fields.get("smlen")
        else b""
    )
    if sk is None and (pk is None or not sm):
        raise InputError(f"{record.where}: this record has neither 'sk', nor 'pk' and 'sm'")

    def check(impl: Implementation, tally: Tally) -> None:
        if sm:
            message, signature = model.open_envelope(p, sm)
            if stated is not None:
                tally.expect(message == stated, "'sm' does not hold 'msg'")
            key = pk or model.public_key_of(p, sk or b"") or b""
            check_verifying(impl, key, message, signature, tally)
        if sk is not None:
            check_signing(p, impl, pk, sk, stated or b"", tally)

    return check


def key_of(p: Parameters, record: Record, big_f: str = "F") -> bytes:
    polys = [record.integers(name) for name in ("f", "g", big_f)]
    if any(len(poly) != p.n or max(map(abs, poly)) > 127 for poly in polys):
        raise InputError(f"{record.where}: f, g and F must have {p.n} small coefficients each")
    return model.encode_secret_key(p, *polys)


def signing_case(p: Parameters, record: Record) -> Check:
    sk, message, signature = key_of(p, record), record.hex("msg"), record.hex("sig")
    nonce, seed = record.hex("nonce"), record.hex("prng_seed")
    s2 = record.integers("s2") if "s2" in record else None
    if (len(nonce), len(seed)) != (NONCE_BYTES, kernels.SEED_BYTES):
        raise InputError(f"{record.where}: 'nonce' or 'prng_seed' has the wrong length")

    def check(impl: Implementation, tally: Tally) -> None:
        check_verifying(impl, model.public_key_of(p, sk) or b"", message, signature, tally)
        check_signing(p, impl, None, sk, message, tally)
        if s2 is not None:
            decoded = model.decode_signature(p, signature)
            tally.expect(decoded is not None and decoded.tolist() == s2, "'sig' does not hold 's2'")
        if draws_as_the_authors(impl):
            made = impl.run("seeded-sign", sk + nonce + seed + message)
            tally.expect(made == signature, "signing from this seed gives another signature")

    return check


def sampler_case(
    p: Parameters, where: str, mu: float, inverse: float, octets: bytes, z: int
) -> Check:
    if not (abs(mu) < 2**30 and 1 / model.SIGMA_MAX <= inverse <= 1 / p.sigma_min):
        raise InputError(f"{where}: the centre or the width is outside Falcon's range")
    if not 11 <= len(octets) <= 250:
        raise InputError(f"{where}: expected 11 to 250 random bytes, not {len(octets)}")
    attempts = model.split_attempts(p, mu, inverse, octets)
    values = [int.from_bytes(attempt[:9]) for attempt in attempts]

    def check(impl: Implementation, tally: Tally) -> None:
        if "base-sampler" not in impl.kernels:
            return
        output = impl.run("base-sampler", kernels.base_sampler_input(values))
        z0 = np.frombuffer(output, "<i4")[: len(values)].tolist()
        tally.expect(z0 == list(map(model.base_sample, values)), "base-sampler is wrong")
        last = z0[-1] + 1 if attempts[-1][9] & 1 else -z0[-1]
        tally.expect(mu // 1 + last == z, f"the last attempt does not lead to {z}")
        if draws_as_the_authors(impl):
            # Twice, for both samples of a leaf. The second is right only if the first used all.
            stream = b"".join(attempt[8::-1] + attempt[9:] for attempt in attempts) * 2
            output = impl.run("sampler-replay", kernels.doubles([mu, mu, inverse]) + stream)
            tally.expect(output == kernels.doubles([z, z]), f"sampler-z does not give {z}")

    return check


def json_case(p: Parameters, record: Record) -> Check:
    if "octets" not in record:
        return signing_case(p, record)
    mu, inverse = record.hex_float("mu"), record.hex_float("isigma")
    return sampler_case(p, record.where, mu, inverse, record.hex("octets"), record.integer("z"))


def trace_cases(p: Parameters, document: Document) -> list[tuple[str, Check]]:
    """The submission's test-vector-sampler files: one signature's inputs, then SamplerZ's calls."""
    head, *calls = document.text.split("SamplerZ:")
    assignment = re.compile(r"^\s*([\w/ ]+?) *= *(.*)$", re.MULTILINE)
    inputs = Record(str(document.path), dict(assignment.findall(head)))
    sk, nonce, message = key_of(p, inputs), inputs.hex("nonce"), inputs.hex("data")
    point = kernels.shorts(np.array(inputs.integers("hashed message"), float))

    def check_inputs(impl: Implementation, tally: Tally) -> None:
        if "hash-to-point" in impl.kernels:
            tally.expect(
                impl.run("hash-to-point", nonce + message) == point, "hash-to-point is wrong"
            )
        check_signing(p, impl, None, sk, message, tally)

    found: list[tuple[str, Check]] = [(inputs.where, check_inputs)]
    for number, call in enumerate(calls):
        drawn = re.findall(r"(?:u = |random byte: )0x(\w+)", call)
        fields = dict(assignment.findall(call)) | {"octets": "".join(drawn)}
        if result := re.search(r"Accepted, ret = (\S+)", call):
            fields["ret"] = result[1]
        record = Record(f"{document.path}, call {number}", fields)
        leaf = record.hex_float("mu"), record.hex_float("1/sigma")
        check = sampler_case(p, record.where, *leaf, record.hex("octets"), record.integer("ret"))
        found.append((record.where, check))
    return found


def parameters_of(document: Document, record: Record) -> Parameters | None:
    """By the file's title, or else by the size of a key."""
    if named := re.search(r"falcon\D*(512|1024)", document.title, re.IGNORECASE):
        return PARAMETERS[f"falcon-{named[1]}"]
    sizes = {len(record.hex(name)) for name in ("pk", "sk") if name in record}
    fitting = (p for p in PARAMETERS.values() if sizes & {p.public_key_bytes, p.secret_key_bytes})
    return next(fitting, None)


def cases(document: Document) -> list[Case]:
    sets = [parameters_of(document, record) for record in document.records]
    if (usual := next(filter(None, sets), None)) is None:
        return []
    if "SamplerZ:" in document.text:
        return [Case(usual.name, *case) for case in trace_cases(usual, document)]
    read = nist_case if document.json is None else json_case
    return [
        Case((p or usual).name, record.where, read(p or usual, record))
        for p, record in zip(sets, document.records, strict=True)
    ]


def check_built_in(p: Parameters, impl: Implementation, tally: Tally) -> None:
    known = json.loads(Path(__file__).with_name("known_answers.json").read_bytes())[p.name]
    pk, sk, signature = (bytes.fromhex(known[name]) for name in ("pk", "sk", "signature"))
    message = known["message"].encode()
    check_verifying(impl, pk, message, signature, tally)
    check_signing(p, impl, pk, sk, message, tally)
    if draws_as_the_authors(impl):
        for op in ("sign", "sign-tree"):
            made = impl.sign(sk, message, TAPE, op)
            tally.expect(made == signature, f"{op} does not give the known signature")
    for mu, sigma, octets, z in known["sampler"]:
        sampler_case(p, "built in", mu, 1 / sigma, bytes.fromhex(octets), z)(impl, tally)
