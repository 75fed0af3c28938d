"""/ask and /questions."""

from dataclasses import replace

from pydantic import TypeAdapter

from bot import calls, play
from bot.handlers import guided_ask
from bot.handlers.later import open_later
from bot.html import html, lines
from bot.letters import Lane, finished
from bot.routes import choice, command
from bot.turn import Access, Option, Turn
from bot.views import cards, guidance
from bot.views.phrases import BRIEF, heading, moment
from questions import bank
from questions.asking import mentions_answer, read_ask, read_fields
from questions.question import Draft
from questions.refusal import Refusal
from questions.times import read_time
from storage import conversations, forecasts, lifecycle
from storage.bank import draw_for_group
from storage.tables.groups import Asking
from storage.tables.play import State

_PROPOSAL = TypeAdapter(tuple[int, Draft, str | None])
_MAX_PROPOSALS = 3


@command("ask", "Ask a question", Access.ASKER)
def ask(turn: Turn, args: str) -> None:
    words = args.partition("|")[0].partition("\n")[0].lower().split()
    if not args and turn.private:
        guided_ask.begin(turn)
    elif not args:
        turn.reply(*guidance.ask_usage(turn.me))
    elif not turn.private and mentions_answer(args):
        _refuse_public_answer(turn)
    elif words[:1] == ["random"] and len(words) <= 2:
        _ask_from_bank(turn, args, bank.read_topic(words[1]) if words[1:] else None)
    elif turn.private and "range" not in read_fields(args)[1]:
        guided_ask.begin(turn, args)
    else:
        submit(turn, read_ask(args, turn.now, turn.group.zone, turn.group.decimal))


def _refuse_public_answer(turn: Turn) -> None:
    refusal = calls.message(guidance.ANSWER_IN_PUBLIC, topic_id=turn.topic_id)
    turn.send(finished(turn.chat_id, refusal))
    if turn.said and turn.group.bot_can_delete:
        turn.send(finished(turn.chat_id, calls.deletion(turn.act.message.message_id), Lane.GESTURE))


def _ask_from_bank(turn: Turn, args: str, topic: str | None) -> None:
    group = turn.group
    _, fields = read_fields(args)
    if fields.keys() - {"closes", "opens"}:
        raise Refusal("A ready-made question takes only a topic and times, as in closes 2h.")
    drawn = draw_for_group(turn.db, group, 1, topic)
    if not drawn:
        raise Refusal("This group has had every ready-made question of that kind.")
    opens = closes = None
    if "opens" in fields:
        opens = read_time(fields["opens"], turn.now, group.zone, start_of_day=True)
    if "closes" in fields:
        closes = read_time(fields["closes"], opens or turn.now, group.zone)
    submit(turn, replace(drawn[0].draft, opens=opens, closes=closes), drawn[0].id)


def submit(turn: Turn, draft: Draft, bank_id: str | None = None) -> None:
    """Post the sender's question in the turn's group, or put it to the organisers."""
    if turn.member.organises or turn.group.asking == Asking.MEMBERS:
        _publish(turn, draft, turn.player.id, bank_id)
    else:
        _propose(turn, draft, bank_id)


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
    turn.log(
        f"asked #{question.number}"
        if asked_by == turn.player.id
        else f"approved #{question.number}"
    )
    turn.acknowledge(
        lines(
            html("Posted {heading}", heading=heading(question, BRIEF)),
            html("It closes {at}.", at=moment(question.closes_at, group)),
            "Its answer is sealed. As you know it, you are unranked on this one."
            if question.stored_by
            else None,
        )
    )


def _propose(turn: Turn, draft: Draft, bank_id: str | None) -> None:
    group = turn.group
    waiting = [offer.options[0] for offer in conversations.for_organisers(turn.db, group.chat_id)]
    mine = [
        payload for kind, payload in waiting if kind == "approve" and payload[0] == turn.player.id
    ]
    if len(mine) >= _MAX_PROPOSALS:
        raise Refusal(f"You have {_MAX_PROPOSALS} questions waiting for approval already.")
    proposal = _PROPOSAL.dump_python((turn.player.id, draft, bank_id), mode="json")
    options = [Option("Approve", "approve", proposal), Option("Decline", "decline", proposal)]
    text = lines(
        html("💡 {name} proposes: <b>{text}</b>", name=turn.player.shown, text=draft.text),
        cards.terms_line(draft.terms, group.notation(draft.unit)),
        html("Closes {at}", at=moment(draft.closes, group)) if draft.closes else None,
        "It comes with a sealed answer." if draft.answer is not None else None,
        "An organiser can approve it.",
    )
    turn.announce(group, text, turn.offer_buttons(group.chat_id, options, None, across=2))
    turn.acknowledge(html("Your question is waiting for an organiser's approval."))


@choice("approve")
def approve(turn: Turn, proposal: list[object]) -> None:
    asked_by, draft, bank_id = _PROPOSAL.validate_python(proposal)
    _publish(turn, draft, asked_by, bank_id)


@choice("decline")
def decline(turn: Turn, proposal: list[int]) -> None:
    turn.log("declined a question from", proposal[0])
    turn.redraw(html("An organiser declined this question."))


@command("questions", "Open questions", Access.MEMBER)
def questions(turn: Turn, _args: str) -> None:
    unresolved = lifecycle.in_state(turn.db, turn.group, State.OPEN, State.CLOSED)
    ids = [question.id for question in unresolved] if turn.private else []
    answered = forecasts.answered(turn.db, turn.player.id, ids)
    turn.report(*cards.listing(unresolved, turn.group, answered, turn.now))
