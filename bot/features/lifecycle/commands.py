"""/close, /void, /restore, /clarify and second rounds, and what falls due on schedule."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.features.cards.posts import post_card, redraw_card
from bot.features.lifecycle import actions, close_post, views
from bot.features.lifecycle.batches import by_group
from bot.features.lifecycle.due_answers import nudge
from bot.features.lifecycle.moving_close import offer_move
from bot.routing import CANCEL, Access, Context, Option, Router, UnitOfWork
from bot.routing.arguments import reads, takes_question
from bot.routing.commands import QuestionCommand
from bot.routing.replied_to import questions_replied_to
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.html import html
from bot.text.phrases import logged_time, moment
from questions.formatting import format_time
from questions.i18n import _
from questions.parsing.times.moments import parse_time, readings_of, shifted, written_exactly
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts
from storage.messaging import deadlines
from storage.scores import rescore
from storage.tables import EventOrder, Group, Question, State

router = Router()

CLOSED = router.log_action("closed", "<b>{actor}</b> closed #{number}")
_BACKDATED = router.log_action(
    "backdated", "<b>{actor}</b> backdated the close of #{number} to {time}", time=logged_time
)
_VOIDED = router.log_action("voided", "<b>{actor}</b> voided #{number}")
_WITHDRAWN = router.log_action("withdrawn", "<b>{actor}</b> withdrew #{number}, which nobody saw")
_RESTORED = router.log_action("restored", "<b>{actor}</b> restored #{number}")
_CLARIFIED = router.log_action("clarified", "<b>{actor}</b> clarified #{number}")
_ASKED_AGAIN = router.log_action("asked_again", "<b>{actor}</b> asked #{number} again as #{second}")

_MORE_QUESTIONS = re.compile(r"(?:(?:[\s,&+–-]|and|to|и|y)*+#?\d++)+\.?", re.I)


@dataclass
class Close:
    question_id: int
    # A time in the past, or None for now.
    as_of: datetime | None = None


def _past_time(ctx: Context, when: str) -> datetime:
    return parse_time(re.sub("^at (?=.* ago$)", "", when), ctx.now, ctx.group.zone, past=True)


def _is_past_time(ctx: Context, _question: Question, rest: str) -> bool:
    return not rest or (not rest.isdecimal() and reads(lambda: _past_time(ctx, rest)))


def _reveals(_ctx: Context, question: Question, when: str) -> bool:
    return not when and question.stored_answer is not None and question.resolves_at is None


@router.command("close", _("Close a question early"), Access.ORGANISER)
@takes_question(_("/close 1"), _is_past_time, confirms=_reveals)
def close(ctx: Context, question: Question, when: str) -> None:
    if asks_for_zone(ctx, "close", when, question):
        return
    with asking_which_time(ctx, "close", when, question):
        if not (when and _offers_later(ctx, question, when)):
            _close_as_of(ctx, question, when)


def _offers_later(ctx: Context, question: Question, when: str) -> bool:
    """In the morning, "5pm" is more likely today's than yesterday's. Returns whether it asked."""
    if moved := shifted(when, question.closes_at, ctx.group.zone):
        offer_move(ctx, question, moved)
        return True
    earlier, later = (
        readings_of(when, ctx.now, ctx.group.zone, past=past) for past in (True, False)
    )
    if not (later and question.takes(ctx.order)):
        return False
    backdating = [
        Option(
            _("As of {time}", time=format_time(at, ctx.group.zone)),
            QuestionCommand("close", question.id, written_exactly(at)),
        )
        for at in earlier
        if at > question.asked_at
    ]
    is_nearer = bool(earlier) and ctx.now - earlier[0] < later[0] - ctx.now
    is_too_late = later[0] >= question.closes_at
    if (is_nearer or is_too_late) if backdating else (is_nearer and is_too_late):
        return False
    # With several later readings and no earlier one, `parse_time` has the sender choose.
    until = later[0] if backdating else parse_time(when, ctx.now, ctx.group.zone)
    offer_move(ctx, question, until, *backdating)
    return True


def _close_as_of(ctx: Context, question: Question, when: str) -> None:
    at = _past_time(ctx, when) if when else None
    at = None if at == ctx.now else at
    actions.check_closable(ctx.group, question, at)
    intent, replied = Close(question.id, at), questions_replied_to(ctx)
    if at and (players := forecasts.sent_since(ctx.db, question, EventOrder(at))):
        text, yes = views.confirm_backdating(question, ctx.group, at, players), _("Yes")
    elif _reveals(ctx, question, when) and replied and question not in replied:
        text, yes = views.confirm_reveal(question), _("Yes, reveal #{n}", n=question.number)
    else:
        _close(ctx, intent)
        return
    ctx.offer(ctx.with_group_title(text), [Option(yes, intent), CANCEL], across=2)


@router.choice(Close)
def _close(ctx: Context, intent: Close) -> None:
    question, at = ctx.question(intent.question_id, Access.ORGANISER), intent.as_of
    group, number = ctx.group, question.number
    actions.check_closable(group, question, at)
    if at:
        actions.backdate(ctx, group, question, at)
        ctx.log(_BACKDATED, number=number, time=at)
        ctx.reply_if_dm(html("Closed #{number} as of {at}.", number=number, at=moment(at, group)))
    else:
        actions.close(ctx, [question], ctx.order)
        ctx.log(CLOSED, number=number)
        ctx.reply_if_dm(_("Closed #{number}.", number=number))


def _check_only_one(rest: str) -> None:
    """In "/void 1 2 3", the other numbers are no reason."""
    if _MORE_QUESTIONS.fullmatch(rest):
        raise Refusal("Send the command once for each question.")


@router.command("void", _("Cancel a question"), Access.ORGANISER, solo=True)
@takes_question(_("/void 1"))
def void(ctx: Context, question: Question, reason: str) -> None:
    _check_only_one(reason)
    actions.void(ctx, ctx.group, question, ctx.order, reason[: lifecycle.MAX_CLARIFICATION])
    ctx.log(_VOIDED, number=question.number)
    ctx.reply_if_dm(_("Voided #{number}.", number=question.number))


@router.command("restore", _("Undo a void"), Access.ORGANISER, solo=True)
@takes_question(_("/restore 1"))
def restore(ctx: Context, question: Question, rest: str) -> None:
    _check_only_one(rest)
    actions.restore(ctx, ctx.group, question)
    ctx.log(_RESTORED, number=question.number)
    ctx.reply_if_dm(_("Restored #{number}.", number=question.number))


@router.command("clarify", _("Add a dated note to a question"), Access.ORGANISER)
@takes_question(_("/clarify 1 Open tickets only"))
def clarify(ctx: Context, question: Question, note: str) -> None:
    group, number = ctx.group, question.number
    if not note:
        raise Refusal("Add the note, as in /clarify {number} Open tickets only", number=number)
    lifecycle.clarify(ctx.db, question, note, ctx.now)
    redraw_card(ctx, group, question)
    text = views.news("📝", question, _("Clarification: {note}", note=note))
    ctx.announce(group, text, about=question)
    ctx.log(_CLARIFIED, number=number)
    ctx.reply_if_dm(_("Added to the card of #{number}.", number=number))


@router.button(close_post.SECOND_ROUND, checks_rights=True)
def ask_again(ctx: Context, question_id: int) -> None:
    first = ctx.question(question_id, Access.ORGANISER)
    second = lifecycle.ask_again(ctx.db, ctx.group, first, ctx.processed_at)
    post_card(ctx, ctx.group, second)
    close_post.redraw(ctx, ctx.group, first)
    ctx.log(_ASKED_AGAIN, number=first.number, second=second.number)
    ctx.reply_if_dm(_("🔁 Asked again as #{number}.", number=second.number))


def _with_askers(work: UnitOfWork, question_ids: list[int]) -> list[Question]:
    """The questions, with their askers loaded in one query, as they may be asked for answers."""
    questions = lifecycle.by_id(work.db, question_ids)
    work.cache.fetch(player_ids={each.asked_by for each in questions if each.asked_by})
    return questions


@router.bulk_deadline(deadlines.CLOSE)
def close_on_time(work: UnitOfWork, question_ids: list[int]) -> None:
    due = _with_askers(work, question_ids)
    for group, unseen in by_group(work, [q for q in due if q.card_due_by]):
        actions.withdraw(work, group, unseen)
        for question in unseen:
            work.log_as_bot(group, _WITHDRAWN, number=question.number)
    actions.close(work, [q for q in due if q.state in (State.OPEN, State.CLOSED)])


@router.bulk_deadline(deadlines.REVEAL)
def answer_due(work: UnitOfWork, question_ids: list[int]) -> None:
    waiting = [q for q in _with_askers(work, question_ids) if q.state == State.CLOSED]
    actions.resolve(work, [(q, q.stored_answer) for q in waiting if q.stored_answer is not None])
    for group, its in by_group(work, [q for q in waiting if q.state == State.CLOSED]):
        nudge(work, group, its)


@router.deadline(deadlines.RECOUNT)
def recount(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    for question in lifecycle.by_id(work.db, question_ids):
        with actions.correcting(work, group, question):
            rescore.recount(work.db, question)
