"""Playing a set, question by question: a player's own practice, a daily puzzle or an assignment.

The last two have fixed questions. There a forecast is final as it is sent, and its answer shares
a message with the next question.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from bot.features.advice.views import advice
from bot.features.forecasting import focus, slider_views, wizard
from bot.features.forecasting.targets.practice import (
    CARRY_ON,
    LOCK,
    PRACTICE_CHANCE,
    PRACTICE_PAYOFF,
    Answered,
    PracticeQuestion,
)
from bot.features.practice import views
from bot.routing import Context, Router, reply_keyboards
from bot.telegram import calls
from bot.telegram.buttons import Button
from bot.telegram.html import lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from questions.i18n import Text
from questions.kinds import kind_of
from questions.refusal import Refusal
from questions.scoring.chances import as_forecast
from storage.game import practice
from storage.scores import player_record
from storage.tables import PracticeSet, TargetKey, TargetKind

router = Router()


class Finished(NamedTuple):
    """The set has ended, just now or before. The feature that it belongs to sums it up."""

    run: PracticeSet


def carry_on(
    ctx: Context, run: PracticeSet, news: Text | None = None, buttons: Sequence[Button] = ()
) -> None:
    """Show the news with its buttons, and ask the next question or else end the set."""
    item = None
    if not (run.finished or practice.has_expired(ctx.db, run, ctx.now)):
        item = practice.current_item(ctx.db, run)
        if numbers := practice.just_skipped(ctx.db, run):
            news = paragraphs(news, lines(*map(views.left_out, numbers)))
    if item is None:
        if news:
            ctx.reply(news, [buttons])
        if not run.finished:
            end(ctx, run)
        ctx.handle(Finished(run))
        return
    target = PracticeQuestion(ctx, item.id)
    wizard.switch_target(target)
    # A prompt with sliders has no room for buttons, and is deleted once it is answered.
    must_last = buttons or item.number > 1
    if news and (target.saved or (must_last and slider_views.is_offered(ctx.me, target.spec))):
        ctx.reply(news, [buttons])
    elif news:
        target.news, target.exits = news, tuple(buttons)
    wizard.introduce(target)


def end(ctx: Context, run: PracticeSet) -> None:
    """Finish the set, and give the answers that were held back."""
    locked = practice.finish(ctx.db, run)
    for item in practice.items(ctx.db, run):
        reply_keyboards.remove(ctx, TargetKey(item.id, TargetKind.PRACTICE), ctx.player.id)
    current = focus.current_target(ctx)
    if isinstance(current, PracticeQuestion) and current.run is run:
        ctx.end_conversation()
    focus.mark_target_uncertain(ctx)
    if run.answers_at_end:
        for text, buttons in views.held_answers(run, locked):
            ctx.reply(text, buttons)


def summary(ctx: Context, run: PracticeSet) -> Text | None:
    """A finished set's points and advice, unless the player was told none of its answers."""
    if not (revealed := practice.revealed(ctx.db, run)):
        return None
    record = player_record.practice_advice(ctx.db, ctx.player.id, run.id)
    return views.summary(run, revealed, record)


@router.event(Answered)
def _lock(ctx: Context, event: Answered) -> None:
    run, item = event.target.run, event.target.item
    practice.lock(run, item, ctx.now)
    event.target.discard_draft()
    news = views.answer(run, item) if item.revealed else views.held(item)
    if run.is_fixed:
        carry_on(ctx, run, news, views.flag_buttons([item]))
        return
    if item.revealed:
        # After the last answer, the set's summary has the advice.
        record = player_record.practice_advice(ctx.db, ctx.player.id)
        text = paragraphs(news, advice(record) if item.number < run.size else None)
        ctx.reply(text, [views.flag_buttons([item])])
    carry_on(ctx, run)


def _moves_past(ctx: Context, target: PracticeQuestion) -> bool:
    """If the question was left out or its set expired since it was shown, say so and carry on."""
    if (reason := target.why_closed()) is None:
        return False
    if target.item.locked_at or target.run.finished:
        raise Refusal(reason)
    (ctx.alert if target.run.is_fixed else ctx.reply)(reason)
    carry_on(ctx, target.run)
    return True


@router.button(LOCK, in_groups=False)
def lock_tapped(ctx: Context, item_id: int, revision: int) -> None:
    target = PracticeQuestion(ctx, item_id)
    if _moves_past(ctx, target):
        return
    if target.saved is None or revision != target.revision:
        raise Refusal("You have changed those numbers since. Lock in the latest ones.")
    ctx.call(ctx.chat, calls.remove_buttons(ctx.event.message.message_id))
    _lock(ctx, Answered(target))


@router.button(PRACTICE_CHANCE, in_groups=False)
def chance_tapped(ctx: Context, item_id: int, percent: Annotated[int, Field(ge=0, le=100)]) -> None:
    target = PracticeQuestion(ctx, item_id)
    if kind_of(target.spec).has_range:
        raise Refusal(STALE_BUTTON)
    if not _moves_past(ctx, target):
        wizard.switch_target(target)
        target.submit(as_forecast(percent / 100))


@router.button(PRACTICE_PAYOFF, in_groups=False)
def show_payoff(ctx: Context, item_id: int) -> None:
    target = PracticeQuestion(ctx, item_id)
    ctx.reply(paragraphs(target.title, target.payoff_table()))


@router.button(CARRY_ON, in_groups=False)
def carry_on_tapped(ctx: Context, set_id: int) -> None:
    run = ctx.db.get(PracticeSet, set_id)
    if run is None or run.player_id != ctx.player.id or not run.is_fixed:
        raise Refusal(STALE_BUTTON)
    carry_on(ctx, run)
