"""The figures, for the page and for papers. Each panel is a figure of its own."""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from alienbench.analysis.report.phrases import number
from alienbench.analysis.scoring.baselines import Baselines
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.marks import STAR, footnote, starred
from alienbench.analysis.scoring.results import Entry, Results
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.core.wording import counted

FileType = Literal["svg", "pdf"]

# Okabe and Ito's colours, with markers, so that panels also read in grey.
_STYLES = (("#0072B2", "o"), ("#D55E00", "s"), ("#009E73", "^"), ("#CC79A7", "D"))
_GREY = "#6b7280"
CAUSE_COLOURS = {
    "solved": "#d5dbe3",
    "evidence": "#0072B2",
    "inference": "#E69F00",
    "use": "#CC79A7",
    "unanswered": "#4b5563",
}


@dataclass(frozen=True)
class Panel:
    topic: Literal["curves", "arms", "losses"]
    title: str
    height: float  # inches
    draw: Callable[[Axes], None]
    marked: Sequence[Entry]  # the entries with a star, which a footnote explains

    def render(self, file_type: FileType) -> bytes:
        with (
            rc_context(
                {
                    "font.size": 10,
                    "axes.spines.top": False,
                    "axes.spines.right": False,
                    "text.parse_math": False,  # a name may hold dollar signs
                    "svg.hashsalt": "alienbench",  # the same data give the same bytes
                    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
                }
            ),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = Figure(figsize=(5.6, self.height))
            axes = figure.add_subplot()
            axes.set_title(textwrap.fill(self.title, 50), loc="left", size=11, weight="bold")
            self.draw(axes)
            _explain(self.marked, axes)
            file = io.BytesIO()
            undated = {"Date" if file_type == "svg" else "CreationDate": None}
            figure.savefig(file, format=file_type, bbox_inches="tight", metadata=undated)
        return file.getvalue()


def panels(results: Results) -> Iterator[Panel]:
    """Yield the panels. Each holds only groups of the same worlds, settings and so baselines."""
    scored = (entry for entry in results.entries if entry.metrics.scored)
    comparable = grouped(
        scored, lambda e: (e.metrics.kind, e.metrics.settings, e.metrics.fingerprints)
    )
    for (kind, _, worlds), alike in comparable.items():
        place = f"{kind}, {counted(len(worlds), 'world')}"
        if any(entry.metrics.scored < entry.metrics.planned for entry in alike):
            place += ", incomplete"  # a figure may be shown without the page
        agents = grouped(alike, lambda entry: entry.metrics.label)
        labels = sorted(agents, key=lambda label: agents[label][0].metrics.built_in)
        for start in range(0, len(labels), len(_STYLES)):
            few = labels[start : start + len(_STYLES)]
            entries = [entry for label in few for entry in agents[label]]
            arms = grouped(entries, lambda entry: entry.metrics.arm_name)
            for arm, own in arms.items():
                if len(own[0].metrics.curve) > 1:
                    marked = [entry for entry in own if entry.metrics.marks]
                    yield Panel(
                        "curves", f"{place}: {arm}", 2.8, partial(_curves, own, few), marked
                    )
            if len(arms) > 1:
                height = 1 + len(arms) * (0.2 + 0.1 * len(few))
                marked = [entry for entry in entries if entry.metrics.marked]
                yield Panel("arms", f"{place}: arms", height, partial(_arms, arms, few), marked)
        if diagnosed := [entry for entry in alike if entry.metrics.losses]:
            height = 0.8 + 0.4 * len(diagnosed)
            marked = [entry for entry in diagnosed if entry.metrics.marked]
            yield Panel("losses", f"{place}: losses", height, partial(_losses, diagnosed), marked)


def _explain(marked: Sequence[Entry], axes: Axes) -> None:
    """Put the footnote for starred scores, with its cause and remedy, under the legend."""
    text = footnote([mark for entry in marked for mark in entry.metrics.marks])
    text = textwrap.fill(text, 84, break_on_hyphens=False)
    if text and (legend := axes.get_legend()):
        axes.annotate(text, (0.5, 0), xycoords=legend, ha="center", va="top", ma="left", size=8)


def _curves(entries: Sequence[Entry], labels: Sequence[str], axes: Axes) -> None:
    numbers = entries[0].metrics.milestone_numbers
    for order, entry in enumerate(entries):
        colour, marker = _STYLES[labels.index(entry.metrics.label)]
        size = 5 + 2 * (len(entries) - 1 - order)  # so that equal curves do not hide each other
        # Equal curves are drawn once, as dark as they would be on top of each other.
        curves = Counter(tuple(r.curve) for rows in entry.group.scored.values() for r in rows)
        faint = min(0.35, max(0.03, 10 / curves.total()))
        for curve, count in curves.items():
            axes.plot(numbers, curve, color=colour, linewidth=0.8, alpha=1 - (1 - faint) ** count)
        means = [point.mean for point in entry.metrics.curve if point]
        name = starred(entry.metrics.label, entry.metrics.marks)
        label = _legend_name(f"{name} (mean of {entry.metrics.scored})")
        axes.plot(numbers, means, color=colour, marker=marker, ms=size, lw=2, label=label, zorder=3)
    _baseline_lines(entries[0].metrics.baselines, axes.axhline)
    axes.set_xticks(numbers, [f"M{milestone}" for milestone in numbers])
    axes.set(ylim=(-4, 104), ylabel="% correct")
    _legend(axes, points_below=20)


def _arms(arms: dict[str, list[Entry]], labels: Sequence[str], axes: Axes) -> None:
    named = set()
    for place, entries in enumerate(arms.values()):
        if place % 2 == 0:
            axes.axhspan(place - 0.5, place + 0.5, color="#f3f4f6", linewidth=0)
        for metrics in (entry.metrics for entry in entries):
            assert metrics.mean
            order = labels.index(metrics.label)
            colour, marker = _STYLES[order]
            y = place + 0.8 * ((order + 0.5) / len(labels) - 0.5)
            label = None if metrics.label in named else _legend_name(metrics.label)
            named.add(metrics.label)
            axes.plot(_interval_ends(metrics.mean), [y, y], color=colour, linewidth=1.5)
            axes.plot(metrics.mean.mean, y, marker, color=colour, label=label, zorder=3)
            if metrics.marked:
                axes.annotate(STAR, (metrics.mean.mean, y), (4, 0), textcoords="offset points")
    _baseline_lines(entries[0].metrics.baselines, axes.axvline)
    axes.set_yticks(range(len(arms)), list(arms))
    axes.set(xlim=(-4, 104), ylim=(len(arms) - 0.5, -0.5))
    axes.set_xlabel("Mean@n at the end point, % correct, with 95% interval")
    _legend(axes, points_below=34)


def _losses(entries: Sequence[Entry], axes: Axes) -> None:
    places = range(len(entries))
    left = [0.0] * len(entries)
    for cause, colour in CAUSE_COLOURS.items():
        widths = [points_by_cause(entry)[cause] for entry in entries]
        axes.barh(places, widths, left=left, color=colour, label=cause, height=0.65)
        left = [start + width for start, width in zip(left, widths, strict=True)]
    axes.set_yticks(places, [textwrap.fill(entry.metrics.marked_name, 44) for entry in entries])
    axes.set(xlim=(0, 100), ylim=(len(entries) - 0.5, -0.5), xlabel="% of answers at the end point")
    _legend(axes, points_below=34, columns=3)


def points_by_cause(entry: Entry) -> dict[str, float]:
    mean, losses = entry.metrics.mean, entry.metrics.losses
    return {"solved": mean.mean} | losses.model_dump() if mean and losses else {}


def _interval_ends(found: Estimate) -> list[float]:
    if found.interval is None:
        return [found.mean, found.mean]
    return [max(found.interval.low, 0), min(found.interval.high, 100)]


def _baseline_lines(baselines: Baselines, line: Callable[..., object]) -> None:
    if baselines.ceiling is not None:
        label = f"ceiling: scientist {number(baselines.ceiling)}"
        line(baselines.ceiling, color=_GREY, linewidth=1, linestyle="--", label=label)
    # Only the best: several floors near 0 would be one smudge, and crowd the legend.
    if (name := baselines.best_floor) is not None:
        label = f"best floor: {name} {number(baselines.floors[name])}"
        line(baselines.floors[name], color=_GREY, linewidth=1, linestyle=":", label=label)


def _legend_name(name: str) -> str:
    # Matplotlib leaves out a label that starts with an underscore.
    return textwrap.fill(f" {name}" if name.startswith("_") else name, 52)


def _legend(axes: Axes, points_below: float, columns: int = 2) -> None:
    longest = max(map(len, axes.get_legend_handles_labels()[1]))
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=points_below / 9,
        ncols=columns if longest <= 34 else 1,
        frameon=False,
        fontsize=9,
    )
