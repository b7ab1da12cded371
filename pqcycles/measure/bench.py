"""A benchmark run: build, check, measure, and save after each op."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pqcycles import oracles
from pqcycles.catalog import Scheme
from pqcycles.checks.runner import Checker
from pqcycles.errors import CodeError
from pqcycles.files import locked
from pqcycles.lab import Build, Lab
from pqcycles.measure import campaign, noise, pools
from pqcycles.measure.counters import Counter
from pqcycles.measure.sampling import Job
from pqcycles.measure.summary import Summary, rounded
from pqcycles.paths import cache_dir, without_paths
from pqcycles.progress import say
from pqcycles.results.schema import BuildRecord, Row, Run, Speedup
from pqcycles.selection import Entry


def describe(build: Build, checks_passed: int) -> BuildRecord:
    recipe = build.recipe
    return BuildRecord(
        scheme=recipe.scheme.name,
        variant=recipe.variant,
        scheme_version=recipe.scheme.family.manifest.version,
        level=recipe.scheme.manifest.level,
        compiler=without_paths(recipe.toolchain.version),
        flags=[without_paths(flag) for flag in recipe.flags],
        source_hash=build.source_hash,
        checks_passed=checks_passed,
    )


def failed_row(build: Build, op: str, cause: str) -> Row:
    scheme = build.recipe.scheme
    timed = scheme.ops[op].timed
    return Row(scheme.name, build.recipe.variant, op, "failed", timed, without_paths(cause))


@dataclass(frozen=True)
class Measured:
    job: Job
    summary: Summary

    def row(self, side: int) -> Row:
        job = self.job
        recipe, pool = job.builds[side].recipe, job.pools[side]
        inputs = 1 if job.fixed_input else len(pool.items) or None
        row = Row(
            recipe.scheme.name,
            recipe.variant,
            job.op,
            "ok",
            recipe.scheme.ops[job.op].timed,
            figures=self.summary.figures(side, inputs),
        )
        if side > 0 and job.op != "empty" and (ratio := self.summary.ratio(side)):
            bounds = (rounded(1 / x) for x in (ratio.value, ratio.high, ratio.low))
            row.speedup = Speedup(job.builds[0].recipe.variant, *bounds)
        return row


class Bench:
    def __init__(
        self, lab: Lab, counter: Counter, run: Run, wait: float, save: Callable[[Run], None]
    ) -> None:
        self._lab, self._counter, self._run, self._wait, self._save = lab, counter, run, wait, save
        self._gate = noise.device_gate(lab, counter)
        self._checker = Checker(lab, trust_cache=True)
        self._steps_done = 0
        self._steps = 1

    def _tick(self, activity: str, part: float) -> None:
        self._lab.progress.update(activity, (self._steps_done + part) / self._steps)

    def _measure(self, builds: list[Build], reference: Build, op: str) -> Measured:
        lab, settings, scheme = self._lab, self._run.settings, reference.recipe.scheme
        chance = np.random.default_rng([settings.seed, zlib.crc32(f"{scheme.name} {op}".encode())])
        tick = partial(self._tick, f"Measuring {scheme.name} {op}")
        tick(0)
        if scheme.ops[op].kind == "kernel":
            inputs = pools.kernel_pools(lab, builds, reference, oracles.kernels(scheme)[op], chance)
        else:
            inputs = pools.whole_op_pools(lab, builds, op, settings.message_bytes, chance)
        job = Job(
            lab,
            self._counter,
            builds,
            op,
            inputs,
            settings.message_bytes,
            settings.fixed_input,
            settings.seed,
        )
        budget = settings.seconds * len(builds), self._wait * len(builds)
        samples = campaign.collect(job, *budget, self._gate, chance, tick)
        return Measured(
            job, Summary(samples, scheme.ops[op], self._counter, settings.unit, self._gate)
        )

    def _find_culprit(
        self, builds: list[Build], reference: Build, op: str
    ) -> tuple[int, str] | None:
        """For a process that died without saying in whose code: each side gets a run alone."""
        for side, build in enumerate(builds):
            try:
                self._measure([build], reference, op)
            except CodeError as error:
                return side, str(error)
        return None

    def _rows(self, builds: list[Build], reference: Build, op: str) -> dict[Build, Row]:
        """A side that fails loses its row, and the others start again without it."""
        rows: dict[Build, Row] = {}
        while left := [build for build in builds if build not in rows]:
            try:
                measured = self._measure(left, reference, op)
                rows |= {build: measured.row(side) for side, build in enumerate(left)}
            except CodeError as error:
                culprit = None if error.side is None else (error.side, str(error))
                if culprit is None and len(left) > 1:
                    culprit = self._find_culprit(left, reference, op)
                guilty, cause = ([left[culprit[0]]], culprit[1]) if culprit else (left, str(error))
                rows |= {build: failed_row(build, op, cause) for build in guilty}
        return rows

    def _add(self, rows: list[Row]) -> None:
        """A quieter moment can show that earlier rows were not as quiet as they seemed."""
        self._run.rows += rows
        for figures in (row.figures for row in self._run.rows if row.figures):
            figures.quiet &= bool(self._gate.is_quiet(figures.probe))
        self._save(self._run)

    def _scheme(self, entry: Entry, ops: list[str]) -> None:
        scheme = entry.scheme
        share = self._steps_done / self._steps
        tallies = {
            build: self._checker.check(build, entry.reference, share) for build in entry.builds
        }
        self._run.builds += [describe(build, tally.passed) for build, tally in tallies.items()]
        passed = [build for build, tally in tallies.items() if not tally.failures]
        for op in ops:
            lock = cache_dir() / f"measuring-{self._lab.target.name}.lock"
            with locked(lock, lambda: say("Waiting for another run, so as not to disturb it")):
                measured = self._rows(passed, entry.reference, op)
            rows = [
                measured.get(build) or failed_row(build, op, str(tally.cause))
                for build, tally in tallies.items()
            ]
            rows += [
                Row(scheme.name, variant, op, "skipped", scheme.ops[op].timed, reason)
                for variant, reason in entry.skipped.items()
            ]
            self._steps_done += 1
            self._add(rows)

    def run(self, entries: list[Entry], ops: dict[Scheme, list[str]]) -> None:
        self._steps = sum(map(len, ops.values()))
        for entry in entries:
            self._scheme(entry, ops[entry.scheme])
        self._run.complete = True
        self._save(self._run)
