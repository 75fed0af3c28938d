"""Private messages that lack their command: a question's answer, or new questions."""

from bot.calls import clip
from bot.html import Html, html, lines
from bot.turn import CANCEL, RUN_COMMAND, Access, Option, Turn, command_option
from bot.views.phrases import BRIEF, heading, in_group
from questions.fields import read_fields
from questions.numbers import number_readings
from questions.refusal import Refusal
from storage import agenda, members
from storage.tables.groups import Group

_MAX_ANSWERS = 8


def _groups(turn: Turn, access: Access) -> list[Group]:
    memberships = turn.roll.memberships(turn.player.id)
    groups = members.groups_by_id(turn.db, memberships)
    return [group for group in groups if access.admits(group, memberships[group.id])]


def _answers(turn: Turn, text: str) -> list[tuple[Html, Option]]:
    """Each of the sender's waiting questions that the text could answer, and how to do so."""
    groups = {group.id: group for group in _groups(turn, Access.ORGANISER)}
    waiting = agenda.awaiting_answer(turn.db, groups, _MAX_ANSWERS) if groups else []
    several = len({question.group_id for question in waiting}) > 1
    typed, found = " ".join(text.split()), []
    for question in waiting:
        group = groups[question.group_id]
        if number_readings(typed, group.notation(question.unit)):
            where = f"{clip(group.title, 12)} " if several else ""
            label = f"Resolve {where}#{question.number} as {typed}"
            option = command_option(label, "resolve", f"{question.number} {typed}", group.id)
            found.append((lines(in_group(group), heading(question, BRIEF)), option))
    return found


def answer_options(turn: Turn, text: str) -> list[Option]:
    return [option for _, option in _answers(turn, text)]


def offer_to_resolve(turn: Turn, text: str) -> bool:
    """Say whether the text could be an answer that is awaited."""
    answers = _answers(turn, text)
    if answers:
        titles, options = zip(*answers, strict=True)
        ask = f"{options[0].label}?" if len(options) == 1 else "Is that the answer to one of these?"
        turn.offer(lines(*titles, html("<b>{ask}</b>", ask=ask)), [*options, CANCEL])
    return bool(answers)


def offer_to_ask(turn: Turn, text: str) -> bool:
    """Say whether the text holds questions that the sender may post or queue."""
    if "range" not in text.lower():
        return False
    rows = sum(map(_is_question, text.splitlines()))
    # With no group named, the command finds the sender's, or asks which.
    options = []
    if rows <= 1 and _is_question(text) and _groups(turn, Access.ASKER):
        options.append(Option("Ask it now", RUN_COMMAND, ["ask", text, None, False]))
    if rows and _groups(turn, Access.ORGANISER):
        options.append(Option("Add to the queue", RUN_COMMAND, ["queue", text, None, False]))
    if options:
        what = "questions" if rows > 1 else "a question"
        turn.offer(html("That looks like {what} for your group.", what=what), [*options, CANCEL])
    return bool(options)


def _is_question(text: str) -> bool:
    """A faulty one counts too: the command will name its fault."""
    try:
        question, fields = read_fields(text)
    except Refusal:
        return "|" in text
    return bool(question) and "range" in fields
