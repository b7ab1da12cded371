"""The names of units and their multiples."""

from pqcycles.names import look_up, plain
from pqcycles.results.schema import Unit

SCALED: dict[str, tuple[Unit, float]] = {
    "cycles": ("cycles", 1),
    "kcycles": ("cycles", 1e3),
    "mcycles": ("cycles", 1e6),
    "est_cycles": ("est_cycles", 1),
    "est_kcycles": ("est_cycles", 1e3),
    "est_mcycles": ("est_cycles", 1e6),
    "hw_cycles": ("hw_cycles", 1),
    "hw_kcycles": ("hw_cycles", 1e3),
    "hw_mcycles": ("hw_cycles", 1e6),
    "ticks": ("ticks", 1),
    "instructions": ("instructions", 1),
    "ns": ("ns", 1),
    "us": ("ns", 1e3),
    "ms": ("ns", 1e6),
    "s": ("ns", 1e9),
}
RATE = "ops_per_s"

# By plain spelling.
SYNONYMS = {
    **dict.fromkeys(["kilocycles", "kcc"], "kcycles"),
    **dict.fromkeys(["μs", "microseconds"], "us"),
    **dict.fromkeys(["ops", "opss", "opssec", "opspersecond", "operationspersecond"], RATE),
    "cc": "cycles",
    "megacycles": "mcycles",
    "nanoseconds": "ns",
    "milliseconds": "ms",
    "seconds": "s",
}


def unit_name(text: str, known: list[str]) -> str:
    name = SYNONYMS.get(plain(text), text)
    return look_up("unit", name if name in known else text, {unit: unit for unit in known})


def scaled_unit(text: str) -> tuple[Unit, float]:
    return SCALED[unit_name(text, list(SCALED))]
