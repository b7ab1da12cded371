"""Axes: where a value lies, and which values get a label."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pqcycles.site.sheet import FAINT, GRID, SMALL, Sheet, width_of

WIDEST_LINEAR_RANGE = 12
MOST_BETWEEN_POWERS = 6  # with more ticks, only powers of ten get one
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def plain(value: float) -> str:
    return f"{value:,.10g}" if abs(value) < 1e10 else f"{value:.6g}"


def short(value: float) -> str:
    """With a prefix such as k or M."""
    power = min(int(math.log10(max(abs(value), 1)) // 3), 6)
    return f"{value / 1000**power:.6g}{' kMGTPE'[power].strip()}"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float  # where `low` lies on the sheet
    end: float
    log: bool = False

    @classmethod
    def around(
        cls, values: Sequence[float], start: float, end: float, log: bool = False
    ) -> "Scale":
        low, high = min(values), max(values)
        if log and low > 1e-9:
            room = max((high / low) ** 0.05, 1.15)
            return cls(low / room, high * room, start, end, True)
        room = max((high - low) * 0.06, abs(high) * 0.002, 1e-6)
        return cls(low - room * (low != 0), high + room, start, end)

    @classmethod
    def for_costs(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        """From zero, unless that would hide the small ones."""
        if 0 < min(values) * WIDEST_LINEAR_RANGE < max(values):
            return cls.around(values, start, end, log=True)
        return cls.around([0, *values], start, end)

    def __call__(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.log:
            share = math.log(value / self.low) / math.log(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def _linear_ticks(self, most: int) -> list[float]:
        """The finest round step that gives no more than that, but at least two ticks."""
        power = math.floor(math.log10((self.high - self.low) / most))
        found: list[float] = []
        for step in (digit * 10.0**power for digit in (1, 2, 5, 10)):
            multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
            if found and (len(found) <= most or len(multiples) < 2):
                break
            found = [float(f"{i * step:.12g}") for i in multiples]
        return found

    def ticks(self, gap: float, spell: Callable[[float], str] = plain) -> dict[float, str]:
        """Labels by value, about `gap` points apart or more."""
        most = max(int(abs(self.end - self.start) / gap), 2)
        if not self.log or self.high < 4 * self.low:
            return {x: spell(x) for x in self._linear_ticks(most)}
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        for leading in ((1, 2, 5), (1, 3), (1,)):
            values = (float(f"{digit}e{power}") for power in powers for digit in leading)
            found = [x for x in values if self.low <= x <= self.high]
            if len(found) <= min(most + 1, MOST_BETWEEN_POWERS):
                break
        if len(leading) == 1 and self.high >= 1e5:
            exponents = {x: str(round(math.log10(x))).translate(SUPERSCRIPTS) for x in found}
            return {x: f"10{exponents[x]}" for x in found[:: math.ceil(len(found) / (2 * most))]}
        return {x: spell(x) for x in found}

    def title(self, text: str) -> str:
        return text + " (log scale)" * self.log


def bottom_axis(
    sheet: Sheet,
    scale: Scale,
    y: float,
    grid_from: float | None = None,
    spell: Callable[[float], str] = plain,
    overhang: float = 12,
) -> None:
    sheet.line([(scale.start, y), (scale.end, y)], FAINT)
    for gap in (34, 44, 60, 90):
        ticks = scale.ticks(gap, spell)
        widths = {scale(value): width_of(label, SMALL) for value, label in ticks.items()}
        if all(b - a > (widths[a] + widths[b]) / 2 + 6 for a, b in pairwise(widths)):
            break
    for value, label in ticks.items():
        x, half = scale(value), width_of(label, SMALL) / 2
        sheet.line([(x, y), (x, y + 2.5)], FAINT)
        if grid_from is not None:
            sheet.line([(x, grid_from), (x, y)], GRID, 0.5)
        if half < x < scale.end + overhang - half:
            sheet.text((x, y + 9), label, "center", FAINT, SMALL)


def left_axis(
    sheet: Sheet, scale: Scale, x: float, grid_to: float, spell: Callable[[float], str] = plain
) -> None:
    for value, label in scale.ticks(24 if scale.log else 14, spell).items():
        sheet.line([(x, scale(value)), (grid_to, scale(value))], GRID, 0.5)
        sheet.text((x - 3, scale(value)), label, "right", FAINT, SMALL)
