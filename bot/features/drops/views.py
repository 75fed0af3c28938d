"""A group's schedules, as organisers and members see them."""

from collections.abc import Sequence
from datetime import datetime
from enum import IntEnum
from typing import Any

from babel import Locale

from bot.telegram.buttons import Action, Keyboard
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import moment, slash
from questions.bank import topic_name
from questions.feeds import FEEDS, FeedFailure
from questions.formatting import format_duration
from questions.i18n import Text, _, join_text, ngettext, sentences
from questions.question import Draft
from questions.schedule import EVERY_DAY, WEEKDAYS, WEEKENDS, Schedule, Source
from storage.tables import Drop, Group


class Change(IntEnum):
    PAUSE = 0
    RESUME = 1
    DELETE = 2


LIST, CHANGE = Action[int]("dl"), Action[int, Change]("dc")
STEP = Action[*tuple[Any, ...]]("dn")
"""A group's id, then the place of the option chosen at each step of the wizard so far."""

EXAMPLE = _("weekdays 09:00, 2 questions, close after 8h")
_DAY_SETS = {EVERY_DAY: _("every day"), WEEKDAYS: _("weekdays"), WEEKENDS: _("weekends")}


def weekday(day: int) -> Text:
    return Text(lambda language: Locale.parse(language.code).days["format"]["abbreviated"][day])


def question_count(count: int) -> Text:
    return ngettext("{n} question", "{n} questions", count)


def describe(schedule: Schedule) -> Text:
    """In words that `parse_schedule` reads back."""
    words = _(
        "{days} at {time}, {questions}, close after {duration}",
        days=_days(schedule),
        time=f"{schedule.hour:02}:{schedule.minute:02}",
        questions=question_count(schedule.count),
        duration=format_duration(schedule.open_for),
    )
    return _("{schedule}, from {source}", schedule=words, source=describe_source(schedule.source))


def _days(schedule: Schedule) -> Text:
    if schedule.month_day == 31:
        return _("monthly on the last day")
    if day := schedule.month_day:
        by_ending = {
            1: _("monthly on the {day}st", day=day),
            2: _("monthly on the {day}nd", day=day),
            3: _("monthly on the {day}rd", day=day),
        }
        return by_ending.get(day % 20, _("monthly on the {day}th", day=day))
    *others, last = map(weekday, schedule.days)
    if not others:
        return _("every {weekday}", weekday=last)
    listed = _("{weekdays} and {last}", weekdays=join_text(", ", others), last=last)
    return _DAY_SETS.get(schedule.days, listed)


def describe_source(source: Source) -> Text | str:
    if source.feed:
        return source.feed.describe()
    bank = _("the bank: {topic}", topic=topic_name(source.topic)) if source.topic else _("the bank")
    if source.queue:
        return _("the queue then {bank}", bank=bank) if source.bank else _("the queue")
    return bank


def summary(drop: Drop, group: Group, now: datetime) -> Html:
    schedule, times = drop.schedule, []
    if drop.next_at:
        times = [drop.next_at if drop.next_at > now else schedule.next_after(now, group.zone)]
        while len(times) < 3:
            times.append(schedule.next_after(times[-1], group.zone))
    return lines(
        html("<b>Drop {number}</b>: {schedule}", number=drop.number, schedule=describe(schedule)),
        _("Next:") if times else _("⏳ Checking its feed") if drop.answer_to else _("⏸ Paused"),
        *(html("• {at}", at=moment(at, group)) for at in times),
        _("⚠️ Last time: {reason}", reason=drop.trouble.text) if drop.trouble else None,
    )


def _source_note(source: Source, in_line: int) -> Text:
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
        zone=group.zone_key,
        settings=slash("settings", me, private=private),
    )


def created(
    drop: Drop, group: Group, in_line: int, now: datetime, me: Identity, private: bool
) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("✅ {summary}", summary=summary(drop, group, now)),
        _source_note(drop.schedule.source, in_line),
        zone_note(group, me, private),
    )
    return text, [[LIST.button(_("All drops"), group.id)]]


def feed_checked(outcome: Draft | FeedFailure) -> Text:
    if isinstance(outcome, Draft):
        return html("For example: <i>{text}</i>", text=outcome.text)
    return _(
        "⚠️ I could not check the feed: {why} I will try again at each drop.", why=outcome.reason
    )


def _command(words: Text, me: Identity, private: bool) -> Html:
    drops = slash("drops", me, private=private)
    return html("<code>{drops} {words}</code>", drops=drops, words=words)


def deleted(drop: Drop, me: Identity, private: bool) -> Html:
    text = _("Deleted drop {n}. Its open questions carry on. To bring it back:", n=drop.number)
    return lines(text, _command(describe(drop.schedule), me, private))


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
    rows = [
        [
            CHANGE.button(_("Pause {number}", number=drop.number), drop.id, Change.PAUSE)
            if drop.next_at
            else CHANGE.button(_("Resume {number}", number=drop.number), drop.id, Change.RESUME),
            CHANGE.button(_("Delete {number}", number=drop.number), drop.id, Change.DELETE),
        ]
        for drop in drops
    ]
    return text, [*rows, [STEP.button(_("New drop"), group.id)]]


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
