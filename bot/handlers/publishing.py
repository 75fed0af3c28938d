"""Getting someone's question posted: at once, later, or once an organiser approves it."""

from dataclasses import replace
from datetime import timedelta

from pydantic import TypeAdapter

from bot import play
from bot.handlers.later import open_later
from bot.html import html, lines
from bot.routes import choice
from bot.turn import Option, Turn
from bot.views import cards
from bot.views.phrases import BRIEF, heading, moment
from questions.question import Draft
from questions.refusal import Refusal
from questions.times import show_duration
from storage import conversations, seasons
from storage.tables.groups import Asking

# Who asked, what, its id in the bank, and for how long it was meant to be open.
_PROPOSAL = TypeAdapter(tuple[int, Draft, str | None, timedelta | None])
_MAX_PROPOSALS = 3


def needs_approval(turn: Turn, draft: Draft, bank_id: str | None = None) -> bool:
    """In a contest, a member's own answer or weight could hand an accomplice the prize."""
    if turn.member.organises:
        return False
    if turn.group.asking != Asking.MEMBERS:
        return True
    can_be_rigged = draft.terms.weight > 1 or (draft.answer is not None and not bank_id)
    return can_be_rigged and bool(seasons.running_contest(turn.db, turn.group, turn.sent_at))


def submit(turn: Turn, draft: Draft, bank_id: str | None = None) -> None:
    """Post the sender's question in the turn's group, or put it to the organisers."""
    if needs_approval(turn, draft, bank_id):
        _propose(turn, draft, bank_id)
    else:
        _publish(turn, draft, turn.player.id, bank_id)


def _publish(turn: Turn, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    group = turn.group
    if not turn.private and turn.member.organises:
        group.topic_id = turn.topic_id
    if draft.opens and draft.opens > turn.now:
        open_later(turn, draft, asked_by, bank_id)
        return
    question = play.ask(turn, group, draft, asked_by, bank_id=bank_id)
    if not turn.private:
        question.topic_id = turn.topic_id
    turn.log(f"{'asked' if asked_by == turn.player.id else 'approved'} #{question.number}")
    sealed = "Its answer is sealed. As you know it, you are unranked on this one."
    turn.acknowledge(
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
    return [Option(approve, "approve", kept), Option("Decline", "decline", kept)]


def _propose(turn: Turn, draft: Draft, bank_id: str | None) -> None:
    group, asker = turn.group, turn.player
    waiting = [offer.options[0] for offer in conversations.for_organisers(turn.db, group.chat_id)]
    if sum(kind == "approve" and kept[0] == asker.id for kind, kept in waiting) >= _MAX_PROPOSALS:
        raise Refusal(f"You have {_MAX_PROPOSALS} questions waiting for approval already.")
    open_for = draft.closes - (draft.opens or turn.sent_at) if draft.closes else None
    text = lines(
        html("💡 {name} proposes: <b>{text}</b>", name=asker.shown, text=draft.text),
        cards.terms_line(draft.terms, group.notation(draft.unit)),
        html("Closes {at}", at=moment(draft.closes, group)) if draft.closes else None,
        "It comes with a sealed answer." if draft.answer is not None else None,
        "An organiser can approve it.",
    )
    options = _options("Approve", (asker.id, draft, bank_id, open_for))
    turn.announce(group, text, turn.offer_buttons(group.chat_id, options, None, across=2))
    turn.acknowledge(html("Your question is waiting for an organiser's approval."))


@choice("approve")
def approve(turn: Turn, proposal: list[object]) -> None:
    asked_by, draft, bank_id, open_for = _PROPOSAL.validate_python(proposal)
    if open_for and draft.closes and draft.closes <= turn.now:
        afresh = (
            asked_by,
            replace(draft, opens=None, closes=None, resolves=None),
            bank_id,
            open_for,
        )
        options = _options(f"Open it for {show_duration(open_for)}", afresh)
        text = html("Its closing time has passed. Is the answer still unknown?")
        turn.reply(text, turn.offer_buttons(turn.chat_id, options, None))
        return
    if open_for and not draft.closes:
        draft = replace(draft, closes=turn.now + open_for)
    _publish(turn, draft, asked_by, bank_id)


@choice("decline")
def decline(turn: Turn, proposal: list[int]) -> None:
    turn.log("declined a question from", proposal[0])
    turn.redraw(html("An organiser declined this question."))
