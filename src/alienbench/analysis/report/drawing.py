"""A drawing made of lines, polygons and text, written as SVG or PDF.

SVG is written directly, since matplotlib takes longer to load than a page takes to make.
"""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Literal

from alienbench.core.wording import printable

INK = "#16202c"
Point = tuple[float, float]  # in points, from the top left


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    colour: str
    width: float = 1
    opacity: float = 1
    dashes: tuple[float, ...] = ()  # the lengths of a dash and a gap


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    colour: str


@dataclass(frozen=True)
class Text:
    at: Point  # on the baseline
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = 11
    weight: Literal["normal", "bold"] = "normal"


Shape = Line | Polygon | Text


@dataclass
class Drawing:
    width: float
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)  # from the back to the front

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def as_svg(self) -> bytes:
        width, height = self.width, self.height
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
            f'viewBox="0 0 {width:g} {height:g}" font-family="Helvetica, Arial, sans-serif" '
            f'fill="{INK}">\n' + "\n".join(map(_element, self.shapes)) + "\n</svg>\n"
        ).encode("utf-8")

    def as_pdf(self) -> bytes:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure = Figure(figsize=(self.width / 72, self.height / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        axes.set_axis_off()
        file = io.BytesIO()
        # Publishers refuse the default, Type 3 fonts. A name may hold dollar signs.
        with (
            rc_context({"pdf.fonttype": 42, "text.parse_math": False, "lines.scale_dashes": False}),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing")
            for order, shape in enumerate(self.shapes):
                if isinstance(shape, Text):
                    side = {"start": "left", "middle": "center", "end": "right"}[shape.anchor]
                    size = 0.9 * shape.size  # its font is wider than Helvetica
                    axes.text(*shape.at, shape.text, ha=side, size=size, weight=shape.weight)
                    continue
                xs, ys = zip(*shape.points, strict=True)
                if isinstance(shape, Polygon):
                    axes.fill(xs, ys, color=shape.colour, lw=0, zorder=order / len(self.shapes))
                    continue
                (line,) = axes.plot(xs, ys, color=shape.colour, lw=shape.width, alpha=shape.opacity)
                line.set(dashes=shape.dashes or (None, None), zorder=order / len(self.shapes))
            figure.savefig(file, format="pdf", metadata={"CreationDate": None})
        return file.getvalue()


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        text = re.sub("[\ufffe\uffff]", "?", printable(shape.text))  # which XML does not allow
        return (
            f'<text x="{shape.at[0]:.1f}" y="{shape.at[1]:.1f}" text-anchor="{shape.anchor}" '
            f'font-size="{shape.size:g}" font-weight="{shape.weight}">{escape(text)}</text>'
        )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    if isinstance(shape, Polygon):
        return f'<polygon points="{points}" fill="{shape.colour}"/>'
    dashes = " ".join(map(str, shape.dashes)) or "none"
    return (
        f'<polyline points="{points}" fill="none" stroke="{shape.colour}" '
        f'stroke-width="{shape.width:g}" opacity="{shape.opacity:.2f}" '
        f'stroke-dasharray="{dashes}"/>'
    )
