"""Hawk against its published digests and against the model of its specification."""

import dataclasses
import hashlib
import io
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqcycles import catalog
from pqcycles.build.recipes import variant_recipe
from pqcycles.checks import nist
from pqcycles.checks.signatures import flipped
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import read_document
from pqcycles.errors import InputError
from pqcycles.oracles.hawk import ORACLE, kernels, keys, model, signatures
from support import CPU_LACKS, HOST, ROOT

# Of PQCsignKAT_184.rsp and PQCsignKAT_360.rsp, from the README of mjosaarinen/lil-hawk-py.
FILE_DIGESTS = {
    512: "9ce26b957bf9995c8f07b8bf25831a61a8bd415901e713c66e4e2c768c505f83",
    1024: "a9331558b5ac22322c2163293327481d983f3e783f86a86d9a703fb3f6d0c5e8",
}

# For each of those files' records, how many good candidates the authors' solver gave up on, as
# a hexadecimal digit.
GIVEN_UP = {
    512: "1010000000 0100010000 0100000000 0000000010 1000000000 "
    "0020000010 0000000000 0000000000 0000100000 0000100010",
    1024: "0006000001 0131001000 3202110412 0210001001 0000010000 "
    "0001010031 000030113b 0100000001 0000000000 0010001010",
}

# Found by search: a tape for keygen, and a message whose first signature is too long to encode.
RESTARTS = {512: (bytes([72]), b"22447"), 1024: (bytes([28]), b"35398")}


@pytest.fixture(scope="module", params=list(model.PARAMETERS))
def p(request):
    return model.PARAMETERS[request.param]


@pytest.fixture(scope="module", params=list(catalog.modules()["hawk"].variants))
def impl(request, lab, p):
    if reason := HOST.obstacle(catalog.modules()["hawk"].variants[request.param]):
        pytest.skip(f"{CPU_LACKS}: {reason}")
    recipe = variant_recipe(catalog.schemes()[p.name], request.param, lab.toolchain)
    with lab.running(lab.build([recipe])[0]) as running:
        yield running


@pytest.fixture(scope="module")
def key(impl):
    return impl.keygen(b"a key")


def test_every_variant_passes_the_public_files(cli, vectors):
    rows = cli.rows("check", "--vectors", vectors / "hawk")
    assert {row["scheme"] for row in rows} == set(model.PARAMETERS)
    assert all((row["passed"], row["failed"]) == (80, 0) for row in rows)


def test_all_hundred_records_have_the_published_digest(p, impl):
    inputs, text = nist.NistGenerator(bytes(range(48))), f"# Hawk-{p.n}\n\n"
    for count, given_up in enumerate(GIVEN_UP[p.n].replace(" ", "")):
        seed, message = inputs.draw(48), inputs.draw(33 * (count + 1))
        generator, drawn, used = nist.NistGenerator(seed), [], 0
        for _ in range(int(given_up, 16) + 1):
            drawn += [generator.draw(p.seed_bytes) for _ in range(used + 150 - len(drawn))]
            pk, sk = impl.keygen(b"".join(drawn[used:]))
            used = drawn.index(sk[: p.seed_bytes]) + 1
        tape = nist.Draws((p.seed_bytes,) * used, (p.seed_bytes, 40) * 3).tapes(seed)[1]
        sm = message + impl.sign(sk, message, tape)
        text += nist.record_text(count, seed, message, pk, sk, sm) + "\n"
    assert hashlib.sha256(text.encode()).hexdigest() == FILE_DIGESTS[p.n]


def test_the_model_reproduces_the_public_signatures(p, vectors):
    records = read_document(vectors / "hawk" / f"hawk{p.n}-KAT.rsp").records
    assert len(records) == 10
    for record in records:
        pk, sk, message, sm = map(record.hex, ("pk", "sk", "msg", "sm"))
        generator = nist.NistGenerator(record.hex("seed"))
        while generator.draw(p.seed_bytes) != sk[: p.seed_bytes]:
            pass
        assert message + model.sign(p, sk, message, generator.draw) == sm
        assert model.rejection(p, pk, message, sm[len(message) :]) is None


@pytest.mark.parametrize("length", [0, 1, 71, 72, 103, 104, 135, 136, 137, 4096, 2**20])
def test_signatures_are_the_models(p, impl, key, length):
    (pk, sk), chance = key, np.random.default_rng(length)
    message, tape = chance.bytes(length), chance.bytes(800)
    signature = impl.sign(sk, message, tape)
    assert signature == model.sign(p, sk, message, io.BytesIO(tape).read)
    assert model.rejection(p, pk, message, signature) is None
    assert impl.verify(pk, message, signature)
    assert not impl.verify(pk, message + b"\0", signature)


def test_signing_restarts_as_the_model_does(p, impl):
    for_keygen, message = RESTARTS[p.n]
    sk, tape = impl.keygen(for_keygen)[1], io.BytesIO(bytes(800))
    assert impl.sign(sk, message, tape.getvalue()) == model.sign(p, sk, message, tape.read)
    assert tape.tell() == 2 * (p.seed_bytes + model.SAMPLER_RANDOM_BYTES)


def test_new_keys_meet_every_condition(p, impl):
    for i in range(20):
        assert keys.defect(p, *impl.keygen(bytes([i]))) is None


def test_the_key_check_notices_damage(p, impl, key):
    pk, sk = key
    assert "kgseed" in keys.defect(p, pk, flipped(sk, 0))
    assert "hpub" in keys.defect(p, pk, flipped(sk, 8 * p.seed_bytes))
    q00, q01 = model.decode_public(p, pk)
    assert "q01" in keys.defect(p, model.encode_public(p, q00, q01 + kernels.constant(p, 1)), sk)


def test_each_crafted_input_fails_for_its_own_reason(p):
    cases = list(signatures.crafted(p))
    found = {c.what: model.rejection(p, c.pk, c.message, c.signature) for c in cases}
    assert found == {case.what: case.rejection for case in cases}


def test_verdicts_on_hostile_keys_are_the_models(p, impl):
    """Keys near enough to a scalar for a short w1 to be close to valid."""
    chance, steps = np.random.default_rng(5), set()
    for _ in range(120):
        q00 = kernels.constant(p, chance.choice([1, 1, 2, 3]))
        q00[chance.integers(1, p.n // 2)] = chance.choice([0, 0, 0, 1])
        q01 = np.roll(kernels.constant(p, chance.integers(2 ** chance.integers(13))), 7)
        pk, salt = model.encode_public(p, q00, q01), chance.bytes(p.seed_bytes)
        s1 = np.rint(chance.normal(0, chance.uniform(0.5, 2.5), p.n)).astype(int)
        signature = model.encode_signature(p, salt, s1)
        steps.add(step := model.rejection(p, pk, b"", signature))
        assert impl.verify(pk, b"", signature) == (step is None)
    assert steps == {None, "sym-break", "RebuildS0", "PolyQnorm", "the bound"}


@settings(max_examples=60)
@given(data=st.data())
def test_public_keys_have_one_encoding(p, impl, key, data):
    bits = data.draw(st.sets(st.integers(0, 8 * p.public_key_bytes - 1), max_size=3))
    pk = key[0]
    for bit in bits:
        pk = flipped(pk, bit)
    decoded = impl.run("decode-public", pk)
    assert decoded == kernels.decode_public(p).expected(pk)
    assert set(decoded) == {255} or impl.run("encode-public", decoded) == pk


def test_signatures_have_the_specified_distribution(p, impl, key):
    tally = Tally()
    signatures.check_distribution(p, impl, *key, np.random.default_rng(2), tally)
    assert tally.failures == [] and tally.passed >= 16


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("(v ^ negative) - negative", "v + 0 * negative", "correlation"),
        ("& 0x7FFF;", "% 0x7C00;", "at parity"),
    ],
)
def test_a_wrong_signer_that_verifies_is_caught(lab, tmp_path, right, wrong, complaint):
    p = model.PARAMETERS["hawk-512"]
    source = shutil.copytree(ROOT / "impls" / "hawk", tmp_path / "hawk") / "ref" / "sampler_ref.c"
    assert source.read_text().count(right) == 1
    source.write_text(source.read_text().replace(right, wrong))
    family = catalog.read_module(tmp_path / "hawk" / "module.toml", catalog.modules())
    scheme = catalog.Scheme(p.name, family, family.manifest.schemes[p.name])
    exact, statistical = Tally(), Tally()
    with lab.running(lab.build([variant_recipe(scheme, "ref", lab.toolchain)])[0]) as impl:
        pk, sk = impl.keygen(b"")
        assert impl.verify(pk, b"", impl.sign(sk, b"", b""))
        signatures.check_exact(p, impl, sk, b"", bytes(800), exact)
        signatures.check_distribution(p, impl, pk, sk, np.random.default_rng(3), statistical)
    assert exact.failures
    assert any(complaint in failure for failure in statistical.failures)


def test_outside_code_has_the_message_first(p, impl):
    scheme, holding = catalog.schemes()[p.name], dataclasses.replace(impl, holds_message=True)
    assert ORACLE.attach(scheme, holding, b"message", b"signature") == b"messagesignature"
    assert ORACLE.detach(scheme, holding, b"message", b"messagesignature") == b"signature"


@pytest.mark.parametrize(
    ("field", "complaint"),
    [("seed", "not drawn"), ("msg", "'msg'"), ("pk", "rejects"), ("sk", "pair"), ("sm", "'msg'")],
)
def test_a_changed_record_fails(p, impl, vectors, field, complaint):
    document = read_document(vectors / "hawk" / f"hawk{p.n}-KAT.rsp")
    record, tally = document.records[0], Tally()
    record.fields[field] = flipped(record.hex(field), 3).hex()
    ORACLE.cases(document)[0].check(impl, tally)
    assert complaint in tally.cause


def test_files_are_told_by_their_contents(vectors, tmp_path):
    text = (vectors / "hawk" / "hawk1024-KAT.rsp").read_text()
    file = tmp_path / "hawk512.rsp"
    file.write_text(text[text.index("count") :])
    assert [case.scheme for case in ORACLE.cases(read_document(file))] == ["hawk-1024"] * 10
    file.write_text(text[: text.index("\nsk = ") + 26])
    with pytest.raises(InputError, match="line 3: 'sk' has 10 bytes, not 360"):
        ORACLE.cases(read_document(file))
    others = [f for f in vectors.rglob("*.rsp") if f.parent.name != "hawk"]
    assert others and not any(ORACLE.cases(read_document(other)) for other in others)
