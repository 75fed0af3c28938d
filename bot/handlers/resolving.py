"""Closing and voiding, what falls due on schedule, and the buttons under a result."""

from datetime import datetime

from bot import play
from bot.buttons import MY_RESULT
from bot.handlers.answers import confirm_reveal
from bot.handlers.arguments import reads, takes_question
from bot.handlers.replied_to import questions_replied_to
from bot.html import html, lines
from bot.posts import results
from bot.posts.personal import outcome_of
from bot.routes import button, command, deadline
from bot.turn import CANCEL, Access, Turn, Work
from bot.views.advice import advice_line
from bot.views.phrases import moment
from bot.views.plurals import counted
from bot.views.results import personal_alert
from questions.refusal import Refusal
from questions.times import read_time, show_time
from storage import deadlines, forecasts, history, lifecycle, settlement
from storage.tables.groups import Group
from storage.tables.play import Question, Stamp, State


def _past_time(turn: Turn, when: str) -> datetime:
    return read_time(when.removeprefix("at "), turn.sent_at, turn.group.zone, past=True)


def _is_past_time(turn: Turn, _question: Question, rest: str) -> bool:
    return not rest or (not rest.isdecimal() and reads(lambda: _past_time(turn, rest)))


@command("close", "Close a question early", Access.ORGANISER)
@takes_question("/close 1", _is_past_time)
def close(turn: Turn, question: Question, when: str) -> None:
    if when:
        _backdate(turn, question, when)
        return
    if question.state != State.OPEN:
        raise Refusal(f"#{question.number} is already {question.state}.")
    replied = questions_replied_to(turn)
    reveals = question.stored_answer is not None and question.resolves_at is None
    if reveals and replied and question not in replied:
        confirm_reveal(turn, question, "close")
        return
    play.close(turn, turn.group, [question], turn.stamp)
    turn.log(f"closed #{question.number}")
    turn.acknowledge(html("Closed #{number}.", number=question.number))


def _backdate(turn: Turn, question: Question, when: str) -> None:
    group, number = turn.group, question.number
    at = _past_time(turn, when)
    shown = show_time(at, group.zone)
    if question.state == State.VOIDED:
        raise Refusal(f"#{number} is void.")
    if at >= question.closes_at:
        raise Refusal(f"#{number} had closed by {shown}, and a closed question never reopens.")
    if at <= question.asked_at:
        raise Refusal(f"#{number} had not been asked by {shown}. To cancel it, /void {number}.")
    if not turn.confirmed and (lost := forecasts.sent_since(turn.db, question, Stamp(at))):
        text = lines(
            html("Close #{number} as of {at}?", number=number, at=moment(at, group)),
            f"That rules out what {counted(lost, 'player')} sent since, and cannot be undone.",
        )
        confirm = turn.rerun("Yes", "close", f"{number} {at.isoformat()}", confirmed=True)
        turn.offer(turn.headed(text), [confirm, CANCEL], across=2)
        return
    rule = "Each player's last forecast before then counts."
    if question.state == State.OPEN:
        play.close(
            turn, group, [question], Stamp(at), note=f"#{number} closes as of {shown}. {rule}"
        )
    else:
        with play.mending(turn, group, question):
            lifecycle.close(turn.db, question, Stamp(at))
        play.announce_mend(turn, group, question, f"#{number} now closes as of {shown}. {rule}")
    turn.log(f"backdated the close of #{number} to {shown}")
    turn.acknowledge(html("Closed #{number} as of {at}.", number=number, at=moment(at, group)))


@command("void", "Cancel a question", Access.ORGANISER)
@takes_question("/void 1")
def void(turn: Turn, question: Question, reason: str) -> None:
    play.void(turn, turn.group, question, turn.stamp, reason[: lifecycle.MAX_CLARIFICATION])
    turn.log(f"voided #{question.number}")
    turn.acknowledge(html("Voided #{number}.", number=question.number))


@deadline(deadlines.CLOSE)
def close_on_time(work: Work, group: Group, question_ids: list[int]) -> None:
    due = lifecycle.by_id(work.db, question_ids)
    play.close(work, group, [q for q in due if q.state in (State.OPEN, State.CLOSED)])


@deadline(deadlines.REVEAL)
def answer_due(work: Work, group: Group, question_ids: list[int]) -> None:
    waiting = [q for q in lifecycle.by_id(work.db, question_ids) if q.state == State.CLOSED]
    play.resolve(
        work, group, [(q, q.stored_answer) for q in waiting if q.stored_answer is not None]
    )
    play.nudge(work, group, [q for q in waiting if q.state == State.CLOSED])


@deadline(deadlines.RECOUNT)
def recount(work: Work, group: Group, question_ids: list[int]) -> None:
    for question in lifecycle.by_id(work.db, question_ids):
        with play.mending(work, group, question):
            settlement.recount(work.db, question)


@button(MY_RESULT)
def my_result(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    if question.state != State.RESOLVED:
        state = "void" if question.state == State.VOIDED else "still waiting for its answer"
        raise Refusal(f"#{question.number} is {state}.")
    advice = history.advice_for(turn.db, question.group_id, turn.player.id)
    outcome = outcome_of(turn.db, question, turn.player.id)
    turn.alert(personal_alert(question, outcome, advice_line(advice) if advice.answered else None))


@button(results.SHOW_CHART)
def show_chart(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    if question.state != State.RESOLVED or not question.entries:
        raise Refusal(f"#{question.number} has no scores to draw.")
    if results.has_chart(turn, turn.group, question):
        raise Refusal(f"The chart of #{question.number} has been posted already.")
    results.post_chart(turn, turn.group, question)
