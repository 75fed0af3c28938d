"""A player's advice in one sentence, and the record behind it."""

import math

import numpy as np

from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, format_count, localised
from questions.scoring import Advice, Floats, Record, Stage, Verdict
from questions.scoring.chance_advice import ChanceAdvice

_LEANS = {
    "high": _("You tend to guess high, so move your numbers down."),
    "low": _("You tend to guess low, so move your numbers up."),
}
_VERDICTS = {
    Verdict.MUCH_WORSE: _("Over the whole record, L is far below M: many more surprises than due."),
    Verdict.WORSE: _("Over the whole record, L is below M: more surprises than due."),
    Verdict.AS_EXPECTED: _("Over the whole record, L is as expected: within luck of M."),
    Verdict.BETTER: _("Over the whole record, L is above M: fewer surprises than due."),
    Verdict.MUCH_BETTER: _(
        "Over the whole record, L is far above M: far fewer surprises than due."
    ),
}
_ENOUGH_CHANCES = 10


def hedging(record: Advice) -> Text:
    """The one sentence of advice. It is short enough to share a pop-up with a score."""
    if record.coach:
        return _coaching(record)
    if record.stage is Stage.FIXED:
        return _("You have fixed it: your forecasts are now about the right width.")
    if record.lean:
        return _LEANS[record.lean]
    if record.stage is Stage.IMPROVING:
        return _("Your latest forecasts look better, so keep to this width for now.")
    if record.stage is Stage.TOO_EARLY:
        return _("It is too early to say whether you should hedge more or less.")
    # The verdict covers the whole record, so it is out of date once the player has been advised.
    match None if record.advised_after else record.verdict.remedy:
        case "widen":
            return _("You have looked a little too sure, but it may be luck, so no change yet.")
        case "narrow":
            return _("You have looked a little too cautious, but it may be luck, so no change yet.")
    return _("Your forecasts look about the right width, so carry on.")


def _coaching(record: Advice) -> Text:
    """`record.coach` says whether to widen or narrow. Brown's verdict only adds "far too"."""
    n = localised(f"{record.factor:.1f}")
    match record.coach, record.stage, record.verdict:
        # They may have followed the advice already, and following it twice would overshoot.
        case "widen", Stage.PENDING, _:
            return _(
                "You were too sure earlier: "
                "if you have not yet, hedge more, about {n} times as wide.",
                n=n,
            )
        case "narrow", Stage.PENDING, _:
            return _(
                "You were too cautious earlier: "
                "if you have not yet, hedge less, about {n} times as wide.",
                n=n,
            )
        case "widen", Stage.UNCHANGED, _:
            return _(
                "You are still too sure, so hedge more: forecast about {n} times as wide.", n=n
            )
        case "narrow", Stage.UNCHANGED, _:
            return _(
                "You are still too cautious, so hedge less: forecast about {n} times as wide.", n=n
            )
        case "widen", _, Verdict.MUCH_WORSE:
            return _("You are far too sure, so hedge more: forecast about {n} times as wide.", n=n)
        case "widen", _, _:
            return _("You are too sure, so hedge more: forecast about {n} times as wide.", n=n)
        case "narrow", _, Verdict.MUCH_BETTER:
            return _(
                "You are far too cautious, so hedge less: forecast about {n} times as wide.", n=n
            )
    return _("You are too cautious, so hedge less: forecast about {n} times as wide.", n=n)


def hedging_chances(record: ChanceAdvice) -> Text:
    """The one sentence of advice on yes/no questions."""
    if record.coach == "widen":
        return _("On yes/no questions you are too sure, so hedge more: go nearer to 50%.")
    if record.coach == "narrow":
        return _("On yes/no questions you are too cautious, so hedge less: go further from 50%.")
    if record.answered < _ENOUGH_CHANCES:
        return _("It is too early to say whether your chances are too sure or too cautious.")
    if record.verdict.remedy:
        return _("Your latest chances show no clear habit, so no change for now.")
    return _("Your chances look about right, so carry on.")


def full_chance_record(record: ChanceAdvice) -> Html:
    told = html("💬 {advice}", advice=hedging_chances(record))
    return lines(html("<b>Yes/no questions</b>"), told, browns_test(record))


def advice(record: Advice) -> Html:
    return html("💬 {advice}", advice=hedging(record))


def full_record(record: Record) -> Html:
    if not record.coached:
        return html("No scored forecasts yet, so it is too early to tell.")
    lean = _LEANS.get(record.lean or "")
    return paragraphs(
        lines(advice(record), None if lean is hedging(record) else lean),
        _then_and_now(record),
        browns_test(record) if record.answered else _("No scored forecasts here yet."),
    )


def _in_likely_range(shares: Floats) -> Text:
    """How many answers fell between the 20% and 80% breaks, as in "3 of 5"."""
    hits = round(float(np.sum(shares[:, 2:5])))
    return _("{hits} of {answers}", hits=hits, answers=len(shares))


def _then_and_now(record: Record) -> Html | None:
    if record.comparison is None:
        return None
    then, now = map(_in_likely_range, record.comparison)
    return lines(
        html("<b>Answers inside your 60% range</b>"),
        _("Then, before my advice: {count}", count=then)
        if record.advised_after
        else _("Then, when you began: {count}", count=then),
        _("Now: {count}", count=now),
        _("About 6 in 10 should be."),
    )


def browns_test(record: Advice | ChanceAdvice) -> Html:
    """L, M and N have their own scale, so keep them out of any message that shows points."""
    variance, gap = format_count(round(record.N)), format_count(round(2 * math.sqrt(record.N)))
    return lines(
        nhtml(
            "<b>Brown's test</b> over {n} forecast",
            "<b>Brown's test</b> over {n} forecasts",
            record.answered,
        ),
        html("<i>Are you as right as you are sure? It has a scale of its own.</i>"),
        _("L {value}: how your forecasts did", value=signed(record.L)),
        _("M {value}: how your own odds said they would do", value=signed(record.M)),
        _("N {variance}: room for luck, enough for a gap of ±{gap}", variance=variance, gap=gap),
        _VERDICTS[record.verdict],
    )
