"""Experiments compared: the points that each should gain, and the doubt that it would leave."""

from collections.abc import Sequence

from bot.charts.lettering import name_or_place, shorten, width_of
from bot.charts.sheet import (
    BLUE,
    BODY,
    GREEN,
    GRID,
    MARGIN,
    MUTED,
    RIGHT,
    SMALL,
    Sheet,
)
from bot.charts.timeline import signed

ROW = 30
MIDDLE = 140


def worth_chart(
    title: str, names: Sequence[str], points: Sequence[float], left_over: Sequence[float]
) -> bytes:
    """Experiments come best first. Each leaves a share of the present 20–80% range."""
    sheet = Sheet()
    top = sheet.heading(title) + 10
    sheet.text(MARGIN, top, "Points gained", GREEN, size=SMALL, bold=True)
    sheet.text(MIDDLE, top, "20–80% range left", BLUE, size=SMALL, bold=True)
    longest = MIDDLE - MARGIN - 14 - width_of(signed(max(points)), BODY)
    whole = RIGHT - MIDDLE - 30
    for row, (name, gain, share) in enumerate(zip(names, points, left_over, strict=True)):
        y = top + 17 + ROW * row
        sheet.text(MARGIN, y, shorten(name_or_place(name, row + 1), RIGHT - MARGIN, BODY))
        end = MARGIN + max(longest * gain / max(*points, 1), 0.7)
        sheet.boxes(MARGIN, end, y + 12, 9, GREEN)
        sheet.text(end + 3, y + 12, signed(gain))
        half, centre = max(whole * min(share, 1), 1) / 2, MIDDLE + whole / 2
        sheet.boxes(MIDDLE, MIDDLE + whole, y + 12, 9, GRID)
        sheet.boxes(centre - half, centre + half, y + 12, 9, BLUE)
        sheet.text(RIGHT, y + 12, f"{share:.0%}", MUTED, align="right")
    return sheet.png(top + 14 + ROW * len(names))
