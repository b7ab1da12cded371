"""Spending one op's time: a process per layout, and then more for layouts that had no quiet."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pqcycles.measure import noise
from pqcycles.measure.sampling import PROCESSES, Job, Records, Shape, find_shape, sample_process

FEWEST_PROCESSES = 4
SHORTEST_PROCESS_SECONDS = 0.005
RETRY_SECONDS = 0.04
ENOUGH_QUIET_ROUNDS = 3

# Two probes say little about a longer time between them.
LONGEST_GATED_ROUND_SECONDS = 0.03


@dataclass(frozen=True)
class Samples:
    shape: Shape
    by_layout: list[Records]

    @property
    def can_be_gated(self) -> bool:
        return self.shape.round_seconds < LONGEST_GATED_ROUND_SECONDS


def quiet_rounds(records: Records, job: Job, gate: noise.Gate) -> int:
    """For the side that has the fewest."""
    quiet = gate.is_quiet(noise.levels(records, job.counter))
    return min(int(noise.quiet_pairs(quiet, side).sum()) for side in range(len(job.builds)))


def collect(
    job: Job,
    seconds: float,
    wait: float,
    gate: noise.Gate,
    chance: Generator,
    tick: Callable[[float], None],
) -> Samples:
    """Samples for `seconds`, and for up to `wait` more until half of the layouts had quiet."""
    samples = Samples(find_shape(job, chance), [])
    layouts = samples.by_layout

    def visit(layout: int, length: float, report: Callable[[float], None]) -> Records:
        records = sample_process(job, samples.shape, layout, length, chance, report)
        gate.learn(noise.levels(records, job.counter))
        if quiet_rounds(records, job, gate) < len(records) / 4:
            job.lab.target.change_core()
        return records

    affordable = int(seconds / max(samples.shape.round_seconds, SHORTEST_PROCESS_SECONDS))
    count = max(FEWEST_PROCESSES, min(PROCESSES, affordable))
    for layout in range(count):
        layouts.append(
            visit(layout, seconds / count, lambda part: tick((len(layouts) + part) / count))
        )
    gate.learn(noise.levels(np.concatenate(layouts), job.counter))

    deadline = time.monotonic() + (wait if samples.can_be_gated else 0)
    while time.monotonic() < deadline:
        counts = [quiet_rounds(records, job, gate) for records in layouts]
        lacking = [i for i, rounds in enumerate(counts) if rounds < ENOUGH_QUIET_ROUNDS]
        if len(lacking) <= count // 2:
            break
        layout = int(chance.choice(lacking))
        records = visit(layout, RETRY_SECONDS, lambda _: tick(1))
        if quiet_rounds(records, job, gate) > counts[layout]:
            layouts[layout] = records
    return samples
