"""Offering a channel's admins a game, in private."""

from bot.routing import Access, Context, Router, UnitOfWork
from bot.routing.commands import run_command
from bot.runtime.discussions import CommentsUnseen
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.events import BotMembershipChanged, Invocation, PostedInChannel
from bot.telegram.html import Html, html, paragraphs
from bot.text.phrases import COMMENTS_UNSEEN, STALE_BUTTON
from questions.i18n import _
from questions.refusal import Refusal
from storage.tables import Group

router = Router()

# A channel's id, and the place of a command among `_FIRST_STEPS`.
_BEGIN = Action[int, int]("chn")
_FIRST_STEPS = (
    ("ask", _("Ask a question")),
    ("drops", _("Post questions on a schedule")),
    ("settings", _("Settings")),
)
_MAX_OFFERS = 3


def _offer(channel: Group) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("📣 Shall I run a forecasting game in <b>{channel}</b>?", channel=channel.title),
        _(
            "You organise it here, and I post only what you ask for. Subscribers tap a question "
            "to play, under made-up names. /help lists the commands."
        ),
        COMMENTS_UNSEEN if channel.comments_unseen else None,
    )
    steps = enumerate(_FIRST_STEPS)
    return text, [[_BEGIN.button(label, channel.id, index)] for index, (_name, label) in steps]


@router.event(BotMembershipChanged)
def made_admin(work: UnitOfWork, event: BotMembershipChanged) -> None:
    channel = work.cache.group(event.chat.id) if event.chat.is_channel else None
    admin = work.cache.player(event.sender.id)
    if not (channel and event.standing.is_admin and admin and admin.reachable):
        return
    if not event.standing.can_post_messages:
        text = html(
            "To run a game in <b>{channel}</b>, I need the admin right to post messages.",
            channel=channel.title,
        )
        work.send_dm(admin.id, text)
    elif not channel.greeted:
        work.cache.adopt_language(channel, admin.id, event.sender.language_code)
        channel.greeted = True
        work.send_dm(admin.id, *_offer(channel))


def make_waiting_offers(ctx: Context) -> bool:
    """On /start, make the offers that the bot could not send before. Returns whether any."""
    own = [each for each in ctx.groups(Access.ORGANISER) if each.chat.is_channel]
    waiting = [each for each in own if not each.last_number][:_MAX_OFFERS]
    for channel in waiting:
        channel.greeted = True
        ctx.reply(*_offer(channel))
    return bool(waiting)


@router.button(_BEGIN, checks_rights=True, in_groups=False)
def begin(ctx: Context, group_id: int, index: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if index not in range(len(_FIRST_STEPS)):
        raise Refusal(STALE_BUTTON)
    run_command(ctx, Invocation(_FIRST_STEPS[index][0], ""), group_id)


@router.event(PostedInChannel)
def command_posted(work: UnitOfWork, post: PostedInChannel) -> None:
    name = post.command.name
    if name in work.routes.commands and (channel := work.cache.group(post.chat.id)):
        text = _(
            "/{command} was posted in the channel, where I take no commands. "
            "Delete it there, and send it to me here.",
            command=name,
        )
        work.warn_organisers(channel, text)


@router.event(CommentsUnseen)
def comments_unseen(work: UnitOfWork, event: CommentsUnseen) -> None:
    # A channel that has not been greeted yet gets this warning with the offer to start a game.
    if event.channel.greeted or event.channel.last_number:
        work.warn_organisers(event.channel, COMMENTS_UNSEEN)
