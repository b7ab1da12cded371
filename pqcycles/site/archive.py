"""All the runs of a report, in an order that depends only on their content."""

import hashlib
from datetime import UTC, datetime

import msgspec

from pqcycles.results.schema import Figures, Run
from pqcycles.site.setups import conditions, is_benchmark

Rank = tuple[datetime, bytes]


class Archive:
    """Samples are most of a file and only the newest are drawn, so the others are dropped."""

    def __init__(self) -> None:
        self._runs: dict[Rank, Run] = {}
        self._newest: dict[object, tuple[Rank, Figures]] = {}

    def add(self, run: Run) -> None:
        """Raises OverflowError for an integer beyond 64 bits, or a date beyond the calendar."""
        rank = run.created.astimezone(UTC), hashlib.sha256(msgspec.msgpack.encode(run)).digest()
        if self._runs.setdefault(rank, run) is not run:
            return  # a copy of another file
        where = run.device.name, run.device.cpu, is_benchmark(run), *conditions(run).values()
        builds = {(b.scheme, b.variant): (b.compiler, *b.flags) for b in run.builds}
        for row in run.rows:
            if row.figures is None:
                continue
            series = where, builds.get((row.scheme, row.variant)), row.scheme, row.variant, row.op
            held, figures = self._newest.get(series, (rank, None))
            if held > rank:
                row.figures.samples = []
                continue
            if figures is not None:
                figures.samples = []
            self._newest[series] = rank, row.figures

    def runs(self) -> list[Run]:
        """Oldest first."""
        return [self._runs[rank] for rank in sorted(self._runs)]
