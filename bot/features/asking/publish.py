"""A single question that opens later."""

from dataclasses import replace
from datetime import timedelta

from pydantic import TypeAdapter

from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Context, Option, Router
from bot.telegram.html import html, lines
from bot.text.phrases import BRIEF, NO_TRIVIA, heading, moment, spec_line
from questions.formatting import format_duration, format_time
from questions.i18n import _
from questions.question import DEFAULT_OPEN_FOR, Draft
from questions.queued import QueuedQuestion
from questions.refusal import Refusal
from storage.drops import queue
from storage.game import seasons
from storage.messaging import conversations
from storage.tables import Asking

router = Router()

MAX_PER_MEMBER = 10


def schedule_question(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    assert draft.opens
    group, waiting = ctx.group, QueuedQuestion(draft)
    opened = waiting.opened(draft.opens, DEFAULT_OPEN_FOR, draft.opens)
    if opened is None or opened.closes is None:
        raise Refusal("The question must resolve after it opens.")
    if bank_id and not lifecycle_actions.allows_trivia(ctx, group):
        raise Refusal(NO_TRIVIA)
    if not ctx.member.organises and queue.waiting_from(ctx.db, group, asked_by) >= MAX_PER_MEMBER:
        raise Refusal(
            "You have {limit} questions waiting to open, which is the limit.", limit=MAX_PER_MEMBER
        )
    if asked_by != ctx.player.id and ctx.cache.player(asked_by) is None:
        raise Refusal("Whoever proposed that question has left the game.")
    queue.add(ctx.db, group, asked_by, [(waiting, {"bank_id": bank_id})])
    ctx.log(f"scheduled a question for {format_time(draft.opens, group.zone)}")
    sealed = draft.answer is not None and not bank_id
    ctx.reply_about_group(
        lines(
            html("🗓 That question opens {at}", at=moment(draft.opens, group)),
            html("and closes {at}.", at=moment(opened.closes, group)),
            "Its answer is sealed. Whoever gave it is unranked on this one." if sealed else None,
            "Until then, organisers can remove it with /queue in private.",
        )
    )


# Who asked, what, its id in the bank, and for how long it was meant to be open.
_PROPOSAL = TypeAdapter(tuple[int, Draft, str | None, timedelta | None])
_MAX_PROPOSALS = 3


def needs_approval(ctx: Context, draft: Draft, bank_id: str | None = None) -> bool:
    """In a contest, a member's own answer or weight could hand an accomplice the prize."""
    if ctx.member.organises:
        return False
    if ctx.group.asking != Asking.MEMBERS:
        return True
    can_be_rigged = draft.spec.weight > 1 or (draft.answer is not None and not bank_id)
    return can_be_rigged and bool(seasons.running_contest(ctx.db, ctx.group, ctx.now))


def submit(ctx: Context, draft: Draft, bank_id: str | None = None) -> None:
    """Post the sender's question in the turn's group, or put it to the organisers."""
    if needs_approval(ctx, draft, bank_id):
        _propose(ctx, draft, bank_id)
    else:
        _publish(ctx, draft, ctx.player.id, bank_id)


def _publish(ctx: Context, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    group = ctx.group
    if not ctx.private and ctx.member.organises:
        group.topic_id = ctx.topic_id
    if draft.opens and draft.opens > ctx.now:
        schedule_question(ctx, draft, asked_by, bank_id)
        return
    question = lifecycle_actions.ask(ctx, group, draft, asked_by, bank_id=bank_id)
    if not ctx.private:
        question.topic_id = ctx.topic_id
    ctx.log(f"{'asked' if asked_by == ctx.player.id else 'approved'} #{question.number}")
    sealed = "Its answer is sealed. As you know it, you are unranked on this one."
    ctx.reply_if_dm(
        lines(
            html("Posted {heading}", heading=heading(question, BRIEF)),
            html("It closes {at}.", at=moment(question.closes_at, group)),
            sealed if question.stored_by else None,
        )
    )


def _options(
    approve: str, proposal: tuple[int, Draft, str | None, timedelta | None]
) -> list[Option]:
    kept = _PROPOSAL.dump_python(proposal, mode="json")
    return [Option(approve, "approve", kept), Option(_("Decline"), "decline", kept)]


def _propose(ctx: Context, draft: Draft, bank_id: str | None) -> None:
    group, asker = ctx.group, ctx.player
    waiting = [offer.options[0] for offer in conversations.for_organisers(ctx.db, group.chat_id)]
    if sum(kind == "approve" and kept[0] == asker.id for kind, kept in waiting) >= _MAX_PROPOSALS:
        raise Refusal(
            "You have {limit} questions waiting for approval already.", limit=_MAX_PROPOSALS
        )
    open_for = draft.closes - (draft.opens or ctx.now) if draft.closes else None
    text = lines(
        html("💡 {name} proposes: <b>{text}</b>", name=asker.shown, text=draft.text),
        spec_line(draft.spec, group.notation(draft)),
        html("Closes {at}", at=moment(draft.closes, group)) if draft.closes else None,
        "It comes with a sealed answer." if draft.answer is not None else None,
        "An organiser can approve it.",
    )
    options = _options("Approve", (asker.id, draft, bank_id, open_for))
    ctx.announce(group, text, ctx.offer_buttons(group.chat_id, options, None, across=2))
    ctx.reply_if_dm(html("Your question is waiting for an organiser's approval."))


@router.choice("approve")
def approve(ctx: Context, proposal: list[object]) -> None:
    asked_by, draft, bank_id, open_for = _PROPOSAL.validate_python(proposal)
    if open_for and draft.closes and draft.closes <= ctx.now:
        afresh = (
            asked_by,
            replace(draft, opens=None, closes=None, resolves=None),
            bank_id,
            open_for,
        )
        options = _options(f"Open it for {format_duration(open_for)}", afresh)
        text = html("Its closing time has passed. Is the answer still unknown?")
        ctx.reply(text, ctx.offer_buttons(ctx.chat.id, options, None))
        return
    if open_for and not draft.closes:
        draft = replace(draft, closes=ctx.now + open_for)
    _publish(ctx, draft, asked_by, bank_id)


@router.choice("decline")
def decline(ctx: Context, proposal: list[int]) -> None:
    ctx.log("declined a question from", proposal[0])
    ctx.redraw(html("An organiser declined this question."))
