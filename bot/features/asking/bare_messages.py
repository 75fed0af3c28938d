"""Private messages that lack their command: a question's answer, or new questions."""

import re
from collections.abc import Iterator

from bot.routing import CANCEL, Access, Context, Option
from bot.routing.commands import QuestionCommand, RunCommand
from bot.telegram.calls import clip
from bot.telegram.html import html, lines
from bot.text.phrases import BRIEF, SOLO_MARK, heading, in_group
from questions.i18n import _
from questions.keywords import Topic, in_english
from questions.kinds import kind_of
from questions.parsing.commands.fields import parse_fields
from questions.refusal import Refusal
from storage.game import open_questions
from storage.tables import Group, Question

_MAX_ANSWERS = 8


def _answerable(ctx: Context, typed: str) -> Iterator[tuple[Group, Question, str]]:
    """Each of the sender's waiting questions that the text could answer, with its short name."""
    groups = {group.id: group for group in ctx.groups(Access.ORGANISER, solo=True)}
    waiting = open_questions.awaiting_answer(ctx.db, groups, _MAX_ANSWERS) if groups else []
    several = len({question.group_id for question in waiting}) > 1
    for question in waiting:
        group, number = groups[question.group_id], f"#{question.number}"
        notation, spec = group.notation(question, ctx.now), question.spec
        if kind_of(spec).could_answer(typed, question.text, notation, spec):
            title = SOLO_MARK if group.is_solo else clip(group.title, 12)
            yield group, question, f"{title} {number}" if several else number


def _option(question: Question, name: str, typed: str) -> Option:
    label = _("Resolve {question} as {answer}", question=name, answer=typed)
    return Option(label, QuestionCommand("resolve", question.id, typed))


def answer_options(ctx: Context, text: str) -> list[Option]:
    typed = " ".join(text.split())
    return [_option(question, name, typed) for _group, question, name in _answerable(ctx, typed)]


def offer_to_resolve(ctx: Context, text: str) -> bool:
    """Returns whether the text could be an answer that is awaited."""
    typed, titles, options = " ".join(text.split()), [], []
    for group, question, name in _answerable(ctx, typed):
        titles += [in_group(group), heading(question, BRIEF)]
        options.append(_option(question, name, typed))
    if options:
        one = html("<b>Resolve {question} as {answer}?</b>", question=name, answer=typed)
        ask = html("<b>Is that the answer to one of these?</b>") if len(options) > 1 else one
        ctx.offer(lines(*titles, ask), [*options, CANCEL])
    return bool(options)


def offer_to_ask(ctx: Context, text: str) -> bool:
    """Returns whether the text holds questions that the sender may post or queue."""
    fields = (in_english(part.strip(), Topic.FIELDS) for part in re.split("[|?\n]", text))
    if not any(re.search("(?i)range|yes/no", field) for field in fields):
        return False
    rows = sum(map(_is_question, text.splitlines()))
    # With no group named, the command finds the sender's, or asks which.
    options = []
    if rows <= 1 and _is_question(text) and ctx.groups(Access.ASKER):
        options.append(Option(_("Ask it now"), RunCommand("ask", text)))
    if rows and ctx.groups(Access.ORGANISER):
        options.append(Option(_("Add to the queue"), RunCommand("queue", text)))
    if options:
        one = _("That looks like a question for your group.")
        many = _("That looks like questions for your group.")
        ctx.offer(many if rows > 1 else one, [*options, CANCEL])
    return bool(options)


def _is_question(text: str) -> bool:
    """A faulty one counts too: the command will name its fault."""
    try:
        question, fields = parse_fields(text)
    except Refusal:
        return "|" in text
    return bool(question) and "range" in fields
