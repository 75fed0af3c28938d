"""The report's section on the group's bias and calibration."""

from collections.abc import Sequence

from bot.features.report.elements import tag
from bot.features.report.figures import Bar, bars, percent
from bot.telegram.html import Html, join
from questions.i18n import Text, _, localised, ngettext, sentences
from questions.question import Kind
from questions.scoring import review
from questions.scoring.review import Resolved

_ZONES = (
    _("Far below the forecast"),
    _("Below the 60% range"),
    _("Inside the 60% range"),
    _("Above the 60% range"),
    _("Far above the forecast"),
)
_ENOUGH_TO_CHART = 5
_MAY_BE_LUCK = _("That is within what luck can do.")


def habits(resolved: Sequence[Resolved]) -> Html:
    numbers, dates, chances = (
        [each for each in resolved if each.spec.kind is kind]
        for kind in (Kind.NUMBER, Kind.DATE, Kind.YES_NO)
    )
    parts = [
        tag("p", _number_bias(review.bias(numbers))) if numbers else None,
        tag("p", _date_bias(review.bias(dates))) if dates else None,
        _ranges(review.calibration(numbers + dates)) if numbers or dates else None,
        _chances(chances) if chances else None,
    ]
    return join("", parts)


def _number_bias(bias: review.Bias) -> Text:
    count = ngettext(
        "Of {n} number, {above} came out higher than the crowd expected, and {below} lower.",
        "Of {n} numbers, {above} came out higher than the crowd expected, and {below} lower.",
        bias.questions,
        above=bias.above,
        below=bias.below,
    )
    low, high = _("The group guesses too low."), _("The group guesses too high.")
    lean = low if bias.above > bias.below else high
    return sentences(count, lean if bias.is_clear else _MAY_BE_LUCK)


def _date_bias(bias: review.Bias) -> Text:
    count = ngettext(
        "Of {n} date, {above} came later than the crowd expected, and {below} earlier.",
        "Of {n} dates, {above} came later than the crowd expected, and {below} earlier.",
        bias.questions,
        above=bias.above,
        below=bias.below,
    )
    early, late = _("The group's dates are too early."), _("The group's dates are too late.")
    lean = early if bias.above > bias.below else late
    return sentences(count, lean if bias.is_clear else _MAY_BE_LUCK)


def _ranges(found: review.Calibration) -> Html:
    verdict = _MAY_BE_LUCK
    if found.is_clear and found.inside < review.EXPECTED[2]:
        verdict = _("The group is too sure, and should give wider ranges.")
    elif found.is_clear:
        verdict = _("The group is too cautious, and can give narrower ranges.")
    inside = _(
        "Players' 60% ranges held the answer {share} of the time.", share=percent(found.inside)
    )
    rows = map(Bar, _ZONES, found.shares, review.EXPECTED)
    chart = bars(rows, _("Answers"), _("Ideal"))
    return tag("div", tag("p", sentences(inside, verdict)), chart, class_="whole")


def _chances(questions: Sequence[Resolved]) -> Html:
    count = ngettext(
        "Of {n} yes/no question, {yes} came out yes. The crowd's chances added up to {expected}.",
        "Of {n} yes/no questions, {yes} came out yes. The crowd's chances added up to {expected}.",
        len(questions),
        yes=round(sum(each.answer for each in questions)),
        expected=localised(f"{sum(each.crowd[0] for each in questions):.1f}"),
    )
    rows = (Bar(_band(band), band.happened, band.said) for band in review.chance_bands(questions))
    chart = bars(rows, _("Came true"), _("Said")) if len(questions) >= _ENOUGH_TO_CHART else None
    return tag("div", tag("p", count), chart, class_="whole")


def _band(band: review.ChanceBand) -> Text:
    return ngettext(
        "{n} forecast of {low}–{high}%",
        "{n} forecasts of {low}–{high}%",
        band.forecasts,
        low=band.low,
        high=band.high,
    )
