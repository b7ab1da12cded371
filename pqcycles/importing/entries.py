"""What every reader yields, and how it becomes runs."""

import shlex
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from pqcycles import __version__, catalog
from pqcycles.errors import InputError
from pqcycles.files import validated
from pqcycles.importing import spelling
from pqcycles.paths import without_paths
from pqcycles.progress import printable
from pqcycles.results.schema import (
    FORMAT,
    UNKNOWN_DEVICE,
    VERSION,
    BuildRecord,
    Device,
    Row,
    Run,
    Settings,
    Statistic,
    Unit,
)

MAX_ROWS = 5000


@dataclass(frozen=True)
class Given:
    """What the user says on the command line, for whatever the file does not."""

    device: str = ""
    cpu: str = ""
    compiler: str = ""
    flags: str = ""
    source: str = ""
    scheme: str = ""
    variant: str = ""
    unit: str = ""
    counter: str = ""
    statistic: Statistic | None = None
    mhz: float | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Setting:
    """Entries that agree in this share a run."""

    unit: Unit
    device: str
    cpu: str
    source: str
    mhz: float | None
    counter: str = ""
    created: datetime | None = None
    repeat: int = 0  # tells apart runs that agree in all else


@dataclass
class Entry:
    setting: Setting
    row: Row
    compiler: str
    flags: str
    version: str = ""
    remarks: list[str] = field(default_factory=list)  # on its code as a whole


def tidy(value: float) -> float:
    """Without the dust of scaling: 1044.6 kilocycles are 1,044,600 cycles exactly."""
    return float(f"{value:.15g}")


def label_builds(entries: list[Entry]) -> None:
    """A variant that was built in several ways gets a label for each, as sides of `compare` do."""
    by_code: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        by_code.setdefault((entry.row.scheme, entry.row.variant), []).append(entry)
    for own in by_code.values():
        differing = [
            name
            for name in ("compiler", "flags")
            if len({getattr(e, name) for e in own} - {""}) > 1
        ]
        for entry in own:
            if label := " ".join(getattr(entry, name) for name in differing).strip():
                entry.row.variant += f"@{without_paths(label)}"


def build_record(entries: list[Entry]) -> BuildRecord:
    row = entries[0].row
    ours, family = catalog.schemes().get(row.scheme), spelling.family(row.scheme)
    return BuildRecord(
        scheme=row.scheme,
        variant=row.variant,
        scheme_version=max(entry.version for entry in entries),
        level=ours.manifest.level if ours else None,
        compiler=without_paths(max(entry.compiler for entry in entries)),
        flags=without_paths(max(entry.flags for entry in entries)).split(),
        source_hash="",
        checks_passed=0,
        notes=list(dict.fromkeys(remark for entry in entries for remark in entry.remarks)),
        mark=family.manifest.mark if family else "",
        warning=family.manifest.warning if family else "",
    )


def as_run(path: Path, kind: str, setting: Setting, entries: list[Entry]) -> Run:
    label_builds(entries)
    by_code: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        by_code.setdefault((entry.row.scheme, entry.row.variant), []).append(entry)
    name, cpu = printable(setting.device), printable(setting.cpu)
    file = printable(path.name)
    run = Run(
        format=FORMAT,
        version=VERSION,
        tool_version=__version__,
        created=setting.created or datetime.now(UTC).replace(microsecond=0),
        command=shlex.join(["pqcycles", "import", file]),
        complete=True,
        device=Device(name or cpu or UNKNOWN_DEVICE, cpu, "", "", None, None, None, None),
        settings=Settings(
            suite="import",
            layout="rows",
            target="",
            counter=setting.counter,
            unit=setting.unit,
            seconds=0,
            message_bytes=0,
            seed=0,
            fixed_input=False,
            generator="",
            driver="",
        ),
        builds=list(map(build_record, by_code.values())),
        rows=[entry.row for entry in entries],
        clock_mhz=setting.mhz,
        imported_from=f"{file} ({kind})",
        source=without_paths(printable(setting.source)) or None,
    )
    try:
        return validated(path, msgspec.to_builtins(run), Run)  # so that it will open again
    except InputError as error:
        raise InputError(f"{error}: a figure is out of range") from None


def as_runs(path: Path, kind: str, entries: list[Entry]) -> list[Run]:
    if not any(entry.row.figures for entry in entries):
        raise InputError(f"{path}: it has no figures to import")
    if len(entries) > MAX_ROWS:
        raise InputError(f"{path}: it has more than the limit of {MAX_ROWS:,} rows")
    groups: dict[Setting, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.setting, []).append(entry)
    return [as_run(path, kind, setting, own) for setting, own in groups.items()]
