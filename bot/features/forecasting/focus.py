"""The target that a player last opened in private."""

from contextlib import suppress
from dataclasses import dataclass

from bot.features.forecasting.targets import ForecastTarget, load
from bot.routing import Context
from questions.refusal import Refusal
from storage.messaging import mentions
from storage.tables import EventOrder, TargetKey


@dataclass
class Forecasting:
    key: TargetKey
    since: EventOrder


def accessible(ctx: Context, key: TargetKey) -> ForecastTarget | None:
    with suppress(Refusal):
        return load(ctx, key)
    return None


def current_target(ctx: Context) -> ForecastTarget | None:
    state = ctx.conversation(Forecasting)
    return accessible(ctx, state.key) if state else None


def set_target(target: ForecastTarget) -> None:
    """Make this what the player's next message is about."""
    target.ctx.start_conversation(Forecasting(target.key, target.ctx.order))
    mentions.clear(target.ctx.db, target.ctx.player.id)


def mark_target_uncertain(ctx: Context, key: TargetKey | None = None) -> None:
    """The player's next numbers may be meant for something else: for `key`, if that is known."""
    state, mention = ctx.conversation(Forecasting), mentions.latest(ctx.db, ctx.player.id)
    mentioned = [TargetKey(each) for each in mention.question_ids] if mention else []
    expected = mentioned or ([state.key] if state else [])
    if ctx.player.reachable and expected != [key]:
        mentions.distract(ctx.db, ctx.player.id, mentions.Distraction.OWN_ACT, ctx.now)
