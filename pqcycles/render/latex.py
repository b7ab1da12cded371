"""Tables for pdflatex. They need only booktabs, and shrink to fit if graphicx is loaded too."""

import re
import unicodedata
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from pqcycles.progress import printable

if TYPE_CHECKING:
    from pqcycles.render.formats import Table

PREAMBLE = r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, wide tables shrink to fit."
LINES_PER_FLOAT = 38
NOTE_CHARACTERS_PER_LINE = 100
WRAPPED_CHARACTERS = 42  # per line
FLOATS_IN_WAITING = 12  # LaTeX stops with an error when too many have not been placed
LONGEST_UNWRAPPED = 48

# All of these exist in LaTeX's default font encoding, so no other package is needed.
SYMBOLS = {
    **{c: "\\" + c for c in "#%&_"},
    **{c: "{" + c + "}" for c in "[]*"},  # or a line break before them takes them as its options
    **{c: f"${c}$" for c in "<>|"},
    "{": r"$\{$",
    "}": r"$\}$",
    "$": r"\$",
    "\\": r"$\backslash$",
    "^": r"\^{}",
    "~": r"$\sim$",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "{'}",
    "\N{LEFT DOUBLE QUOTATION MARK}": "{``}",
    "\N{RIGHT DOUBLE QUOTATION MARK}": "{''}",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MINUS SIGN}": "$-$",
    "\N{LATIN SMALL LETTER DOTLESS I}": r"{\i}",
    "±": r"$\pm$",
    "≈": r"$\approx$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "→": r"$\to$",
    "·": r"$\cdot$",
    "°": r"$^\circ$",
    "²": "$^2$",
    "³": "$^3$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "®": r"\textsuperscript{\textregistered}",
    "™": r"\textsuperscript{TM}",
    "λ": r"$\lambda$",
    "Λ": r"$\Lambda$",
    **dict(zip("ßæÆœŒøØłŁ", (rf"{{\{c}}}" for c in "ss ae AE oe OE o O l L".split()), strict=True)),  # noqa: SIM905
}
# By combining character: grave, acute, circumflex, tilde, macron, breve, dot, and so on.
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
GREEK = re.compile(
    "GREEK (?:SMALL LETTER (ALPHA|BETA|GAMMA|DELTA|EPSILON|ZETA|ETA|THETA|IOTA|KAPPA|MU|NU|XI|PI"
    "|RHO|SIGMA|TAU|UPSILON|PHI|CHI|PSI|OMEGA)"
    "|CAPITAL LETTER (GAMMA|DELTA|THETA|XI|PI|SIGMA|PHI|PSI|OMEGA))"
)


def character(c: str) -> str:
    """What the fonts lack is shown by its code point, so that two names never look alike."""
    if c in SYMBOLS or c.isascii():
        return SYMBOLS.get(c, c)
    if greek := GREEK.fullmatch(unicodedata.name(c, "")):
        return f"$\\{greek[1].lower() if greek[1] else greek[2].title()}$"
    parts = unicodedata.normalize("NFKD", c)
    base, rest = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and rest and all(mark in ACCENTS for mark in rest):
        for mark in rest:
            base = f"\\{ACCENTS[mark]}{{{base}}}"
        return base
    if parts != c and not any(map(unicodedata.combining, parts)):
        return "".join(map(character, parts))
    return f"{{[}}U+{ord(c):04X}{{]}}"


def escaped(text: str) -> str:
    line = re.sub(r"[ \t\n]+", " ", unicodedata.normalize("NFC", printable(text))).strip()
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(map(character, line)))  # no ligatures


def cell(text: str, numeric: bool) -> str:
    """A figure's marks become superscripts that leave its digits aligned."""
    found = re.fullmatch(r"(\??)([^†‡§]+)([†‡§]*)", text) if numeric else None
    if not found:
        return escaped(text)
    noisy, figure, marks = found.groups()
    spelled = re.sub(r"^-(?=\d)", "$-$", escaped(figure)).replace(r" $\pm$", r"\,$\pm$\,")
    return "$^?$" * bool(noisy) + spelled + (rf"\rlap{{{escaped(marks)}}}" if marks else "")


def row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def header(table: "Table") -> list[str]:
    """Neighbours whose titles start with the same line share it, over a rule."""
    parts = (column.title.split("\n")[::-1] for column in table.columns)
    lines = list(zip_longest(*parts, fillvalue=""))[::-1]
    made = []
    for depth, line in enumerate(lines[:-1]):
        cells, rules, start = [], "", 1
        for above, group in groupby(zip(*lines[: depth + 1], strict=True)):
            span = len(list(group))
            if span > 1 and above[-1] and all(lines[depth + 1][start - 1 : start - 1 + span]):
                cells.append(rf"\multicolumn{{{span}}}{{c}}{{{escaped(above[-1])}}}")
                rules += rf"\cmidrule(lr){{{start}-{start + span - 1}}}"
            else:
                cells += map(escaped, line[start - 1 : start - 1 + span])
            start += span
        made += [row(cells), *[rules] * bool(rules)]
    return [*made, row(list(map(escaped, lines[-1])))]


def wrapped_columns(table: "Table") -> list[int]:
    return [
        i
        for i, column in enumerate(table.columns)
        if not column.numeric and any(len(line[i]) > LONGEST_UNWRAPPED for line in table.cells)
    ]


def alignment(table: "Table") -> str:
    wrapped = wrapped_columns(table)
    paragraph = rf"p{{{0.6 / min(max(len(wrapped), 1), 2):.1f}\linewidth}}"
    return "".join(
        "r" if column.numeric else paragraph if i in wrapped else "l"
        for i, column in enumerate(table.columns)
    )


def tabular(table: "Table", rows: range) -> list[str]:
    lines = [rf"\begin{{tabular}}{{{alignment(table)}}}", r"\toprule", *header(table), r"\midrule"]
    for index in rows:
        lines += [r"\midrule"] * (index in table.breaks and index != rows.start)
        pairs = zip(table.cells[index], table.columns, strict=True)
        lines.append(row([cell(text, column.numeric) for text, column in pairs]))
    return [
        r"\sbox0{%",
        *lines,
        r"\bottomrule",
        r"\end{tabular}}%",
        r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\usebox0\par",
    ]


def footnote(note: str) -> str:
    """Notes run on as one paragraph, but one that explains a mark starts a line."""
    text = escaped(note if note.endswith(".") else f"{note}.")
    if note.startswith("? "):
        text = "$^?$" + text[1:]
    return r"\par " * note.startswith(("? ", "†", "‡", "§")) + text


def pages(table: "Table") -> list[range]:
    """A float cannot break, so a long table becomes several. The last leaves room for the notes."""
    wrapped = wrapped_columns(table)
    width = WRAPPED_CHARACTERS // min(max(len(wrapped), 1), 2)
    heights = [
        1 + max((len(line[i]) // width for i in wrapped), default=0) + 0.4 * (index in table.breaks)
        for index, line in enumerate(table.cells)
    ]
    if heights:
        heights[-1] += sum(map(len, table.notes)) / NOTE_CHARACTERS_PER_LINE
    found, start = [], 0
    for end in range(1, len(heights)):
        if sum(heights[start : end + 1]) > LINES_PER_FLOAT:
            cut = max((i for i in table.breaks if (start + end) // 2 < i <= end), default=end)
            found.append(range(start, cut))
            start = cut
    return [*found, range(start, len(heights))]


def floats(table: "Table") -> list[str]:
    if not table.columns:
        return []
    made = []
    for rows in pages(table):
        lines = [r"\begin{table}[htbp]", r"\centering"]
        if title := escaped(table.title):
            lines += [r"\addtocounter{table}{-1}"] * (rows.start > 0)
            lines += [rf"\caption{{{title}{' (continued)' * (rows.start > 0)}}}", r"\smallskip"]
        lines += [r"\small\setlength{\tabcolsep}{4pt}", *tabular(table, rows)]
        if table.notes and rows.stop == len(table.cells):
            lines += [
                r"\smallskip",
                r"\begin{minipage}{\linewidth}\scriptsize\raggedright",
                *map(footnote, table.notes),
                r"\end{minipage}",
            ]
        made.append("\n".join([*lines, r"\end{table}"]))
    return made


def as_latex(*tables: "Table") -> str:
    """A fragment for \\input, in ASCII."""
    parts, count = [PREAMBLE], 0
    for table in tables:
        for made in floats(table):
            parts += [r"\clearpage"] * (count > 0 and count % FLOATS_IN_WAITING == 0) + [made]
            count += 1
        parts += [escaped(table.paragraph)] * bool(table.paragraph)
    return "\n\n".join(parts)
