"""/deleteme, and dropping what had to outlast it."""

from datetime import timedelta

from bot.features.cards.posts import redraw_card
from bot.features.profile import views
from bot.routing import Access, Context, Router, UnitOfWork
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.refusal import Refusal
from storage.groups import members
from storage.privacy import erasure, rejoining
from storage.tables import Group, Status

router = Router()

_CONFIRM_WITHIN = timedelta(minutes=10)


@router.command("deleteme", None, Access.ANYONE, in_groups=False)
def delete_me(ctx: Context, _args: str) -> None:
    memberships = ctx.cache.memberships(ctx.player.id).values()
    administered = [each.group_id for each in memberships if each.status == Status.ADMIN]
    groups = members.groups_by_id(ctx.db, administered)
    ctx.redraw(*views.deletion_warning(groups, int(ctx.now.timestamp())))


@router.button(views.CONFIRM_DELETION)
def deletion_confirmed(ctx: Context, asked_at: int) -> None:
    """A second tap enrols the player afresh, and so must delete them again."""
    if not ctx.private:
        raise Refusal(STALE_BUTTON)
    if ctx.now.timestamp() - asked_at > _CONFIRM_WITHIN.total_seconds():
        delete_me(ctx, "")
        ctx.alert(_("That was a while ago. Tap again if you still mean it."))
        return
    changed = erasure.erase(ctx.db, ctx.player.id, ctx.order)
    ctx.cache.clear()
    for question in changed:
        redraw_card(ctx, ctx.db.get_one(Group, question.group_id), question)
    ctx.redraw(views.DELETED)


@router.deadline(rejoining.REVIEW)
def review_restrictions(work: UnitOfWork, group: Group, _group_ids: list[int]) -> None:
    for question in rejoining.review(work.db, group, work.now):
        redraw_card(work, group, question)
