"""An edited command is run if nothing came of it before. Otherwise the change is offered."""

from bot.routing.commands import RunCommand, run_command
from bot.routing.context import Context
from bot.routing.replied_to import questions_replied_to
from bot.routing.work import CANCEL, Option, UnitOfWork
from bot.telegram.events import Invocation, MessageReceived
from bot.telegram.html import html, lines
from bot.text.phrases import ALREADY_RAN, moment
from questions.i18n import Text, _
from questions.parsing.commands.fields import mentions_answer
from storage.messaging import command_messages, conversations
from storage.tables import Group, Question, State

_MAX_LABEL = 40


def _is_tracked(received: MessageReceived) -> bool:
    """Not /start: links send it, so it is never edited, and a whole group may send it at once."""
    return received.command is not None and received.command.name != "start"


def may_be_changed(work: UnitOfWork, edit: MessageReceived) -> bool:
    """Telegram also reports a reaction to a message as an edit of it."""
    if row := command_messages.find(work.db, edit.chat.id, edit.message.message_id):
        return row.checksum != command_messages.checksum(edit.text)
    return _is_tracked(edit) and command_messages.reach_back_to(work.db, edit.message.first_sent_at)


def remember(ctx: Context, received: MessageReceived) -> None:
    """Call this once the message has been handled or refused."""
    if _is_tracked(received):
        message_id = received.message.message_id
        command_messages.record(
            ctx.db, ctx.chat.id, message_id, received.text, received.message.first_sent_at
        )
        ctx.settle_command(chat_id=ctx.chat.id, message_id=message_id)


def run_or_offer(ctx: Context, command: Invocation) -> None:
    row = command_messages.find(ctx.db, ctx.chat.id, ctx.event.message.message_id)
    had_no_effect = row is not None and not row.ran
    if row and row.offer_id:
        if stale := conversations.find_offer(ctx.db, row.offer_id, row.chat_id):
            conversations.withdraw(ctx.db, stale)
        else:
            had_no_effect = False  # The offer is gone, so it may have been taken up by a message.
    if had_no_effect or command.name not in ctx.routes.commands:
        run_command(ctx, command)
        return
    question = ctx.question(row.question_id) if row and row.question_id else None
    if (answer_edit := ctx.routes.edits.get(command.name)) and answer_edit(
        ctx, command.args, question
    ):
        return
    if question:
        _offer_on_question(ctx, command, question)
    else:
        text = ALREADY_RAN if row else _("That became a command by an edit, so I have not run it.")
        _offer(ctx, text, RunCommand(command.name, command.args))


def _offer_on_question(ctx: Context, command: Invocation, question: Question) -> None:
    name, args, number = command.name, command.args, question.number
    # The command will run from a tap, which replies to nothing, so it must name its question.
    first, _space, rest = args.partition(" ")
    is_named = first.startswith("#") or (first == str(number) and (rest or name != "resolve"))
    if not is_named and question in questions_replied_to(ctx):
        args = f"#{number} {args}".strip()
    text = ctx.with_group_title(lines(ALREADY_RAN, _status(question, ctx.group)))
    # In a group, an answer could be read from the moment of the edit.
    sent = ctx.order if not ctx.private and question.state == State.OPEN else None
    _offer(ctx, text, RunCommand(name, args, question.group_id, sent))


def _offer(ctx: Context, text: Text, command: RunCommand) -> None:
    typed = f"/{command.name} {command.args}".strip()
    # Keep an answer off the button, which stays even if the sender deletes their message.
    is_plain = len(typed) <= _MAX_LABEL and "\n" not in typed and not mentions_answer(command.args)
    label = _("Run {command}", command=typed) if is_plain else _("Run it as edited")
    ctx.offer(text, [Option(label, command), CANCEL])


def _status(question: Question, group: Group) -> Text:
    number, closes = question.number, moment(question.closes_at, group)
    if question.state == State.VOIDED:
        return _("#{number} is void.", number=number)
    if question.answer is not None:
        answer = group.notation(question).quantity(question.answer)
        return _("#{number} stands resolved as {answer}.", number=number, answer=answer)
    if question.state == State.OPEN:
        return html("#{number} is open, and closes {at}.", number=number, at=closes)
    return html("#{number} closed {at}, and waits for its answer.", number=number, at=closes)
