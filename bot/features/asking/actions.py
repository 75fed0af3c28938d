"""Posting a person's question: at once, at a later time, or once an organiser approves it."""

from dataclasses import dataclass
from datetime import timedelta

from bot.features.asking import views
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Context, Option, Router, UnitOfWork
from bot.routing.router import from_json
from bot.telegram.html import lines
from bot.text.phrases import in_group, logged_time
from questions.i18n import Text, _
from questions.question import DEFAULT_OPEN_FOR, Draft
from questions.queued import QueuedQuestion
from questions.reasons import Why
from questions.refusal import Refusal
from storage.drops import queue
from storage.game import seasons
from storage.groups import members
from storage.messaging import conversations
from storage.tables import Asking, Group, Player, Queued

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


def needs_approval(ctx: Context, draft: Draft) -> bool:
    """A member may know the answer to their own question, so none enters a contest unseen."""
    if ctx.member.organises:
        return False
    contest = seasons.running_contest(ctx.db, ctx.group, max(ctx.now, draft.opens or ctx.now))
    return ctx.group.asking != Asking.MEMBERS or contest is not None


def submit_label(ctx: Context, draft: Draft) -> Text:
    return _("Send for approval") if needs_approval(ctx, draft) else _("Post")


def submit(ctx: Context, draft: Draft, bank_id: str | None = None) -> None:
    """Post the sender's question, or put it to the organisers."""
    if needs_approval(ctx, draft):
        _propose(ctx, draft, bank_id)
    else:
        publish(ctx, draft, ctx.player.id, bank_id)


def _echo(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> Text | None:
    """Only its author may see a sealed answer, and only in private."""
    is_own = ctx.private and asked_by == ctx.player.id and not bank_id
    return views.sealed_answer(draft, ctx.group.notation(draft)) if is_own else None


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
    ctx.reply_if_dm(views.posted(question, ctx.group, _echo(ctx, draft, asked_by, bank_id)))


def _schedule(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    assert draft.opens
    # An organiser's own question is judged when it opens, as they may be a player by then.
    approved = ctx.member.organises and (ctx.anonymous or asked_by != ctx.player.id)
    group, queued = ctx.group, QueuedQuestion(draft, approved=approved)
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
    text = views.scheduled(draft.opens, opened.closes, group, sealed=sealed)
    ctx.reply_about_group(lines(text, _echo(ctx, draft, asked_by, bank_id)))


def _propose(ctx: Context, draft: Draft, bank_id: str | None) -> None:
    group, asker = ctx.group, ctx.player
    pending = (offer.options[0] for offer in conversations.for_organisers(ctx.db, group.chat_id))
    proposals = [from_json(Approve, intent) for kind, intent in pending if kind == Approve.__name__]
    if sum(each.asked_by == asker.id for each in proposals) >= MAX_PROPOSALS:
        raise Refusal("You have {n} questions waiting for approval already.", n=MAX_PROPOSALS)
    lifecycle_actions.check_trivia(ctx, group, bank_id)
    _put_to_organisers(ctx, group, asker, draft, bank_id)
    waiting = _("Your question is waiting for an organiser's approval.")
    ctx.reply_if_dm(lines(waiting, _echo(ctx, draft, asker.id, bank_id)))


def lacks_approval(work: UnitOfWork, group: Group, row: Queued) -> bool:
    """Whether a queued question would enter a contest on the word of one who is no organiser."""
    if row.question.approved or not seasons.running_contest(work.db, group, work.now):
        return False
    member = work.cache.memberships(row.asked_by).get(group.id) if row.asked_by else None
    return not (member and member.organises)


def hold_for_approval(work: UnitOfWork, group: Group, row: Queued) -> bool:
    """Turn a member's scheduled question into a proposal, if a contest has begun since."""
    # A pack's rows have a key. They are set aside instead, or they could flood the group.
    if row.key or not lacks_approval(work, group, row):
        return False
    asker = work.cache.player(row.asked_by) if row.asked_by else None
    member = work.cache.memberships(asker.id).get(group.id) if asker else None
    if asker and member and group.bot_present:
        _put_to_organisers(work, group, asker, row.question.draft, row.bank_id)
        queue.remove(work.db, group, [row.id])
    else:
        queue.set_aside(row, Why.UNAPPROVED.given())
        work.warn_organisers(group, Why.UNAPPROVED.given().text)
    return True


def _put_to_organisers(
    work: UnitOfWork, group: Group, asker: Player, draft: Draft, bank_id: str | None
) -> None:
    open_for = draft.closes - (draft.opens or work.now) if draft.closes else None
    approve = Option(_("Approve"), Approve(asker.id, draft, bank_id, open_for))
    options = [approve, Option(_("Decline"), Decline(asker.id))]
    buttons = work.offer_buttons(group.chat_id, options, None, across=2)
    text = views.proposal(work.name_of(group, asker), draft, group)
    if group.chat.is_channel:
        for organiser in members.listening_organisers(work.db, group):
            work.send_dm(organiser.id, lines(in_group(group), text), buttons)
    else:
        work.announce(group, text, buttons)
