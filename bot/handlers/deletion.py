"""/deleteme, and dropping what had to outlast it."""

from datetime import timedelta

from bot.posts.cards import redraw_card
from bot.routes import button, command, deadline
from bot.turn import Access, Turn, Work
from bot.views import guidance
from bot.views import profile as view
from bot.views.phrases import FORMER_PLAYER
from questions.refusal import Refusal
from storage import erasure, members, restrictions
from storage.tables.groups import Group, Status

_CONFIRM_WITHIN = timedelta(minutes=10)


@command("deleteme", "", Access.ANYONE, in_groups=False)
def delete_me(turn: Turn, _args: str) -> None:
    memberships = turn.roll.memberships(turn.player.id).values()
    administered = [each.group_id for each in memberships if each.status == Status.ADMIN]
    groups = members.groups_by_id(turn.db, administered)
    turn.redraw(*view.deletion_warning(groups, int(turn.now.timestamp())))


@button(view.CONFIRM_DELETION)
def deletion_confirmed(turn: Turn, asked_at: int) -> None:
    """A second tap enrols the player afresh, and so must delete them again."""
    if not turn.private:
        raise Refusal(guidance.STALE_BUTTON)
    if turn.now.timestamp() - asked_at > _CONFIRM_WITHIN.total_seconds():
        delete_me(turn, "")
        turn.alert("That was a while ago. Tap again if you still mean it.")
        return
    changed = erasure.erase(turn.db, turn.player.id, FORMER_PLAYER, turn.stamp)
    turn.roll.clear()
    for question in changed:
        redraw_card(turn, turn.db.get_one(Group, question.group_id), question)
    turn.redraw(view.DELETED)


@deadline(restrictions.REVIEW)
def review_restrictions(work: Work, group: Group, _group_ids: list[int]) -> None:
    for question in restrictions.review(work.db, group, work.now):
        redraw_card(work, group, question)
