"""Saving a forecast on a group's question, wherever it was given, and its private receipt."""

from typing import NamedTuple

from bot.features.cards.posts import redraw_card
from bot.features.forecasting import views, wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.features.teams import actions as team_actions
from bot.routing import Context, Priority, RenderContext, Router
from bot.routing.outgoing import ready_message
from bot.telegram import calls
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import EXCLUDED, moment
from bot.text.shared_buttons import MY_FORECAST
from questions.i18n import _
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.game import forecasts, open_questions, practice
from storage.messaging import mentions
from storage.tables import (
    ChatRef,
    Question,
    TargetKey,
    private_chat,
)

router = Router()


class Receipt(NamedTuple):
    question_id: int
    breaks: Breaks
    # The chat and id of a message in the group that shows the numbers.
    exposed: tuple[int, int] | None
    update_id: int


def check_may_forecast(ctx: Context, question: Question) -> None:
    if ctx.member.excluded:
        raise Refusal(EXCLUDED)
    forecasts.check_in_time(question, ctx.order)


def save(ctx: Context, question: Question, breaks: Breaks, *, typed: bool = True) -> None:
    """Checks before it writes. `typed` is whether the sender's message holds these numbers."""
    check_may_forecast(ctx, question)
    typed_in = (ctx.chat.id, ctx.event.message.message_id) if ctx.received and typed else None
    forecasts.save(ctx.db, question, ctx.member, breaks, ctx.order, typed_in)
    team_actions.after_forecast(ctx)
    ctx.saved_forecast = True
    redraw_card(ctx, ctx.group, question)
    if ctx.private or ctx.player.listens:
        args = Receipt(question.id, breaks, None if ctx.private else typed_in, ctx.order.update_id)
        priority = Priority.REPLY if ctx.private else Priority.BULK
        ctx.send(_receipt.message(private_chat(ctx.player.id), args, priority=priority))


@router.render_on_send("receipt", Priority.REPLY)
def _receipt(ctx: RenderContext, merged: list[Receipt]) -> calls.Call:
    question_id, breaks, exposed, update_id = merged[0]
    db, player_id = ctx.db, ctx.chat.id
    question, group, rule, stepped_out, stored_answer = open_questions.stakes(
        db, question_id, player_id
    )
    earlier = forecasts.replaced(db, question_id, player_id, update_id)
    replaced = earlier.breaks if earlier and earlier.breaks != breaks else None
    notation, spec = group.notation(question), question.spec
    unranked = views.PRACTISED if practice.has_practised(db, question, player_id) else None
    if stepped_out:
        unranked = _("You are unranked on this one, as you stepped out.")
    elif stored_answer:
        unranked = _("You are unranked on this one, as you stored its answer.")
    saved = lines(
        html("✅ <b>Saved:</b> {breaks}", breaks=notation.breaks(breaks)),
        wizard_views.reading(breaks, spec, notation),
        _("This replaces {breaks}.", breaks=notation.breaks(replaced)) if replaced else None,
        off_grid(Rule(rule), breaks, spec, notation),
        unranked,
    )
    table = payoff(Rule(rule), breaks, spec, notation.number)
    how = html("To revise, reply with six numbers by {at}.", at=moment(question.closes_at, group))
    *suspect, change = wizard_views.change_buttons(TargetKey(question.id), breaks, spec, notation)
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    undo = [views.UNDO.button(_("Undo"), question.id, update_id)] if replaced else []
    # Whoever replied in the group has the other cards in front of them.
    others = [] if exposed else open_questions.open_to(db, player_id, ctx.now)
    buttons = [suspect, [change, mine], undo, views.next_question(others)]
    call = calls.message(paragraphs(views.title(question, group), saved, table, how), buttons)
    call.role, call.mentions = mentions.RECEIPT, [question_id] if exposed else []
    if exposed and group.bot_can_delete:
        # The numbers leave the group only once the player has them in private.
        chat, deletion = ChatRef(exposed[0], group.chat.kind), calls.deletion(exposed[1])
        call.then = [ready_message(chat, deletion, Priority.REACTION, group.language)]
    return call
