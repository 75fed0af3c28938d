"""Asking a closed question again, with its crowd and reasons in view."""

from bot.features.cards.posts import post_card
from bot.features.lifecycle import close_post
from bot.routing import Access, Context, Router
from questions.i18n import _
from storage import lifecycle

router = Router()

_ASKED_AGAIN = router.log_action("asked_again", "<b>{actor}</b> asked #{number} again as #{second}")


@router.button(close_post.SECOND_ROUND, checks_rights=True)
def ask_again(ctx: Context, question_id: int) -> None:
    first = ctx.question(question_id, Access.ORGANISER)
    second = lifecycle.ask_again(ctx.db, ctx.group, first, ctx.processed_at)
    post_card(ctx, ctx.group, second)
    close_post.redraw(ctx, ctx.group, first)
    ctx.log(_ASKED_AGAIN, number=first.number, second=second.number)
    ctx.reply_if_dm(_("🔁 Asked again as #{number}.", number=second.number))
