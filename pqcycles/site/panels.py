"""Plots that are grids of small panels: distributions, and figures over runs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pqcycles.site.charts import Box, Dot, Legend
from pqcycles.site.scales import Scale, bottom_axis, left_axis, short
from pqcycles.site.sheet import (
    FAINT,
    GRID,
    INK,
    SMALL,
    WIDTH,
    Point,
    Sheet,
    colour_of,
    fitted,
    width_of,
)

TAIL_PERCENT = 10
FAR_OUT = 5


@dataclass(frozen=True)
class Histogram:
    label: str
    dot: Dot
    samples: list[float]


@dataclass(frozen=True)
class Timeline:
    label: str
    dots: list[Dot]
    dates: tuple[str, str]
    changes: dict[int, float]  # by place, the ratio to an earlier dot


def grid(
    legend: Legend, labels: list[str], columns: int, height: float, footer: str
) -> tuple[Sheet, Iterator[Box]]:
    """A sheet with titled panels, and the room that each leaves for its marks."""
    sheet = legend.sheet(legend.bottom + math.ceil(len(labels) / columns) * height + 14)
    sheet.text((WIDTH / 2, sheet.height - 7), fitted(footer, WIDTH - 4), "center")
    width, boxes = WIDTH / columns, []
    for index, label in enumerate(labels):
        x, y = index % columns * width, legend.bottom + index // columns * height
        sheet.text((x + 1, y + 6), fitted(label, width - 6, SMALL), size=SMALL)
        boxes.append((x + 6, y + 13, x + width - 12, y + height - 16))
    return sheet, iter(boxes)


def skyline(edges: list[float], heights: list[float], base: float) -> list[Point]:
    points = [(edges[0], base)]
    for edge, before, after in zip(edges, [0, *heights], [*heights, 0], strict=True):
        if before != after:
            points += [(edge, base - before), (edge, base - after)]
    return [*points, (edges[-1], base)]


def draw_histogram(sheet: Sheet, box: Box, panel: Histogram, series: int, large: bool) -> None:
    left, top, right, bottom = box
    samples = np.array(panel.samples)
    low, bulk, most = np.percentile(samples, [0, 100 - TAIL_PERCENT, 98], method="higher")
    # Far outliers are mostly interrupts, unless they are common enough to lift the figure itself.
    far = FAR_OUT * bulk if panel.dot.value > bulk else low + FAR_OUT * (bulk - low)
    most = bulk if large else min(most, far)
    high = min(samples.max(), low + 1.1 * (most - low))
    scale = Scale.around([float(low), float(high)], left + 24 * large, right - 5)
    bins = 112 if large else 56
    counts, edges = np.histogram(samples[samples <= high], bins, (scale.low, scale.high))
    beyond = len(samples) - int(counts.sum())
    share = Scale(0, 100 * max(int(counts.max()), beyond) / len(samples), bottom, top)
    *heights, tail = (bottom - top) * 100 / len(samples) / share.high * np.append(counts, beyond)
    places = np.linspace(scale.start, scale.end, len(edges)).tolist()
    outline = skyline(places, list(map(float, heights)), bottom)
    if panel.dot.noisy:
        sheet.line(outline, colour_of(series), 0.6)
    else:
        sheet.area(outline, colour_of(series))
    if beyond:
        sheet.area(skyline([right - 2, right], [max(float(tail), 1)], bottom), FAINT)
    bottom_axis(sheet, scale, bottom, spell=short)
    if scale.low <= panel.dot.value <= scale.high:
        x = scale(panel.dot.value)
        sheet.area([(x, bottom), (x + 2.2, bottom + 3.5), (x - 2.2, bottom + 3.5)], INK)
    if large:
        left_axis(sheet, share, scale.start, scale.start - 2, lambda x: f"{x:g}%")
        sheet.line([(scale.start, top), (scale.start, bottom)], FAINT)


def histograms(legend: Legend, panels: list[Histogram], axis: str, large: bool = False) -> Sheet:
    labels = [f"{panel.label}, {panel.dot.series}" for panel in panels]
    for i in range(1, len(panels), 2) if not large else ():
        if panels[i].label == panels[i - 1].label:
            labels[i] = panels[i].dot.series
    sheet, boxes = grid(legend, labels, *((1, 84) if large else (2, 50)), axis)
    for panel, box in zip(panels, boxes, strict=True):
        draw_histogram(sheet, box, panel, legend.index[panel.dot.series], large)
    return sheet


def draw_timeline(sheet: Sheet, box: Box, panel: Timeline, series: int) -> None:
    left, top, right, bottom = box[0] + 26, box[1] + 6, box[2] + 4, box[3]
    values = [dot.value for dot in panel.dots]
    # At least ±5%, or the jitter of a steady figure would look like news.
    middle = (min(values) + max(values)) / 2
    ends = [x for d in panel.dots for x in d.interval or () if d.value / 2 < x < d.value * 2]
    scale = Scale.around([*values, *ends, middle * 0.95, middle * 1.05], bottom, top)
    left_axis(sheet, scale, left, right, short)
    step = (right - left - 8) / (len(values) - 1)
    places = [(left + 4 + i * step, scale(value)) for i, value in enumerate(values)]
    sheet.line(places, colour_of(series), 0.6)
    for (x, y), dot in zip(places, panel.dots, strict=True):
        if dot.interval and step > 4:
            sheet.line([(x, scale(end)) for end in dot.interval], colour_of(series), 0.6)
        if dot.noisy or step > 4:
            sheet.marker((x, y), series, dot.noisy, 3)
    taken = -math.inf
    for index, ratio in panel.changes.items():
        x, text = places[index][0], f"{ratio - 1:+.0%}"
        sheet.area([(x - 2, top), (x + 2, top), (x + 2, bottom), (x - 2, bottom)], GRID)
        half = width_of(text, SMALL) / 2
        if (x := min(x, right + 6 - half)) - half > taken:
            sheet.text((x, top - 4), text, "center", size=SMALL)
            taken = x + half + 2
    sheet.text((left, bottom + 7), panel.dates[0], "left", FAINT, SMALL)
    sheet.text((right, bottom + 7), panel.dates[1], "right", FAINT, SMALL)


def timelines(legend: Legend, panels: list[Timeline], axis: str) -> Sheet:
    sheet, boxes = grid(legend, [panel.label for panel in panels], 2, 76, axis)
    for panel, box in zip(panels, boxes, strict=True):
        draw_timeline(sheet, box, panel, legend.index[panel.dots[0].series])
    return sheet
