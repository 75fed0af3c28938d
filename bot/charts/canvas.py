"""A picture as wide as a phone, measured in points from its top left corner."""

import re
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text as TextMark
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike
from PIL import Image

from bot.charts.fonts import font_for, legible, two_lines, width_of
from questions.i18n import Language, Text, render

WIDTH = 270  # On a screen 360 pixels wide, 9-point text is then 12 pixels high.
MARGIN = 9
RIGHT = WIDTH - MARGIN
PIXELS_PER_POINT = 4
TITLE, BODY, SMALL = 10.0, 9.0, 8.0

INK, MUTED, GRID = "#1c2733", "#5d6b79", "#e3e8ed"
# Okabe and Ito's colours, which stay distinct to colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PINK, SKY = "#cc79a7", "#56b4e9"


class Canvas:
    """Marks are painted in the order given. Without Axes, a chart draws several times faster."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._marks: list[Artist] = []

    def heading(self, title: str) -> float:
        """Write the title, or just its number if no font can show it. Returns where it ends."""
        number = re.match(r"#\d+", title)
        shown = legible(title) or (number[0] if number else "")
        rows = two_lines(shown, RIGHT - MARGIN, TITLE, bold=True)
        for row, words in enumerate(rows):
            self.text(MARGIN, MARGIN + 6 + 13 * row, words, size=TITLE, bold=True)
        return MARGIN + 13 * len(rows)

    def text(
        self,
        x: float,
        y: float,
        words: Text | str,
        colour: str = INK,
        *,
        size: float = BODY,
        align: str = "left",
        bold: bool = False,
    ) -> None:
        """Write one line of legible text, centred on the height y."""
        shown = render(words, self.language)
        font = font_for(shown, size, bold)
        mark = TextMark(x, y + 0.35 * size, shown, color=colour, fontproperties=font)
        mark.set(horizontalalignment=align, parse_math=False)
        self._marks.append(mark)

    def caption(self, x: float, y: float, words: Text | str, align: str = "center") -> None:
        self.text(x, y, words, MUTED, size=SMALL, align=align)

    def key(self, y: float, *meanings: tuple[str, Text]) -> None:
        """A row of colours, each followed by what it means."""
        x: float = MARGIN
        for colour, meaning in meanings:
            self.boxes(x, x + 8, y, 8, colour)
            self.caption(x + 11, y, meaning, "left")
            x += 21 + width_of(render(meaning, self.language), SMALL)

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1, dashed: bool = False
    ) -> None:
        mark = Line2D(x, y, color=colour, linewidth=width, linestyle="--" if dashed else "-")
        self._marks.append(mark)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, size: float = 4, shape: str = "o"
    ) -> None:
        mark = Line2D(np.atleast_1d(x), np.atleast_1d(y), color=colour, linestyle="")
        mark.set(marker=shape, markersize=size, markeredgewidth=0)
        self._marks.append(mark)

    def boxes(
        self, left: ArrayLike, right: ArrayLike, y: ArrayLike, height: ArrayLike, colour: str
    ) -> None:
        """Any number of rectangles, each centred on its y."""
        x0, x1, middle, tall = np.broadcast_arrays(*map(np.atleast_1d, (left, right, y, height)))
        top, bottom = middle - tall / 2, middle + tall / 2
        corners = np.array([[x0, top], [x1, top], [x1, bottom], [x0, bottom]])
        self._fill(list(corners.transpose(2, 0, 1)), colour)

    def area(self, x: ArrayLike, upper: ArrayLike, lower: ArrayLike, colour: str) -> None:
        outline = np.r_[x, np.flip(x)], np.r_[upper, np.flip(lower)]
        self._fill([np.column_stack(outline)], colour)

    def _fill(self, shapes: Sequence[ArrayLike], colour: str) -> None:
        self._marks.append(PolyCollection(shapes, facecolors=colour, linewidths=0))

    def png(self, height: float) -> bytes:
        # Telegram crops the preview of a very flat picture, so pad to at least 2:1.
        padded = max(height, WIDTH / 2)
        dpi = 72 * PIXELS_PER_POINT
        size = WIDTH * PIXELS_PER_POINT, round(padded * PIXELS_PER_POINT)
        renderer = RendererAgg(*size, dpi)  # type: ignore[no-untyped-call]
        figure = Figure(dpi=dpi)
        to_pixels = Affine2D().translate(0, -(padded + height) / 2)
        to_pixels.scale(PIXELS_PER_POINT, -PIXELS_PER_POINT)
        pixels = np.asarray(renderer.buffer_rgba())  # type: ignore[no-untyped-call]
        pixels.fill(255)
        # Adding marks to the figure would make reference cycles, which hold the pixels in memory.
        for mark in self._marks:
            mark.set_figure(figure)
            mark.set_transform(to_pixels)
            mark.draw(renderer)
        file = BytesIO()
        Image.fromarray(pixels).convert("RGB").save(file, "png", compress_level=2)
        return file.getvalue()


def tint(colour: str, strength: float) -> str:
    """The colour thinned with white.

    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - strength * (255 - c)) for c in channels).hex()
