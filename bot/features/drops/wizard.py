"""Setting up a drop by buttons. In private, its subject can also be typed.

Posted buttons name each option by its place, so add a new option at the end of its step.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from bot.features.drops import schedule_words, views
from bot.features.drops.actions import create
from bot.routing import Access, Context, Incoming, Router
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.buttons import in_rows
from bot.telegram.events import MessageReceived
from bot.telegram.html import html, join, lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from questions import bank
from questions.feeds import FEEDS, Subscription
from questions.formatting import format_duration
from questions.i18n import ENGLISH, Text, _, join_text
from questions.parsing.commands.drop_source import parse_source
from questions.parsing.numbers.partial_forecast import has_many_numbers
from questions.refusal import Refusal
from questions.schedule import EVERY_DAY, WEEKDAYS, Schedule, Source

router = Router()

# Buttons that the first release posted, which are still in chats, have -1 in place of None.
Answer = Annotated[int, Field(ge=-1)] | None


@dataclass
class NamingSubject:
    group_id: int
    answers: list[int]


class Step(NamedTuple):
    """Each option is a button's label, and the fields of the schedule that it sets."""

    prompt: Text
    across: int
    options: Sequence[tuple[Text | str, dict[str, Any]]]


_DAY_SETS = [*((day,) for day in EVERY_DAY), (0, 2, 4), (1, 3)]
_DAYS = Step(
    _("On which days?"),
    3,
    [
        (_("Weekdays"), {"days": WEEKDAYS}),
        (_("Every day"), {"days": EVERY_DAY}),
        (_("Monthly"), {"days": (), "month_day": 1}),
        *(
            (join_text(" ", map(schedule_words.short_weekday, days)), {"days": days})
            for days in _DAY_SETS
        ),
    ],
)
_TIME = Step(_("At what time?"), 4, [(f"{hour:02}:00", {"hour": hour}) for hour in range(24)])
_COUNTS = [(str(count), {"count": count}) for count in (1, 2, 3, 5, 10)]
_COUNT = Step(_("How many questions each time?"), 5, _COUNTS)
_HOURS = {h: format_duration(timedelta(hours=h)) for h in (1, 4, 8, 24, 72)} | {168: _("1 week")}
_DURATIONS = [(label, {"open_seconds": 3600 * hours}) for hours, label in _HOURS.items()]
_DURATION = Step(_("How long do they stay open?"), 3, _DURATIONS)


def _source_step(prompt: Text, across: int, *sources: tuple[Text | str, Source]) -> Step:
    return Step(prompt, across, [(label, {"source": source}) for label, source in sources])


_SOURCE = _source_step(
    _("Where do they come from? Feeds (📡) ask about the future, and resolve themselves."),
    1,
    (_("Our own queue"), Source(queue=True)),
    (_("Ready-made, from the bank"), Source(bank=True)),
    *((_("📡 {feed}", feed=f.title), Source(feed=Subscription(f.name))) for f in FEEDS.values()),
)


def _subject(source: Source, private: bool, language: str) -> Step:
    """The last step, which depends on the source chosen."""
    if source.queue:
        options = (_("Skip the drop"), source), (_("Use the bank"), replace(source, bank=True))
        return _source_step(_("And when the queue is empty?"), 2, *options)
    if not source.feed:
        topics = ((bank.topic_label(each), Source(bank=True, topic=each)) for each in bank.topics())
        return _source_step(_("On which topic?"), 3, (_("Any"), source), *topics)
    feed = FEEDS[source.feed.feed]
    offered = feed.subjects_for(language)
    subjects = ((feed.label(each), Source(feed=Subscription(feed.name, each))) for each in offered)
    in_words = _(
        "Which one? For another, set the drop up in words, ending as in: from {source}.",
        source=Subscription(feed.name, offered[0]).words,
    )
    which = _("Which one? For another, type it.") if private else in_words
    return _source_step(paragraphs(feed.conditions, which), 2, (_("Vary it"), source), *subjects)


@router.button(views.STEP, checks_rights=True)
def step_tapped(
    ctx: Context,
    group_id: int,
    days: Answer = None,
    hour: Answer = None,
    count: Answer = None,
    duration: Answer = None,
    source: Answer = None,
    subject: Answer = None,
) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if ctx.private:
        ctx.end_conversation(NamingSubject)
    answers = (days, hour, count, duration, source, subject)
    _advance(ctx, [each for each in answers if each is not None and each >= 0])


@router.conversation(NamingSubject)
def subject_typed(ctx: Context, received: MessageReceived, state: NamingSubject) -> None:
    text = received.text
    if not received.edited:
        ctx.end_conversation()
    if received.edited or not text or "|" in text or has_many_numbers(text):
        ctx.routes.messages[Incoming.NO_CONVERSATION](ctx, received)
        return
    ctx.authorise(state.group_id, Access.ORGANISER)
    _advance(ctx, state.answers, text)


@router.prompt(NamingSubject)
def ask_again(ctx: Context, state: NamingSubject) -> None:
    step_tapped(ctx, state.group_id, *state.answers)


@router.step_back(NamingSubject)
def back_typed(ctx: Context, state: NamingSubject) -> None:
    step_tapped(ctx, state.group_id, *state.answers[:-1])


def _advance(ctx: Context, answers: list[int], typed: str = "") -> None:
    """Show the first step that lacks an answer, or add the drop. `typed` answers the last step."""
    schedule, labels = Schedule(EVERY_DAY), list[Text | str]()
    for index, fixed in enumerate((_DAYS, _TIME, _COUNT, _DURATION, _SOURCE, None)):
        step = fixed or _subject(schedule.source, ctx.private, ctx.group.language)
        if index < len(answers):
            if answers[index] >= len(step.options):
                raise Refusal(STALE_BUTTON)
            label, fields = step.options[answers[index]]
            schedule = replace(schedule, **fields)
            labels.append(
                schedule_words.question_count(schedule.count) if step is _COUNT else label
            )
        elif typed:
            feed = schedule.source.feed
            name = feed.feed if feed else "bank"
            # The examples that people copy begin with the source's name.
            subject = re.sub(rf"(?i)^\s*(?:from )?{name}:? +", "", typed)
            schedule = replace(schedule, source=parse_source(f"{name} {subject}"))
        else:
            if not fixed and ctx.private and not schedule.source.queue:
                ctx.start_conversation(NamingSubject(ctx.group.id, answers))
            note = views.zone_note(ctx.group, ctx.me, ctx.private) if step is _TIME else None
            heading = lines(html("🗓 <b>New drop</b>"), join(" · ", labels))
            _prompt(ctx, paragraphs(heading, step.prompt, note), step, answers)
            return
    if not asks_for_zone(ctx, "drops", schedule_words.describe(schedule).render(ENGLISH)):
        create(ctx, schedule)


def _prompt(ctx: Context, text: Text, step: Step, answers: list[int]) -> None:
    options = (
        views.STEP.button(label, ctx.group.id, *answers, index)
        for index, (label, _fields) in enumerate(step.options)
    )
    back = (views.STEP if answers else views.LIST).button(_("‹ Back"), ctx.group.id, *answers[:-1])
    ctx.redraw_about_group(text, [*in_rows(options, step.across), [back]])
