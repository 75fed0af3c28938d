"""Taps on offers: buttons of which one can be tapped, once."""

from dataclasses import dataclass

from bot.routing.access import Access
from bot.routing.context import ANONYMOUS_ID, Context
from bot.routing.router import Router
from bot.routing.work import CHOOSE, Option
from bot.telegram import calls
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.refusal import Refusal
from storage.messaging import conversations

router = Router()


@dataclass
class Cancel:
    pass


CANCEL = Option(_("Cancel"), Cancel())


@router.button(CHOOSE, checks_rights=True)
def _take_offer(ctx: Context, offer_id: int, index: int) -> None:
    offer = conversations.find_offer(ctx.db, offer_id, ctx.chat.id)
    if offer is None or not 0 <= index < len(offer.options):
        raise Refusal(STALE_BUTTON)
    kind, intent = offer.options[index]
    if kind not in ctx.routes.choices:
        raise Refusal(STALE_BUTTON)
    if offer.owner_id in (None, ANONYMOUS_ID):
        ctx.authorise(ctx.group.id, Access.ORGANISER)
    elif offer.owner_id != ctx.player.id:
        raise Refusal("These buttons are for the person who sent the command.")
    if offer.owner_id == ANONYMOUS_ID:
        # Acting as the tapper would put their name in the log, and give away who wrote.
        ctx = Context.of_anonymous_admin(ctx, ctx.event, ctx.group)
    shown = (ctx.received and ctx.received.message.replies_to) or ctx.event.message
    conversations.withdraw(ctx.db, offer)
    ctx.call(ctx.chat, calls.remove_buttons(shown.message_id))
    ctx.routes.choices[kind](ctx, intent)


@router.choice(Cancel)
def _cancel(ctx: Context, _intent: Cancel) -> None:
    ctx.alert(_("Nothing was changed."), dialog=False)
