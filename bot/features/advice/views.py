"""L, M and N, Brown's verdict and the coach, as one message."""

import math

from bot.telegram.html import Html, html, lines
from bot.text.plurals import counted
from bot.text.scoring_rules import signed
from questions.scoring import Advice, Record, Verdict

_VERDICTS = {
    Verdict.MUCH_WORSE: "far too sure, so hedge more, by a lot",
    Verdict.WORSE: "too sure, so hedge more",
    Verdict.AS_EXPECTED: "as expected",
    Verdict.BETTER: "too cautious, so hedge less",
    Verdict.MUCH_BETTER: "far too cautious, so hedge less, by a lot",
}
_ASKS_FOR = {
    Verdict.MUCH_WORSE: "widen",
    Verdict.WORSE: "widen",
    Verdict.BETTER: "narrow",
    Verdict.MUCH_BETTER: "narrow",
}
_HEDGE = {"widen": "hedge more", "narrow": "hedge less"}
_LEANS = {
    "high": "You tend to guess high: move your numbers down.",
    "low": "You tend to guess low: move your numbers up.",
}


def advice(advice: Advice, title: str = "Calibration", *, in_season: bool = True) -> Html:
    beyond = "counting your practice" if in_season else "from all your recent play"
    label = f"Coach, {beyond}:" if _read_beyond(advice) else "Coach:"
    coach = " ".join(filter(None, [label, _width(advice), _LEANS.get(advice.lean or "")]))
    if not advice.answered:
        return lines(
            html("<b>{title}</b>", title=title),
            "No scored forecasts yet"
            + ("." if _read_beyond(advice) else ", so it is too early to tell."),
            coach if _read_beyond(advice) else None,
        )
    return lines(
        html(
            "<b>{title}</b> over {count}", title=title, count=counted(advice.answered, "forecast")
        ),
        html("<i>Are you as right as you are sure? In quadratic points, not season points.</i>")
        if in_season
        else None,
        f"L {signed(advice.L)}: what you earned",
        f"M {signed(advice.M)}: what your own odds promised",
        f"N {advice.N:,.0f}: room for luck, enough for a gap of ±{2 * math.sqrt(advice.N):,.0f}",
        html("Verdict: <b>{verdict}</b>.", verdict=_VERDICTS[advice.verdict]),
        coach,
    )


def _read_beyond(advice: Advice) -> bool:
    return isinstance(advice, Record) and advice.coached > advice.answered


def advice_line(advice: Advice) -> str:
    """Plain text of at most 130 characters."""
    line = (
        f"L {signed(advice.L)} earned, M {signed(advice.M)} expected, "
        f"N {advice.N:,.0f} for luck: {_VERDICTS[advice.verdict]}."
    )
    label = "Coach, with practice" if _read_beyond(advice) else "Coach"
    coached = f"{line} {label}: {advice.coach} lately."
    return coached if advice.coach and len(coached) <= 130 else line


def advice_words(advice: Advice) -> str:
    """A few words for a table cell."""
    asked = _ASKS_FOR.get(advice.verdict)
    verdict = _HEDGE[asked] if asked else None
    coach = f"{advice.coach} ×{_factor(advice)}" if advice.coach else None
    if asked and advice.coach and asked != advice.coach:
        verdict, coach = f"{verdict} overall", f"lately {coach}"
    lean = f"guesses {advice.lean}" if advice.lean else None
    words = ", ".join(filter(None, [verdict, coach, lean]))
    return words or ("too early to tell" if advice.too_early else "as expected")


def _width(advice: Advice) -> str | None:
    """The coach's reading of width, worded to follow on from the verdict."""
    asked = _ASKS_FOR.get(advice.verdict)
    if advice.coach:
        fault = "narrow" if advice.coach == "widen" else "wide"
        remedy = f"make your forecasts about {_factor(advice)} times as wide."
        if asked == advice.coach:
            return f"Agreed: {remedy}"
        if asked:
            return f"That verdict is on the total. Lately you are too {fault}, so {remedy}"
        return f"The total hides it, but lately you are too {fault}: {remedy}"
    if advice.too_early:
        return "Too early to tell whether that is a habit." if asked else "Too early to tell."
    if advice.lean:
        return None
    if asked:
        return "Your recent forecasts show no clear habit, so change only a little."
    return "No sign that your forecasts are too wide or too narrow."


def _factor(advice: Advice) -> str:
    return f"{advice.factor:.1f}"
