"""What goes into a report, and what it does to its folder. test_pages.py uses a browser."""

import csv
import io
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqcycles.errors import InputError
from pqcycles.results import store
from pqcycles.results.schema import Figures
from pqcycles.site import folder, pages
from pqcycles.site.archive import Archive
from pqcycles.site.build import site_files
from pqcycles.site.history import significant_changes
from pqcycles.site.scales import Scale
from pqcycles.site.setups import devices_of
from support import TESTS
from tools.synthetic import figures, history, made_up_run

SAMPLE = TESTS / "data" / "version-1.json"
FALCON = [("falcon-512", "verify")]


def site_of(*runs):
    archive = Archive()
    for run in runs:
        archive.add(run)
    return site_files(archive.runs())


def rows_of(files, name):
    """Those of each download of that name."""
    found = (
        data for path, data in sorted(files.items()) if re.search(name + r"(-\d+)?\.csv", path)
    )
    return [list(csv.DictReader(io.StringIO(data.decode()))) for data in found]


def device_page(files):
    (page,) = (data for path, data in files.items() if re.search(r"-\w{10}\.html", path))
    return page.decode()


def tree(root):
    return {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def test_bytes_depend_only_on_the_results(cli):
    for place, names in (("a", "123"), ("other place", "321")):
        (cli.folder / place).mkdir()
        runs = [made_up_run(FALCON, factor=x) for x in (1, 2)]  # of the same moment
        for name, run in zip(names, [*runs, store.load(SAMPLE)], strict=True):
            (cli.folder / place / f"{name}.json").write_bytes(store.encode(run))
    shutil.copy(SAMPLE, cli.folder / "a" / "copy.json")
    cli.environment |= {"PYTHONHASHSEED": "1", "TZ": "UTC"}
    cli.run("report", "a", "--out", "first")
    (cli.folder / "matplotlibrc").write_text("savefig.bbox: tight\nsvg.fonttype: path\n")
    cli.environment |= {"PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo", "SOURCE_DATE_EPOCH": "9"}
    cli.run("report", "other place", "--out", "second")
    first = tree(cli.folder / "first")
    assert {name.rsplit(".")[-1] for name in first} >= {"html", "csv", "tex", "svg", "pdf"}
    assert first == tree(cli.folder / "second")


def test_files_with_impossible_values_are_left_out(cli):
    runs = {name: json.loads(SAMPLE.read_text()) for name in ("huge.json", "early.json")}
    runs["huge.json"]["rows"][0]["figures"]["n"] = 10**30
    runs["early.json"]["created"] = "0001-01-01T00:00:00+10:00"
    for name, run in runs.items():
        (cli.folder / name).write_text(json.dumps(run))
    said = cli.run("report", *runs, SAMPLE, status=1).stderr
    assert re.findall(r"Left out (\S+):", said) == list(runs)
    assert "1 run," in (cli.folder / "site" / "index.html").read_text()


def test_a_ranking_has_the_newest_figure_of_each_row():
    old = made_up_run([*FALCON, ("dilithium2", "verify")])
    new = made_up_run(FALCON, day=1, factor=2)
    new.rows[1].status, new.rows[1].figures, new.rows[1].reason = "failed", None, "it crashed"
    wanted = [str(new.rows[0].figures.value), "", *(str(r.figures.value) for r in old.rows[2:])]
    files = site_of(new, old)
    for rows in rows_of(files, "/ranking"):
        assert [row["median"] for row in rows] == wanted
    for page in (device_page(files), files["index.html"].decode()):
        assert re.search(r'class="n bad">failed<.*it crashed.*<svg', page, re.DOTALL)


def test_a_speed_up_goes_when_its_baseline_is_replaced():
    old, new = made_up_run(FALCON), made_up_run(FALCON, day=1, factor=2)
    del new.rows[1]
    assert [row["speedup"] for row in rows_of(site_of(old), "/ranking")[0]] == ["", "2.5"]
    assert [row["speedup"] for row in rows_of(site_of(old, new), "/ranking")[0]] == ["", ""]


def test_a_ranking_of_many_variants_has_a_line_for_each():
    run = made_up_run([(scheme, "verify") for scheme in ("falcon-1024", "falcon-512", "hawk-512")])
    for row, cost in zip(run.rows, (1, 2, 9, 4, 5, 3), strict=True):
        row.variant, row.figures.median, row.speedup = f"v{cost}", 1000 * cost, None
        run.builds[run.rows.index(row)].variant = row.variant
    found = re.findall(r'<td>v(\d)</td><td class="n">(.*?)<', site_of(run)["index.html"].decode())
    assert found == [(x, f"{x}.0") for x in "345912"]


def set_in(part, name, value):
    def change(run):
        for each in run.builds if part == "builds" else [getattr(run, part) if part else run]:
            setattr(each, name, value)

    return change


@pytest.mark.parametrize(
    ("change", "word"),
    [
        (set_in("device", "cpu", "Another CPU"), "Another CPU"),
        (set_in("settings", "unit", "ns"), "nanoseconds"),
        (set_in("settings", "message_bytes", 32), "32-byte"),
        (set_in("settings", "fixed_input", True), "one fixed input"),
        (set_in("settings", "target", "qemu-a72"), "emulated"),
        (set_in("builds", "compiler", "clang 99"), "clang 99"),
        (set_in("builds", "flags", ["-O3", "-fno-inline"]), "-fno-inline"),
        (set_in("", "imported_from", "theirs.csv"), "theirs.csv"),
    ],
)
def test_unlike_runs_never_meet(change, word):
    for rows in (FALCON, [("dilithium2", "verify")]):
        other = made_up_run(rows, day=1, factor=2)
        change(other)
        devices = devices_of([made_up_run(FALCON), other])
        assert [len(setup.runs) for device in devices for setup in device.setups] == [1, 1]
    other = made_up_run(FALCON, day=1, factor=2)
    change(other)
    files = site_of(made_up_run(FALCON), other)
    assert not rows_of(files, "/changes") + rows_of(files, "/history")
    headings = re.findall(r"<h[13]>.*", b"".join(files[x] for x in files if ".html" in x).decode())
    assert any(word in heading for heading in headings)


def test_devices_are_compared_only_in_one_unit():
    runs = [made_up_run(FALCON, name) for name in "abcd"]
    runs[2].settings.unit, runs[3].imported_from = "est_cycles", "theirs.csv"
    tables = rows_of(site_of(*runs), "index/devices")
    assert sorted("".join(row["device"] for row in rows) for rows in tables) == ["ab", "c", "d"]
    assert {row["variant"] for rows in tables for row in rows} == {"avx2"}


@pytest.mark.parametrize(("count", "plot"), [(2, "devices-verify"), (7, "devices-scheme")])
def test_the_index_plots_every_device(count, plot):
    files = site_of(*(made_up_run(FALCON, f"board {i}") for i in range(count)))
    svg = files[f"downloads/index/{plot}.svg"]
    assert re.findall(r">board (\d)<", svg.decode()) == list(map(str, range(count)))


def test_history_marks_only_significant_changes():
    runs = [made_up_run(FALCON, day=i, factor=x) for i, x in enumerate([1, 1.015, 0.9, 0.9])]
    (changes,) = rows_of(site_of(*runs), "/changes")
    found = {(row["run (UTC)"], row["verdict"], row["ratio"]) for row in changes}
    assert found == {("2020-01-03 00:00", "faster", f"{0.9 / 1.015:.3f}")}


def test_a_noisy_run_neither_makes_nor_hides_a_change():
    steps = [figures(cost, np.random.default_rng(0)) for cost in (1000, 1300, 1100)]
    steps[1].quiet = False
    assert [(c.before, c.after) for c in significant_changes(steps, "cycles")] == [(0, 2)]


def test_every_rejection_step_is_a_peak_of_its_own():
    run = made_up_run([("dilithium2", "sign")])
    counts = {1: 80, 2: 60, 3: 40, 4: 30, 5: 46}
    for row in run.rows:
        row.figures.samples = [5e4 + 3e4 * k for k, count in counts.items() for _ in range(count)]
    (svg,) = (data for name, data in site_of(run).items() if name.endswith("signing-steps.svg"))
    outline = re.search(r'<path d="([^"]+)" style="fill: #d55e00"', svg.decode())[1]
    ys = [float(y) for y in re.findall(r"[ML] \S+ (\S+)", outline)]
    heights = [max(ys) - y for y in ys if y < max(ys)][::2]
    assert [80 * h / heights[0] for h in heights] == pytest.approx(list(counts.values()), rel=0.01)


@settings(max_examples=300)
@given(st.lists(st.floats(-1e18, 1e18), min_size=1, max_size=4), st.booleans())
def test_any_figures_get_an_axis(values, log):
    scale = Scale.around(values, 0, 200, log)
    ticks = scale.ticks(34)
    assert 1 <= len(ticks) <= 16
    assert len(set(ticks.values())) == len(ticks)
    places = list(map(scale, sorted(values)))
    assert places == sorted(places)
    assert 0 <= places[0] <= places[-1] <= 200


def test_bare_odd_and_empty_runs_render():
    bare, odd, empty = (made_up_run([*FALCON, ("falcon-512", "ntt")], x) for x in ("a", "b", "c"))
    bare.imported_from, bare.builds, bare.device.cpu, empty.rows = "x.csv", [], "", []
    for row in bare.rows:
        row.figures, row.speedup, row.sizes = Figures("min", min=7000), None, None
    for row, value in zip(odd.rows, (0, 1e18, -3, 1e-9), strict=True):
        row.figures.median, row.figures.samples = value, [value] * 9
    files = site_of(bare, odd, empty)
    assert sum(name.endswith(".html") for name in files) == 4
    assert b"min, kilocycles, imported" in files["index.html"]
    assert not any(re.search(rb"\b(nan|inf|None)\b", files[x]) for x in files if ".html" in x)


def test_a_scheme_of_unknown_level_is_not_plotted_under_another_level():
    run = made_up_run([("falcon-1024", "verify"), *FALCON])
    for build in run.builds[2:]:
        build.level = None
    svg = site_of(run)["downloads/index/ranking-verify.svg"].decode()
    texts = re.findall(r'y="([\d.]+)"[^>]*>(Level.*?|falcon.*?)<', svg)
    order = [text for _, text in sorted(texts, key=lambda found: float(found[0]))]
    assert order == ["Level V", "falcon-1024", "Level not stated", "falcon-512"]


def test_device_names_get_distinct_safe_files():
    names = ["index", "Pi 4", "pi-4", "pi_4", "PI 4", "../up", "", ".", "日本", "中国", "x" * 999]
    stems = [device.stem for device in devices_of([made_up_run([], name) for name in names])]
    assert len({stem.lower() for stem in stems} - {"index"}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{0,60}", stem) for stem in stems)


class Links(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.ids = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("href", "xlink:href", "src")]
        self.ids += [value for name, value in attrs if name == "id"]


def require_sound_links(files):
    parsed = {name: Links(data.decode()) for name, data in files.items() if name.endswith(".html")}
    reached = {"index.html"}
    for name, page in parsed.items():
        assert len(page.ids) == len(set(page.ids))
        for link in set(page.links) - {"data:,"}:
            target, _, anchor = link.partition("#")
            reached.add(target or name)
            assert not anchor or anchor in parsed[target or name].ids
    assert reached == set(files)


def test_a_full_device_fits_one_page():
    files = site_of(*history("full", 10))
    assert len(device_page(files).encode()) < 2_000_000
    assert re.findall(r'<section id="(.*)"', device_page(files)) == [
        *("ranking", "speed-ups", "sizes", "distributions", "kernels", "comparisons"),
        *("published", "history", "provenance"),
    ]
    assert sum(name.endswith(".html") for name in files) == 2
    require_sound_links(files)


def test_a_heavy_page_continues_on_others(monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 30_000)
    monkeypatch.setattr(pages, "PIECE_BYTES", 10_000)
    files = site_of(*(made_up_run(FALCON, day=day) for day in range(200)))
    html = [data for name, data in files.items() if name.endswith(".html")]
    assert len(html) > 2
    assert max(map(len, html)) < 50_000
    assert b"of 200 rows. The downloads have all." in b"".join(html)
    assert len(rows_of(files, "/runs")[0]) == 200
    require_sound_links(files)


def test_downloads_compile_into_a_paper(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("install texlive-latex-base to run this test")
    runs = [made_up_run(FALCON, "a_b & $c", day, 1 + day) for day in range(2)]
    folder.write_site(tmp_path, files := site_of(*runs, store.load(SAMPLE)))
    body = [rf"\input{{{name}}}\clearpage" for name in files if name.endswith(".tex")]
    body += [rf"\includegraphics{{{name}}}\par" for name in files if name.endswith(".pdf")]
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text("\n".join([head, *body, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    for name, data in files.items():
        if "a-b-c" in name and name.endswith((".tex", ".csv")):
            assert all(text in data for text in (b"Made-up CPU", b"cc 1.0", b"-O3")), name
        if name.endswith(".pdf"):
            assert b"/FontFile2" in data
            assert b"/Type3" not in data


OLD = {"index.html": b"1", "a.html": b"2", "downloads/a/x.csv": b"3", "downloads/b/x.csv": b"4"}


def test_a_rerun_removes_only_what_a_report_wrote(tmp_path):
    folder.write_site(tmp_path, OLD)
    mine = {"CNAME": b"mine", "downloads/a/mine.csv": b"mine", "a.html": b"edited"}
    for name, data in mine.items():
        (tmp_path / name).write_bytes(data)
    folder.write_site(tmp_path, {"index.html": b"new"})
    left = tree(tmp_path)
    del left[folder.MANIFEST]
    assert left == mine | {"index.html": b"new"}
    assert not (tmp_path / "downloads" / "b").exists()


@pytest.mark.parametrize("obstacle", ["a.html", "new.html", "downloads/c", "link"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, obstacle):
    folder.write_site(out := tmp_path / "out", OLD)
    if obstacle == "link":
        (out / "downloads" / "c").symlink_to(tmp_path)
    else:
        (out / obstacle).write_text("mine")
    before = tree(tmp_path)
    with pytest.raises(InputError, match="not a pqcycles report"):
        folder.write_site(out, dict.fromkeys([*OLD, "new.html", "downloads/c/x.csv"], b"new"))
    assert tree(tmp_path) == before


def test_a_manifest_cannot_name_other_files(tmp_path):
    (out := tmp_path / "out").mkdir()
    (tmp_path / "a.html").write_bytes(b"mine")
    names = ["../a.html", str(tmp_path / "a.html")]
    (out / folder.MANIFEST).write_text(json.dumps({x: [folder.digest(b"mine")] for x in names}))
    folder.write_site(out, OLD)
    assert (tmp_path / "a.html").read_bytes() == b"mine"


def test_an_interrupted_report_can_be_run_again(tmp_path, monkeypatch):
    folder.write_site(tmp_path, OLD)
    write = folder.write_atomically

    def until_full(path, data, **options):
        if path.suffix == ".csv":
            raise InputError("the disk is full")
        write(path, data, **options)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="full"):
        patch.setattr(folder, "write_atomically", until_full)
        folder.write_site(tmp_path, dict.fromkeys(OLD, b"second"))
    folder.write_site(tmp_path, {"index.html": b"third"})
    assert set(tree(tmp_path)) == {"index.html", folder.MANIFEST}


def test_the_single_page_of_earlier_releases_is_replaced(tmp_path):
    (tmp_path / "index.html").write_text('<meta name="generator" content="pqcycles">')
    folder.write_site(tmp_path, OLD)
    assert (tmp_path / "index.html").read_bytes() == b"1"
