"""Google Benchmark's JSON. A repetition is a mean over its iterations, and becomes one sample."""

import json
import re
import statistics
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pqcycles.errors import InputError
from pqcycles.files import require_shallow, validated
from pqcycles.importing import spelling
from pqcycles.importing.entries import Entry, Given, Setting, tidy
from pqcycles.names import plain
from pqcycles.paths import without_paths
from pqcycles.progress import printable, say
from pqcycles.results.schema import FORMAT, Figures, Row, Unit
from pqcycles.results.units import SCALED, scaled_unit

SAVED_SAMPLES = 256
TIMES = ("real_time", "cpu_time")
HOW_IT_RAN = re.compile(
    r"/(?:(?:manual|real|process)_time|(?:min_time|min_warmup_time|iterations|repeats):[^/]*)(?=/|$)"
)
OLD_AGGREGATE = re.compile(r"_(mean|median|stddev|cv|BigO|RMS)$")
WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
LONGEST_NAME = 10  # words
REPEATED = "a sample is the mean of a repetition, so the spread is not that of single calls."


class Context(Struct):
    date: str = ""
    executable: str = ""


class Report(Struct):
    benchmarks: list[dict[str, Any]]
    context: Context | None = None


class Benchmark(Struct):
    name: str
    run_name: str = ""
    run_type: str = ""
    aggregate_name: str = ""
    repetitions: int = 0
    iterations: float = 0
    time_unit: Literal["ns", "us", "ms", "s"] = "ns"
    error_occurred: bool = False
    error_message: str = ""
    skipped: bool = False
    skip_message: str = ""

    def __post_init__(self) -> None:
        """Early releases tell an aggregate only by its name."""
        if not self.run_type and (found := OLD_AGGREGATE.search(self.name)):
            self.aggregate_name, self.run_name = found[1], self.name[: found.start()]


def take(words: list[str], known: dict[str, str]) -> str | None:
    """Removes the longest run of words that spells a known name."""
    for size in range(min(len(words), LONGEST_NAME), 0, -1):
        for start in range(len(words) - size + 1):
            if found := known.get(plain("".join(words[start : start + size]))):
                del words[start : start + size]
                return found
    return None


def identify(name: str, ours: bool, given: Given) -> tuple[str, str, str]:
    """The scheme, variant and op in a name such as BM_Falcon512_Sign/avx2."""
    parts = name.split("/")
    if (
        len(parts) >= 3
        and (ours or plain(parts[-1]) in spelling.ops())
        and (ours or plain(parts[0]) in spelling.schemes())
    ):
        return spelling.scheme(parts[0]), "/".join(parts[1:-1]), spelling.op(parts[-1])
    name = re.sub("^(BM|bench(mark)?)_", "", name, flags=re.IGNORECASE)
    words = WORDS.findall(name)
    scheme, variant = take(words, spelling.schemes()), take(words, spelling.variants())
    op = "-".join(words).lower() if (scheme or variant) and words else name
    scheme = scheme or spelling.scheme(given.scheme) or "other"
    return scheme, variant or spelling.variant(given.variant) or "imported", spelling.op(op)


def choose_counter(
    path: Path, entries: list[dict[str, Any]], given: Given
) -> tuple[str, Unit, float]:
    """The field to read, with its unit and scale. A time's scale comes from its own entry."""
    fields = dict.fromkeys(key for entry in entries for key in entry)
    unit, _ = scaled_unit(given.unit or "ns")
    name = given.counter or ("real_time" if unit == "ns" else given.unit)
    if name in TIMES:
        if unit != "ns":
            raise InputError(f"{name} is a time, and not {given.unit}")
        for field in (f for f in fields if plain(f) == "cycles" and not given.counter):
            say(f"Took the times. For the counter {field}, give --unit cycles.")
        return name, "ns", 1
    if not (found := next((f for f in fields if plain(f) == plain(name)), None)):
        raise InputError(f"{path}: no benchmark has the counter '{name}'. Name one with --counter.")
    if not given.unit and plain(found) not in SCALED:
        raise InputError(f"give the --unit of the counter {found}")
    return found, *scaled_unit(given.unit or found)


def summarise(runs: list[tuple[Benchmark, float]], given: Given) -> Figures | None:
    """From the repetitions, or else from the library's own aggregates."""
    own = [(run, value) for run, value in runs if not run.aggregate_name]
    values = [value for _, value in own]
    sizes = {run.iterations for run, _ in own}
    batch = int(size) if len(sizes) == 1 and 0 < (size := sizes.pop()) < 2**63 else None
    if len(values) == 1:
        return Figures("mean", mean=values[0], batch=batch)
    if values:
        kept = min(len(values), SAVED_SAMPLES)
        return Figures(
            given.statistic or "median",
            n=len(values),
            min=min(values),
            median=tidy(statistics.median(values)),
            mean=tidy(statistics.fmean(values)),
            max=max(values),
            sd=tidy(statistics.stdev(values)),
            batch=batch,
            samples=[values[i * len(values) // kept] for i in range(kept)],
        )
    found = {run.aggregate_name: value for run, value in runs}
    for statistic in (given.statistic, "median", "mean", "min"):
        if statistic is not None and statistic in found:
            low, median, mean, high, sd = map(found.get, ("min", "median", "mean", "max", "stddev"))
            return Figures(statistic, runs[0][0].repetitions or None, low, median, mean, high, sd)
    return None


def row_of(
    path: Path, name: str, entries: list[dict[str, Any]], counter: str, scale: float, given: Given
) -> Row | None:
    """Still without its scheme, variant and op."""
    timed = f"{counter} of {name}, per iteration"
    runs = []
    for entry in entries:
        run = validated(path, entry, Benchmark)
        if run.error_occurred or run.skipped:
            reason = without_paths(printable(run.error_message or run.skip_message)) or "no reason"
            return Row("", "", "", "failed" if run.error_occurred else "skipped", timed, reason)
        if (
            run.aggregate_name in ("", "mean", "median", "stddev", "min", "max")
            and counter in entry
        ):
            value = entry[counter]
            if type(value) not in (int, float) or not abs(value) < 1e18:
                raise InputError(f"{path}: the {counter} of {name} is not a usable number")
            runs.append(
                (run, tidy(value * (SCALED[run.time_unit][1] if counter in TIMES else scale)))
            )
    figures = summarise(runs, given)
    return Row("", "", "", "ok", timed, figures=figures) if figures else None


def parse(path: Path, text: str) -> Report:
    require_shallow(path, text)
    try:
        top = json.loads(text)  # unlike msgspec, it takes the NaN that the library writes
    except ValueError as error:
        raise InputError(f"{path}: damaged or cut off: {error}") from None
    if isinstance(top, dict) and top.get("format") == FORMAT:
        raise InputError(f"{path} is a result file already: give it to 'table' or 'report'")
    if not isinstance(top, dict) or "benchmarks" not in top:
        raise InputError(f"{path}: not Google Benchmark's JSON, which has a list 'benchmarks'")
    return validated(path, top, Report)


def date_of(context: Context) -> datetime | None:
    try:
        date = datetime.fromisoformat(context.date)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def read(path: Path, text: str, given: Given) -> list[Entry]:
    report = parse(path, text)
    context = report.context or Context()
    counter, unit, scale = choose_counter(path, report.benchmarks, given)
    by_name: dict[str, list[dict[str, Any]]] = {}
    for entry in report.benchmarks:
        run = validated(path, entry, Benchmark)
        if run.aggregate_name not in ("BigO", "RMS"):
            by_name.setdefault(printable(run.run_name or run.name), []).append(entry)
    ours = context.executable == "pqcycles"
    keys = {name: identify(HOW_IT_RAN.sub("", name), ours, given) for name in by_name}
    uses = Counter(keys.values())
    # The context's mhz_per_cpu is a nominal figure, not the clock that the core ran at.
    setting = Setting(
        unit, given.device, given.cpu, given.source, given.mhz, counter, date_of(context)
    )
    entries = []
    for name, own in by_name.items():
        if (row := row_of(path, name, own, counter, scale, given)) is None:
            say(f"{path}: left out {name}, as it has no {counter}")
            continue
        row.scheme, row.variant, row.op = keys[name]
        row.op = row.op if uses[keys[name]] == 1 else name
        remarks = [REPEATED] if row.figures and row.figures.n else []
        entries.append(Entry(setting, row, given.compiler, given.flags, remarks=remarks))
    return entries
