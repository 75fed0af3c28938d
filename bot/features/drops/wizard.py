"""Setting up a drop by buttons. In private, its subject can also be typed."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from bot.features.drops import views
from bot.features.drops.commands import create
from bot.routing import Access, Context, Incoming, Router
from bot.telegram.buttons import in_rows
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from bot.text.plurals import counted
from questions import bank
from questions.feeds import FEEDS
from questions.i18n import _
from questions.parsing.commands.drop_source import Source
from questions.parsing.numbers.partial_forecast import has_many_numbers
from questions.parsing.times.time_of_day import WEEKDAYS
from questions.refusal import Refusal
from questions.schedule import Schedule
from storage.messaging import conversations

router = Router()

_NAMING = "drop_subject"
# After this long, a message is about something else.
_WAITS = timedelta(minutes=30)


class Step(NamedTuple):
    """`options` maps each button's label to the fields of a Schedule that it sets."""

    prompt: str
    options: dict[str, dict[str, Any]]
    across: int


_HOURS = {"1 hour": 1, "4 hours": 4, "8 hours": 8, "1 day": 24, "3 days": 72, "1 week": 168}
_DAYS = Step(
    "On which days?",
    {
        "Weekdays": {"days": range(5)},
        "Every day": {"days": range(7)},
        "Monthly": {"month_day": 1},
        **{name: {"days": [day]} for day, name in enumerate(WEEKDAYS)},
        "Mon Wed Fri": {"days": (0, 2, 4)},
        "Tue Thu": {"days": (1, 3)},
    },
    3,
)
_TIME = Step("At what time?", {f"{hour:02}:00": {"hour": hour} for hour in range(24)}, 4)
_COUNT = Step("How many questions each time?", {str(n): {"count": n} for n in (1, 2, 3, 5, 10)}, 5)
_OPEN = Step(
    "How long do they stay open?", {k: {"open_seconds": 3600 * h} for k, h in _HOURS.items()}, 3
)
_SOURCE = Step(
    "Where do they come from? Feeds (📡) ask about the future, and resolve themselves.",
    {
        "Our own queue": {"source": "queue"},
        "Ready-made, from the bank": {"source": "bank"},
        **{f"📡 {feed.title}": {"source": name} for name, feed in FEEDS.items()},
    },
    1,
)
_FIXED = (_DAYS, _TIME, _COUNT, _OPEN, _SOURCE)


def _last_step(source: str, private: bool) -> Step:
    if source == "queue":
        options = {
            "Skip the drop": {"source": source},
            "Use the bank": {"source": Source(queue=True, bank=True).describe()},
        }
        return Step("And when the queue is empty?", options, 2)
    if source == "bank":
        topics = {topic.capitalize(): {"source": topic} for topic in bank.topics()}
        return Step("On which topic?", {"Any": {}, **topics}, 3)
    feed = FEEDS[source]
    subjects = {subject: {"source": f"{source} {subject}"} for subject in feed.subjects}
    in_words = f"set the drop up in words, ending as in: from {feed.name} {feed.subjects[0]}"
    prompt = f"{feed.conditions}\n\nWhich one? For another, {'type it' if private else in_words}."
    return Step(prompt, {"Vary it": {}, **subjects}, 2)


@router.button(views.STEP, checks_rights=True)
def step_tapped(
    ctx: Context,
    group_id: int,
    days: int,
    hour: int,
    count: int,
    span: int,
    source: int,
    detail: int,
) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    _stop_naming(ctx)
    _follow(ctx, (days, hour, count, span, source, detail))


@router.conversation(_NAMING)
def subject_typed(ctx: Context, state: dict[str, Any]) -> None:
    received = ctx.received
    assert received
    lapsed = ctx.now.timestamp() > state["until"]
    if (
        lapsed
        or received.edited
        or not received.text
        or has_many_numbers(received.text)
        or "|" in received.text
    ):
        if not received.edited:
            _stop_naming(ctx)
        ctx.routes.messages[Incoming.NO_CONVERSATION](ctx, received)
        return
    ctx.authorise(state["group"], Access.ORGANISER)
    _stop_naming(ctx)
    word = received.text.strip().lower()
    if word in ("cancel", "stop"):
        ctx.reply_about_group(html("Cancelled. No drop was added."))
    elif word == "back":
        _follow(ctx, [*state["answers"][:-1], views.UNANSWERED])
    else:
        _follow(ctx, [*state["answers"], views.UNANSWERED], received.text)


def _stop_naming(ctx: Context) -> None:
    talk = conversations.current(ctx.db, ctx.player.id) if ctx.private else None
    if talk and talk.kind == _NAMING:
        conversations.end(ctx.db, ctx.player.id)


def _follow(ctx: Context, answers: Sequence[int], subject: str = "") -> None:
    """Show the first step that lacks an answer, or add the drop. `subject` answers the last."""
    fields: dict[str, Any] = {}
    labels: list[str] = []
    for index, answer in enumerate(answers):
        step = _FIXED[index] if index < len(_FIXED) else _last_step(fields["source"], ctx.private)
        if answer == views.UNANSWERED and subject:
            fields["source"] += f" {subject}"
            break
        if answer == views.UNANSWERED:
            if ctx.private and index == len(_FIXED) and fields["source"] != "queue":
                until = (ctx.now + _WAITS).timestamp()
                state = {"group": ctx.group.id, "answers": answers[:index], "until": until}
                conversations.begin(ctx.db, ctx.player.id, _NAMING, state)
            _prompt(ctx, step, answers[:index], labels)
            return
        if not 0 <= answer < len(step.options):
            raise Refusal(STALE_BUTTON)
        label, chosen = list(step.options.items())[answer]
        labels.append(counted(int(label), "question") if step is _COUNT else label)
        fields |= chosen
    create(ctx, Schedule(**fields))


def _prompt(ctx: Context, step: Step, answers: Sequence[int], labels: Sequence[str]) -> None:
    group = ctx.group
    text = paragraphs(
        lines(html("🗓 <b>New drop</b>"), " · ".join(labels)),
        step.prompt,
        views.zone_note(group, ctx.me, ctx.private) if step is _TIME else None,
    )
    options = (
        views.step_button(label, group.id, [*answers, index])
        for index, label in enumerate(step.options)
    )
    back = views.step_button(_("‹ Back"), group.id, answers[:-1])
    leave = back if answers else views.LIST.button(_("‹ Back"), group.id)
    ctx.redraw(ctx.with_group_title(text), [*in_rows(options, step.across), [leave]])
