"""A plot's marks and labels, which matplotlib writes as SVG and PDF.

A full report has hundreds of small panels. Axes and Text artists would take over ten seconds for
each device, so a sheet hands its marks straight to matplotlib's renderers.
"""

import io
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path as File
from typing import IO, Literal

import matplotlib.style
from fontTools import subset  # type: ignore[import-untyped]
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, IdentityTransform

from pqcycles import paths
from pqcycles.progress import printable

Point = tuple[float, float]
Align = Literal["left", "center", "right"]

WIDTH = 347  # points: the text width of LNCS
TEXT, SMALL, TITLE = 8.0, 7.0, 9.5
INK, FAINT, GRID, PAPER = "#1b1f24", "#565f6a", "#dfe2e6", "#ffffff"
# Okabe and Ito's colours. Series also differ in shape, and no pair repeats before the 43rd.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
SHAPES = "osD^vPX"
THEMED = {INK: "ink", FAINT: "faint", GRID: "grid", PAPER: "paper", COLOURS[0]: "blue"}

FONT = File(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
COMMON = frozenset(map(chr, range(32, 256))) | set("…⁰⁴⁵⁶⁷⁸⁹⁻")


@cache
def small_font() -> IO[bytes]:
    """Embedding from the whole font takes 0.1 s for each PDF, and from this one a tenth of that."""
    options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"], glyph_names=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH", "kern"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=sorted(map(ord, COMMON)))
    file = tempfile.NamedTemporaryFile(suffix=".ttf")  # noqa: SIM115 (it lasts until we exit)
    with subset.load_font(FONT, options) as font:
        cutter.subset(font)
        font.save(file.name)
    return file


@cache
def advance(character: str) -> float:
    """In ems. A character that the font lacks is taken to be square."""
    font = FT2Font(str(FONT))
    if not font.get_char_index(ord(character)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100


def width_of(text: str, size: float = TEXT) -> float:
    return size * sum(map(advance, text))


def fitted(text: str, room: float, size: float = TEXT) -> str:
    """Long names lose their middle, since they tend to differ at the ends."""
    keep, short = min(len(text) // 2, 60), text
    while keep > 1 and width_of(short, size) > room:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return short


def colour_of(series: int) -> str:
    return COLOURS[series % len(COLOURS)]


@contextmanager
def plotting() -> Iterator[None]:
    """Sets aside the user's matplotlibrc, so that a plot depends only on its figures."""
    style = paths.DATA / "report" / "plot.mplstyle"
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class Sheet(Artist):
    """Places are in points from the top left corner. Areas lie under lines, markers and text."""

    def __init__(self, height: float) -> None:
        super().__init__()
        self.height = height
        self._areas: dict[str, list[Sequence[Point]]] = {}
        self._lines: dict[tuple[str, float], list[Sequence[Point]]] = {}
        self._markers: dict[tuple[str, str, bool, float], list[Point]] = {}
        self._texts: list[tuple[float, float, str, Align, str, float, float]] = []
        self._font = str(FONT)

    def area(self, points: Sequence[Point], colour: str) -> None:
        self._areas.setdefault(colour, []).append(points)

    def line(self, points: Sequence[Point], colour: str = INK, width: float = 0.6) -> None:
        self._lines.setdefault((colour, width), []).append(points)

    def marker(self, at: Point, series: int, hollow: bool = False, size: float = 4.6) -> None:
        shape = SHAPES[series % len(SHAPES)]
        size *= {"s": 0.9, "D": 0.8}.get(shape, 1)  # to look equally large
        self._markers.setdefault((shape, colour_of(series), hollow, size), []).append(at)

    def text(
        self,
        at: Point,
        text: str,
        align: Align = "left",
        colour: str = INK,
        size: float = TEXT,
        upright: bool = False,
    ) -> None:
        """`at` is on the middle of the letters' height."""
        x, y = (at[0] + 0.35 * size, at[1]) if upright else (at[0], at[1] + 0.35 * size)
        if text := re.sub(r"[\s\ufffe\uffff]", " ", printable(text)):
            self._texts.append((x, self.height - y, text, align, colour, size, 90 * upright))

    def draw(self, renderer: RendererBase) -> None:
        flip = Affine2D().scale(1, -1).translate(0, self.height)

        def pen(colour: str, width: float) -> GraphicsContextBase:
            made = renderer.new_gc()
            made.set_foreground(colour)
            made.set_linewidth(width)
            return made

        def joined(parts: list[Sequence[Point]]) -> Path:
            codes = [Path.LINETO if i else Path.MOVETO for part in parts for i in range(len(part))]
            return Path([(round(x, 2), round(y, 2)) for part in parts for x, y in part], codes)

        for colour, parts in self._areas.items():
            renderer.draw_path(pen(colour, 0), joined(parts), flip, to_rgba(colour))
        for (colour, width), parts in sorted(self._lines.items(), key=lambda x: x[0][0] != GRID):
            renderer.draw_path(pen(colour, width), joined(parts), flip)
        for (shape, colour, hollow, size), places in self._markers.items():
            style = MarkerStyle(shape)
            outline = style.get_path(), style.get_transform() + Affine2D().scale(size)
            fill = to_rgba(PAPER if hollow else colour)
            renderer.draw_markers(pen(colour, 0.9), *outline, joined([places]), flip, fill)
        self._draw_texts(renderer, {colour: pen(colour, 0) for *_, colour, _, _ in self._texts})

    def _draw_texts(self, renderer: RendererBase, pens: dict[str, GraphicsContextBase]) -> None:
        # SVG takes the alignment from this, so it holds in whatever font the browser has.
        anchor = Text(transform=IdentityTransform(), rotation_mode="anchor")
        fonts = {size: FontProperties(fname=self._font, size=size) for size in (TEXT, SMALL, TITLE)}
        for x, y, text, align, colour, size, angle in self._texts:
            anchor.set_position((x, y))
            anchor.set_horizontalalignment(align)
            back = width_of(text, size) * {"left": 0, "center": 0.5, "right": 1}[align]
            x, y = (x, y - back) if angle else (x - back, y)
            y = self.height - y if renderer.flipy() else y
            renderer.draw_text(pens[colour], x, y, text, fonts[size], angle, mtext=anchor)

    def files(self, name: str) -> tuple[bytes, bytes]:
        """The SVG and the PDF. `name` keeps the ids of a page's plots apart."""
        if COMMON.issuperset("".join(entry[2] for entry in self._texts)):
            self._font = small_font().name
        figure = Figure(figsize=(WIDTH / 72, self.height / 72), dpi=72)
        figure.add_artist(self)
        svg, pdf = io.BytesIO(), io.BytesIO()
        matplotlib.rcParams["svg.hashsalt"] = name
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator"]))
        figure.savefig(pdf, format="pdf", metadata=dict.fromkeys(["CreationDate", "Creator"]))
        return svg.getvalue(), pdf.getvalue()


def inline(svg: bytes) -> str:
    """For a page: smaller, with no ids or styles that others share, and in the page's colours."""

    def tag(found: re.Match[str]) -> str:
        text = re.sub(r' id="\w+_\d+"| transform="rotate\(-0 .*?"|font-family: .*?; ', "", found[0])
        text = re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", text))
        return re.sub(r"(?<=: )#\w{6}", themed, text)

    def themed(found: re.Match[str]) -> str:
        return f"var(--{THEMED[found[0]]})" if found[0] in THEMED else found[0]

    text = svg.decode()
    text = re.sub(r"(?s)<(metadata|style).*?</\1>", "", text[text.index("<svg") :])
    return re.sub(r">\s+<", "><", re.sub(r"<[^>]+>", tag, text))
