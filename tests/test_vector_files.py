"""`check --vectors` on files as users have them, made here by an independent implementation."""

import json
import textwrap

import pytest
from pqcrypto.sign import falcon_512

CHECK = ("check", "--variant", "ref", "--vectors", "kat.rsp")


@pytest.fixture(scope="module")
def record():
    pk, sk = falcon_512.generate_keypair()
    message = b"a message"
    signature = falcon_512.sign(sk, message)
    body = b"\x29" + signature[41:]
    sm = len(body).to_bytes(2) + signature[1:41] + message + body
    fields = {"count": 0, "seed": bytes(48), "mlen": len(message), "msg": message, "pk": pk}
    fields |= {"sk": sk, "smlen": len(sm), "sm": sm}
    return {name: x.hex().upper() if isinstance(x, bytes) else str(x) for name, x in fields.items()}


def rsp(record, title="# Falcon-512\n\n"):
    return title + "".join(f"{name} = {value}\n" for name, value in record.items())


def check(cli, content, status=0):
    (cli.folder / "kat.rsp").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    (row,) = cli.rows(*CHECK, status=status)
    return row


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.lower().replace(" = ", "=").replace("\n", " \n\n"),
        lambda text: text.partition("\n")[2].rstrip(),
        lambda text: "\n".join(textwrap.fill(line, 80) for line in text.split("\n")),
    ],
)
def test_saved_differently_reads_the_same(cli, record, save):
    assert check(cli, save(rsp(record))) == check(cli, rsp(record))


@pytest.mark.parametrize(
    "missing", [["seed"], ["seed", "sk"], ["pk"], ["msg", "mlen"], ["sm", "smlen"]]
)
def test_a_record_is_used_for_what_it_holds(cli, record, missing):
    row = check(cli, rsp({name: value for name, value in record.items() if name not in missing}))
    assert row["passed"] >= 2


@pytest.mark.parametrize("name", ["pk", "sk", "sm", "msg"])
@pytest.mark.parametrize("place", [0, -9])
def test_one_changed_digit_fails(cli, record, name, place):
    digits = list(record[name])
    digits[place] = f"{int(digits[place], 16) ^ 1:X}"
    row = check(cli, rsp(record | {name: "".join(digits)}), status=1)
    assert "line 3" in row["reason"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-101], "cut off"),
        (lambda text: text.replace("pk = ", "pk = XY"), "'pk' is not whole bytes"),
        (lambda text: text.partition("pk")[0], "neither"),
        (lambda text: "", "no vectors"),
        (lambda text: "# Rainbow\npk = 00\nsm = 00", "no vectors"),
        (lambda text: json.dumps({"parameterSet": "Falcon-512", "tests": [3]}), "'f' is missing"),
    ],
)
def test_an_unusable_file_is_refused(cli, record, change, message):
    (cli.folder / "kat.rsp").write_text(change(rsp(record)))
    error = cli.error(*CHECK)
    assert "kat.rsp" in error
    assert message in error


def test_a_file_for_another_scheme_is_refused(cli, record):
    (cli.folder / "kat.rsp").write_text(rsp(record))
    assert "only for falcon-512" in cli.error(*CHECK, "falcon-1024")


@pytest.mark.parametrize(
    ("name", "field"), [("samplerz-512.json", "z"), ("sign-512.json", "prng_seed")]
)
def test_a_changed_json_answer_fails(cli, vectors, name, field):
    document = json.loads((vectors / "falcon" / name).read_text())
    test = document["tests"][1]
    test[field] = test[field] + 1 if field == "z" else test[field][::-1]
    assert "test 1" in check(cli, json.dumps(document), status=1)["reason"]


def test_a_folders_unusable_files_are_named(cli, record):
    (cli.folder / "kat.rsp").write_text(rsp(record))
    (cli.folder / "other.rsp").write_text("# Rainbow\npk = 00\n")
    (cli.folder / "robust.rsp").write_text("# SPHINCS+\ncount = 0\npk = 00\n")
    said = cli.run("check", "falcon-512", "--variant", "ref", "--vectors", ".").stderr
    assert all(f"Passed over: {name}" in said for name in ("other.rsp", "robust.rsp"))
    assert "error: robust.rsp" in cli.error("check", "--vectors", ".")
