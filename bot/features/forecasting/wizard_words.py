"""Words typed in place of a number: back, help, skip and cancel."""

from collections.abc import Callable

from bot.features.forecasting import views, wizard, wizard_views
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion
from bot.telegram.html import paragraphs
from questions.i18n import _
from questions.parsing.times.durations import plain_words
from storage.game import draft_forecasts, open_questions
from storage.messaging import conversations


def obey(subject: ForecastTarget, text: str) -> bool:
    """Say whether the text was such a word."""
    action = _ACTIONS.get(plain_words(text))
    if action:
        action(subject)
    return action is not None


def _back(subject: ForecastTarget) -> None:
    sheet = subject.draft()
    if subject.saved and sheet is None:
        wizard.pick(subject.ctx, subject.key)
    else:
        wizard.ask(subject, subject.numbers(), max(sheet.slot - 1, 0) if sheet else 0)


def _help(subject: ForecastTarget) -> None:
    sheet = subject.draft()
    if subject.saved and sheet is None:
        subject.restate(subject.saved)
        return
    slot = sheet.slot if sheet else 0
    text, buttons = wizard.prompt(subject, subject.numbers(), slot, subject.title)
    subject.ctx.reply(paragraphs(wizard_views.hint(slot), text), buttons)


def _skip(subject: ForecastTarget) -> None:
    ctx = subject.ctx
    conversations.end(ctx.db, ctx.player.id)
    still_open = open_questions.open_to(ctx.db, ctx.player.id, ctx.now)
    left = [each for each in still_open if not each.answered and each.question.id != subject.key]
    onward = views.next_question(left) if isinstance(subject, GroupQuestion) else subject.exits
    kept = tuple(subject.numbers()) not in (subject.saved, wizard_views.BLANK)
    text = wizard_views.stopped(subject.title, subject.stands, kept=kept)
    ctx.reply(text, [onward, [wizard_views.OPEN.button(_("Back to this one"), subject.key)]])


def _cancel(subject: ForecastTarget) -> None:
    draft_forecasts.discard(subject.ctx.db, subject.ctx.player.id, subject.key)
    _skip(subject)


_ACTIONS: dict[str, Callable[[ForecastTarget], None]] = {
    **dict.fromkeys(("back", "go back", "undo"), _back),
    **dict.fromkeys(("help", "?"), _help),
    **dict.fromkeys(("skip", "pass", "later"), _skip),
    **dict.fromkeys(("cancel", "stop", "quit"), _cancel),
}
