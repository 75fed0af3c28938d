"""/extend, and moving a question's close to another time that is still to come."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.features.cards.posts import redraw_card
from bot.features.lifecycle import views
from bot.features.reminders import posts as reminders_posts
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import reads, takes_question
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.html import html
from bot.text.phrases import STALE_BUTTON, logged_time, moment
from questions.i18n import _
from questions.parsing.times.moments import check_to_come, parse_time, shifted
from questions.refusal import Refusal
from storage import lifecycle
from storage.tables import Question, State

router = Router()

_EXTENDED = router.log_action(
    "extended", "<b>{actor}</b> extended #{number} to {time}", time=logged_time
)
_SHORTENED = router.log_action(
    "shortened", "<b>{actor}</b> brought the close of #{number} forward to {time}", time=logged_time
)


@dataclass
class MoveClose:
    question_id: int
    until: datetime
    sooner: bool = False


def _new_close(ctx: Context, question: Question, when: str) -> datetime:
    """A length of time is added to the close, unless it is said to count from now."""
    moved = shifted(when, question.closes_at, ctx.group.zone, adds=True)
    return moved or parse_time(re.sub("(?i)^(?:to|till?) ", "", when), ctx.now, ctx.group.zone)


def _is_new_close(ctx: Context, question: Question, rest: str) -> bool:
    return not rest.isdecimal() and reads(lambda: _new_close(ctx, question, rest))


@router.command("extend", _("Give a question more time"), Access.ORGANISER)
@takes_question(_("/extend 1 2h"), _is_new_close, offers=State.OPEN)
def extend(ctx: Context, question: Question, when: str) -> None:
    if asks_for_zone(ctx, "extend", when, question):
        return
    if not when:
        raise Refusal(
            "Say how much longer, or until when: /extend {number} 2h", number=question.number
        )
    with asking_which_time(ctx, "extend", when, question):
        until = _new_close(ctx, question, when)
        if until > question.closes_at:
            _move(ctx, MoveClose(question.id, until))
        else:
            offer_move(ctx, question, until)


def offer_move(ctx: Context, question: Question, until: datetime, *others: Option) -> None:
    group, number = ctx.group, question.number
    lifecycle.check_close_can_move(question, until, ctx.order)
    check_to_come(until, ctx.now, group.zone)
    if until == question.closes_at:
        raise _already_open(question)
    times = {"at": moment(question.closes_at, group), "until": moment(until, group)}
    text = html("#{number} still closes {at}. Extend it to {until}?", number=number, **times)
    label = _("Extend it")
    if sooner := until < question.closes_at:
        text = html(
            "#{number} still closes {at}. Close it sooner, {until}?", number=number, **times
        )
        label = _("Close it then")
    options = [Option(label, MoveClose(question.id, until, sooner)), *others, CANCEL]
    ctx.offer(ctx.with_group_title(text), options, across=1 if others else 2)


def _already_open(question: Question) -> Refusal:
    return Refusal(
        "#{number} already stays open until then. /close ends it early.", number=question.number
    )


@router.choice(MoveClose)
def _move(ctx: Context, intent: MoveClose) -> None:
    question, until = ctx.question(intent.question_id, Access.ORGANISER), intent.until
    group, action = ctx.group, _SHORTENED if intent.sooner else _EXTENDED
    lifecycle.check_close_can_move(question, until, ctx.order)
    check_to_come(until, ctx.now, group.zone)
    # The close may have moved since the button was offered.
    if intent.sooner != (until < question.closes_at):
        raise Refusal(STALE_BUTTON) if intent.sooner else _already_open(question)
    lifecycle.move_close(ctx.db, question, until, ctx.order)
    reminders_posts.plan(ctx, question)
    redraw_card(ctx, group, question)
    text = views.news("⏳", question, html("Now closes {at}.", at=moment(until, group)))
    ctx.announce(group, text, about=question)
    ctx.log(action, number=question.number, time=until)
    ctx.reply_if_dm(text)
