"""What ending any practice set involves."""

from bot.features.forecasting import focus
from bot.features.forecasting.targets import PracticeQuestion
from bot.features.practice import views
from bot.routing import Context, reply_keyboards
from bot.telegram.buttons import in_rows
from bot.telegram.html import paragraphs
from storage.game import practice
from storage.tables import PracticeItem, PracticeSet, TargetKey, TargetKind

# With more characters of question text than _LONG, nine answers might not fit in one message.
# _WHEN_LONG answers always do.
_LONG, _WHEN_LONG = 1800, 3


def end_set(ctx: Context, run: PracticeSet) -> list[PracticeItem]:
    """Give the answers that were held back, and return all the items whose answers are told."""
    locked = practice.finish(ctx.db, run)
    for item in practice.items(ctx.db, run):
        reply_keyboards.remove(ctx, TargetKey(item.id, TargetKind.PRACTICE), ctx.player.id)
    current = focus.current_target(ctx)
    if isinstance(current, PracticeQuestion) and current.run is run:
        ctx.end_conversation()
    focus.mark_target_uncertain(ctx)
    if run.answers_at_end:
        is_long = sum(len(item.text + item.source + item.unit) for item in locked) > _LONG
        at_once = _WHEN_LONG if is_long else practice.MAX_SIZE
        for start in range(0, len(locked), at_once):
            some = locked[start : start + at_once]
            text = paragraphs(*(views.answer(run, item, with_question=True) for item in some))
            ctx.reply(text, in_rows(views.flag_buttons(some), 3))
    return [item for item in locked if item.revealed]
