"""A group's schedules, as organisers and members see them."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import IntEnum
from itertools import islice
from typing import Any

from bot.features.drops.schedule_words import (
    describe,
)
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import moment, slash, spec_line
from questions.feeds import FEEDS, FeedFailure
from questions.formatting import format_day, zone_name
from questions.i18n import Text, _, load_language, ngettext, sentences
from questions.question import Draft
from questions.schedule import Schedule, Source
from storage.tables import Drop, Group


class Change(IntEnum):
    PAUSE = 0
    RESUME = 1
    DELETE = 2


LIST, CHANGE = Action[int]("dl"), Action[int, Change]("dc")
STEP = Action[*tuple[Any, ...]]("dn")
"""A group's id, then the place of the option chosen at each step of the wizard so far."""

EXAMPLE = _("weekdays 09:00, 2 questions, close after 8h")


def _first_question(schedule: Schedule, first: datetime, group: Group) -> Html | None:
    """How a repeating question will first be asked."""
    if not (repeat := schedule.source.question):
        return None
    draft = repeat.on(schedule.day_of(first, group.zone), load_language(group.language))
    return lines(
        html("<b>{text}</b>", text=draft.text),
        spec_line(draft.spec, group.notation(draft)),
        html("Its answer is due {at}.", at=moment(schedule.answer_due(first, group.zone), group)),
    )


def summary(drop: Drop, group: Group, now: datetime) -> Html:
    schedule, times = drop.schedule, []
    if drop.next_at:
        first = drop.next_at if drop.next_at > now else schedule.next_after(now, group.zone)
        times = list(islice(schedule.drops_from(first, group.zone), 3))
    idle = _("It has ended.") if schedule.has_ended(now, group.zone) else _("⏸ Paused")
    return lines(
        html("<b>Drop {number}</b>: {schedule}", number=drop.number, schedule=describe(schedule)),
        _("Next:") if times else _("⏳ Checking its feed") if drop.answer_to else idle,
        *(html("• {at}", at=moment(at, group)) for at in times),
        html("The first closes {at}.", at=moment(schedule.closes_at(times[0], group.zone), group))
        if times
        else None,
        _("⚠️ Last time: {reason}", reason=drop.trouble.text) if drop.trouble else None,
    )


def understood(readings: Sequence[Schedule], group: Group, now: datetime) -> Html:
    """Schedules that await a tap, each with its first drop."""

    def reading(number: int, schedule: Schedule) -> Html:
        first, words = schedule.next_after(now, group.zone), describe(schedule)
        numbered = html("<b>{number}.</b> {schedule}", number=number, schedule=words)
        return lines(
            numbered if len(readings) > 1 else words,
            html("First drop: {at}", at=moment(first, group)),
            html("It closes: {at}", at=moment(schedule.closes_at(first, group.zone), group)),
            _first_question(schedule, first, group),
        )

    return paragraphs(
        _("Which do you mean?") if len(readings) > 1 else _("Add this drop?"),
        *(reading(number, each) for number, each in enumerate(readings, 1)),
    )


def how_to_change(schedule: Schedule, me: Identity, private: bool) -> Html:
    text = _("Nothing was added. Copy this, change it and send it:")
    return lines(text, _command_for(schedule, me, private))


def _source_note(source: Source, in_line: int) -> Text:
    if source.question and (name := source.question.feed):
        return _("📡 I read each answer from “{name}”, in the row of its posting day.", name=name)
    if source.question:
        return _("I will ask you for each answer in private, or the group if I can't reach you.")
    if source.feed:
        conditions = FEEDS[source.feed.feed].conditions
        return sentences(_("📡 These questions resolve themselves."), conditions)
    if not source.queue:
        return _("The bank's questions are ready-made, and reveal their answers at the close.")
    held = ngettext(
        "The queue has {n} question; add to it with /queue in private.",
        "The queue has {n} questions; add to it with /queue in private.",
        in_line,
    )
    empty = _("The queue is empty; add to it with /queue in private.")
    fallback = _("While it is empty, ready-made questions from the bank are used.")
    return sentences(held if in_line else empty, fallback if source.bank else None)


def zone_note(group: Group, me: Identity, private: bool) -> Html:
    return html(
        "Times follow {zone}. To change that:\n<code>{settings} zone Berlin</code>",
        zone=zone_name(group.zone_key),
        settings=slash("settings", me, private=private),
    )


def created(
    drop: Drop, group: Group, in_line: int, now: datetime, me: Identity, private: bool
) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("✅ {summary}", summary=summary(drop, group, now)),
        drop.next_at and _first_question(drop.schedule, drop.next_at, group),
        _source_note(drop.schedule.source, in_line),
        zone_note(group, me, private),
    )
    return text, [[LIST.button(_("All drops"), group.id)]]


def feed_checked(outcome: Draft | set[date] | FeedFailure, schedule: Schedule) -> Text:
    """A custom feed shows its latest day, and never a value, which may answer an open question."""
    if isinstance(outcome, set):
        latest = _("I can read it. Its latest row is for {day}.", day=format_day(max(outcome)))
        fits = any(d.weekday() in schedule.days or d.day == schedule.month_day for d in outcome)
        return sentences(latest, None if fits else _("⚠️ No row is dated on a posting day."))
    if isinstance(outcome, Draft):
        return html("For example: <i>{text}</i>", text=outcome.text)
    why = outcome.reason
    return _("⚠️ I could not check the feed: {why} I will try again at each drop.", why=why)


def still_unread(number: int, failure: FeedFailure) -> Text:
    return _(
        "#{number} has no answer yet. {why} I will keep trying, or you can /resolve it.",
        number=number,
        why=failure.reason,
    )


def _command(words: Text, me: Identity, private: bool) -> Html:
    drops = slash("drops", me, private=private)
    return html("<code>{drops} {words}</code>", drops=drops, words=words)


def _command_for(schedule: Schedule, me: Identity, private: bool) -> Html:
    if not (repeat := schedule.source.question):
        return _command(describe(schedule), me, private)
    ask = slash("ask", me, private=private)
    return html("<code>{ask} {words}</code>", ask=ask, words=repeat.typed)


def deleted(drop: Drop, me: Identity, private: bool) -> Html:
    text = _("Deleted drop {n}. Its open questions carry on. To bring it back:", n=drop.number)
    return lines(text, _command_for(drop.schedule, me, private))


def listing(
    drops: Sequence[Drop], group: Group, now: datetime, me: Identity, private: bool
) -> tuple[Html, Keyboard]:
    first = _("There are none yet. Organisers add one below, or in words:")
    another = _("Organisers add another below, or in words:")
    text = paragraphs(
        html("🗓 <b>Drops</b>: questions on a schedule"),
        *(summary(drop, group, now) for drop in drops),
        lines(another if drops else first, _command(EXAMPLE, me, private)),
        zone_note(group, me, private),
    )
    return text, [*map(_changes, drops), [STEP.button(_("New drop"), group.id)]]


def _changes(drop: Drop) -> list[Button]:
    pause = CHANGE.button(_("Pause {number}", number=drop.number), drop.id, Change.PAUSE)
    resume = CHANGE.button(_("Resume {number}", number=drop.number), drop.id, Change.RESUME)
    delete = CHANGE.button(_("Delete {number}", number=drop.number), drop.id, Change.DELETE)
    return [pause if drop.next_at else resume, delete]


def running_low(left: int, falls_back: bool) -> Text:
    low = ngettext(
        "The queue is down to {n} question.", "The queue is down to {n} questions.", left
    )
    bank = _("Without more, ready-made questions take over.")
    return sentences(
        low if left else _("The queue is now empty."),
        bank if falls_back else _("Without more, drops are skipped."),
        _("Organisers add some with /queue in private."),
    )
