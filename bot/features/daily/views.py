"""A finished puzzle. Nothing here tells of a question or an answer, so all of it can be shared."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from bot.telegram.buttons import Button, link
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, hyperlink, lines, paragraphs
from bot.text.phrases import short_day
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, ngettext
from storage.game.puzzles import Standing
from storage.tables import PracticeSet

RULES = _("🧩 Three questions, the same for everyone today. You get one forecast on each.")

_GOOD = 60


def square(points: float | None) -> str:
    """
    >>> "".join(map(square, (60, 59.9, 0, -0.1, None)))
    '🟩🟨🟨🟥⬜'
    """
    if points is None:
        return "⬜"
    return "🟩" if points >= _GOOD else "🟨" if points >= 0 else "🟥"


def result(
    run: PracticeSet, told: Mapping[int, float], standing: Standing, me: Identity, *, is_today: bool
) -> tuple[Html, Button]:
    """`told` has the points by question number. The button shares the squares."""
    assert run.points is not None
    squares = "".join(square(told.get(number)) for number in range(1, run.size + 1))
    address = me.link("daily")
    text = paragraphs(
        lines(
            html("🧩 <b>Daily puzzle, {day}</b>", day=short_day(run.day)),
            html(
                "{squares} <b>{points}</b> out of {most}",
                squares=squares,
                points=signed(run.points),
                most=100 * run.size,
            ),
            _beaten(standing),
            ngettext("🔥 Streak: {n} day", "🔥 Streak: {n} days", standing.streak),
        ),
        lines(
            _("The next one comes at midnight UTC.") if is_today else None,
            html("Play: {link}", link=hyperlink(address)),
        ),
    )
    shared = {"url": address, "text": f"Sixbreak {run.day} {squares} {run.points:+z.1f}"}
    return text, link(_("Share"), f"https://t.me/share/url?{urlencode(shared, quote_via=quote)}")


def _beaten(standing: Standing) -> Text:
    beaten, others, _streak = standing
    if not others:
        return _("You are the first to finish. Send /daily later to see how you compare.")
    return ngettext(
        "You beat {percent}% of players so far: {beaten} of {n} other.",
        "You beat {percent}% of players so far: {beaten} of {n} others.",
        others,
        beaten=beaten,
        percent=100 * beaten // others,
    )
