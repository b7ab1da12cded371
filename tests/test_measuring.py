"""Statistics and gating, on synthetic records with known answers."""

import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from pqcycles import stats
from pqcycles.catalog import Op
from pqcycles.harness import CounterError
from pqcycles.measure import noise
from pqcycles.measure.campaign import Samples
from pqcycles.measure.counters import Counter, judge_trial
from pqcycles.measure.sampling import Shape, Thinned, warm_ups_for
from pqcycles.measure.summary import Summary
from pqcycles.targets.host import parse_cpu_list
from support import ROOT, run_c_test

TIMER = Counter("rdtsc", "ticks", 50, 6000, 0.8, np.array([]))


def records(chance, busy_share, costs=(10_000, 2_500), rounds=40):
    """Batches of 4 calls at a changing clock speed. A busy core adds 40% and 10%."""
    speed = chance.uniform(0.7, 0.9, (rounds, 2, 1))
    busy = chance.random((rounds, 1, 1)) < busy_share
    cycles = np.array(costs)[:, None] * np.where(busy, [[1.4], [1.1]], 1) * np.ones((rounds, 2, 8))
    probes = np.where(busy, [9000, 6000] * 2, [5000, 6000] * 2) * speed + 50
    empty = np.full((rounds, 2, 1), 70)
    return np.concatenate([probes, empty, 4 * cycles * speed + 70], axis=2).round().astype(np.int64)


def summarise(layouts, gate=None, unit="est_cycles", items=1):
    gate = gate or noise.Gate()
    gate.learn(noise.levels(np.concatenate(layouts), TIMER))
    return Summary(Samples(Shape(4, 8), layouts), Op("kernel", "", items=items), TIMER, unit, gate)


def test_busy_blocks_and_clock_speed_do_not_move_the_figure():
    chance = np.random.default_rng(1)
    layouts = [records(chance, 0.7) for _ in range(20)]
    summary = summarise(layouts, items=10)
    figures = summary.figures(0, None)
    assert figures.quiet
    assert figures.median == pytest.approx(1000, rel=1e-3)
    assert figures.max < 1001
    assert figures.kept == pytest.approx(0.3, abs=0.05)
    assert summary.ratio(1).value == pytest.approx(0.25, rel=1e-3)
    assert summarise(layouts, unit="ticks").figures(0, None).median == pytest.approx(8000, rel=0.02)


def test_a_steadily_busy_run_is_known_by_an_earlier_quiet_one(tmp_path):
    chance = np.random.default_rng(2)
    summarise([records(chance, 0) for _ in range(4)], noise.Gate(tmp_path / "best"))
    figures = summarise(
        [records(chance, 1) for _ in range(20)], noise.Gate(tmp_path / "best")
    ).figures(0, None)
    assert not figures.quiet
    assert figures.median == pytest.approx(14_000, rel=1e-3)


def test_a_slow_tail_is_not_trimmed():
    chance = np.random.default_rng(3)
    layouts = [records(chance, 0) for _ in range(20)]
    for layout in layouts:
        layout[..., -1] = (layout[..., -1] - 70) * 9 + 70
    assert summarise(layouts).figures(0, None).mean == pytest.approx(20_000, rel=1e-3)


def test_a_few_stray_probes_do_not_set_the_level():
    gate = noise.Gate()
    gate.learn(np.array([100.0] * 5 + [5000.0] * 200))
    assert gate.best == 5000


def test_the_interval_is_students_for_equal_processes():
    values = np.random.default_rng(4).normal(100, 3, 20)
    low, high = scipy.stats.t.interval(0.99, 19, values.mean(), scipy.stats.sem(values))
    found = stats.estimate([np.full((5, 2), value) for value in values], "mean")
    assert (found.low, found.high) == pytest.approx((low, high))


@pytest.mark.parametrize("statistic", ["median", "mean"])
def test_intervals_cover_the_truth_despite_layout_effects(statistic):
    chance, misses = np.random.default_rng(5), np.zeros(2)
    for _ in range(400):
        pairs = [
            np.array([[100], [150]])
            * chance.normal(1, 0.01, (2, 1))
            * chance.normal(1, 0.03, (rounds, 2, 4))
            for rounds in chance.integers(3, 30, 15)
        ]
        level, ratio = (
            stats.estimate([pair[:, 0] for pair in pairs], statistic),
            stats.ratio(pairs, statistic),
        )
        misses += [not level.low < 100 < level.high, not ratio.low < 1.5 < ratio.high]
    assert misses.max() <= 12


def test_unequal_work_is_compared_by_its_means():
    chance = np.random.default_rng(6)
    pairs = [
        np.stack([np.ones((500, 1)), chance.geometric(0.25, (500, 1))], axis=1) for _ in range(20)
    ]
    assert stats.ratio(pairs, "mean").value == pytest.approx(4, rel=0.03)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=30))
def test_thinning_is_bounded_and_even(sizes):
    kept, start = Thinned(100), 0
    for size in sizes:
        kept.add(np.arange(start, start + size).reshape(-1, 1, 1))
        start += size
    rounds = kept.records.ravel()
    assert min(start, 50) <= len(rounds) <= 100
    assert len(set(np.diff(rounds))) <= 1
    assert rounds[-1] > 0.95 * start - 2


@pytest.mark.parametrize(
    ("unit", "readings", "why"),
    [
        ("cycles", [0, 0, 0, 0], "does not advance"),
        ("ticks", [-5, 2000, 6000, 5000], "backwards"),
        ("cycles", [30, 530, 1530, 1300], "read 500 and 1500 cycles"),
    ],
)
def test_a_broken_counter_is_refused(unit, readings, why):
    with pytest.raises(CounterError, match=why):
        judge_trial("any", unit, 2000, np.tile(readings, (50, 1)))


@pytest.mark.parametrize("latency", [3, 5])
def test_the_multipliers_latency_is_measured(latency):
    counter = judge_trial(
        "any", "ticks", 2000, np.tile([30, 1030, 30 + 1000 * latency, 900], (50, 1))
    )
    assert (counter.chain_cycles, counter.counts_per_cycle) == (2000 * latency, 0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="perf events need Linux")
def test_the_perf_counter(tmp_path):
    output = run_c_test("perf_reading", tmp_path, [f"-I{ROOT / 'counters'}"])
    assert "page 4975\n" in output
    assert "perf_event_paranoid" in output
    if "no software event" in output:
        pytest.skip("allow perf events: sysctl kernel.perf_event_paranoid=2")
    assert output.endswith("advances 1\naudit 1\naudit after loss 0\n")


def test_cpu_lists():
    assert parse_cpu_list("0-2,8") == {0, 1, 2, 8}


def test_each_layout_is_another_file(lab, build):
    contents = {Path(lab.library(build, layout)).read_bytes() for layout in range(4)}
    assert len(contents) == 4


@pytest.mark.parametrize(
    ("fastest", "slowest", "calls"),
    [
        (20e3, 60e3, 1),
        (250e3, 260e3, 1),
        (140e3, 560e3, 5),
        (50e3, 9e6, 6),
        (2e6, 8e6, 1),
        (2e7, 9e7, 0),
    ],
)
def test_a_fast_side_is_warmed_up_for_longer_beside_a_slow_one(fastest, slowest, calls):
    assert warm_ups_for(fastest, slowest) == calls
