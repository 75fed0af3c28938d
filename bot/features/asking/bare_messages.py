"""Private messages that lack their command: a question's answer, or new questions."""

from bot.routing import CANCEL, Access, Context, Option
from bot.routing.context import RUN_COMMAND, command_option
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, heading, in_group
from questions.i18n import _
from questions.parsing.commands.fields import parse_fields
from questions.parsing.numbers.single import number_readings
from questions.refusal import Refusal
from storage.game import open_questions
from storage.groups import members
from storage.tables import Group

_MAX_ANSWERS = 8


def _groups(ctx: Context, access: Access) -> list[Group]:
    memberships = ctx.cache.memberships(ctx.player.id)
    groups = members.groups_by_id(ctx.db, memberships)
    return [group for group in groups if access.admits(group, memberships[group.id])]


def _answers(ctx: Context, text: str) -> list[tuple[Html, Option]]:
    """Each of the sender's waiting questions that the text could answer, and how to do so."""
    groups = {group.id: group for group in _groups(ctx, Access.ORGANISER)}
    waiting = open_questions.awaiting_answer(ctx.db, groups, _MAX_ANSWERS) if groups else []
    several = len({question.group_id for question in waiting}) > 1
    typed, found = " ".join(text.split()), []
    for question in waiting:
        group = groups[question.group_id]
        if number_readings(typed, group.notation(question)):
            where = f"{clip(group.title, 12)} " if several else ""
            label = f"Resolve {where}#{question.number} as {typed}"
            option = command_option(label, "resolve", f"{question.number} {typed}", group.id)
            found.append((lines(in_group(group), heading(question, BRIEF)), option))
    return found


def answer_options(ctx: Context, text: str) -> list[Option]:
    return [option for _, option in _answers(ctx, text)]


def offer_to_resolve(ctx: Context, text: str) -> bool:
    """Say whether the text could be an answer that is awaited."""
    answers = _answers(ctx, text)
    if answers:
        titles, options = zip(*answers, strict=True)
        ask = f"{options[0].label}?" if len(options) == 1 else "Is that the answer to one of these?"
        ctx.offer(lines(*titles, html("<b>{ask}</b>", ask=ask)), [*options, CANCEL])
    return bool(answers)


def offer_to_ask(ctx: Context, text: str) -> bool:
    """Say whether the text holds questions that the sender may post or queue."""
    if "range" not in text.lower():
        return False
    rows = sum(map(_is_question, text.splitlines()))
    # With no group named, the command finds the sender's, or asks which.
    options = []
    if rows <= 1 and _is_question(text) and _groups(ctx, Access.ASKER):
        options.append(Option(_("Ask it now"), RUN_COMMAND, ["ask", text, None, False]))
    if rows and _groups(ctx, Access.ORGANISER):
        options.append(Option(_("Add to the queue"), RUN_COMMAND, ["queue", text, None, False]))
    if options:
        what = "questions" if rows > 1 else "a question"
        ctx.offer(html("That looks like {what} for your group.", what=what), [*options, CANCEL])
    return bool(options)


def _is_question(text: str) -> bool:
    """A faulty one counts too: the command will name its fault."""
    try:
        question, fields = parse_fields(text)
    except Refusal:
        return "|" in text
    return bool(question) and "range" in fields
