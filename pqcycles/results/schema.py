"""Version 1 of the result format. `python -m pqcycles.results.schema` prints its JSON Schema.

A new field needs a default, so that older files still open. Any other change needs a new version
and a migration.
"""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

FORMAT = "pqcycles-result"
VERSION = 1

Unit = Literal["cycles", "est_cycles", "ticks", "instructions", "hw_cycles", "ns"]
Status = Literal["ok", "failed", "skipped"]
Verdict = Literal["faster", "slower", "same", "inconclusive"]
GateOutcome = Literal["pass", "fail", "undecided"]
Figure = Annotated[float, Meta(ge=-1e18, le=1e18)]
Positive = Annotated[float, Meta(ge=1e-18, le=1e18)]


class Device(Struct):
    name: str
    cpu: str
    arch: str
    os: str
    cores: int
    virtual: bool
    governor: str | None
    turbo: bool | None


class Settings(Struct):
    suite: str | None
    layout: str
    target: str
    counter: str
    unit: Unit
    seconds: float
    message_bytes: int
    seed: int
    fixed_input: bool
    generator: str
    driver: str = "own"
    fail_if_slower: float | None = None


class BuildRecord(Struct):
    scheme: str
    variant: str
    scheme_version: str
    level: int | None
    compiler: str
    flags: list[str]
    source_hash: str
    checks_passed: int
    notes: list[str] = []
    mark: str = ""
    warning: str = ""


class Figures(Struct):
    statistic: Literal["median", "mean"]
    n: int
    min: Figure
    median: Figure
    mean: Figure
    max: Figure
    sd: Figure
    ci_low: Figure
    ci_high: Figure
    quiet: bool
    probe: float
    kept: float
    batch: int
    inputs: int | None
    by_process: list[Figure]
    samples: list[Figure]

    @property
    def value(self) -> float:
        return self.mean if self.statistic == "mean" else self.median


class Speedup(Struct):
    """The baseline's cost over this row's, from the same interleaved rounds."""

    baseline: str
    value: Positive
    ci_low: Positive
    ci_high: Positive


class Sizes(Struct):
    """In bytes, of the keys and signatures that were verified."""

    public_key: int
    secret_key: int
    signature_min: int
    signature_mean: Figure
    signature_max: int


class Row(Struct, omit_defaults=True):
    scheme: str
    variant: str
    op: str
    status: Status
    timed: str
    reason: str | None = None
    figures: Figures | None = None
    speedup: Speedup | None = None
    notes: list[str] = []
    sizes: Sizes | None = None

    def __post_init__(self) -> None:
        if (self.status == "ok") != (self.figures is not None):
            raise ValueError("a row must have figures exactly when its status is ok")


class Comparison(Struct):
    """The ratio is the candidate's cost over the baseline's."""

    scheme: str
    op: str
    baseline: str
    candidate: str
    status: Status
    reason: str | None = None
    ratio: Positive | None = None
    ci_low: Positive | None = None
    ci_high: Positive | None = None
    verdict: Verdict | None = None
    gate: GateOutcome | None = None
    baseline_cost: Figure | None = None
    candidate_cost: Figure | None = None
    quiet: bool | None = None
    interleaved: bool = True

    def __post_init__(self) -> None:
        if len({x is None for x in (self.ratio, self.ci_low, self.ci_high)}) > 1:
            raise ValueError("a ratio and its interval go together")


class PublishedRow(Struct, omit_defaults=True):
    """A paper's figure, and ours for it. `variant` is the paper's name for the code."""

    device: str
    scheme: str
    variant: str
    op: str
    unit: str
    published: Figure
    printed: str
    timed: str = ""
    measured: Figure | None = None
    measured_unit: str | None = None
    ci_low: Figure | None = None
    ci_high: Figure | None = None
    quiet: bool | None = None
    code: str | None = None  # the label of the side that ran in its place
    note: str | None = None


class Claim(Struct, omit_defaults=True):
    """`about` says whom a verdict concerns: only the authors' code on their CPU tests the paper."""

    device: str
    kind: Literal["cycles", "speed-up", "order", "size", "other"]
    subject: str
    published: str
    verdict: Literal["holds", "differs", "untested"]
    measured: str | None = None
    about: Literal["paper", "pqcycles", "substitute"] | None = None
    reason: str | None = None


class Grid(Struct):
    """A table in the paper's layout, as text, so that it renders from the result file alone."""

    title: str
    columns: list[str]
    numeric: list[bool]
    cells: list[list[str]]
    notes: list[str]

    def __post_init__(self) -> None:
        if any(len(line) != len(self.columns) for line in [self.numeric, *self.cells]):
            raise ValueError("each line of a grid must have a cell for every column")


class Reproduction(Struct):
    paper: str
    table: str
    citation: str
    tolerance_percent: float
    grids: list[Grid]
    rows: list[PublishedRow]
    claims: list[Claim]


class Run(Struct):
    format: str
    version: int
    tool_version: str
    created: Annotated[datetime, Meta(tz=True)]
    command: str
    complete: bool
    device: Device
    settings: Settings
    builds: list[BuildRecord]
    rows: list[Row]
    comparisons: list[Comparison] = []
    reproductions: list[Reproduction] = []
    imported_from: str | None = None  # the file's name and kind, if we did not measure it


def json_schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return msgspec.json.format(msgspec.json.encode(dialect | msgspec.json.schema(Run))).decode()


if __name__ == "__main__":
    print(json_schema())
