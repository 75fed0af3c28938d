"""Clues: as they are released, on the card, and in the result."""

from collections.abc import Sequence
from string import ascii_uppercase

from bot.features.cards.views import chance_row, released_clues
from bot.telegram.buttons import Keyboard
from bot.telegram.calls import clip
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, moment, slash
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import FORECAST, MY_FORECAST
from questions.effect import Effect
from questions.i18n import Text, _, format_count, localised, ngettext, sentences
from questions.scoring import tenths
from storage.tables import Clue, EventOrder, Group, Question

_IN_RESULT = 60

TIMED_IN_PUBLIC = html(
    "I did not keep that: everyone here can read a clue typed in the group. To release one "
    "later, send me /clue in private. To release it now, leave out the | and the time."
)


def usage(me: Identity, *, private: bool) -> Html:
    return html(
        "💡 A clue is evidence on an open question. Players are invited to revise, and the "
        "result shows whether it helped them.\n"
        "<code>{clue} 1 Monday's queue was 38</code> releases one now.\n"
        "<code>/clue 1 Monday's queue was 38 | at tue 09:00</code>, sent to me in private, "
        "releases it then.\n"
        "<code>{clue} 1</code> lists the clues for #1.",
        clue=slash("clue", me, private=private),
    )


def invitation(question: Question, group: Group, clue: Clue, number: int) -> tuple[Html, Keyboard]:
    closes = moment(question.closes_at, group)
    text = lines(
        heading(question, BRIEF),
        html("💡 <b>Clue {number}:</b> {text}", number=number, text=clue.text),
        html("Does that change your mind? You can revise until {time}.", time=closes),
    )
    forecast = FORECAST.button(_("Forecast"), question.id)
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    return text, [chance_row(question), [forecast, mine]]


def listing(
    question: Question, group: Group, out: Sequence[Clue], waiting: Sequence[Clue], reader_id: int
) -> Html:
    """Another organiser may be playing, so a waiting clue's text is for its author alone."""
    upcoming = (
        html(
            "⏳ {letter}. {at}: {text}",
            letter=letter,
            at=moment(clue.due_at, group),
            text=clue.text if clue.given_by == reader_id else _("set by another organiser"),
        )
        for letter, clue in zip(ascii_uppercase, waiting, strict=False)
    )
    shown = released_clues(out, limit=1000) or _("No clue has been released.")
    return paragraphs(lines(heading(question, BRIEF), shown), lines(*upcoming))


def effects(
    found: Sequence[tuple[Clue, Effect | None]], cutoff: EventOrder, *, brief: bool
) -> Html:
    rows = []
    for number, (clue, effect) in enumerate(found, 1):
        if effect and effect.revised:
            verdict = _in_brief(effect) if brief else _in_full(effect)
        elif clue.order >= cutoff:
            verdict = _("It came after the close.")
        else:
            verdict = _("Nobody revised.") if effect else _("Nobody had forecast yet.")
        about = verdict if brief else lines(clip(" ".join(clue.text.split()), _IN_RESULT), verdict)
        rows.append(html("💡 Clue {number}: {about}", number=number, about=about))
    return lines(*rows)


def _in_brief(effect: Effect) -> Text:
    return _("{points} points a player", points=signed(effect.mean_gain))


def _in_full(effect: Effect) -> Text:
    revised = ngettext(
        "{count} of {n} player revised.",
        "{count} of {n} players revised.",
        effect.players,
        count=format_count(effect.revised),
    )
    gain, size = tenths(effect.mean_gain), localised(str(signed(effect.mean_gain))[1:])
    if gain > 0:
        players = _("That gained {points} points a player, on average.", points=size)
    elif gain < 0:
        players = _("That cost {points} points a player, on average.", points=size)
    else:
        players = _("That left the players' average points as they were.")
    crowd = _("For the crowd's forecast: {points}.", points=signed(effect.crowd_gain))
    return sentences(_("⚠️ Misleading.") if gain < 0 else None, revised, players, crowd)
