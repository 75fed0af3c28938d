"""Saving a forecast on a group's question, wherever it was given, and its private receipt."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.cards.posts import redraw_card
from bot.features.cards.views import chance_row
from bot.features.forecasting import slider_views, views, wizard_views
from bot.features.forecasting.payoff import off_grid
from bot.features.teams import actions as team_actions
from bot.routing import Context, Priority, RenderContext, Router, reply_keyboards
from bot.routing.outgoing import ready_message
from bot.telegram import calls
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import EXCLUDED
from bot.text.shared_buttons import MY_FORECAST, PREDICTION
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import Rule, short
from storage.game import forecasts, open_questions, practice
from storage.messaging import mentions
from storage.tables import ChatRef, Question, TargetKey, private_chat

router = Router()


class Receipt(NamedTuple):
    question_id: int
    breaks: Breaks
    # The chat and id of a message in the group that shows the numbers.
    exposed: tuple[int, int] | None
    update_id: int
    best_guess: float | None = None
    reason: str = ""
    # The id of an earlier receipt that this one rewrites.
    rewrites: int | None = None


class Saved(NamedTuple):
    """The event of a forecast's being saved."""

    question: Question


def check_may_forecast(ctx: Context, question: Question) -> None:
    if ctx.member.excluded:
        raise Refusal(EXCLUDED)
    forecasts.check_in_time(question, ctx.order)


def save(
    ctx: Context,
    question: Question,
    given: Breaks,
    reason: str = "",
    *,
    typed: bool = True,
    in_place: bool = False,
    receipt: bool = True,
) -> None:
    """Save six breaks or a short forecast's three guesses. A refusal comes before any write.

    `typed` is whether the sender's message holds them. `in_place` rewrites the tapped receipt.
    """
    check_may_forecast(ctx, question)
    if not kind_of(question.spec).accepts(given):
        raise Refusal("#{number} has become a yes/no question.", number=question.number)
    message_id = ctx.event.message.message_id
    typed_in = (ctx.chat.id, message_id) if ctx.received and typed else None
    breaks, best = short.in_full(given, question.spec, ctx.group.notation(question).limits)
    forecasts.save(
        ctx.db, question, ctx.member, breaks, ctx.order, typed_in, best_guess=best, reason=reason
    )
    team_actions.after_forecast(ctx)
    ctx.handle(Saved(question))
    ctx.saved_forecast = True
    if ctx.player.reachable:
        reply_keyboards.remove(ctx, TargetKey(question.id), ctx.player.id)
    if not in_place:
        redraw_card(ctx, ctx.group, question)
    if receipt and (ctx.private or ctx.player.listens):
        exposed, rewrites = None if ctx.private else typed_in, message_id if in_place else None
        args = Receipt(question.id, breaks, exposed, ctx.order.update_id, best, reason, rewrites)
        chat = private_chat(ctx.player.id)
        priority = Priority.REPLY if ctx.private else Priority.BULK
        ctx.send(_receipt.message(chat, args, merge=rewrites, priority=priority))


def why_unranked(db: Session, stakes: open_questions.Stakes, player_id: int) -> Text | None:
    question, _group, _rule, stepped_out, stored_answer = stakes
    if stepped_out:
        return _("You are unranked on this one, as you stepped out.")
    if stored_answer:
        return _("You are unranked on this one, as you stored its answer.")
    return views.PRACTISED if practice.has_practised(db, question, player_id) else None


@router.render_on_send("receipt", Priority.REPLY)
def _receipt(ctx: RenderContext, merged: list[Receipt]) -> calls.Call:
    question_id, breaks, exposed, update_id, best, reason, rewrites = merged[-1]
    db, player_id = ctx.db, ctx.chat.id
    stakes = open_questions.stakes(db, question_id, player_id)
    question, group, rule = stakes[:3]
    earlier = forecasts.replaced(db, question_id, player_id, update_id)
    replaced = earlier.breaks if earlier and earlier.breaks != breaks else None
    notation, spec = group.notation(question), question.spec
    given = short.as_given(breaks, best)
    if kind_of(spec).has_range:
        meaning: Text = wizard_views.reading(given, spec, notation)
        changes = wizard_views.change_buttons(TargetKey(question.id), given, spec, notation)
        payoff = [views.PAYOFF.button(_("What it pays"), question.id)]
    else:
        meaning, changes, payoff = views.chance_pays(breaks, question), [chance_row(question)], []
    saved = lines(
        html("✅ <b>Saved:</b> {breaks}", breaks=notation.breaks(breaks)),
        meaning,
        wizard_views.reason_line(reason),
        _("This replaces {breaks}.", breaks=notation.breaks(replaced))
        if replaced and not rewrites
        else None,
        off_grid(Rule(rule), breaks, spec, notation),
        why_unranked(db, stakes, player_id),
    )
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    if group.is_solo:
        saved = paragraphs(saved, views.solo_terms(question, group))
        mine = PREDICTION.button(_("Resolve or void"), question.id)
    undo = [views.UNDO.button(_("Undo"), question.id, update_id)] if replaced else []
    # No Next question after a reply in the group, which shows the cards, or in a quiz.
    others = (
        [] if exposed or question.quiz_round else open_questions.open_to(db, player_id, ctx.now)
    )
    sliders = slider_views.button(ctx.me, TargetKey(question.id), spec)
    buttons = [*changes, sliders, [*payoff, mine, *undo], views.next_question(others)]
    text = paragraphs(views.title(question, group), saved)
    if rewrites:
        return calls.edit(rewrites, text, buttons)
    call = calls.message(text, buttons)
    call.role, call.mentions = mentions.RECEIPT, [question_id] if exposed else []
    if exposed and group.bot_can_delete:
        # The numbers leave the group only once the player has them in private.
        chat, deletion = ChatRef(exposed[0], group.chat.kind), calls.deletion(exposed[1])
        call.then = [ready_message(chat, deletion, Priority.REACTION, group.language)]
    return call
