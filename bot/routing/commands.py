"""Running a command for the group that it is meant for, and acting on a tap on an offer."""

from copy import copy
from dataclasses import dataclass
from datetime import timedelta

from bot.routing.context import ANONYMOUS_ID, Context
from bot.routing.replied_to import groups_replied_to
from bot.routing.router import Access, Router
from bot.routing.work import CHOOSE, Cancel, Option
from bot.telegram import calls
from bot.telegram.buttons import MAX_GROUP_BUTTONS, link
from bot.telegram.events import Invocation
from bot.text.phrases import STALE_BUTTON, answer_in_public, group_name, slash, which_group
from questions.i18n import Text, _, sentences
from questions.parsing.commands.fields import mentions_answer
from questions.refusal import Refusal
from storage.messaging import conversations
from storage.tables import ChatKind, EventOrder, Group

router = Router()

# Telegram deletes no message that is 48 hours old.
_DELETABLE = timedelta(hours=47)


@dataclass
class RunCommand:
    """A command as it was typed. How it is read depends on the group, which may not be known."""

    name: str
    args: str
    group_id: int | None = None
    # When it was typed, if it is to take effect from then and not from the tap that confirms it.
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
    invocation = Invocation(command.name, command.args)
    run_command(as_sent(ctx, command.sent), invocation, command.group_id)


@router.choice(QuestionCommand)
def _run_on_question(ctx: Context, command: QuestionCommand) -> None:
    question = ctx.question(command.question_id)
    args = f"#{question.number} {command.rest}".strip()
    _run(ctx, RunCommand(command.name, args, question.group_id, command.sent))


def run_command(ctx: Context, invocation: Invocation, group_id: int | None = None) -> None:
    """In private, `group_id` says which group it is for. Without it, the sender may be asked."""
    name, args, addressed = invocation
    command = ctx.routes.commands.get(name)
    if command is None:
        ctx.outcome.refused = True
        if ctx.private or addressed:
            raise Refusal("I don't know /{command}. /help lists what I can do.", command=name)
        return
    ctx.request = f"/{name}"
    if not ctx.private and not command.in_groups:
        if mentions_answer(args):
            ctx.refuse_and_delete(answer_in_public(name))
            return
        # A link cannot carry the arguments.
        again = _("Send your whole message again there.") if args else None
        where = _("/{command} works in our private chat.", command=name)
        _refer_to_private(ctx, name, sentences(where, again))
        return
    access, group_id = command.access(args), group_id if ctx.private else ctx.group.id
    if group_id is None and access is not Access.ANYONE:
        groups = eligible_groups(ctx, access, solo=command.solo)
        groups = groups_replied_to(ctx, groups) or groups
        if len(groups) > 1:
            options = [Option(group_name(each), RunCommand(name, args, each.id)) for each in groups]
            ctx.offer(which_group(name), options[:MAX_GROUP_BUTTONS])
            return
        group_id = groups[0].id
    if group_id is not None:
        group = ctx.authorise(group_id, access)
        if group.kind == ChatKind.DISCUSSION and access is Access.MEMBER:
            text = _("For the channel's game, send /{command} in private.", command=name)
            _refer_to_private(ctx, name, text)
            return
        if group.kind == ChatKind.DISCUSSION and access is not Access.ANYONE:
            group.kind = ChatKind.GROUP  # An organiser has asked for a game here.
    command.run(ctx, args)


def _refer_to_private(ctx: Context, name: str, text: Text) -> None:
    ctx.reply(text, [[link(_("Open it there"), ctx.me.link(name))]])


def eligible_groups(ctx: Context, access: Access, *, solo: bool = False) -> list[Group]:
    """Like `ctx.groups`, but refuses if there is none."""
    if groups := ctx.groups(access, solo=solo):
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


@router.button(CHOOSE, checks_rights=True)
def _take_offer(ctx: Context, offer_id: int, index: int) -> None:
    # A channel's offers to its organisers are shown to each of them in private.
    channels = {g.chat_id: g for g in (ctx.groups() if ctx.private else ()) if g.chat.is_channel}
    offer = conversations.find_offer(ctx.db, offer_id, ctx.event.chat.id, *channels)
    if offer is None or not 0 <= index < len(offer.options):
        raise Refusal(STALE_BUTTON)
    kind, intent = offer.options[index]
    if kind not in ctx.routes.choices:
        raise Refusal(STALE_BUTTON)
    if offer.owner_id in (None, ANONYMOUS_ID):
        ctx.authorise((channels.get(offer.chat_id) or ctx.group).id, Access.ORGANISER)
    elif offer.owner_id != ctx.player.id:
        raise Refusal("These buttons are for the person who sent the command.")
    if offer.owner_id == ANONYMOUS_ID:
        # Acting as the tapper would put their name in the log, and give away who wrote.
        ctx = Context.of_anonymous_admin(ctx, ctx.event, ctx.group)
    shown = (ctx.received and ctx.received.message.replies_to) or ctx.event.message
    conversations.withdraw(ctx.db, offer)
    deletes = ctx.routes.deletes_offer[kind] and ctx.processed_at - shown.first_sent_at < _DELETABLE
    ctx.call(ctx.chat, (calls.deletion if deletes else calls.remove_buttons)(shown.message_id))
    ctx.routes.choices[kind](ctx, intent)
    ctx.settle_command(offer_id=offer_id)


@router.choice(Cancel)
def _cancel(ctx: Context, _intent: Cancel) -> None:
    ctx.outcome.refused = True
    ctx.alert(_("Nothing was changed."), dialog=False)
