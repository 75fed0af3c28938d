"""More time, a clarification, and undoing a void."""

from datetime import datetime

from bot.features.cards.posts import redraw_card
from bot.features.lifecycle import actions
from bot.features.reminders import posts as reminders_posts
from bot.routing import Access, Context, Router
from bot.routing.arguments import reads, takes_question
from bot.telegram.html import html, lines
from bot.text.phrases import BRIEF, heading, moment
from questions.formatting import format_time
from questions.i18n import _
from questions.parsing.times.durations import parse_duration
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage import lifecycle
from storage.tables import Question, State

router = Router()


def _new_close(ctx: Context, question: Question, when: str) -> datetime:
    try:
        return question.closes_at + parse_duration(when.removeprefix("by "))
    except Refusal:
        return parse_time(when.removeprefix("to "), ctx.now, ctx.group.zone)


def _is_new_close(ctx: Context, question: Question, rest: str) -> bool:
    return not rest.isdecimal() and reads(lambda: _new_close(ctx, question, rest))


@router.command("extend", _("Give a question more time"), Access.ORGANISER)
@takes_question("/extend 1 2h", _is_new_close)
def extend(ctx: Context, question: Question, when: str) -> None:
    group = ctx.group
    if not when:
        raise Refusal(
            "Say how much longer, or until when: /extend {number} 2h", number=question.number
        )
    until = _new_close(ctx, question, when)
    lifecycle.extend(ctx.db, question, until, ctx.order)
    reminders_posts.plan(ctx, question)
    redraw_card(ctx, group, question)
    text = lines(
        html("⏳ {heading}", heading=heading(question, BRIEF)),
        html("Now closes {at}.", at=moment(until, group)),
    )
    ctx.announce(group, text, about=question)
    ctx.log(f"extended #{question.number} to {format_time(until, group.zone)}")
    ctx.reply_if_dm(text)


@router.command("clarify", _("Add a dated note to a question"), Access.ORGANISER)
@takes_question("/clarify 1 Open tickets only")
def clarify(ctx: Context, question: Question, note: str) -> None:
    if not note:
        raise Refusal(
            "Add the note, as in /clarify {number} Open tickets only", number=question.number
        )
    lifecycle.clarify(ctx.db, question, note, ctx.now)
    redraw_card(ctx, ctx.group, question)
    text = lines(html("📝 {heading}", heading=heading(question, BRIEF)), f"Clarification: {note}")
    ctx.announce(ctx.group, text, about=question)
    ctx.log(f"clarified #{question.number}")
    ctx.reply_if_dm(html("Added to the card of #{number}.", number=question.number))


@router.command("restore", _("Undo a void"), Access.ORGANISER)
@takes_question("/restore 1")
def restore(ctx: Context, question: Question, _rest: str) -> None:
    with actions.correcting(ctx, ctx.group, question):
        lifecycle.restore(ctx.db, question)
    if question.state == State.CLOSED:
        actions.await_answer(ctx, question)
    back = "with its scores" if question.state == State.RESOLVED else "closed, to await its answer"
    actions.announce_correction(
        ctx,
        ctx.group,
        question,
        _("#{number} is restored, {back}.", number=question.number, back=back),
    )
    ctx.log(f"restored #{question.number}")
    ctx.reply_if_dm(html("Restored #{number}.", number=question.number))
