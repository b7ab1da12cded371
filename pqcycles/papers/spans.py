"""Numbers that are known only within bounds: rounded in print, or measured."""

import re
from dataclasses import dataclass
from decimal import Decimal

PRINTED = re.compile(r"(<?)(\d[\d,]*\.?\d*|\.\d+)([km]?)[x×%]?")  # noqa: RUF001
PREFIXES = {"": 1, "k": 10**3, "m": 10**6}


@dataclass(frozen=True)
class Span:
    """Of numbers that are not negative."""

    value: float
    low: float
    high: float

    def __add__(self, other: "Span") -> "Span":
        return Span(self.value + other.value, self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Span") -> "Span":
        return Span(self.value * other.value, self.low * other.low, self.high * other.high)

    def __truediv__(self, other: "Span") -> "Span":
        pairs = ((self.value, other.value), (self.low, other.high), (self.high, other.low))
        return Span(*(a / b if b > 0 else float("inf") for a, b in pairs))

    def __pow__(self, other: "Span") -> "Span":
        return Span(*(x**other.value for x in (self.value, self.low, self.high)))

    def widened(self, share: float) -> "Span":
        return Span(self.value, self.low / (1 + share), self.high * (1 + share))


def exactly(value: float) -> Span:
    return Span(value, value, value)


def printed(text: str) -> Span | None:
    """What may have been rounded to this text, such as 1,044.6, 4.76x, 226k or <1."""
    if not (found := PRINTED.fullmatch(text)):
        return None
    number, scale = Decimal(found[2].replace(",", "")), PREFIXES[found[3]]
    value, half = float(number * scale), scale * 10.0 ** int(number.as_tuple().exponent) / 2
    return Span(value, 0, value) if found[1] else Span(value, max(value - half, 0), value + half)
