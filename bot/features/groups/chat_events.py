"""Changes to a group's chat: the bot or members joining and leaving, and its upgrade."""

from bot.delivery.muted_chats import HELD_FOR, TRY_AGAIN
from bot.features.cards.posts import clear_former_card, redraw_card
from bot.features.help.views import greeting
from bot.features.results.group_post import redraw_result
from bot.routing import Router, UnitOfWork
from bot.routing.dispatch import PostingResumed
from bot.runtime.membership import note_member
from bot.telegram.events import BotMembershipChanged, ChatUpgraded, MembersChanged, TopicReopened
from bot.telegram.html import html
from bot.telegram.models import one_line
from storage import chat_migration, lifecycle
from storage.messaging import deadlines, outbox
from storage.messaging.outbox import CARD
from storage.tables import ChatKind, Group, State

router = Router()


@router.event(BotMembershipChanged)
def bot_membership_changed(work: UnitOfWork, event: BotMembershipChanged) -> None:
    chat, standing = event.chat, event.standing
    if chat.is_private:
        if player := work.cache.player(chat.id):
            player.reachable = standing.is_present
        return
    group = work.cache.get_or_create_group(chat.id, one_line(chat.title), chat.ref.kind)
    if group.chat_id != chat.id:
        return  # Late news of the chat that the group had before its upgrade.
    work.cache.adopt_language(group, event.sender.id, event.sender.language_code)
    if event.gives_rights:
        group.bot_can_delete = standing.can_delete_messages
    if not standing.is_present:
        group.bot_present = group.greeted = False
    elif not (standing.can_post_messages if chat.is_channel else standing.can_send_messages):
        group.bot_present = True
    elif group.kind != ChatKind.GROUP:
        _resume_posting(work, group)
    else:
        had_posts = _resume_posting(work, group)
        if not (group.greeted or had_posts):
            work.announce(group, greeting(work.me))
        group.greeted = True


@router.event(PostingResumed)
def posting_resumed(work: UnitOfWork, event: PostingResumed) -> None:
    _resume_posting(work, event.group)


def _resume_posting(work: UnitOfWork, group: Group) -> bool:
    """Note that the bot is in the group, and retry its posts. Returns whether any were held."""
    if not group.bot_present:
        group.bot_present = True
        # Cards may have been deleted, or be out of a returning member's reach.
        for question in lifecycle.in_state(work.db, group, State.OPEN):
            redraw_card(work, group, question)
    return _release_held(work, group)


@router.event(TopicReopened)
def topic_reopened(work: UnitOfWork, reopened: TopicReopened) -> None:
    if group := work.cache.group(reopened.chat.id):
        _release_held(work, group)


@router.event(MembersChanged)
def members_changed(work: UnitOfWork, event: MembersChanged) -> None:
    """Track known players, and a channel's admins, who cannot send a command there."""
    group = work.cache.group(event.chat.id)
    if group and group.chat_id == event.chat.id:
        for each in event.members:
            member = work.cache.memberships(each.user.id).get(group.id)
            is_news = member and (event.gives_rights or member.present != each.is_present)
            if is_news or (each.is_admin and group.chat.is_channel):
                note_member(work.cache, group, each, work.now)


@router.event(ChatUpgraded)
def upgraded(work: UnitOfWork, event: ChatUpgraded) -> None:
    """Messages to the old chat stay as they are: delivery redirects them when Telegram says so."""
    upgrade = chat_migration.follow(work.db, event.old_chat_id, event.new_chat_id, work.now)
    work.cache.clear()
    if upgrade is None:
        return
    group, renumbered = upgrade
    for question in lifecycle.in_state(work.db, group, State.OPEN):
        if question.first_round_id:
            clear_former_card(work, group, question)
    _release_held(work, group)
    for question in renumbered:
        redraw_card(work, group, question)
        if question.resolved_at:
            redraw_result(work, group, question)
    if renumbered:
        text = html(
            "This group's earlier game is back after its upgrade. "
            "The questions asked since are now numbered from #{number}.",
            number=renumbered[0].number,
        )
        work.announce(group, text)


def _release_held(work: UnitOfWork, group: Group) -> bool:
    """Send what was held, and post missing cards; say if any messages were held."""
    deadlines.cancel(work.db, TRY_AGAIN, group.id)
    chat_ids = filter(None, (group.former_chat_id, group.chat_id))
    released = [outbox.release(work.db, chat_id, work.now - HELD_FOR) for chat_id in chat_ids]
    if group.bot_present:
        for question in lifecycle.in_state(work.db, group, State.OPEN):
            if not outbox.message_showing(work.db, CARD, question.id, group.chat_id):
                redraw_card(work, group, question)
    return any(released)


@router.deadline(TRY_AGAIN)
def _try_again(work: UnitOfWork, group: Group, _ids: list[int]) -> None:
    _release_held(work, group)
