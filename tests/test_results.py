"""Result files, and what is rendered from them."""

import csv
import json
import re
from html.parser import HTMLParser

import jsonschema
import pytest

from pqcycles.paths import without_paths
from pqcycles.results import schema, store
from support import ROOT, TESTS

SAMPLE = TESTS / "data" / "version-1.json"
HOSTILE = "=</script><img src=x onerror=alert(1)>|[bold]$x^$\x1b[2J"


def edited(folder, change, name="edited.json"):
    run = json.loads(SAMPLE.read_text())
    change(run)
    (folder / name).write_text(json.dumps(run))
    return folder / name


def test_the_published_schema_is_current_and_accepts_a_real_file():
    published = json.loads((ROOT / "docs" / "result.schema.json").read_text())
    assert published == json.loads(schema.json_schema())
    jsonschema.validate(json.loads(SAMPLE.read_text()), published)


def test_a_version_1_file_opens_whole():
    def contains(new, old):
        if isinstance(old, dict):
            return all(contains(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return all(contains(*pair) for pair in zip(new, old, strict=True))
        return new == old

    assert contains(json.loads(store.encode(store.load(SAMPLE))), json.loads(SAMPLE.read_text()))


def test_the_ranking_shows_the_files_figures_without_a_compiler(cli):
    cli.environment["PATH"] = ""
    rows = [row for row in json.loads(SAMPLE.read_text())["rows"] if row["scheme"] == "falcon-512"]
    line = next(
        x
        for x in cli.run("table", SAMPLE, "--format", "md").stdout.split("\n")
        if "| falcon-512" in x
    )
    by_variant = sorted(rows, key=lambda row: row["variant"] != "ref")
    medians = [f"{row['figures']['median'] / 1000:.1f}" for row in by_variant]
    speedups = [f"{row['speedup']['value']:.2f}" for row in by_variant[2:]]
    cells = [cell.strip(" ?").split(" ")[0] for cell in line.strip("|").split("|")]
    assert cells == ["falcon-512", "I", *medians, *speedups, "1.0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(cli, encoding):
    text = SAMPLE.read_text().replace("\n", "\r\n")
    (cli.folder / "saved.json").write_bytes(text.encode(encoding))
    assert cli.rows("table", "saved.json") == cli.rows("table", SAMPLE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: b"", "cut off"),
        (lambda data: b"[]", "not a pqcycles result"),
        (lambda data: bytes(100), "not a text file"),
        (lambda data: b"[" * 100_000, "nested deeper"),
        (lambda data: data + b" " * 2**25, "limit of 32 MB"),
        (lambda data: data.replace(b'"version": 1', b'"version": 99'), "newer"),
        (lambda data: re.sub(rb'"median":[\d.]+', b'"median":NaN', data), "damaged"),
        (lambda data: re.sub(rb'"median":[\d.]+', b'"median":"x"', data), "median"),
        (lambda data: data.replace(b'"status":"ok"', b'"status":"failed"'), "figures"),
    ],
)
def test_a_damaged_file_is_refused_by_name(cli, content, message):
    (cli.folder / "bad.json").write_bytes(content(SAMPLE.read_bytes()))
    for command in ("table", "report"):
        error = cli.error(command, "bad.json")
        assert "bad.json" in error
        assert message in error


def test_a_report_leaves_out_one_damaged_file(cli):
    (cli.folder / "bad.json").write_text("{")
    assert "bad.json" in cli.run("report", "bad.json", SAMPLE, "--out", "out", status=1).stderr
    assert "falcon-512" in (cli.folder / "out" / "index.html").read_text()


def test_a_report_replaces_only_its_own_page_and_is_repeatable(cli):
    page = cli.folder / "index.html"
    cli.run("report", SAMPLE, "--out", ".")
    first = page.read_bytes()
    cli.run("report", SAMPLE, "--out", ".")
    assert page.read_bytes() == first
    page.write_text("mine")
    assert "not a pqcycles report" in cli.error("report", SAMPLE, "--out", ".")
    assert page.read_text() == "mine"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text(cli):
    def rename(run):
        run["device"]["name"] = run["rows"][0]["variant"] = run["rows"][1]["scheme"] = HOSTILE

    file = edited(cli.folder, rename)
    cli.run("report", file)
    page = Page((cli.folder / "site" / "index.html").read_text())
    assert "img" not in page.tags
    assert HOSTILE.replace("\x1b", "?") in page.text
    assert cli.rows("table", file)[0]["device"] == HOSTILE
    line = next(csv.DictReader(cli.run("table", file, "--format", "csv").stdout.split("\n")))
    assert line["device"] == "'" + HOSTILE
    text = cli.run("table", file).stdout
    assert "[bold]" in text
    assert "\x1b" not in text
    assert not re.search(r"(?<!\\)<(img|/script)", cli.run("table", file, "--format", "md").stdout)


def test_a_noisy_row_is_marked(cli):
    file = edited(
        cli.folder, lambda run: run["rows"][0]["figures"].update(quiet=False, median=7000)
    )
    assert "?7.0" in cli.run("table", file).stdout


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("-I/home/me/include", "-Iinclude"),
        ("-isystem/opt/x/y -O2", "-isystemy -O2"),
        ("--sysroot=/a/b", "--sysroot=b"),
        ("/usr/bin/ld: '/x/y z.o'", "ld: 'y z.o'"),
        ("g/f and 1/2, https://example.org/a", "g/f and 1/2, https://example.org/a"),
        (f"{ROOT}/impls/falcon/sign.c:3: error", "sign.c:3: error"),
    ],
)
def test_paths_are_taken_out(text, kept):
    assert without_paths(text) == kept
