"""L, M and N, Brown's verdict and the coach, as one message."""

import math

from bot.telegram.html import Html, html, lines, nhtml
from bot.text.scoring_rules import signed
from questions.i18n import Language, Text, _, format_count, sentences
from questions.scoring import Advice, Record, Verdict

_MAX_LINE = 130

_VERDICTS = {
    Verdict.MUCH_WORSE: _("far too sure, so hedge more, by a lot"),
    Verdict.WORSE: _("too sure, so hedge more"),
    Verdict.AS_EXPECTED: _("as expected"),
    Verdict.BETTER: _("too cautious, so hedge less"),
    Verdict.MUCH_BETTER: _("far too cautious, so hedge less, by a lot"),
}
_LEANS = {
    "high": _("You tend to guess high: move your numbers down."),
    "low": _("You tend to guess low: move your numbers up."),
}


def advice(record: Advice, title: Text | None = None, *, in_season: bool = True) -> Html:
    title, read_more, label = title or _("Calibration"), _coach_read_more(record), _("Coach:")
    if read_more and in_season:
        label = _("Coach, counting your practice:")
    elif read_more:
        label = _("Coach, from all your recent play:")
    coach = sentences(label, _width(record), _LEANS.get(record.lean or ""))
    if not record.answered:
        top = html("<b>{title}</b>", title=title)
        if read_more:
            return lines(top, _("No scored forecasts yet."), coach)
        return lines(top, _("No scored forecasts yet, so it is too early to tell."))
    count = record.answered
    aim = html("<i>Are you as right as you are sure? In quadratic points, not season points.</i>")
    variance, gap = format_count(round(record.N)), format_count(round(2 * math.sqrt(record.N)))
    return lines(
        nhtml(
            "<b>{title}</b> over {n} forecast",
            "<b>{title}</b> over {n} forecasts",
            count,
            title=title,
        ),
        aim if in_season else None,
        _("L {points}: what you earned", points=signed(record.L)),
        _("M {points}: what your own odds promised", points=signed(record.M)),
        _("N {variance}: room for luck, enough for a gap of ±{gap}", variance=variance, gap=gap),
        html("Verdict: <b>{verdict}</b>.", verdict=_VERDICTS[record.verdict]),
        coach,
    )


def _coach_read_more(record: Advice) -> bool:
    return isinstance(record, Record) and record.coached > record.answered


def advice_line(record: Advice) -> Text:
    """For an alert. The coach's part is left out if it would make the line too long."""
    line = _(
        "L {earned} earned, M {expected} expected, N {variance} for luck: {verdict}.",
        earned=signed(record.L),
        expected=signed(record.M),
        variance=format_count(round(record.N)),
        verdict=_VERDICTS[record.verdict],
    )
    label = _("Coach, with practice:") if _coach_read_more(record) else _("Coach:")
    change = _("widen lately.") if record.coach == "widen" else _("narrow lately.")

    def fitted(language: Language) -> str:
        coached = sentences(line, label, change).render(language)
        return coached if len(coached) <= _MAX_LINE else line.render(language)

    return Text(fitted) if record.coach else line


def _width(record: Advice) -> Text | None:
    """The coach's reading of width, worded to follow on from the verdict."""
    factor = f"{record.factor:.1f}"
    match record.verdict.remedy, record.coach:
        case None, None if record.too_early:
            return _("Too early to tell.")
        case _, None if record.too_early:
            return _("Too early to tell whether that is a habit.")
        case _, None if record.lean:
            return None
        case None, None:
            return _("No sign that your forecasts are too wide or too narrow.")
        case _, None:
            return _("Your recent forecasts show no clear habit, so change only a little.")
        case None, "widen":
            return _(
                "The total hides it, but lately you are too narrow: "
                "make your forecasts about {factor} times as wide.",
                factor=factor,
            )
        case None, "narrow":
            return _(
                "The total hides it, but lately you are too wide: "
                "make your forecasts about {factor} times as wide.",
                factor=factor,
            )
        case "narrow", "widen":
            return _(
                "That verdict is on the total. Lately you are too narrow, so "
                "make your forecasts about {factor} times as wide.",
                factor=factor,
            )
        case "widen", "narrow":
            return _(
                "That verdict is on the total. Lately you are too wide, so "
                "make your forecasts about {factor} times as wide.",
                factor=factor,
            )
    return _("Agreed: make your forecasts about {factor} times as wide.", factor=factor)
