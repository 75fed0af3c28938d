"""Changing a player's settings, and deleting them. Each move shows its outcome."""

from dataclasses import dataclass

from bot.features.cards.posts import redraw_card
from bot.features.profile import views
from bot.features.reminders import posts as reminders_posts
from bot.routing import Context
from questions.i18n import Text
from storage.groups import members
from storage.messaging import conversations
from storage.privacy import erasure
from storage.tables import Group, Status


@dataclass
class AwaitingNickname:
    """Interrupts whatever the player was doing, such as giving a forecast."""


def show(ctx: Context, news: Text | None = None) -> None:
    """The profile, which ends any wait for a nickname."""
    conversations.resume(ctx.db, ctx.player.id)
    ctx.redraw(*views.menu(ctx.player, news))


def ask_for_nickname(ctx: Context) -> None:
    conversations.interrupt(ctx.db, ctx.player.id, AwaitingNickname)
    ctx.redraw(*views.nickname_prompt(ctx.player))


def set_nickname(ctx: Context, name: str | None) -> None:
    ctx.player.nickname = name
    show(ctx)


def set_silence(ctx: Context, wanted: bool) -> None:
    ctx.player.silenced = wanted
    show(ctx)


def set_reminders(ctx: Context, wanted: bool) -> None:
    player = ctx.player
    if wanted and not player.reachable:
        ctx.reply(*views.reminders_invitation(ctx.me.link("remind")))
        return
    player.reminded = wanted
    news = views.reminders_news(player)
    if ctx.private:
        show(ctx, news)
    else:
        ctx.react("👌")
        if player.reachable:
            ctx.send_dm(player.id, *views.menu(player, news))
    reminders_posts.catch_up(ctx)


def warn_of_deletion(ctx: Context) -> None:
    memberships = ctx.cache.memberships(ctx.player.id).values()
    administered = [each.group_id for each in memberships if each.status == Status.ADMIN]
    groups = members.groups_by_id(ctx.db, administered)
    # The time to confirm runs from when the warning is shown, which is later after an outage.
    ctx.redraw(*views.deletion_warning(groups, int(ctx.processed_at.timestamp())))


def delete_player(ctx: Context) -> None:
    changed = erasure.erase(ctx.db, ctx.player.id, ctx.order)
    ctx.cache.clear()
    for question in changed:
        redraw_card(ctx, ctx.db.get_one(Group, question.group_id), question)
    ctx.redraw(views.DELETED)
