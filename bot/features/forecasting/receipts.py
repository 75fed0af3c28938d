"""The private receipt for a saved forecast."""

from typing import Any

from bot.features.forecasting import views
from bot.routing import Context, Priority, RenderContext, Router
from bot.routing.outgoing import ready_message
from bot.telegram import calls
from questions.question import Breaks
from storage.game import forecasts, open_questions, practice
from storage.tables import ChatRef, Question, private_chat

router = Router()


@router.render_on_send("receipt", Priority.REPLY)
def _receipt(ctx: RenderContext, merged: list[Any]) -> calls.Call:
    question_id, breaks, exposed, update_id = merged[0]
    db, player_id = ctx.db, ctx.chat.id
    stakes = open_questions.stakes(db, question_id, player_id)
    # Whoever replied in the group has the other cards in front of them.
    others = [] if exposed else open_questions.open_to(db, player_id, ctx.now)
    left = [each for each in others if not each.answered]
    practised = practice.has_practised(db, stakes.question, player_id)
    earlier = forecasts.replaced(db, question_id, player_id, update_id)
    replaced = earlier.breaks if earlier and earlier.breaks != tuple(breaks) else None
    call = calls.message(
        *views.receipt(stakes, player_id, tuple(breaks), left, practised, replaced, update_id)
    )
    if exposed:
        call.mentions = [question_id]
    if exposed and stakes.group.bot_can_delete:
        chat_id, message_id = exposed
        call.then = [
            ready_message(
                ChatRef(chat_id, stakes.group.chat.kind),
                calls.deletion(message_id),
                Priority.REACTION,
                stakes.group.language,
            )
        ]
    return call


def send_receipt(ctx: Context, question: Question, breaks: Breaks) -> None:
    """A forecast typed in the group is removed from it only once this has been delivered."""
    exposed = None if ctx.private else [ctx.chat.id, ctx.event.message.message_id]
    priority = Priority.REPLY if ctx.private else Priority.BULK
    args = [question.id, breaks, exposed, ctx.order.update_id]
    ctx.send(_receipt.message(private_chat(ctx.player.id), args, priority=priority))
