"""Whole implementations in other people's layouts, and adapters for the rest."""

import hashlib
import re
import shutil

import pytest

from support import FAST, ROOT, TESTS, run_c_test

OWN_GENERATOR = "#include <openssl/missing.h>\nint randombytes(void *out, long len) { return 0; }\n"
MAIN = "int crypto_sign_keypair(); int main(void) { return crypto_sign_keypair(); }\n"


def toy_mac(folder, **edits):
    """Each edit is a file's stem, with the text to replace and its replacement."""
    shutil.copytree(TESTS / "c" / "outside", folder)
    for stem, (old, new) in edits.items():
        file = next(folder.glob(f"{stem}.*"))
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
    return folder


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def test_sources_are_chosen_by_symbol_and_the_folder_is_untouched(cli):
    folder = toy_mac(cli.folder / "my code")
    (folder / "tag.c").rename(folder / "rng.c")  # needed, whatever its name says
    (folder / "core.c").write_text(OWN_GENERATOR)
    (folder / "sign.c").write_text(MAIN)
    (folder / "fixed.c").write_text("int randombytes(void *out, long len) { return 0; }\n")
    before = contents(folder)
    rows = cli.rows("bench", "--variant", "./my code", *FAST)
    assert [(row["scheme"], row["op"], row["status"]) for row in rows] == [
        ("Toy-MAC", op, "ok") for op in ("keygen", "sign", "verify")
    ]
    assert contents(folder) == before


def test_the_pqclean_layout(cli):
    folder = toy_mac(cli.folder / "crypto_sign" / "toy" / "clean")
    for file in folder.iterdir():
        text = (
            file.read_text()
            .replace('"crypto_sign.h"', '"api.h"')
            .replace("unsigned long long", "size_t")
        )
        file.write_text(re.sub(r"\b(CRYPTO_|crypto_sign)", r"PQCLEAN_TOY_CLEAN_\1", text))
    (common := cli.folder / "common").mkdir()
    shutil.copy(ROOT / "impls" / "adapters" / "supplied" / "fips202.h", common)
    (folder / "tag.c").rename(common / "tag.c")
    (row,) = cli.rows("check", "--variant", folder)
    assert (row["scheme"], row["failed"]) == ("Toy-MAC", 0)


def test_the_supercop_layout(cli):
    folder = toy_mac(
        cli.folder / "crypto_sign" / "toymac16" / "ref",
        api=('#define CRYPTO_ALGNAME "Toy-MAC"', "#define toy_tag CRYPTO_NAMESPACE(tag)"),
        tag=('#include "fips202.h"', '#include "fips202.h"\n#include "api.h"'),
        mac=("<string.h>", '<string.h>\n#include "crypto_int32.h"'),
    )
    text = (folder / "mac.c").read_text()
    (folder / "mac.c").write_text(
        re.sub(r"(memcmp.*) != 0", r"crypto_int32_nonzero_mask(\1)", text)
    )
    (row,) = cli.rows("check", "--variant", folder)
    assert (row["scheme"], row["failed"]) == ("toymac16", 0)


def test_two_implementations_with_the_same_symbols(cli):
    toy_mac(cli.folder / "a")
    toy_mac(cli.folder / "b")
    toy_mac(cli.folder / "c", tag=("key, 32", "key + 1, 31"))
    toy_mac(cli.folder / "d", mac=("randombytes(sk,", "static int n; memset(sk, ++n,"))
    rows = cli.rows("compare", "./a", "./b", "./c", "./d", "--op", "keygen,verify", *FAST)
    unpaired = [
        (row["op"], row["candidate"]) for row in rows if "could not be paired" in row["notes"]
    ]
    assert unpaired == [("keygen", "./d"), ("verify", "./c")]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"tag": ("state;", "state")}, "tag.c does not compile"),
        ({"mac": ("int crypto_sign(", "oops int crypto_sign(")}, "mac.c does not compile"),
        (
            {"mac": ("int crypto_sign_open", "int other_name")},
            "missing symbol: no file defines crypto_sign_open",
        ),
        ({"tag": ("(&state, msg, len);", "(&state, msg, 0);")}, "accepts a forgery: a message"),
        ({"tag": ("toy_tag", "other_name")}, "missing symbol toy_tag"),
        ({"mac": ("sizeof tag) != 0", "0)")}, "verify accepts a forgery"),
        ({"mac": ("*sm_len = ", "sm[CRYPTO_BYTES + m_len] = 0; *sm_len = ")}, "wrote past the end"),
    ],
)
def test_a_faulty_implementation_gets_one_failed_row(cli, edits, cause):
    toy_mac(cli.folder / "good")
    toy_mac(cli.folder / "bad", **edits)
    (row,) = cli.rows("compare", "./good", "./bad", *FAST, status=1)
    assert (row["status"], row["ratio"]) == ("failed", None)
    assert cause in row["reason"]


def test_two_files_that_define_one_symbol_are_not_guessed_between(cli):
    folder = toy_mac(cli.folder / "code")
    shutil.copy(folder / "tag.c", folder / "tag_old.c")
    assert "both define toy_tag" in cli.rows("check", "--variant", folder, status=1)[0]["reason"]
    (folder / "pqcycles.toml").write_text('exclude = ["tag_old.c"]')
    assert cli.rows("check", "--variant", folder)[0]["failed"] == 0


def test_a_file_with_a_typo_is_not_replaced_by_its_older_copy(cli):
    folder = toy_mac(cli.folder / "code", tag=("state;", "state"))
    shutil.copy(TESTS / "c" / "outside" / "tag.c", folder / "tag_old.c")
    assert "tag.c does not compile" in cli.rows("check", "--variant", folder, status=1)[0]["reason"]


def test_late_failure_in_bench_keeps_no_figure_and_no_private_folder(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("disk") / "Secret Name" / "code"
    toy_mac(folder, tag=("state;", "state; if (len == 77) __builtin_trap();"))
    options = ("--op", "keygen,sign", "--message-bytes", 77, *FAST)
    rows = cli.rows("bench", "--variant", folder, *options, status=1)
    assert [(row["variant"], row["median"]) for row in rows] == [("code", None)] * 2
    assert "Name" not in cli.saved[0].read_text()


def test_archive_members_that_share_a_name(cli):
    folder = toy_mac(cli.folder / "code")
    compile_one = f'$CC $CFLAGS -I"{ROOT}/impls/adapters/supplied" -I. -o x.o -c'
    steps = " && ".join(f"{compile_one} {name}.c && ar q lib.a x.o" for name in ("tag", "mac"))
    (folder / "pqcycles.toml").write_text(f"build = '{steps}'\nlibraries = ['lib.a']")
    assert cli.rows("check", "--variant", folder)[0]["failed"] == 0


def test_a_file_that_another_includes(cli):
    folder = toy_mac(cli.folder / "code", mac=("<string.h>", '<string.h>\n#include "tag.c"'))
    assert cli.rows("check", "--variant", folder)[0]["failed"] == 0


def test_other_schemes_have_nothing_in_common(cli):
    assert "does not have Toy-MAC" in cli.error("compare", "ref", toy_mac(cli.folder / "code"))


SHIM = """
#include <string.h>
#define ADAPTER_PUBLIC_KEY_BYTES 32
#define ADAPTER_SECRET_KEY_BYTES 32
#define ADAPTER_SIGNATURE_BYTES 16
#define ADAPTER_SIGNERS &AGAIN
#include "contract.h"
static const pqc_signer AGAIN;
#include "adapter.h"
void toy_tag(uint8_t *, const uint8_t *, const uint8_t *, size_t);
static int adapter_keygen(uint8_t *pk, uint8_t *sk) {
    adapter_random(sk, 32); memcpy(pk, sk, 32); return 0;
}
static int adapter_sign(uint8_t *sig, size_t *len, const uint8_t *m, size_t n, uint8_t *sk) {
    toy_tag(sig, sk, m, n); *len = 16; return 0;
}
static int adapter_verify(const uint8_t *sig, size_t len, const uint8_t *m, size_t n,
                          const uint8_t *pk) {
    uint8_t tag[16]; toy_tag(tag, pk, m, n); return len != 16 || memcmp(tag, sig, 16) != 0;
}
static const pqc_signer AGAIN = {.op = "sign-again", .sign = adapted_sign};
static int load(void *work, const uint8_t *in, size_t len) { memcpy(work, in, len); return 0; }
static void run(void *work) { toy_tag(work, work, work, LENGTH); }
static size_t store(uint8_t *out, void *work) { memcpy(out, work, 16); return 16; }
const pqc_kernel *const adapter_kernels[] = {
    &(const pqc_kernel){"tag", 64, 16, load, run, store}, NULL,
};
"""
MANIFEST = """
scheme = "my-mac"
root = "../library"
shims = ["shim.c"]
build = "$CC $CFLAGS -I'{supplied}' -c tag.c && ar rc libtag.a tag.o"
libraries = ["libtag.a"]
ops.tag = {{ timed = "One tag", input_bytes = 64 }}
ops.sign-again = {{ timed = "The same", kind = "whole" }}
configurations.short.flags = ["-DLENGTH=8"]
configurations.long.flags = ["-DLENGTH=64"]
"""


def test_an_adapter_from_draft_to_comparison(cli):
    library = toy_mac(cli.folder / "library")
    (library / "api.h").unlink()
    before = contents(library)
    cli.run("new", "--adapter", "library")
    adapter = cli.folder / "library-adapter"
    assert "still a draft" in cli.rows("check", "--variant", adapter, status=1)[0]["reason"]
    assert "not empty" in cli.error("new", "--adapter", "library")

    (adapter / "shim.c").write_text(SHIM)
    (adapter / "pqcycles.toml").write_text(
        MANIFEST.format(supplied=ROOT / "impls/adapters/supplied")
    )
    rows = cli.rows(
        "compare", f"{adapter}:short", f"{adapter}:long", "--op", "tag,sign-again", *FAST
    )
    assert [(row["scheme"], row["op"], row["status"]) for row in rows] == [
        ("my-mac", "tag", "ok"),
        ("my-mac", "sign-again", "ok"),
    ]
    assert "its own build" in rows[0]["notes"]
    assert len(cli.rows("check", "--variant", adapter)) == 2
    assert "must be one of" in cli.error("compare", adapter, f"{adapter}:long")
    assert contents(library) == before


def test_the_draft_for_a_known_layout_works_as_it_is(cli):
    toy_mac(cli.folder / "library")
    cli.run("new", "--adapter", "library", "--out", "draft")
    assert cli.rows("check", "--variant", "./draft")[0]["failed"] == 0


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("flag = []", "unknown field `flag`"),
        ("flags = '-O2'", "Expected `array`"),
        ("flags = [", "not valid TOML"),
        ("root = 'nowhere'", "is not a folder"),
        ("sources = ['/usr/*.c']", "relative"),
        ("arch = ['z80']", "cannot run here"),
        ("scheme = 'falcon'", "is a family"),
        ("shims = ['none.c']", "none.c"),
    ],
)
def test_a_bad_manifest_is_refused(cli, manifest, message):
    (toy_mac(cli.folder / "code") / "pqcycles.toml").write_text(manifest)
    assert message in cli.error("check", "--variant", "./code")


def test_the_supplied_hashes_against_hashlib(tmp_path):
    impls = ROOT / "impls"
    folders = ("", "adapters/supplied", "common/base", "common/keccak")
    flags = [f"-I{impls / folder}" for folder in folders]
    output = run_c_test("supplied_hashes", tmp_path, flags, [impls / "adapters" / "fips202.c"])
    expected = []
    for data in (bytes(i % 256 for i in range(length)) for length in range(401)):
        expected += [hashlib.shake_128(data).hexdigest(336), hashlib.shake_256(data).hexdigest(300)]
        expected += [hashlib.new(f"sha3_{bits}", data).hexdigest() for bits in (256, 384, 512)]
    assert output.split() == expected
