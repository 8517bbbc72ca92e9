"""The figures, for the pages and for papers. Each panel is a figure of its own."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import cos, radians, sin
from typing import Literal

from alienbench.analysis.report.drawing import Drawing, Line, Point, Polygon, Shape, Text
from alienbench.analysis.report.phrases import number
from alienbench.analysis.scoring.baselines import Baselines
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.marks import STAR, footnote, starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Results
from alienbench.core.wording import counted

FileType = Literal["svg", "pdf"]
# The curves of single trajectories, by their group's kind and name.
Curves = Mapping[tuple[str, str], Sequence[tuple[float, ...]]]
# Each name in a legend, and what draws its symbol at a point.
_Legend = dict[str, Callable[[Point], Shape]]

# Okabe and Ito's colours, with the corners of a marker in degrees, so that they read in grey.
_STYLES = (
    ("#0072B2", range(0, 360, 30)),
    ("#D55E00", range(45, 360, 90)),
    ("#009E73", range(30, 360, 120)),
    ("#CC79A7", range(0, 360, 90)),
)
_GREY, _PALE = "#6b7280", "#e5e8ec"
CAUSE_COLOURS = {
    "solved": "#d5dbe3",
    "evidence": "#0072B2",
    "inference": "#E69F00",
    "use": "#CC79A7",
    "unanswered": "#4b5563",
    "unknown": "#9fd3c3",
}
_WIDTH, _RIGHT = 400, 384
_LETTER = 5.8  # a generous mean width, since the reader's font is not known
_TICKS = range(0, 101, 25)


@dataclass(frozen=True)
class Panel:
    topic: Literal["curves", "arms", "losses"]
    title: str
    groups: Sequence[Metrics]
    draw: Callable[[Drawing], _Legend]

    def render(self, file_type: FileType) -> bytes:
        drawing = Drawing(_WIDTH)
        _paragraph(drawing, self.title, 12, "bold")
        drawing.height += 12
        _add_legend(drawing, self.draw(drawing))
        marked = (g for g in self.groups if g.marked or self.topic == "curves")
        _paragraph(drawing, footnote([mark for group in marked for mark in group.marks]), 9)
        drawing.height += 8
        return drawing.as_svg() if file_type == "svg" else drawing.as_pdf()


def panels(results: Results) -> Iterator[Panel]:
    curves = {
        (entry.metrics.kind, entry.metrics.name): [
            tuple(row.curve) for rows in entry.group.scored.values() for row in rows
        ]
        for entry in results.entries
    }
    return panels_of(results.summary.groups, curves)


def panels_of(groups: Sequence[Metrics], curves: Curves) -> Iterator[Panel]:
    """Yield the panels. Each holds only groups of the same worlds, settings and so baselines."""
    scored = (group for group in groups if group.scored)
    comparable = grouped(scored, lambda g: (g.kind, g.settings, g.fingerprints))
    for (kind, _, worlds), alike in comparable.items():
        place = f"{kind}, {counted(len(worlds), 'world')}"
        if any(group.scored < group.planned for group in alike):
            place += ", incomplete"  # a figure may be shown without the page
        agents = grouped(alike, lambda group: group.label)
        labels = sorted(agents, key=lambda label: agents[label][0].built_in)
        for start in range(0, len(labels), len(_STYLES)):
            few = labels[start : start + len(_STYLES)]
            theirs = [group for label in few for group in agents[label]]
            arms = grouped(theirs, lambda group: group.arm_name)
            for arm, own in arms.items():
                if len(own[0].curve) > 1:
                    yield Panel(
                        "curves", f"{place}: {arm}", own, partial(_curves, own, few, curves)
                    )
            if len(arms) > 1:
                yield Panel("arms", f"{place}: arms", theirs, partial(_arms, arms, few))
        if diagnosed := [group for group in alike if group.losses]:
            yield Panel("losses", f"{place}: losses", diagnosed, partial(_losses, diagnosed))


def points_by_cause(group: Metrics) -> dict[str, float]:
    mean, losses = group.mean, group.losses
    return {"solved": mean.mean} | losses.model_dump() if mean and losses else {}


def _curves(
    groups: Sequence[Metrics], labels: Sequence[str], curves: Curves, drawing: Drawing
) -> _Legend:
    numbers, left, bottom = groups[0].milestone_numbers, 42, drawing.height + 130
    step = (_RIGHT - left - 16) / (numbers[-1] - numbers[0])
    xs = [left + 8 + step * (milestone - numbers[0]) for milestone in numbers]

    def across(score: float) -> list[Point]:
        return [(x, bottom - 1.3 * score) for x in (left, _RIGHT)]

    def along(scores: Iterable[float]) -> list[Point]:
        return [(x, bottom - 1.3 * score) for x, score in zip(xs, scores, strict=True)]

    for tick in _TICKS:
        drawing.add(Line(across(tick), _PALE))
        drawing.add(Text((left - 6, bottom - 1.3 * tick + 4), f"{tick}%", "end"))
    for x, milestone in list(zip(xs, numbers, strict=True))[:: 1 + len(xs) // 12]:
        drawing.add(Text((x, bottom + 17), f"M{milestone}", "middle"))
    baselines = _add_baselines(drawing, groups[0].baselines, across)
    legend: _Legend = {}
    means: list[Shape] = []
    for order, group in enumerate(groups):
        style = labels.index(group.label)
        colour = _STYLES[style][0]
        # Equal curves are drawn once, as dark as they would be on top of each other.
        each = Counter(curves.get((group.kind, group.name), ()))
        for curve, count in each.items():
            faint = min(0.3, max(0.03, 3 / each.total()))
            drawing.add(Line(along(curve), colour, 0.8, 1 - (1 - faint) ** count))
        points = along(point.mean for point in group.curve if point)
        size = 3.5 + 0.8 * (len(groups) - 1 - order)  # so that equal curves do not hide each other
        means += [Line(points, colour, 2), *(_marker(style, point, size) for point in points)]
        name = f"{starred(group.label, group.marks)} (mean of {group.scored})"
        legend[name] = partial(_marker, style)
    drawing.add(*means)
    drawing.height = bottom + 22
    return legend | baselines


def _arms(
    arms: Mapping[str, Sequence[Metrics]], labels: Sequence[str], drawing: Drawing
) -> _Legend:
    left, top, band = 104, drawing.height, 12 + 7 * len(labels)
    bottom = top + band * len(arms)

    def x_of(score: float) -> float:
        return left + (_RIGHT - left) * min(max(score, 0), 100) / 100

    def down(score: float) -> list[Point]:
        return [(x_of(score), top), (x_of(score), bottom)]

    for place, arm in enumerate(arms):
        if place % 2 == 0:
            drawing.add(_box((0, top + band * place), _WIDTH, band, "#f3f4f6"))
        drawing.add(Text((4, top + band * (place + 0.5) + 4), arm))
    for tick in _TICKS:
        drawing.add(Line(down(tick), _PALE), Text((x_of(tick), bottom + 14), f"{tick}%", "middle"))
    baselines = _add_baselines(drawing, next(iter(arms.values()))[0].baselines, down)
    for place, groups in enumerate(arms.values()):
        for group in groups:
            assert group.mean
            style = labels.index(group.label)
            x, y = x_of(group.mean.mean), top + band * place + 9.5 + 7 * style
            if found := group.mean.interval:
                ends = [(x_of(found.low), y), (x_of(found.high), y)]
                drawing.add(Line(ends, _STYLES[style][0], 1.5))
            drawing.add(_marker(style, (x, y)), *([Text((x + 5, y + 1), STAR)] * group.marked))
    drawing.height = bottom + 18
    _paragraph(drawing, "Mean score at the last exam, with its own 95% interval, not paired", 10)
    return {label: partial(_marker, style) for style, label in enumerate(labels)} | baselines


def _losses(groups: Sequence[Metrics], drawing: Drawing) -> _Legend:
    scale, causes = (_RIGHT - 12) / 100, set()
    drawing.height -= 10
    for group in groups:
        _paragraph(drawing, group.marked_name, 11)
        x = 12.0
        for cause, points in points_by_cause(group).items():
            if points:
                causes.add(cause)
                drawing.add(_box((x, drawing.height + 5), scale * points, 14, CAUSE_COLOURS[cause]))
                x += scale * points
        drawing.height += 20
    for tick in _TICKS:
        drawing.add(Text((12 + scale * tick, drawing.height + 13), f"{tick}%", "middle"))
    drawing.height += 18
    _paragraph(drawing, "Share of the answers at the last exam", 10)
    return {c: partial(_swatch, colour) for c, colour in CAUSE_COLOURS.items() if c in causes}


def _add_baselines(
    drawing: Drawing, baselines: Baselines, line_at: Callable[[float], list[Point]]
) -> _Legend:
    lines = [("ceiling: scientist", baselines.ceiling, (5, 3))]
    # Only the best: several floors near 0 would be one smudge, and crowd the legend.
    if (best := baselines.best_floor) is not None:
        lines.append((f"best floor: {best}", baselines.floors[best], (1, 2)))
    legend: _Legend = {}
    for name, score, dashes in lines:
        if score is not None:
            drawing.add(Line(line_at(score), _GREY, dashes=dashes))
            legend[f"{name} {number(score)}"] = partial(_dashes, dashes)
    return legend


def _add_legend(drawing: Drawing, legend: _Legend) -> None:
    x = float(_WIDTH)
    for name, symbol in legend.items():
        width = 30 + _LETTER * len(name)
        if x + width > _WIDTH + 10:
            x, drawing.height = 4, drawing.height + 16
        drawing.add(symbol((x + 7, drawing.height - 4)))
        for row, line in enumerate(textwrap.wrap(name, 58)):
            drawing.height += 13 * bool(row)
            drawing.add(Text((x + 18, drawing.height), line))
        x += width


def _paragraph(
    drawing: Drawing, text: str, size: float, weight: Literal["normal", "bold"] = "normal"
) -> None:
    for line in textwrap.wrap(text, int(1.75 * _WIDTH / size), break_on_hyphens=False):
        drawing.height += size + 4
        drawing.add(Text((4, drawing.height), line, size=size, weight=weight))


def _marker(style: int, at: Point, size: float = 4.5) -> Polygon:
    colour, corners = _STYLES[style]
    angles = map(radians, corners)
    return Polygon([(at[0] + size * cos(a), at[1] + size * sin(a)) for a in angles], colour)


def _box(corner: Point, width: float, height: float, colour: str) -> Polygon:
    x, y = corner
    return Polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], colour)


def _swatch(colour: str, at: Point) -> Polygon:
    return _box((at[0] - 5, at[1] - 5), 10, 10, colour)


def _dashes(dashes: tuple[float, ...], at: Point) -> Line:
    return Line([(at[0] - 7, at[1]), (at[0] + 7, at[1])], _GREY, dashes=dashes)
