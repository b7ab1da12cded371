"""Sampling through Google Benchmark. Each of its repetitions becomes a block of one sample."""

import json
import math
from typing import Any

import numpy as np
from numpy.random import Generator

from pqcycles.errors import InputError
from pqcycles.measure.campaign import FEWEST_PROCESSES, MOST_PROCESSES, Driver
from pqcycles.measure.sampling import Job, Records, Shape, Tick, session

# Its figure is a mean, so a repetition must be short enough to usually miss every disturbance.
MIN_TIME = 0.00003
REPETITION_SECONDS = 0.0003  # with its probes, checks and reporting
PROBES = ("burst_before", "chain_before", "burst_after", "chain_after")
PACING_FLAGS = ("--benchmark_min_time", "--benchmark_repetitions")
PATIENCE_SECONDS = 86400  # the harness's own watchdog still runs


def without_nan(text: bytes) -> Any:
    return json.loads(text, parse_constant=lambda _: 0.0)


class GoogleBenchmark(Driver):
    def __init__(self, flags: list[str]) -> None:
        self._flags = flags
        self._paced_by_user = any(flag.startswith(PACING_FLAGS) for flag in flags)
        self.report: dict[str, Any] = {}
        self.most_processes = FEWEST_PROCESSES if self._paced_by_user else MOST_PROCESSES
        self.retries = not self._paced_by_user

    def _all_flags(self, shape: Shape, sides: int, seconds: float) -> list[str]:
        each = max(shape.round_seconds * 2, REPETITION_SECONDS * sides)
        pacing = [
            f"--benchmark_min_time={MIN_TIME:f}",
            f"--benchmark_repetitions={min(max(math.ceil(seconds / each), 2), 500)}",
        ]
        order = "--benchmark_enable_random_interleaving=true"
        return [order, *([] if self._paced_by_user else pacing), *self._flags]

    def sample(
        self, job: Job, shape: Shape, layout: int, seconds: float, chance: Generator, tick: Tick
    ) -> Records:
        names = [f"{b.recipe.scheme.name}/{b.recipe.variant}/{job.op}" for b in job.builds]
        indices = job.indices(int(chance.integers(2**40)))
        flags = self._all_flags(shape, len(names), seconds)
        with session(job, shape, layout, chance) as running:
            unknown, text = running.request(
                "gbench", *indices, *names, *flags, extra_seconds=PATIENCE_SECONDS
            )
        if unknown:
            raise InputError(f"Google Benchmark does not know the flag {unknown.decode()}")
        tick(1)
        made = without_nan(text) if text.lstrip().startswith(b"{") else {"benchmarks": []}
        self.report = self.report or made | {"benchmarks": []}
        self.report["benchmarks"] += made["benchmarks"]

        columns = []
        for name in names:
            own = (e for e in made["benchmarks"] if e["run_name"] == f"{name}/manual_time")
            if not (runs := [entry for entry in own if entry["run_type"] == "iteration"]):
                raise InputError(
                    f"Google Benchmark reported no repetition of {name}. Select with --variant and "
                    "--op, not with a filter, and do not ask for aggregates only."
                )
            columns.append(
                [[*(r[p] for p in PROBES), 0, r[job.counter.unit] * shape.batch] for r in runs]
            )
        return np.rint(columns).astype(np.int64).swapaxes(0, 1)

    def saved_json(self) -> bytes:
        """The library's own entries, from all processes, without what identifies the user."""
        context = self.report.get("context", {}) | {"host_name": "", "executable": "pqcycles"}
        return json.dumps(
            {"context": context, "benchmarks": self.report.get("benchmarks", [])}, indent=1
        ).encode()
