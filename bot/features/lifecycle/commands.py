"""Closing and voiding, what falls due on schedule, and the buttons under a result."""

from datetime import datetime

from bot.features.lifecycle import actions
from bot.features.lifecycle.resolve import confirm_reveal
from bot.routing import CANCEL, Access, Context, Router, UnitOfWork
from bot.routing.arguments import reads, takes_question
from bot.routing.replied_to import questions_replied_to
from bot.telegram.html import html, lines
from bot.text.phrases import moment
from bot.text.plurals import counted
from questions.formatting import format_time
from questions.i18n import _
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts
from storage.messaging import deadlines
from storage.scores import rescore
from storage.tables import EventOrder, Group, Question, State

router = Router()


def _past_time(ctx: Context, when: str) -> datetime:
    return parse_time(when.removeprefix("at "), ctx.now, ctx.group.zone, past=True)


def _is_past_time(ctx: Context, _question: Question, rest: str) -> bool:
    return not rest or (not rest.isdecimal() and reads(lambda: _past_time(ctx, rest)))


@router.command("close", _("Close a question early"), Access.ORGANISER)
@takes_question("/close 1", _is_past_time)
def close(ctx: Context, question: Question, when: str) -> None:
    if when:
        _backdate(ctx, question, when)
        return
    if question.state != State.OPEN:
        raise Refusal("#{number} is already {state}.", number=question.number, state=question.state)
    replied = questions_replied_to(ctx)
    reveals = question.stored_answer is not None and question.resolves_at is None
    if reveals and replied and question not in replied:
        confirm_reveal(ctx, question, "close")
        return
    actions.close(ctx, ctx.group, [question], ctx.order)
    ctx.log(f"closed #{question.number}")
    ctx.reply_if_dm(html("Closed #{number}.", number=question.number))


def _backdate(ctx: Context, question: Question, when: str) -> None:
    group, number = ctx.group, question.number
    at = _past_time(ctx, when)
    shown = format_time(at, group.zone)
    if question.state == State.VOIDED:
        raise Refusal("#{number} is void.", number=number)
    if at >= question.closes_at:
        raise Refusal(
            "#{number} had closed by {shown}, and a closed question never reopens.",
            number=number,
            shown=shown,
        )
    if at <= question.asked_at:
        raise Refusal(
            "#{number} had not been asked by {shown}. To cancel it, /void {number}.",
            number=number,
            shown=shown,
        )
    if not ctx.confirmed and (lost := forecasts.sent_since(ctx.db, question, EventOrder(at))):
        text = lines(
            html("Close #{number} as of {at}?", number=number, at=moment(at, group)),
            f"That rules out what {counted(lost, 'player')} sent since, and cannot be undone.",
        )
        confirm = ctx.rerun("Yes", "close", f"{number} {at.isoformat()}", confirmed=True)
        ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)
        return
    rule = "Each player's last forecast before then counts."
    if question.state == State.OPEN:
        actions.close(
            ctx,
            group,
            [question],
            EventOrder(at),
            note=_("#{number} closes as of {time}. {rule}", number=number, time=shown, rule=rule),
        )
    else:
        with actions.correcting(ctx, group, question):
            lifecycle.close(ctx.db, question, EventOrder(at))
        actions.announce_correction(
            ctx,
            group,
            question,
            _("#{number} now closes as of {time}. {rule}", number=number, time=shown, rule=rule),
        )
    ctx.log(f"backdated the close of #{number} to {shown}")
    ctx.reply_if_dm(html("Closed #{number} as of {at}.", number=number, at=moment(at, group)))


@router.command("void", _("Cancel a question"), Access.ORGANISER)
@takes_question("/void 1")
def void(ctx: Context, question: Question, reason: str) -> None:
    actions.void(ctx, ctx.group, question, ctx.order, reason[: lifecycle.MAX_CLARIFICATION])
    ctx.log(f"voided #{question.number}")
    ctx.reply_if_dm(html("Voided #{number}.", number=question.number))


@router.deadline(deadlines.CLOSE)
def close_on_time(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    due = lifecycle.by_id(work.db, question_ids)
    actions.close(work, group, [q for q in due if q.state in (State.OPEN, State.CLOSED)])


@router.deadline(deadlines.REVEAL)
def answer_due(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    waiting = [q for q in lifecycle.by_id(work.db, question_ids) if q.state == State.CLOSED]
    actions.resolve(
        work, group, [(q, q.stored_answer) for q in waiting if q.stored_answer is not None]
    )
    actions.nudge(work, group, [q for q in waiting if q.state == State.CLOSED])


@router.deadline(deadlines.RECOUNT)
def recount(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    for question in lifecycle.by_id(work.db, question_ids):
        with actions.correcting(work, group, question):
            rescore.recount(work.db, question)
