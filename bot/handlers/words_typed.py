"""Words typed in place of a number: back, help, skip and cancel."""

from collections.abc import Callable

from bot.handlers import steps
from bot.handlers.subjects import GroupQuestion, Subject
from bot.html import paragraphs
from bot.views import entry
from bot.views import steps as view
from questions.durations import plain_words
from storage import agenda, conversations, worksheets


def obey(subject: Subject, text: str) -> bool:
    """Say whether the text was such a word."""
    action = _ACTIONS.get(plain_words(text))
    if action:
        action(subject)
    return action is not None


def _back(subject: Subject) -> None:
    sheet = subject.worksheet()
    if subject.saved and sheet is None:
        steps.pick(subject.turn, subject.key)
    else:
        steps.ask(subject, subject.numbers(), max(sheet.slot - 1, 0) if sheet else 0)


def _help(subject: Subject) -> None:
    sheet = subject.worksheet()
    if subject.saved and sheet is None:
        subject.restate(subject.saved)
        return
    slot = sheet.slot if sheet else 0
    text, buttons = steps.prompt(subject, subject.numbers(), slot, subject.title)
    subject.turn.reply(paragraphs(view.hint(slot), text), buttons)


def _skip(subject: Subject) -> None:
    turn = subject.turn
    conversations.end(turn.db, turn.player.id)
    still_open = agenda.open_to(turn.db, turn.player.id, turn.now)
    left = [each for each in still_open if not each.answered and each.question.id != subject.key]
    onward = entry.next_question(left) if isinstance(subject, GroupQuestion) else subject.exits
    kept = tuple(subject.numbers()) not in (subject.saved, view.BLANK)
    text = view.stopped(subject.title, subject.stands, kept=kept)
    turn.reply(text, [onward, [view.OPEN.button("Back to this one", subject.key)]])


def _cancel(subject: Subject) -> None:
    worksheets.discard(subject.turn.db, subject.turn.player.id, subject.key)
    _skip(subject)


_ACTIONS: dict[str, Callable[[Subject], None]] = {
    **dict.fromkeys(("back", "go back", "undo"), _back),
    **dict.fromkeys(("help", "?"), _help),
    **dict.fromkeys(("skip", "pass", "later"), _skip),
    **dict.fromkeys(("cancel", "stop", "quit"), _cancel),
}
