"""Figures that we did not measure, as result files. docs/import.md describes the formats."""

import re
from pathlib import Path

from pqcycles.files import read_text
from pqcycles.importing import gbench, pqm4, sheet
from pqcycles.importing.entries import Given, as_runs
from pqcycles.results.schema import Run
from pqcycles.results.store import MAX_MEGABYTES


def read_runs(path: Path, given: Given) -> list[Run]:
    """The content tells the kind of file. There is a run for each device and unit."""
    text = read_text(path, MAX_MEGABYTES)
    if re.match(r'\s*(\{\s*["}]|\[\s*[][{])', text) or path.suffix.lower() == ".json":
        return as_runs(path, "Google Benchmark", gbench.read(path, text, given))
    if pqm4.SPEED_COLUMN.search(text):
        return as_runs(path, "pqm4", pqm4.read(path, given))
    return as_runs(path, "CSV", sheet.read(path, given))
