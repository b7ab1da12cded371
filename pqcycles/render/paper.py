"""An author's table for each device: reference, prior work, this work and speed-ups."""

import re
from dataclasses import dataclass
from itertools import product

from pqcycles.errors import InputError
from pqcycles.names import look_up, plain
from pqcycles.render import method, runs
from pqcycles.render.formats import Column, Record, Table
from pqcycles.render.runs import NOISY, spell_in
from pqcycles.render.views import View
from pqcycles.results import merging
from pqcycles.results.merging import Merged, origin
from pqcycles.results.schema import UNKNOWN_DEVICE, Row, Run

IMPORTED = "†"
NO_RATIO = "\N{EN DASH}"
REFERENCE, PRIOR, OURS = "reference", "prior work", "this work"

Subject = tuple[str, str]  # a scheme and an op


@dataclass(frozen=True)
class Cast:
    """The variants in each role, as the user names them. Of several, a device has its first."""

    ours: list[str]
    reference: list[str]
    prior: list[str]


@dataclass(frozen=True)
class Ratio:
    value: float | None = None
    interval: tuple[float, float] | None = None
    obstacle: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return NO_RATIO if self.obstacle else ""
        margin = f" ±{(self.interval[1] - self.interval[0]) / 2:.2f}" if self.interval else ""
        return f"{self.value:.2f}{margin}"


def names_of(run: Merged) -> dict[str, list[str]]:
    """What each variant answers to. An imported one, such as `neon [NG23]`, also to its parts."""
    names = {row.variant: [row.variant] for row in run.rows if row.status != "skipped"}
    for part in (part for part in run.parts if part.imported_from):
        source = merging.source_of(part)
        for label in {row.variant for row in part.rows} & {*names}:
            names[label] = [label, label.rpartition(f" [{source}]")[0], source]
    return dict(sorted(names.items(), key=lambda item: len(item[1])))  # measured ones first


def roles_in(run: Merged, cast: Cast, measured: list[str]) -> dict[str, str]:
    """By variant, in the order of the columns. `measured` are the variants of any device."""
    left = names_of(run)

    def take(wanted: list[str], most: int | None) -> list[str]:
        found = [v for name in wanted for v, own in left.items() if plain(name) in map(plain, own)]
        return [label for label in list(dict.fromkeys(found))[:most] if left.pop(label)]

    # Where the user has measured no avx2, a paper's avx2 must not pass for theirs.
    here = {plain(label) for label, own in left.items() if len(own) == 1}
    elsewhere = set(map(plain, measured)) - here
    ours = take([name for name in cast.ours if plain(name) not in elsewhere], 1)
    reference = take(cast.reference or ["ref"], 1)
    prior = take(cast.prior, None) if cast.prior else list(left)
    return (
        dict.fromkeys(reference, REFERENCE)
        | dict.fromkeys(prior, PRIOR)
        | dict.fromkeys(ours, OURS)
    )


def complete_cast(devices: list[Merged], cast: Cast, measured: list[str]) -> Cast:
    known = {name: name for run in devices for own in names_of(run).values() for name in own}
    for name in (*cast.ours, *cast.reference, *cast.prior):
        look_up("variant", name, known)
    if cast.ours:
        return cast
    taken = {plain(name) for name in (*(cast.reference or ["ref"]), *cast.prior)}
    if len(free := list(dict.fromkeys(v for v in measured if plain(v) not in taken))) != 1:
        raise InputError(f"say which variant is yours with --this-work: {', '.join(known)}")
    return Cast(free, cast.reference, cast.prior)


class DeviceTable:
    def __init__(
        self, run: Merged, roles: dict[str, str], subjects: list[Subject], view: View
    ) -> None:
        self.run, self.view = run, view
        wanted = set(subjects)
        self.rows = {
            merging.key_of(row): row
            for row in run.rows
            if row.variant in roles and (row.scheme, row.op) in wanted and row.status != "skipped"
        }
        present = {variant for _, variant, _ in self.rows}
        self.roles = {variant: role for variant, role in roles.items() if variant in present}
        self.ours = next((v for v, role in self.roles.items() if role == OURS), None)
        self.rivals = [variant for variant in self.roles if self.ours not in (None, variant)]
        self.subjects = [subject for subject in subjects if self.line_of(subject)]
        shown = (merging.narrowed(p, lambda r: merging.key_of(r) in self.rows) for p in run.parts)
        self.parts = [part for part in shown if part.rows]
        values = (row.figures.value for row in self.rows.values() if row.figures)
        self.thousands = min(values, default=0) >= 10_000
        self.compared = [
            v for v in self.rivals if any(self.ratio(s, v).value for s in self.subjects)
        ]

    def line_of(self, subject: Subject) -> dict[str, Row]:
        keys = ((subject[0], variant, subject[1]) for variant in self.roles)
        return {key[1]: self.rows[key] for key in keys if key in self.rows}

    def statistic(self, subject: Subject) -> str:
        """The one that most figures in this work's unit have, so that like stands beside like."""
        rows = [row for row in reversed(self.line_of(subject).values()) if row.figures]
        units = [origin(self.run, row).settings.unit for row in rows]
        figures = [
            r.figures for r, u in zip(rows, units, strict=True) if r.figures and u == units[0]
        ]
        return self.view.statistic or max(
            [own.statistic for own in figures] or ["median"],
            key=lambda name: sum(getattr(own, name) is not None for own in figures),
        )

    def ratio(self, subject: Subject, rival: str) -> Ratio:
        line, statistic = self.line_of(subject), self.statistic(subject)
        ours, theirs = line.get(self.ours or ""), line.get(rival)
        if not (ours and ours.figures and theirs and theirs.figures):
            return Ratio()
        a, b = origin(self.run, ours), origin(self.run, theirs)
        if a.settings.unit != b.settings.unit:
            return Ratio(obstacle="the units differ")
        both_measured = not (a.imported_from or b.imported_from)
        if both_measured and merging.conditions_of(a) != merging.conditions_of(b):
            return Ratio(obstacle="the targets, messages or inputs differ")
        paired = ours.speedup
        if paired and paired.baseline == rival and statistic == ours.figures.statistic:
            return Ratio(paired.value, (paired.ci_low, paired.ci_high))
        if quotient := runs.quotient(theirs.figures, ours.figures, statistic):
            return Ratio(quotient)
        return Ratio(obstacle="the statistics differ")

    def figure(self, row: Row | None, statistic: str) -> str:
        if row is None or row.figures is None:
            return row.status if row else ""
        part = origin(self.run, row)
        scale = self.view.scale(part, self.thousands)
        shown = statistic if getattr(row.figures, statistic) is not None else row.figures.statistic
        text = spell_in(scale.figure(row.figures, shown), scale.factor != 1)
        text += f" ({shown})" * (shown != statistic)
        if len(self.units_of(row.variant)) > 1:
            text += f" {scale.words}"
        return NOISY * row.figures.noisy + text + IMPORTED * bool(part.imported_from)

    def units_of(self, variant: str | None = None) -> list[str]:
        own = (p for p in self.parts if variant in (None, *(row.variant for row in p.rows)))
        return list(dict.fromkeys(self.view.scale(part, self.thousands).words for part in own))

    def cells(self, subject: Subject, first: bool) -> list[str]:
        line, statistic = self.line_of(subject), self.statistic(subject)

        def speedup(rival: str) -> str:
            ratio = self.ratio(subject, rival)
            pair = (line[v].figures for v in (rival, self.ours or "") if ratio.value)
            return NOISY * any(own and own.noisy for own in pair) + str(ratio)

        return [
            runs.scheme_label(self.run, subject[0]) if first else "",
            subject[1],
            *(self.figure(line.get(variant), statistic) for variant in self.roles),
            *map(speedup, self.compared),
        ]

    def columns(self) -> list[Column]:
        mixed = len(self.units_of()) > 1

        def lines(variant: str) -> list[str]:
            return re.split(r" (?=\[)", variant.replace("\n", " "), maxsplit=1)

        heads = [
            [role.capitalize(), *lines(variant), *[" or ".join(self.units_of(variant))] * mixed]
            for variant, role in self.roles.items()
        ]
        heads += (["Speed-up over", *lines(rival)] for rival in self.compared)
        depth = max(map(len, heads))
        titles = ("\n".join(head + [""] * (depth - len(head))) for head in heads)
        labels = (Column(name + "\n" * (depth - 2)) for name in ("Scheme", "Operation"))
        return [*labels, *(Column(title, True) for title in titles)]

    def ratios(self) -> list[Ratio]:
        return [self.ratio(subject, rival) for subject in self.subjects for rival in self.rivals]

    def notes(self) -> list[str]:
        used = {subject: self.statistic(subject) for subject in self.subjects}
        notes = [runs.statistics_in_words(used) + "."]
        if any(ratio.interval for ratio in self.ratios()):
            notes[0] += " ± is a 99% interval."
        hindered: dict[str, dict[str, None]] = {}
        for rival, subject in product(self.rivals, self.subjects):
            if why := self.ratio(subject, rival).obstacle:
                hindered.setdefault(why, {})[rival] = None
        notes += (f"No speed-up over {' or '.join(v)} where {why}." for why, v in hindered.items())
        if self.compared and self.run.device.name == UNKNOWN_DEVICE:
            notes.append("No source names its device, so the speed-ups assume that it is the same.")
        if self.ours is None:
            notes.append("This work has no figures on this device, so there are no speed-ups.")
        notes += (note for part in self.parts for note in runs.caveats(part))
        return [*dict.fromkeys(notes), *runs.provenance_of(self.parts, self.view, IMPORTED)]

    def table(self) -> Table:
        schemes = [scheme for scheme, _ in self.subjects]
        starts = [i == 0 or scheme != schemes[i - 1] for i, scheme in enumerate(schemes)]
        units, device = self.units_of(), self.run.device
        ratios = [ratio for ratio in self.ratios() if ratio.value]
        return Table(
            self.columns(),
            list(map(self.cells, self.subjects, starts)),
            f"Performance on {runs.machine_name(device)}" + f", in {units[0]}" * (len(units) == 1),
            self.notes(),
            frozenset(i for i, start in enumerate(starts) if start and i > 0),
            method.paragraph(self.parts, {r.interval is not None for r in ratios})
            if self.ours
            else "",
        )

    def records(self) -> list[Record]:
        """A rival's row holds the speed-up of this work over it."""
        made = []
        for subject in self.subjects:
            view = View(self.view.unit, (self.statistic(subject),), self.view.mhz)
            for variant, row in self.line_of(subject).items():
                ratio = self.ratio(subject, variant) if variant != self.ours else Ratio()
                low, high = ratio.interval or (None, None)
                made.append(
                    runs.record(origin(self.run, row), row, view)
                    | {"role": self.roles[variant], "this_work_speedup": ratio.value}
                    | {"this_work_ci_low": low, "this_work_ci_high": high}
                )
        return made


def device_tables(saved: list[Run], cast: Cast, view: View) -> list[DeviceTable]:
    """The lines are the schemes and ops that this work has, on any device."""
    devices = list(map(merging.merge, merging.by_device(saved)))
    measured = [v for run in devices for v, own in names_of(run).items() if len(own) == 1]
    cast = complete_cast(devices, cast, measured)
    roles = [roles_in(run, cast, measured) for run in devices]
    ops: dict[str, dict[str, None]] = {}
    for run, own in zip(devices, roles, strict=True):
        for row in (r for r in run.rows if own.get(r.variant) == OURS and r.status != "skipped"):
            ops.setdefault(row.scheme, {})[row.op] = None
    subjects = [(scheme, op) for scheme, own in ops.items() for op in own]
    tables = (
        DeviceTable(run, own, subjects, view) for run, own in zip(devices, roles, strict=True)
    )
    return [table for table in tables if table.subjects]
