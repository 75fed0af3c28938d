"""What a private forecast can be about. Each kind has a subclass, which `load` finds by its key."""

from bot.features.forecasting.targets.base import ForecastTarget
from bot.features.forecasting.targets.group import GroupQuestion
from bot.features.forecasting.targets.practice import PracticeQuestion
from bot.routing import Context
from bot.text.phrases import STALE_BUTTON
from questions.refusal import Refusal
from storage.tables import TargetKey, TargetKind

__all__ = ["ForecastTarget", "GroupQuestion", "PracticeQuestion", "load"]


def load(ctx: Context, key: TargetKey) -> ForecastTarget:
    """The target of a key, which may have been forged in a button or link."""
    if not ctx.private or key.id < 1:
        raise Refusal(STALE_BUTTON)
    return (PracticeQuestion if key.kind is TargetKind.PRACTICE else GroupQuestion)(ctx, key.id)
