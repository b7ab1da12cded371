"""The unit and the statistics that a table is asked to show."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pqcycles.errors import InputError
from pqcycles.results.schema import Figures, Run, Unit
from pqcycles.results.units import RATE, SCALED

UNITS = ["cycles", "kcycles", "mcycles", "ns", "us", "ms", "s", RATE]
STATISTICS = ["min", "median", "mean", "max", "sd"]

# The unit's name, and that of a thousand.
UNIT_WORDS: dict[Unit, tuple[str, str]] = {
    "cycles": ("cycles", "kilocycles"),
    "est_cycles": ("estimated cycles", "estimated kilocycles"),
    "ticks": ("timer ticks", "thousands of timer ticks"),
    "instructions": ("instructions", "thousands of instructions"),
    "hw_cycles": ("simulated cycles", "simulated kilocycles"),
    "ns": ("nanoseconds", "microseconds"),
}
OTHER_WORDS = {
    "ns": "nanoseconds",
    "us": "microseconds",
    "ms": "milliseconds",
    "s": "seconds",
    RATE: "operations per second",
}
TURNED_OVER = {"min": "max", "max": "min", "ci_low": "ci_high", "ci_high": "ci_low"}


@dataclass(frozen=True)
class Scale:
    """From a run's own unit to the one that is shown."""

    name: str
    words: str
    factor: float = 1
    note: str = ""  # on the clock that it rests on

    def figure(self, figures: Figures | None, statistic: str) -> float | None:
        """A rate is the reciprocal of that statistic of the cost, and has no deviation."""
        cost, is_rate = getattr(figures, statistic, None), self.name == RATE
        if cost is None or (is_rate and (cost <= 0 or statistic == "sd")):
            return None
        return float(f"{self.factor / cost if is_rate else self.factor * cost:.15g}")

    def of(self, figures: Figures | None, name: str) -> float | None:
        """For a field among others: the least rate is that of the greatest cost."""
        return self.figure(figures, TURNED_OVER.get(name, name) if self.name == RATE else name)


@dataclass(frozen=True)
class View:
    unit: str | None = None
    statistics: tuple[str, ...] = ()
    mhz: Mapping[str, float] = field(default_factory=dict)  # by device, as the user gives it

    @property
    def statistic(self) -> str | None:
        """The one that takes the place of each row's own."""
        return self.statistics[0] if len(self.statistics) == 1 else None

    def _clock(self, run: Run) -> tuple[float, str]:
        if mhz := self.mhz.get(run.device.name):
            return mhz, f"Converted at a given clock of {mhz:,g} MHz."
        if mhz := run.clock_mhz:
            how = "as given on import" if run.imported_from else "measured as the run began"
            return mhz, f"Converted at a clock of {mhz:,g} MHz, {how}."
        raise InputError(
            f"{run.imported_from or 'a run'} on {run.device.name} records no clock frequency, so "
            f"its {UNIT_WORDS[run.settings.unit][0]} cannot become {self.unit}: give --mhz"
        )

    def scale(self, run: Run, thousands: bool = False) -> Scale:
        """`thousands` is the layout's habit, which holds if no unit was asked for."""
        own = run.settings.unit
        if self.unit is None:
            return Scale(own, UNIT_WORDS[own][thousands], 1e-3 if thousands else 1)
        if own in ("ticks", "instructions"):
            raise InputError(
                f"a run on {run.device.name} is in {UNIT_WORDS[own][0]}, which are neither cycles "
                "nor a time: leave out --unit, or that run"
            )
        base, size = SCALED.get(self.unit, ("ns", 1))
        mhz, note = self._clock(run) if (base == "ns") != (own == "ns") else (None, "")
        if base == "ns":
            ns = 1000 / mhz if mhz else 1
            factor = 1e9 / ns if self.unit == RATE else ns / size
            return Scale(self.unit, OTHER_WORDS[self.unit], factor, note)
        kind: Unit = "est_cycles" if own == "ns" else own
        prefix = {1: "", 1e3: "kilo", 1e6: "mega"}[size]
        words = UNIT_WORDS[kind][0].replace("cycles", f"{prefix}cycles")
        factor = (mhz / 1000 if mhz else 1) / size
        return Scale(kind.replace("cycles", self.unit), words, factor, note)


AS_SAVED = View()
