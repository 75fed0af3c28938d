"""Words typed in place of a forecast, such as "back" and "skip"."""

from bot.features.forecasting import receipt_buttons, views, wizard, wizard_views
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion
from bot.routing import reply_keyboards
from bot.telegram.html import lines, paragraphs
from bot.text.forecast_words import words_for
from questions.i18n import _
from questions.keywords import keyword
from questions.kinds import kind_of
from storage.game import open_questions
from storage.tables import TargetKey


def obey_word(target: ForecastTarget, text: str) -> bool:
    """Act on a word typed in place of a number, and say whether the text was one."""
    slot, has_range = target.slot(), kind_of(target.spec).has_range
    match keyword(text):
        case "undo" if isinstance(target, GroupQuestion) and target.forecast and slot is None:
            receipt_buttons.undo(target.ctx, target.key.id, target.forecast.update_id)
        case "wider" | "narrower" as way if slot is None and target.given and has_range:
            receipt_buttons.stretch(target.ctx, target.key.id, way == "wider", target.key.kind)
        case "back" | "go back" | "undo" | "help" | "?" if not has_range:
            target.restate()
        case "back" | "go back" | "undo":
            if slot is not None:
                wizard.ask(target, target.numbers(), max(slot - 1, 0))
            elif target.saved:
                wizard.pick(target.ctx, *target.key)
            else:
                wizard.introduce(target)
        case "help" | "?" if slot is None and target.saved:
            target.restate()
        case "help" | "?" if slot is None:
            how = paragraphs(target.title, words_for(target.notation).instructions)
            target.ctx.reply(how, [[wizard_views.one_by_one(target.key)]])
        case "help" | "?" if slot is not None:
            prompt, row = wizard.prompt(target, target.numbers(), slot)
            hint = wizard_views.hint(target.notation, slot)
            target.ctx.reply(paragraphs(hint, target.title, prompt), [row])
        case "skip" | "pass" | "later":
            _leave(target)
        case "cancel" | "stop" | "quit":
            target.discard_draft()
            _leave(target)
        case _:
            return False
    return True


def _leave(target: ForecastTarget) -> None:
    ctx = target.ctx
    ctx.end_conversation()
    reply_keyboards.remove(ctx, target.key, ctx.player.id)
    still_open = open_questions.open_to(ctx.db, ctx.player.id, ctx.now)
    others = [each for each in still_open if TargetKey(each.question.id) != target.key]
    onward = views.next_question(others) if isinstance(target, GroupQuestion) else target.exits
    kept = target.has_unsaved_numbers()
    news = _("Skipped for now. I've kept what you gave so far.") if kept else _("Stopped.")
    back = wizard_views.OPEN.button(_("Back to this one"), *target.key)
    ctx.reply(paragraphs(target.title, lines(news, target.stands)), [onward, [back]])
