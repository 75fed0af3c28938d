"""Running a command, in the chat and for the group that it is meant for."""

from copy import copy
from dataclasses import dataclass

from bot.routing.access import Access
from bot.routing.context import Context
from bot.routing.replied_to import groups_replied_to
from bot.routing.router import Router
from bot.routing.work import Option
from bot.telegram.buttons import MAX_GROUP_BUTTONS, link
from bot.telegram.events import Invocation
from bot.text.phrases import slash, which_group
from questions.i18n import _
from questions.refusal import Refusal
from storage.tables import EventOrder, Group

router = Router()


@dataclass
class RunCommand:
    """A command as it was typed. How it is read depends on the group, which may not be known."""

    name: str
    args: str
    group_id: int | None = None
    # Set if it takes effect from when the group could read it, and not from the tap.
    sent: EventOrder | None = None


@dataclass
class QuestionCommand:
    """A command about one question, with the words that were typed after its number."""

    name: str
    question_id: int
    rest: str
    sent: EventOrder | None = None


def as_sent(ctx: Context, sent: EventOrder | None) -> Context:
    """The context of a tap, dated back to the command that it confirms."""
    if sent:
        ctx = copy(ctx)
        ctx.order, ctx.now = sent, sent.sent_at
    return ctx


@router.choice(RunCommand)
def _run(ctx: Context, command: RunCommand) -> None:
    group_id = command.group_id if ctx.private else ctx.group.id
    run_command(as_sent(ctx, command.sent), Invocation(command.name, command.args), group_id)


@router.choice(QuestionCommand)
def _run_on_question(ctx: Context, command: QuestionCommand) -> None:
    question = ctx.question(command.question_id)
    args = f"#{question.number} {command.rest}".strip()
    _run(ctx, RunCommand(command.name, args, question.group_id, command.sent))


def run_command(ctx: Context, invocation: Invocation, group_id: int | None = None) -> None:
    name, args, addressed = invocation
    command = ctx.routes.commands.get(name)
    if command is None:
        if ctx.private or addressed:
            raise Refusal("I don't know /{command}. /help lists what I can do.", command=name)
        return
    if ctx.private and not command.in_private:
        ctx.reply(_("Send /{command} in the group itself.", command=name))
        return
    if not ctx.private and not command.in_groups:
        open_it = link(_("Open it there"), ctx.me.link(name))
        ctx.reply(_("/{command} works in our private chat.", command=name), [[open_it]])
        return
    access = command.access(args)
    if group_id is None and access is not Access.ANYONE:
        groups = eligible_groups(ctx, access)
        groups = groups_replied_to(ctx, groups) or groups
        if len(groups) > 1:
            options = [Option(each.title, RunCommand(name, args, each.id)) for each in groups]
            ctx.offer(which_group(name), options[:MAX_GROUP_BUTTONS])
            return
        group_id = groups[0].id
    if group_id is not None:
        ctx.authorise(group_id, access)
    command.run(ctx, args)


def eligible_groups(ctx: Context, access: Access) -> list[Group]:
    """Like `ctx.groups`, but refuses if there is none."""
    if groups := ctx.groups(access):
        return groups
    if access is Access.MEMBER:
        raise Refusal(
            "I haven't seen you in a group yet. Tap Forecast on a question there, "
            "or try /practice on your own."
        )
    raise Refusal(
        "That is for a group's organisers (its admins), and I know of no group that you organise. "
        "Add me to one, or if I am in it, send {ask} there once.",
        ask=slash("ask", ctx.me),
    )
