"""Putting mistakes right, and the log of who did what."""

from bot import play
from bot.buttons import Action, Keyboard
from bot.handlers import reminders
from bot.handlers.arguments import question_and_rest
from bot.html import Html, html, lines, paragraphs
from bot.posts.cards import redraw_card
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views.phrases import BRIEF, heading, moment, name
from questions.refusal import Refusal
from questions.times import read_duration, read_time, show_time
from storage import lifecycle, log, members
from storage.tables.play import State

_LOG = Action("log")
_LOG_PAGE = 12
_MAX_PAGE = 1_000_000


@command("extend", "Give a question more time", Access.ORGANISER)
def extend(turn: Turn, args: str) -> None:
    question, when = question_and_rest(turn, args, "/extend 1 2h")
    group = turn.group
    if not when:
        raise Refusal(f"Say how much longer, or until when: /extend {question.number} 2h")
    try:
        until = question.closes_at + read_duration(when.removeprefix("by "))
    except Refusal:
        until = read_time(when.removeprefix("to "), turn.now, group.zone)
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
def clarify(turn: Turn, args: str) -> None:
    question, note = question_and_rest(turn, args, "/clarify 1 Open tickets only")
    if not note:
        raise Refusal(f"Add the note, as in /clarify {question.number} Open tickets only")
    lifecycle.clarify(turn.db, question, note, turn.now)
    redraw_card(turn, turn.group, question)
    text = lines(html("📝 {heading}", heading=heading(question, BRIEF)), f"Clarification: {note}")
    turn.announce(turn.group, text, about=question)
    turn.log(f"clarified #{question.number}")
    turn.acknowledge(html("Added to the card of #{number}.", number=question.number))


@command("restore", "Undo a void", Access.ORGANISER)
def restore(turn: Turn, args: str) -> None:
    question, _ = question_and_rest(turn, args, "/restore 1")
    with play.mending(turn, turn.group, question):
        lifecycle.restore(turn.db, question)
    if question.state == State.CLOSED:
        play.await_answer(turn, question)
    back = "with its scores" if question.state == State.RESOLVED else "closed, to await its answer"
    play.announce_mend(turn, turn.group, question, f"#{question.number} is restored, {back}.")
    turn.log(f"restored #{question.number}")
    turn.acknowledge(html("Restored #{number}.", number=question.number))


@command("log", "Who did what", Access.MEMBER)
def show_log(turn: Turn, _args: str) -> None:
    turn.report(*_log_page(turn, 0))


@button(_LOG)
def turn_log_page(turn: Turn, group_id: int, page: int) -> None:
    turn.enter(group_id)
    text, buttons = _log_page(turn, min(max(page, 0), _MAX_PAGE))
    turn.redraw(turn.headed(text), buttons)


def _log_page(turn: Turn, page: int) -> tuple[Html, Keyboard]:
    group = turn.group
    found = log.newest(turn.db, group, page * _LOG_PAGE, _LOG_PAGE + 1)
    people = {each for line in found for each in (line.actor_id, line.subject_id) if each}
    names = members.names(turn.db, people)
    rows = [
        html(
            "{at}\n<b>{actor}</b> {action}",
            at=moment(line.at, group),
            actor=name(names.get(line.actor_id)) if line.actor_id else "The bot",
            action=f"{line.action} {name(names.get(line.subject_id))}"
            if line.subject_id
            else line.action,
        )
        for line in found[:_LOG_PAGE]
    ]
    buttons = [_LOG.button("‹ Newer", group.id, page - 1)] * (page > 0)
    buttons += [_LOG.button("Older ›", group.id, page + 1)] * (len(found) > _LOG_PAGE)
    return paragraphs(html("📜 <b>Log</b>"), *rows, None if rows else "Nothing yet."), [buttons]
