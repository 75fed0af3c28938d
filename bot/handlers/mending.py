"""More time, a clarification, and undoing a void."""

from datetime import datetime

from bot import play
from bot.handlers import reminders
from bot.handlers.arguments import reads, takes_question
from bot.html import html, lines
from bot.posts.cards import redraw_card
from bot.routes import command
from bot.turn import Access, Turn
from bot.views.phrases import BRIEF, heading, moment
from questions.refusal import Refusal
from questions.times import read_duration, read_time, show_time
from storage import lifecycle
from storage.tables.play import Question, State


def _new_close(turn: Turn, question: Question, when: str) -> datetime:
    try:
        return question.closes_at + read_duration(when.removeprefix("by "))
    except Refusal:
        return read_time(when.removeprefix("to "), turn.sent_at, turn.group.zone)


def _is_new_close(turn: Turn, question: Question, rest: str) -> bool:
    return not rest.isdecimal() and reads(lambda: _new_close(turn, question, rest))


@command("extend", "Give a question more time", Access.ORGANISER)
@takes_question("/extend 1 2h", _is_new_close)
def extend(turn: Turn, question: Question, when: str) -> None:
    group = turn.group
    if not when:
        raise Refusal(f"Say how much longer, or until when: /extend {question.number} 2h")
    until = _new_close(turn, question, when)
    lifecycle.extend(turn.db, question, until, turn.stamp)
    reminders.plan(turn, question)
    redraw_card(turn, group, question)
    text = lines(
        html("⏳ {heading}", heading=heading(question, BRIEF)),
        html("Now closes {at}.", at=moment(until, group)),
    )
    turn.announce(group, text, about=question)
    turn.log(f"extended #{question.number} to {show_time(until, group.zone)}")
    turn.acknowledge(text)


@command("clarify", "Add a dated note to a question", Access.ORGANISER)
@takes_question("/clarify 1 Open tickets only")
def clarify(turn: Turn, question: Question, note: str) -> None:
    if not note:
        raise Refusal(f"Add the note, as in /clarify {question.number} Open tickets only")
    lifecycle.clarify(turn.db, question, note, turn.now)
    redraw_card(turn, turn.group, question)
    text = lines(html("📝 {heading}", heading=heading(question, BRIEF)), f"Clarification: {note}")
    turn.announce(turn.group, text, about=question)
    turn.log(f"clarified #{question.number}")
    turn.acknowledge(html("Added to the card of #{number}.", number=question.number))


@command("restore", "Undo a void", Access.ORGANISER)
@takes_question("/restore 1")
def restore(turn: Turn, question: Question, _rest: str) -> None:
    with play.mending(turn, turn.group, question):
        lifecycle.restore(turn.db, question)
    if question.state == State.CLOSED:
        play.await_answer(turn, question)
    back = "with its scores" if question.state == State.RESOLVED else "closed, to await its answer"
    play.announce_mend(turn, turn.group, question, f"#{question.number} is restored, {back}.")
    turn.log(f"restored #{question.number}")
    turn.acknowledge(html("Restored #{number}.", number=question.number))
