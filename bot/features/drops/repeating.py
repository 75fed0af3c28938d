"""A question that /ask has set to repeat, and the choice of a feed to answer it."""

from dataclasses import dataclass, replace

from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.commands import RunCommand
from bot.telegram.buttons import MAX_GROUP_BUTTONS, Keyboard
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.parsing.commands.repeat import feed_named, with_feed
from questions.refusal import Refusal
from questions.schedule import Source
from storage.drops import schedules
from storage.tables import Drop
from storage.tables.drops import AnswerTo

router = Router()

_FED = router.log_action("drop_fed", "<b>{actor}</b> set drop {number} to read the feed {name}")


@dataclass
class UseFeed:
    drop_id: int
    name: str


def feed_names(ctx: Context) -> list[str]:
    group = ctx.group
    return [f.name for f in ctx.me.custom_feeds if f.serves(group.chat_id, group.former_chat_id)]


def asks_which_feed(ctx: Context, typed: str) -> bool:
    """It never repeats what was typed for a name, which may be an address."""
    name, names = feed_named(typed), feed_names(ctx)
    if name is None or name in names:
        return False
    if not names:
        raise Refusal(
            "This group has no feed of its own, and I take no address from a chat. Whoever runs "
            "me can add one to CUSTOM_FEEDS for the chat id {chat_id}. Without “feed”, I ask you "
            "for each answer.",
            chat_id=str(ctx.group.chat_id),
        )
    options = [Option(n, RunCommand("ask", with_feed(typed, n), ctx.group.id)) for n in names]
    which = _("Which of this group's feeds has the answers? Nothing is added yet.")
    ctx.offer(ctx.with_group_title(which), [*options[:MAX_GROUP_BUTTONS], CANCEL])
    return True


def feed_buttons(ctx: Context, drop: Drop) -> Keyboard:
    names = feed_names(ctx)[:MAX_GROUP_BUTTONS] if drop.schedule.source.question else []
    options = [Option(_("📡 Read it from {name}", name=n), UseFeed(drop.id, n)) for n in names]
    return ctx.offer_buttons(ctx.chat.id, options, ctx.player.id) if options else []


def check_feed(ctx: Context, drop: Drop, service: str) -> None:
    """The drop is confirmed, and starts, once its feed has been tried."""
    tapped_id = None if ctx.received else ctx.event.message.message_id
    answer_to = AnswerTo(ctx.chat.id if ctx.private else None, tapped_id)
    schedules.check_feed(ctx.db, drop, answer_to, ctx.now)
    if tapped_id:
        ctx.redraw_about_group(_("Checking with {service}…", service=service))


@router.choice(UseFeed)
def _use_feed(ctx: Context, intent: UseFeed) -> None:
    drop = ctx.db.get(Drop, intent.drop_id)
    if not (drop and drop.next_at and (repeat := drop.schedule.source.question)):
        raise Refusal(STALE_BUTTON)
    ctx.authorise(drop.group_id, Access.ORGANISER)
    fed = replace(repeat, feed=intent.name, typed=with_feed(repeat.typed, intent.name))
    drop.schedule = replace(drop.schedule, source=Source(question=fed))
    ctx.log(_FED, number=drop.number, name=intent.name)
    check_feed(ctx, drop, intent.name)
