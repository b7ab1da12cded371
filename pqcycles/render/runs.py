"""A run as flat records, and the words that go with its tables."""

from pqcycles.render.formats import Record
from pqcycles.results.schema import BuildRecord, Row, Run, Sizes, Speedup, Unit

FIGURE_FIELDS = (
    "n",
    "min",
    "median",
    "mean",
    "max",
    "ci_low",
    "ci_high",
    "quiet",
    "statistic",
    "sd",
)
NOISY = "?"

# The unit's name, and that of a thousand.
UNIT_WORDS: dict[Unit, tuple[str, str]] = {
    "cycles": ("cycles", "kilocycles"),
    "est_cycles": ("estimated cycles", "estimated kilocycles"),
    "ticks": ("timer ticks", "thousands of timer ticks"),
    "instructions": ("instructions", "thousands of instructions"),
    "hw_cycles": ("simulated cycles", "simulated kilocycles"),
    "ns": ("nanoseconds", "microseconds"),
}


def build_of(run: Run, row: Row) -> BuildRecord | None:
    return next((b for b in run.builds if (b.scheme, b.variant) == (row.scheme, row.variant)), None)


def scheme_label(run: Run, scheme: str) -> str:
    mark = next((b.mark for b in run.builds if b.scheme == scheme and b.mark), None)
    return f"{scheme} ({mark})" if mark else scheme


def warning_on(run: Run, scheme: str) -> str | None:
    return next((b.warning for b in run.builds if b.scheme == scheme and b.warning), None)


def record(run: Run, row: Row) -> Record:
    build, speedup = build_of(run, row), row.speedup
    return {
        "scheme": row.scheme,
        "variant": row.variant,
        "op": row.op,
        "unit": run.settings.unit,
        **{name: getattr(row.figures, name, None) for name in FIGURE_FIELDS},
        "baseline": speedup.baseline if speedup else None,
        "speedup": speedup.value if speedup else None,
        "speedup_ci_low": speedup.ci_low if speedup else None,
        "speedup_ci_high": speedup.ci_high if speedup else None,
        "status": row.status,
        "reason": row.reason,
        "notes": " ".join([*(build.notes if build else []), *row.notes]) or None,
        "device": run.device.name,
        "cpu": run.device.cpu,
        "counter": run.settings.counter,
        "compiler": build.compiler if build else None,
        "flags": " ".join(build.flags) if build else None,
        "warning": warning_on(run, row.scheme),
        **{f"{name}_bytes": getattr(row.sizes, name, None) for name in Sizes.__struct_fields__},
    }


def records(runs: list[Run]) -> list[Record]:
    """Skipped rows are left out, so that every record has either figures or a failure."""
    return [record(run, row) for run in runs for row in run.rows if row.status != "skipped"]


def spell(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 1000 else 1 if abs(value) >= 100 else 2}f}"


def spell_speedup(speedup: Speedup | None) -> str:
    return f"{speedup.value:.2f} ±{(speedup.ci_high - speedup.ci_low) / 2:.2f}" if speedup else ""


def problems(run: Run) -> list[str]:
    """Each cause once, with the rows that it cost."""
    causes: dict[tuple[str, str, str, str | None], list[str]] = {}
    for row in (row for row in run.rows if row.status != "ok"):
        causes.setdefault((row.status, row.scheme, row.variant, row.reason), []).append(row.op)
    return [
        f"{status.capitalize()}: {scheme} {variant} ({', '.join(ops)}): {reason}"
        for (status, scheme, variant, reason), ops in causes.items()
    ]


def remarks(run: Run) -> list[str]:
    """How each side differs from the usual, said once."""
    notes = [build.warning for build in run.builds if build.warning]
    notes += [f"{build.variant}: {note}" for build in run.builds for note in build.notes]
    notes += [f"{row.variant}: {note}" for row in run.rows for note in row.notes]
    return [
        *dict.fromkeys(notes),
        *["This run was stopped before it finished."] * (not run.complete),
    ]


def caveats(run: Run) -> list[str]:
    notes = []
    if any(row.figures and row.figures.noisy for row in run.rows):
        notes.append(f"{NOISY} Other work shared the core, so this figure is too high. Try --wait.")
    return notes + problems(run) + remarks(run)


def conditions(run: Run) -> list[str]:
    device, settings = run.device, run.settings
    if run.imported_from:
        return [
            f"Imported from {run.imported_from}: not measured or checked by pqcycles.",
            f"CPU: {device.cpu or 'not stated'}.",
        ]
    machine = f"{device.cpu}{', virtual machine' if device.virtual else ''}, {device.os}"
    how = ", scaled by a chain of known latency" if settings.unit == "est_cycles" else ""
    inputs = "one fixed input" if settings.fixed_input else "varied inputs"
    return [
        f"{machine}. {settings.message_bytes}-byte messages, {inputs}.",
        f"Counter: {settings.counter}{how}."
        + " Sampled by Google Benchmark." * (settings.driver == "gbench"),
    ]


def provenance(run: Run) -> list[str]:
    notes = conditions(run)
    setups: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for build in (build for build in run.builds if build.compiler or build.flags):
        key = build.variant, build.compiler, tuple(build.flags)
        setups.setdefault(key, []).append(build.scheme)
    if not setups:
        return list(dict.fromkeys(notes))
    name, compiler, first = next(iter(setups))
    notes.append(f"{name} uses {compiler}: {' '.join(first)}")
    seen = set()
    for (variant, own_compiler, flags), schemes in setups.items():
        who = f"{variant} of {', '.join(schemes)}" if variant in seen else variant
        seen.add(variant)
        added = [flag for flag in flags if flag not in first]
        if own_compiler != compiler or not set(first) <= set(flags):
            notes.append(f"{who} uses {own_compiler}: {' '.join(flags)}")
        elif added:
            notes.append(f"{who} adds {' '.join(added)}")
    return list(dict.fromkeys(notes))
