"""Posting a person's question: at once, at a later time, or once an organiser approves it."""

from dataclasses import dataclass
from datetime import timedelta

from bot.features.asking import views
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Context, Option, Router
from bot.routing.router import from_json
from bot.text.phrases import logged_time
from questions.i18n import _
from questions.question import DEFAULT_OPEN_FOR, Draft
from questions.queued import QueuedQuestion
from questions.refusal import Refusal
from storage.drops import queue
from storage.game import seasons
from storage.messaging import conversations
from storage.tables import Asking

router = Router()

_ASKED = router.log_action("asked", "<b>{actor}</b> asked #{number}")
_APPROVED = router.log_action("approved", "<b>{actor}</b> approved #{number}")
_SCHEDULED = router.log_action(
    "scheduled_question", "<b>{actor}</b> scheduled a question for {time}", time=logged_time
)
MAX_SCHEDULED = 10
MAX_PROPOSALS = 3


@dataclass
class Approve:
    asked_by: int
    draft: Draft
    bank_id: str | None
    # For how long it was meant to be open, in case its closing time passes while it waits.
    open_for: timedelta | None


@dataclass
class Decline:
    asked_by: int


def needs_approval(ctx: Context, draft: Draft, bank_id: str | None = None) -> bool:
    """In a contest, a member's own answer or weight could hand an accomplice the prize."""
    if ctx.member.organises:
        return False
    if ctx.group.asking != Asking.MEMBERS:
        return True
    can_be_rigged = draft.spec.weight > 1 or (draft.answer is not None and not bank_id)
    return can_be_rigged and bool(seasons.running_contest(ctx.db, ctx.group, ctx.now))


def submit(ctx: Context, draft: Draft, bank_id: str | None = None) -> None:
    """Post the sender's question, or put it to the organisers."""
    if needs_approval(ctx, draft, bank_id):
        _propose(ctx, draft, bank_id)
    else:
        publish(ctx, draft, ctx.player.id, bank_id)


def publish(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    if not ctx.private and ctx.member.organises:
        ctx.group.topic_id = ctx.topic_id
    if draft.opens and draft.opens > ctx.now:
        _schedule(ctx, draft, asked_by, bank_id)
        return
    question = lifecycle_actions.ask(ctx, ctx.group, draft, asked_by, bank_id=bank_id)
    if not ctx.private:
        question.topic_id = ctx.topic_id
    ctx.log(_ASKED if asked_by == ctx.player.id else _APPROVED, number=question.number)
    ctx.reply_if_dm(views.posted(question, ctx.group))


def _schedule(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    assert draft.opens
    group, queued = ctx.group, QueuedQuestion(draft)
    opened = queued.opened(draft.opens, DEFAULT_OPEN_FOR, draft.opens)
    if opened is None or opened.closes is None:
        raise Refusal("The question must resolve after it opens.")
    lifecycle_actions.check_trivia(ctx, group, bank_id)
    if not ctx.member.organises and queue.waiting_from(ctx.db, group, asked_by) >= MAX_SCHEDULED:
        raise Refusal(
            "You have {n} questions waiting to open, which is the limit.", n=MAX_SCHEDULED
        )
    if asked_by != ctx.player.id and ctx.cache.player(asked_by) is None:
        raise Refusal("Whoever proposed that question has left the game.")
    queue.add(ctx.db, group, asked_by, [(queued, {"bank_id": bank_id})])
    ctx.log(_SCHEDULED, time=draft.opens)
    sealed = draft.answer is not None and not bank_id
    ctx.reply_about_group(views.scheduled(draft.opens, opened.closes, group, sealed=sealed))


def _propose(ctx: Context, draft: Draft, bank_id: str | None) -> None:
    group, asker = ctx.group, ctx.player
    pending = (offer.options[0] for offer in conversations.for_organisers(ctx.db, group.chat_id))
    proposals = [from_json(Approve, intent) for kind, intent in pending if kind == Approve.__name__]
    if sum(each.asked_by == asker.id for each in proposals) >= MAX_PROPOSALS:
        raise Refusal("You have {n} questions waiting for approval already.", n=MAX_PROPOSALS)
    open_for = draft.closes - (draft.opens or ctx.now) if draft.closes else None
    approve = Option(_("Approve"), Approve(asker.id, draft, bank_id, open_for))
    options = [approve, Option(_("Decline"), Decline(asker.id))]
    buttons = ctx.offer_buttons(group.chat_id, options, None, across=2)
    ctx.announce(group, views.proposal(asker.shown, draft, group), buttons)
    ctx.reply_if_dm(_("Your question is waiting for an organiser's approval."))
