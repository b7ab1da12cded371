"""Dilithium 3.1 and ML-DSA against independent answers."""

import copy
import json
import os
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
from dilithium_py import dilithium, ml_dsa
from hypothesis import given, settings
from hypothesis import strategies as st

from pqcycles import catalog
from pqcycles.build.compiling import object_name
from pqcycles.build.recipes import variant_recipe
from pqcycles.checks.runner import run_built_in, run_cases
from pqcycles.checks.vectors import read_document
from pqcycles.errors import InputError
from pqcycles.oracles.dilithium import ORACLE, calls, encodings, model
from pqcycles.oracles.dilithium.calls import Interface, Message
from support import CPU_LACKS, HOST, run_c_test

FAMILY = catalog.modules()["dilithium"]
PEERS = {
    "dilithium2": dilithium.Dilithium2,
    "dilithium3": dilithium.Dilithium3,
    "dilithium5": dilithium.Dilithium5,
    "ml-dsa-44": ml_dsa.ML_DSA_44,
    "ml-dsa-65": ml_dsa.ML_DSA_65,
    "ml-dsa-87": ml_dsa.ML_DSA_87,
}
ML_DSA = list(PEERS)[3:]


@pytest.fixture(scope="module")
def build_of(lab):
    def build(name, variant):
        if reason := HOST.obstacle(FAMILY.variants[variant]):
            pytest.skip(f"{CPU_LACKS}: {reason}")
        return lab.build([variant_recipe(catalog.schemes()[name], variant, lab.toolchain)])[0]

    return build


@pytest.fixture(scope="module", params=list(FAMILY.variants))
def variant(request):
    return request.param


@pytest.fixture
def start(lab, build_of):
    with ExitStack() as stack:
        yield lambda name, variant="ref": stack.enter_context(lab.running(build_of(name, variant)))


def peer_drawing(name, tape):
    peer = copy.copy(PEERS[name])
    peer.random_bytes = lambda size: tape[:size]
    return peer


def case_check(folder, lab, build, **fields):
    file = folder / "case.json"
    group = {"parameterSet": "ML-DSA-44", "tests": [fields]}
    file.write_text(json.dumps({"testGroups": [group]}))
    return run_cases(lab, build, ORACLE.cases(read_document(file)))


def test_every_case_of_every_public_file(lab, build_of, variant, vectors):
    files = [*(vectors / "dilithium").iterdir(), *(vectors / "ml-dsa").iterdir()]
    assert len(files) >= 16
    cases = {name: [] for name in PEERS}
    for document in map(read_document, files):
        found = ORACLE.cases(document)
        assert len(found) == len(document.records) > 0
        for case in found:
            cases[case.scheme].append(case)
    for name, own in cases.items():
        tally = run_cases(lab, build_of(name, variant), own)
        assert tally.failures == []
        assert tally.passed >= len(own) >= 10


def test_files_are_told_by_their_contents(vectors, tmp_path):
    untitled = (vectors / "ml-dsa" / "ML-DSA-65.rsp").read_text().split("\n", 1)[1]
    (file := tmp_path / "Dilithium2.rsp").write_text(untitled)
    assert {case.scheme for case in ORACLE.cases(read_document(file))} == {"ml-dsa-65"}
    for other in (vectors / "falcon").iterdir():
        assert ORACLE.cases(read_document(other)) == []


@pytest.mark.parametrize("name", PEERS)
def test_fresh_keys_and_signatures_equal_those_of_dilithium_py(start, name, variant):
    impl = start(name, variant)
    seed, rnd = os.urandom(32), os.urandom(32)
    print(f"seed {seed.hex()}, rnd {rnd.hex()}")
    pk, sk = impl.keygen(seed)
    assert (pk, sk) == peer_drawing(name, seed).keygen()
    peer = peer_drawing(name, rnd)
    for length in (0, 1, 70, 2**20):
        message = np.random.default_rng(list(seed)).bytes(length)
        ours, theirs = impl.sign(sk, message, rnd), peer.sign(sk, message)
        assert ours == theirs
        assert impl.verify(pk, message, theirs)
        assert not impl.verify(pk, message + b"\0", theirs)
    assert peer.verify(pk, message, ours)


@pytest.mark.parametrize("name", ML_DSA)
def test_contexts_with_dilithium_py(start, name, variant):
    impl = start(name, variant)
    seed, rnd = os.urandom(32), os.urandom(32)
    print(f"seed {seed.hex()}, rnd {rnd.hex()}")
    pk, sk = impl.keygen(seed)
    peer = peer_drawing(name, rnd)
    for length, coins in ((0, None), (1, rnd), (255, None)):
        message = Message(seed, (rnd * 8)[:length])
        theirs = peer.sign(sk, message.data, message.context, deterministic=coins is None)
        assert calls.sign(impl, sk, message, coins) == theirs
        assert calls.verify(impl, pk, message, theirs)
        assert not calls.verify(impl, pk, replace(message, context=b"other"), theirs)


@pytest.mark.parametrize("name", PEERS)
def test_variants_give_the_same_bytes(start, name):
    ref, avx2 = start(name), start(name, "avx2")

    @settings(max_examples=100)
    @given(st.binary(min_size=64, max_size=64), st.binary(max_size=300))
    def agree(tape, message):
        pk, sk = avx2.keygen(tape)
        signature = avx2.sign(sk, message, tape[32:])
        assert (pk, sk) == ref.keygen(tape)
        assert signature == ref.sign(sk, message, tape[32:])
        assert ref.verify(pk, message, signature)
        assert avx2.verify(pk, message, signature)

    agree()


@pytest.mark.parametrize("name", ["dilithium2", "ml-dsa-65"])
def test_crafted_signatures_get_the_verdicts_of_dilithium_py(start, name, variant):
    impl = start(name, variant)
    forger = encodings.Forger(model.PARAMETERS[name], np.random.default_rng(1))
    for what, signature, good in [*encodings.norm_cases(forger), *encodings.hint_cases(forger)]:
        assert impl.verify(forger.pk, encodings.MESSAGE, signature) == good, what
        if variant == "ref" and (good or "of z" in what):
            assert PEERS[name].verify(forger.pk, encodings.MESSAGE, signature) == good, what


def test_misuse_of_the_interface_is_refused(start):
    impl, old = start("ml-dsa-44"), start("dilithium2")
    pk, sk = impl.keygen(bytes(32))
    for message in (
        Message(bytes(63), interface=Interface.MU),
        Message(bytes(65), interface=Interface.MU),
        Message(b"m", b"context", Interface.INTERNAL),
        Message(b"m", bytes(256)),
    ):
        assert calls.sign(impl, sk, message, None) is None
        assert not calls.verify(impl, pk, message, impl.sign(sk, b"m", bytes(32)))
    internal, sk = Message(b"m", interface=Interface.INTERNAL), old.keygen(bytes(32))[1]
    assert calls.sign(old, sk, internal, None) == old.sign(sk, b"m", b"")
    assert calls.sign(old, sk, internal, bytes(32)) is None


def test_cases_with_only_mu_and_with_a_pre_hash(lab, build_of, variant, tmp_path):
    peer, build = ml_dsa.ML_DSA_44, build_of("ml-dsa-44", variant)
    pk, sk = peer.key_derive(bytes(32))
    mu = peer.prehash_external_mu(pk, b"m", b"c")
    signature = peer.sign(sk, b"m", b"c", deterministic=True)
    hashed = ml_dsa.HASH_ML_DSA_44_WITH_SHA512.sign(sk, b"m", b"c", deterministic=True)
    pre_hash = {"preHash": "preHash", "hashAlg": "SHA2-512", "message": "6d", "context": "63"}
    for fields, known, other in (
        ({"mu": mu.hex()}, signature, hashed),
        (pre_hash, hashed, signature),
    ):
        fields |= {"pk": pk.hex(), "sk": sk.hex(), "testPassed": True}
        for mode in ("sigGen", "sigVer"):
            right = case_check(tmp_path, lab, build, mode=mode, signature=known.hex(), **fields)
            wrong = case_check(tmp_path, lab, build, mode=mode, signature=other.hex(), **fields)
            assert right.passed > 0
            assert not right.failures
            assert wrong.failures


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"mode": "keyGen", "seed": "00", "pk": "", "sk": ""}, "'seed' has 1 bytes"),
        ({"mode": "sigVer", "pk": "", "signature": "", "message": ""}, "the verdict"),
        ({"mode": "sigVer", "pk": "0", "signature": ""}, "'pk' is not whole bytes"),
        ({"mode": "sigGen", "sk": "", "signature": ""}, "neither a message nor 'mu'"),
        ({"mode": "sigGen", "sk": "", "message": ""}, "'signature' is missing"),
        ({"mode": "encapDecap"}, "'mode' or 'type'"),
    ],
)
def test_damaged_cases_are_named(tmp_path, fields, complaint):
    with pytest.raises(InputError, match=f"case.json, test 7: .*{complaint}"):
        case_check(tmp_path, None, None, tcId=7, **fields)


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("verify.c", "GAMMA1 - BETA", "GAMMA1 - BETA + 1", "accepts a signature with coefficient"),
        ("codec.c", "- 1] >= h->", "- 1] > h->", "accepts a signature with a repeated hint"),
        ("codec.c", "h->ends[r] < start || ", "", "accepts a signature with a hint count that"),
        ("codec.c", " || h->ends[r] > DILITHIUM_OMEGA", "", "accepts a signature with omega + 1"),
        ("codec.c", "positions[i] != 0", "positions[i] > 1", "a one just after the hints"),
        ("codec.c", "return margins >= 0", "return true", "takes a secret coefficient of -3"),
        ("challenge.c", "= DILITHIUM_FIPS && message", "= 0 && message", "hashes no context"),
    ],
)
def test_planted_faults_are_found(lab, build_of, tmp_path, file, old, new, complaint):
    reference = build_of("ml-dsa-44", "ref")
    text = (FAMILY.folder / file).read_text()
    assert text.count(old) == 1
    (tmp_path / file).write_text(text.replace(old, new))
    source = FAMILY.folder / file
    units = [
        replace(unit, source=tmp_path / source.name) if unit.source == source else unit
        for unit in reference.recipe.units
    ]
    faulty = lab.build([replace(reference.recipe, variant="faulty", units=tuple(units))])[0]
    assert any(complaint in failure for failure in run_built_in(lab, faulty, reference).failures)


def test_another_matrix_is_named(start):
    class Transposed:
        public_key_bytes = model.PARAMETERS["dilithium2"].public_key_bytes

        def verify(self, pk, message, signature):
            return peer.verify(pk, message, signature)

    peer, scheme = copy.copy(dilithium.Dilithium2), catalog.schemes()["dilithium2"]
    peer._expand_matrix_from_seed = lambda rho: dilithium.Dilithium2._expand_matrix_from_seed(
        rho
    ).transpose()
    chance = np.random.default_rng(1)
    assert "matrix A" in ORACLE.other_version(scheme, Transposed(), chance)
    assert ORACLE.other_version(scheme, start("dilithium2"), chance) is None


@pytest.mark.parametrize("name", ML_DSA)
def test_rounding_and_kernels_at_their_limits(lab, build_of, name, variant, tmp_path):
    units = build_of(name, variant).recipe.units
    sources = [
        unit.source if "packing" in unit.source.name else lab.folder / object_name(unit)
        for unit in units
    ]
    flags = [*units[0].arguments, "-fsanitize=address"]
    assert int(run_c_test("dilithium", tmp_path, flags, sources)) > 4 * model.Q
