"""A group's schedules, as organisers and members see them."""

from collections.abc import Sequence
from datetime import datetime

from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import moment, slash
from bot.text.plurals import counted
from questions.feeds import FEEDS
from questions.i18n import Text, _
from questions.parsing.commands.drop_source import Source
from storage.drops.schedules import upcoming
from storage.tables import Drop, Group

LIST, CHANGE, STEP = (
    Action[int]("dl"),
    Action[int, int]("dc"),
    Action[int, int, int, int, int, int, int]("dn"),
)
VERBS = ("pause", "resume", "delete")
STEPS = 6
UNANSWERED = -1

EXAMPLE = "weekdays 09:00, 2 questions, close after 8h"


def step_button(label: Text | str, group_id: int, answers: Sequence[int] = ()) -> Button:
    """A button that carries every answer so far, so that setting up a drop keeps no state."""
    return STEP.button(label, group_id, *answers, *[UNANSWERED] * (STEPS - len(answers)))


def entry(drop: Drop, group: Group, now: datetime) -> Html:
    times = upcoming(drop, group.zone, now, 3)
    idle = "⏳ Checking its feed" if drop.answer_to else "⏸ Paused"
    return lines(
        html("<b>Drop {n}</b>: {words}", n=drop.number, words=drop.schedule.describe()),
        "Next:" if times else idle,
        *(html("• {at}", at=moment(at, group)) for at in times),
        f"⚠️ Last time: {drop.trouble}" if drop.trouble else None,
    )


def source_note(source: Source, in_line: int) -> str:
    if source.feed:
        feed = FEEDS[source.feed.feed]
        return f"📡 These questions resolve themselves. {feed.conditions}"
    if not source.queue:
        return "The bank's questions are ready-made, and reveal their answers at the close."
    held = f"The queue has {counted(in_line, 'question')}" if in_line else "The queue is empty"
    fallback = " While it is empty, ready-made questions from the bank are used." * source.bank
    return f"{held}; add to it with /queue in private.{fallback}"


def zone_note(group: Group, me: Identity, private: bool) -> Html:
    return html(
        "Times follow {zone}. To change that:\n<code>{settings} zone Berlin</code>",
        zone=group.zone_key,
        settings=slash("settings", me, private=private),
    )


def created(
    drop: Drop, group: Group, in_line: int, now: datetime, me: Identity, private: bool
) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("✅ {entry}", entry=entry(drop, group, now)),
        source_note(drop.source, in_line),
        zone_note(group, me, private),
    )
    return text, [[LIST.button(_("All drops"), group.id)]]


def listing(
    drops: Sequence[Drop], group: Group, now: datetime, me: Identity, private: bool
) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("🗓 <b>Drops</b>: questions on a schedule"),
        *(entry(drop, group, now) for drop in drops),
        html(
            "{lead} below, or in words:\n<code>{drops} {example}</code>",
            lead="Organisers add another" if drops else "There are none yet. Organisers add one",
            drops=slash("drops", me, private=private),
            example=EXAMPLE,
        ),
        zone_note(group, me, private),
    )
    rows = [
        [
            CHANGE.button(f"{verb.capitalize()} {drop.number}", drop.id, VERBS.index(verb))
            for verb in ("pause" if drop.next_at else "resume", "delete")
        ]
        for drop in drops
    ]
    return text, [*rows, [step_button(_("New drop"), group.id)]]


def running_low(left: int, falls_back: bool) -> str:
    held = f"is down to {counted(left, 'question')}" if left else "is now empty"
    then = "ready-made questions take over" if falls_back else "drops are skipped"
    return f"The queue {held}. Without more, {then}. Organisers add some with /queue in private."
