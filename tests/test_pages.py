"""A report in headless Chromium, opened from files."""

import csv
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from pqcycles.site.build import site_files
from pqcycles.site.folder import write_site
from tools.synthetic import made_up_run, with_comparisons, with_reproduction

HOSTILE = "</script><img src=x onerror=alert(1)>"
SCHEMES = ["falcon-512", "dilithium2", "sphincs-shake-128f", "falcon-1024"]
ROWS = [(scheme, op) for scheme in SCHEMES for op in ("sign", "verify")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    runs = [made_up_run([*ROWS, ("falcon-512", "ntt")], HOSTILE, day) for day in range(4)]
    with_comparisons(runs[0])
    with_reproduction(runs[1])
    newest = runs[3]
    for row, cost in zip(newest.rows[::4], (1_200_000, 95_000, 10_000_000), strict=False):
        row.figures.median = row.figures.mean = cost
    newest.rows[4].figures.quiet = False
    failed = newest.rows[12]
    failed.status, failed.figures, failed.reason = "failed", None, HOSTILE
    newest.command = newest.rows[-1].variant = newest.rows[-1].timed = HOSTILE
    other = made_up_run(ROWS[:2], "index")
    other.settings.target, other.settings.unit = "qemu-a72", "instructions"
    write_site(folder := tmp_path_factory.mktemp("a site"), site_files([other, *runs]))
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("install chromium to run this test")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, file, **options):
    """Fails on any console message, dialog, or request for more than the site's files."""
    troubles = []
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        for event in ("console", "pageerror"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        yield page
    assert troubles == []
    assert all(url.startswith(file.parent.as_uri()) for url in requests)


@pytest.fixture
def device(site):
    return next(site.glob("script-*.html"))


def schemes_shown(page):
    return page.locator("#ranking tbody tr:visible td:first-child").all_inner_texts()


def test_a_hostile_name_stays_text(browser, site):
    with opened(browser, site / "index.html") as page:
        assert page.locator("img").count() == 0
        page.get_by_role("link", name=HOSTILE).click()
        assert page.locator("h1").inner_text() == HOSTILE
        assert page.title().startswith(HOSTILE)
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        page.get_by_role("link", name="All devices").click()
        page.get_by_role("link", name="index").click()
        assert page.locator("#ranking .badge").inner_text() == "emulated"


def test_tables_sort_by_value_with_failures_last(browser, device):
    with opened(browser, device) as page:
        original, button = schemes_shown(page), page.locator("#ranking th button").nth(2)
        assert button.inner_text().split() == ["ref", "sign"]
        button.click()
        assert schemes_shown(page) == [SCHEMES[i] for i in (1, 0, 2, 3)]
        button.press("Enter")
        assert schemes_shown(page) == [SCHEMES[i] for i in (2, 0, 1, 3)]
        button.click()
        assert schemes_shown(page) == original


def test_tables_filter(browser, device):
    with opened(browser, device) as page:
        box = page.locator("#ranking input")
        box.fill("FALCON 1024")
        assert schemes_shown(page) == ["falcon-1024"]
        assert page.locator("#ranking output").inner_text() == "1 of 4 rows"
        box.fill("")
        assert sorted(schemes_shown(page)) == sorted(SCHEMES)


def saved(page, name):
    with page.expect_download() as started:
        page.locator("#ranking").get_by_role("link", name=name).first.click()
    return started.value.suggested_filename, started.value.path().read_text()


def test_tables_download(browser, device):
    with opened(browser, device) as page:
        first = next(csv.DictReader(saved(page, "CSV")[1].splitlines()))
        name, latex = saved(page, "LaTeX")
    assert (first["device"], float(first["median"])) == (HOSTILE, 1_200_000)
    assert latex == (device.parent / "downloads" / device.stem / name).read_text()
    assert "1,200.0" in latex


def test_a_page_reads_without_javascript(browser, device):
    with opened(browser, device, java_script_enabled=False) as page:
        assert sorted(schemes_shown(page)) == sorted(SCHEMES)
        assert page.locator("input, button").count() == 0
        assert page.locator("#ranking svg").first.is_visible()
        assert saved(page, "CSV")[0] == "ranking.csv"
        page.locator("#ranking").get_by_role("link", name="LaTeX").click()
        assert "\\toprule" in page.locator("body").inner_text()


def test_nothing_sticks_out_on_a_phone(browser, site):
    clipped = """[...document.querySelectorAll("svg text")].filter((text) => {
        const [a, b] = [text, text.closest("svg")].map((x) => x.getBoundingClientRect());
        return a.left < b.left - 2 || a.right > b.right + 2 || a.bottom > b.bottom + 2;
    }).map((text) => text.textContent)"""
    for file in site.glob("*.html"):
        with opened(browser, file, viewport={"width": 360, "height": 700}) as page:
            page.evaluate("document.querySelectorAll('details').forEach((d) => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert page.evaluate(clipped) == []


def test_plots_follow_dark_mode_but_print_on_white(browser, device):
    def brightness(page, selector, name):
        colour = page.locator(selector).first.evaluate(f"x => getComputedStyle(x).{name}")
        return int(colour[4:].split(",")[0])

    with opened(browser, device, color_scheme="dark") as page:
        assert brightness(page, "body", "backgroundColor") < 50 < brightness(page, "text", "fill")
        page.emulate_media(media="print")
        assert brightness(page, "text", "fill") < 100 < brightness(page, "body", "backgroundColor")
        assert not page.locator("#ranking input").is_visible()


def test_kinds_of_figure_are_marked(browser, device):
    with opened(browser, device) as page:
        assert page.locator("#ranking .badge").inner_text() == "measured"
        assert page.locator("#ranking td.noisy").all_inner_texts() == ["?95.0"]
        assert page.locator("#ranking td.bad").all_inner_texts() == ["failed"]
        assert page.locator("#published th.published").all_inner_texts() == ["published"] * 2
