"""Experiments compared: the points that each should gain, and the range that it would leave."""

from bot.charts.canvas import BLUE, BODY, GREEN, GRID, MARGIN, MUTED, RIGHT, SMALL, Canvas
from bot.charts.fonts import name_or_place, shorten, width_of
from bot.features.worth.views import Chart
from bot.text.forecast_words import DateWords, NumberWords
from questions.i18n import Language, _

ROW = 30
MIDDLE = 140
LEAST_VISIBLE = 0.05


def worth_chart(chart: Chart, language: Language) -> bytes:
    canvas, rows = Canvas(language), chart.rows
    title = _("What finding out is worth").render(language)
    top = canvas.heading(f"#{chart.number} {title}" if chart.number else title) + 10
    measure = _("Gain, G") if chart.against_prior else _("Quadratic points")
    canvas.text(MARGIN, top, measure, GREEN, size=SMALL, bold=True)
    canvas.text(MIDDLE, top, _("20–80% range left"), BLUE, size=SMALL, bold=True)
    longest = MIDDLE - MARGIN - 14 - max(width_of(row.figure, BODY) for row in rows)
    words = DateWords() if chart.is_dated else NumberWords()
    most = max(row.gain for row in rows)
    whole = RIGHT - MIDDLE - 30
    for row, (text, gain, figure, share) in enumerate(rows):
        name = words.is_it_above(text).render(language) if chart.suggested else text
        y = top + 17 + ROW * row
        canvas.text(MARGIN, y, shorten(name_or_place(name, row + 1), RIGHT - MARGIN, BODY))
        end = MARGIN + max(longest * gain / max(most, LEAST_VISIBLE), 0.7)
        canvas.boxes(MARGIN, end, y + 12, 9, GREEN)
        canvas.text(end + 3, y + 12, figure)
        half, centre = max(whole * min(share, 1), 1) / 2, MIDDLE + whole / 2
        canvas.boxes(MIDDLE, MIDDLE + whole, y + 12, 9, GRID)
        canvas.boxes(centre - half, centre + half, y + 12, 9, BLUE)
        canvas.text(RIGHT, y + 12, f"{share:.0%}", MUTED, align="right")
    return canvas.png(top + 14 + ROW * len(rows))
