"""Numbers as people write them: 1044.6, 1,044.6, 1.044,6, 1 044,6 or 1,0446E+03."""

import re
from dataclasses import dataclass

OTHER_MARK = {".": ",", ",": "."}
SPACERS = r"[\s'\N{RIGHT SINGLE QUOTATION MARK}_]"


def reading(text: str, decimal: str) -> float | None:
    """The number, if the text is one when `decimal` is the decimal mark."""
    group, point = f"(?:{re.escape(OTHER_MARK[decimal])}|{SPACERS})", re.escape(decimal)
    grouped = (
        rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # or Indian
    )
    found = re.fullmatch(
        rf"([-+]?)(?:({grouped})(?:{point}(\d*))?|(?={point}?\d)(\d*)(?:{point}(\d*))?(e[-+]?\d+)?)",
        text.replace("\N{MINUS SIGN}", "-").lower(),
    )
    if not found:
        return None
    whole = re.sub(r"\D", "", found[2] or found[4] or "0")
    return float(f"{found[1]}{whole}.{found[3] or found[5] or 0}{found[6] or ''}")


@dataclass(frozen=True)
class Numeral:
    text: str
    readings: dict[str, float]  # by decimal mark

    @classmethod
    def of(cls, text: str) -> "Numeral":
        found = ((mark, reading(text, mark)) for mark in OTHER_MARK)
        return cls(text, {mark: value for mark, value in found if value is not None})

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    @property
    def proves(self) -> str | None:
        """The decimal mark, if the text is a number with only one of the two."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None
