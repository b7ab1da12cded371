"""The three cases of `compare`: all code, all saved results, or some of each."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from pqcycles import catalog, selection
from pqcycles.cli.options import Building, Measuring
from pqcycles.cli.recording import Recording, selection_words
from pqcycles.compare import saved
from pqcycles.compare.live import Comparer
from pqcycles.compare.verdicts import Gate
from pqcycles.errors import InputError
from pqcycles.measure.bench import Bench
from pqcycles.names import look_up, plain
from pqcycles.progress import say
from pqcycles.render import comparisons
from pqcycles.render.formats import Format, emit
from pqcycles.results import store
from pqcycles.results.schema import Run
from pqcycles.sources.manifests import read_configurations
from pqcycles.sources.sides import Side

DEFAULT_SECONDS = 0.5


@dataclass(frozen=True)
class Request:
    sides: list[Side]
    schemes: list[str]
    ops: list[str]
    percent: float | None
    measuring: Measuring
    building: Building
    form: Format

    def show(self, run: Run) -> None:
        if run.comparisons:
            emit(self.form, comparisons.records(run), [comparisons.table(run)])
            for note in comparisons.remarks(run) if self.form in (Format.csv, Format.json) else ():
                say(note)

    def words(self, ops: dict[catalog.Scheme, list[str]]) -> list[str]:
        schemes, op_words = selection_words(ops)
        gate = [] if self.percent is None else ["--fail-if-slower", f"{self.percent:g}"]
        return [
            "compare",
            *(s.text for s in self.sides),
            "--scheme",
            ",".join(schemes),
            *op_words,
            *gate,
        ]


def first_of_each_family(sides: list[Side]) -> list[str]:
    """If possible, one that the baselines have and that is quick to measure."""
    files = (catalog.baselines()[side.name] for side in sides if side.kind == "baseline")
    offers = [{m.scheme for m in read_configurations(file).values()} for file in files]
    ordered = sorted(
        catalog.schemes().values(),
        key=lambda s: (sum(s.name not in offer for offer in offers), bool(s.manifest.slow)),
    )
    families = dict.fromkeys(scheme.family for scheme in catalog.schemes().values())
    return [next(s.name for s in ordered if s.family is family) for family in families]


def require_pairs(choices: list[selection.Choice], sides: list[Side]) -> list[selection.Choice]:
    """The schemes that the baseline shares with a candidate. Every candidate must have one."""
    for choice in (choice for choice in choices if len(choice.by_side[0]) > 1):
        names = ", ".join(recipe.variant for recipe in choice.by_side[0])
        raise InputError(f"the baseline must be one of {names}")
    shared = [c for c in choices if c.by_side[0] and len(c.recipes) > 1]
    for index, side in enumerate(sides):
        if index > 0 and not any(choice.by_side[index] for choice in shared):
            has = [", ".join(c.scheme.name for c in choices if c.by_side[i]) for i in (0, index)]
            raise InputError(
                f"no scheme in common: {sides[0].label} is {has[0]}, and {side.label} is {has[1]}"
            )
    return shared


def compare_code(request: Request) -> Run:
    recording = Recording(request.building, request.measuring)
    with recording.showing(request.show), request.building.lab() as lab:
        choices = selection.choose(
            lab, request.sides, request.schemes, first_of_each_family(request.sides), True
        )
        choices = require_pairs(choices, request.sides)
        ops = selection.choose_ops(choices, request.ops)
        entries = selection.build_choices(lab, choices)
        plan = recording.begin(lab, request.words(ops), "compare", "comparison", DEFAULT_SECONDS, 1)
        plan.run.settings.fail_if_slower = request.percent
        rows = sum(len(ops[c.scheme]) * (len(c.recipes) - 1) for c in choices)
        Comparer(plan, None if request.percent is None else Gate(request.percent, rows)).run(
            entries, ops
        )
    compared = {c.candidate for c in plan.run.comparisons if c.status != "skipped"}
    for label in {c.candidate for c in plan.run.comparisons} - compared:
        raise InputError(
            f"nothing to compare: {label} and the baseline have no selected op in common"
        )
    return plan.run


def load_series(side: Side, request: Request) -> saved.Series:
    if side.compiler or side.flags:
        raise InputError(f"{side.text}: a saved result cannot take a compiler or flags")
    run = store.load(Path(side.name))
    if not run.complete and request.percent is not None:
        raise InputError(f"{side.name} is from a run that did not finish, so it cannot be gated")
    rows = [row for row in run.rows if row.status != "skipped"]
    if side.part:
        variant = look_up("variant", side.part, {row.variant: row.variant for row in rows})
        rows = [row for row in rows if row.variant == variant]
    if request.schemes:
        own = [catalog.own_scheme(row.scheme) for row in rows]
        wanted = {plain(s.name) for s in catalog.select_schemes(request.schemes, own)}
        rows = [row for row in rows if plain(row.scheme) in wanted]
    if request.ops and request.ops != ["all"] and rows:
        wanted = {look_up("op", op, {row.op: row.op for row in rows}) for op in request.ops}
        rows = [row for row in rows if row.op in wanted]
    if not rows:
        raise InputError(f"nothing to compare: {side.name} has none of the selected rows")
    return saved.Series(side.label, run, rows, every_variant=not side.part)


def conclude_saved(request: Request, series: dict[Side, saved.Series], run: Run) -> None:
    baseline, *candidates = (series[side] for side in request.sides)
    run.comparisons = saved.compare_series(baseline, candidates, request.percent)
    run.settings.fail_if_slower = request.percent


def compare_mixed(request: Request, series: dict[Side, saved.Series]) -> Run:
    """The code is measured as the first saved run was."""
    model = next(iter(series.values()))
    settings, code = model.run.settings, [side for side in request.sides if side not in series]
    measuring = replace(
        request.measuring,
        unit=request.measuring.unit or settings.unit,
        message_bytes=settings.message_bytes,
        fixed_input=settings.fixed_input,
    )
    recording = Recording(request.building, measuring)
    with recording.showing(request.show), request.building.lab() as lab:
        schemes = request.schemes or list(dict.fromkeys(row.scheme for row in model.rows))
        choices = selection.choose(lab, code, request.schemes, schemes, True)
        ops = {
            c.scheme: list(
                dict.fromkeys(
                    r.op for r in model.rows if r.scheme == c.scheme.name and r.op in c.ops
                )
            )
            for c in choices
        }
        entries = selection.build_choices(lab, choices)
        plan = recording.begin(lab, request.words(ops), "compare", "comparison", DEFAULT_SECONDS, 4)
        saved.require_comparable((model.label, "this run"), model.run, plan.run)
        Bench(plan).run(entries, ops)
        for index, side in enumerate(code):
            labels = {recipe.variant for choice in choices for recipe in choice.by_side[index]}
            rows = [r for r in plan.run.rows if r.variant in labels and r.status != "skipped"]
            series[side] = saved.Series(side.label, plan.run, rows)
        conclude_saved(request, series, plan.run)
        plan.save(plan.run)
    return plan.run


def compare_sides(request: Request) -> Run:
    series = {side: load_series(side, request) for side in request.sides if side.kind == "result"}
    if not series:
        return compare_code(request)
    if len(series) < len(request.sides):
        return compare_mixed(request, series)
    # Nothing is measured, so this is saved only on request, with the last candidate's rows.
    last = series[request.sides[-1]].run
    run = msgspec.structs.replace(
        last, settings=msgspec.structs.replace(last.settings, layout="comparison")
    )
    conclude_saved(request, series, run)
    request.show(run)
    if request.measuring.out is not None:
        store.Saver(request.measuring.out, run.device.name).save(run)
    return run
