"""Made-up result files, to test and time `report`: python -m tools.synthetic DIR DEVICES RUNS.

Nothing in them was measured. Each device has every kind of run, with as many rows as real ones.
"""

import itertools
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from pqcycles import catalog
from pqcycles.results import schema, store
from pqcycles.results.schema import BuildRecord, Comparison, Figures, Row, Run

START = datetime(2020, 1, 1, tzinfo=UTC)
GAINS = {"ref": 1.0, "avx2": 2.5}
RANKING = ("falcon", "hawk", "dilithium", "sphincs-shake", "xmss-sha2-16")
STANDARDS = ("ml-dsa", "slh-dsa", "falcon")
KERNELS = ("falcon-512", "hawk-512", "dilithium2", "sphincs-shake-128f", "xmss-sha2-10-256")


def figures(cost: float, rng: np.random.Generator, attempts: bool = False) -> Figures:
    """With `attempts`, as from a rejection loop."""
    samples = cost * rng.lognormal(0, 0.01, 256)
    samples *= (1 + rng.geometric(0.25, 256)) / 5 if attempts else 1
    made = Figures("mean" if attempts else "median", len(samples), median=cost, mean=cost)
    made.min, made.max, made.sd = (round(f(samples)) for f in (np.min, np.max, np.std))
    made.ci_low, made.ci_high, made.quiet = round(cost * 0.995, 1), round(cost * 1.005, 1), True
    made.by_process = np.round(cost * rng.lognormal(0, 0.004, 20), 1).tolist()
    made.samples = np.round(samples, 1).tolist()
    return made


def made_up_run(
    wanted: list[tuple[str, str]], device: str = "synthetic", day: int = 0, factor: float = 1
) -> Run:
    """Two variants of each (scheme, op). A cost depends on the names, and on `factor`."""
    rng, schemes, rows = np.random.default_rng(day), catalog.schemes(), []
    for (scheme, op), (variant, gain) in itertools.product(wanted, GAINS.items()):
        own = np.random.default_rng(list(f"{scheme} {op}".encode()))
        whole = op in ("keygen", "sign", "verify")
        cost = round(10 ** (own.uniform(5, 8) if whole else own.uniform(2, 5)) * factor / gain, 1)
        attempts = op == "sign" and schemes[scheme].family.name == "dilithium"
        row = Row(scheme, variant, op, "ok", "Made up", figures=figures(cost, rng, attempts))
        if variant != "ref":
            row.speedup = schema.Speedup("ref", gain, gain * 0.98, gain * 1.02)
        if op == "verify":
            size = int(own.integers(500, 50_000))
            row.sizes = schema.Sizes(1000, 2000, size, size, size)
        rows.append(row)
    levels = {name: scheme.manifest.level for name, scheme in schemes.items()}
    builds = [
        BuildRecord(name, variant, "1", levels[name], "cc 1.0", ["-O3"], "0" * 64, 1)
        for name, variant in dict.fromkeys((row.scheme, row.variant) for row in rows)
    ]
    return Run(
        *(schema.FORMAT, schema.VERSION, "0", START + timedelta(days=day), "made up", True),
        schema.Device(device, "Made-up CPU", "x86_64", "Linux", 4, False, None, None),
        schema.Settings(None, "ranking", "host", "perf", "cycles", 1, 59, day, False, "made up"),
        builds,
        rows,
    )


def with_comparisons(run: Run) -> Run:
    run.settings.layout = "comparison"
    for old, new in zip(run.rows[::2], run.rows[1::2], strict=True):
        made = Comparison(new.scheme, new.op, old.variant, new.variant, "ok", None, 0.4, 0.39, 0.41)
        made.verdict, made.quiet = "faster", True
        run.comparisons.append(made)
    return run


def with_reproduction(run: Run) -> Run:
    rows, cells = [], []
    for row in run.rows:
        measured = row.figures.value if row.figures else 0
        printed = f"{measured * 1.5:,.0f}"
        made = schema.PublishedRow(
            "Made-up board", row.scheme, row.variant, row.op, "cycles", measured * 1.5, printed
        )
        made.measured, made.measured_unit, made.code = measured, run.settings.unit, row.variant
        rows.append(made)
        cells.append([row.scheme, row.variant, row.op, printed, f"{measured:,.0f}"])
    columns = ["scheme", "variant", "op", "published", "measured"]
    grid = schema.Grid("A made-up table", columns, [False] * 3 + [True] * 2, cells, [])
    claim = schema.Claim("Made-up board", "speed-up", "sign", "3.0", "differs", "2.5", "pqcycles")
    run.reproductions = [schema.Reproduction("none", "1", "No paper.", 10, [grid], rows, [claim])]
    return run


def history(device: str, count: int, factor: float = 1) -> Iterator[Run]:
    """The suites in turn. Everything gets a fifth faster half way."""
    schemes = catalog.schemes()

    def whole(starts: tuple[str, ...], ops: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(name, op) for name in schemes if name.startswith(starts) for op in ops]

    ranking = whole(RANKING, ("sign", "verify"))
    kernels = [
        (name, op)
        for name in KERNELS
        for op, about in schemes[name].ops.items()
        if about.kind == "kernel"
    ]
    suites = [ranking, whole(STANDARDS, ("keygen", "sign", "verify")), kernels, kernels, ranking]
    for day in range(count):
        run = made_up_run(suites[day % 5], device, day, factor * (0.8 if day > count / 2 else 1))
        yield {3: with_comparisons, 4: with_reproduction}.get(day % 5, lambda run: run)(run)


def write(folder: Path, devices: int, runs: int) -> None:
    for number in range(devices):
        (own := folder / f"synthetic-{number}").mkdir(parents=True)
        for day, run in enumerate(history(own.name, runs, 1 + number / 4)):
            (own / f"{day}.json").write_bytes(store.encode(run))


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
