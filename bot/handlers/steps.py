"""Guided entry: asking for six numbers one at a time, and for any one of them again."""

from bot.buttons import FORECAST, Keyboard
from bot.handlers import focus
from bot.handlers.entry import LINK, check_may_forecast
from bot.handlers.subjects import GroupQuestion, Subject, load
from bot.html import Html
from bot.routes import button, start_link
from bot.turn import Turn
from bot.views import entry
from bot.views import steps as view
from bot.views.guidance import STALE_BUTTON
from questions.order import clash, culprit
from questions.question import LEVELS
from questions.refusal import Refusal
from storage import forecasts, worksheets
from storage.tables.play import Stamp
from storage.worksheets import Numbers


def turn_to(subject: Subject) -> None:
    """Hold a subject, and say so if that leaves another half done."""
    turn = subject.turn
    state = focus.held(turn)
    left = focus.in_hand(turn) if state and state.subject != subject.key else None
    if left and tuple(left.numbers()) not in (left.saved, view.BLANK) and not left.barred():
        turn.reply(*view.left_unfinished(left.title, left.key))
    focus.hold(subject)


def begin(subject: Subject) -> None:
    """Introduce a subject, and carry on from wherever the player left it."""
    turn_to(subject)
    sheet = subject.worksheet()
    if subject.saved and tuple(subject.numbers()) == subject.saved:
        worksheets.discard(subject.turn.db, subject.turn.player.id, subject.key)
        subject.restate(subject.saved)
    else:
        slot = sheet.slot if sheet else 0
        text, buttons = prompt(subject, subject.numbers(), slot, subject.introduction())
        subject.turn.reply(text, [[*row, *subject.exits] for row in buttons])


def prompt(
    subject: Subject, numbers: Numbers, slot: int, title: Html, problem: str | None = None
) -> tuple[Html, Keyboard]:
    text = view.prompt(
        title,
        problem or view.disorder(subject.notation, numbers),
        view.status(subject.notation, numbers, subject.saved, subject.stands),
        slot,
        newcomer=worksheets.is_newcomer(subject.turn.db, subject.turn.player.id),
    )
    return text, view.prompt_buttons(subject.key, subject.notation, numbers, slot)


def ask(subject: Subject, numbers: Numbers, slot: int, problem: str | None = None) -> None:
    subject.keep(numbers, slot)
    subject.turn.reply(*prompt(subject, numbers, slot, subject.title, problem))


def advance(subject: Subject, numbers: Numbers, changed: int | None = None) -> None:
    """Ask for a number that is out of order or missing; with none, the forecast is complete."""
    if clash(numbers):
        ask(subject, numbers, culprit(numbers, subject.terms, changed))
    elif None in numbers:
        ask(subject, numbers, numbers.index(None))
    else:
        worksheets.discard(subject.turn.db, subject.turn.player.id, subject.key)
        subject.submit(tuple(value for value in numbers if value is not None))


def put(subject: Subject, slot: int, value: float) -> None:
    numbers = subject.numbers()
    numbers[slot] = value
    advance(subject, numbers, slot)


def open_subject(turn: Turn, key: int) -> Subject:
    """The subject of a button or link, if it still takes forecasts."""
    subject = load(turn, key)
    if reason := subject.barred():
        raise Refusal(" ".join(filter(None, [reason, subject.stands])))
    return subject


def take_up(turn: Turn, key: int) -> Subject:
    subject = open_subject(turn, key)
    turn_to(subject)
    return subject


def _slot(number: int) -> int:
    if not 0 <= number < len(LEVELS):
        raise Refusal(STALE_BUTTON)
    return number


@button(FORECAST)
def forecast_tapped(turn: Turn, question_id: int) -> None:
    if turn.private:
        opened(turn, question_id)
    else:
        check_may_forecast(turn, turn.question(question_id))
        focus.mark_unclear(turn, question_id)
        turn.alert("", url=turn.me.link(f"{LINK}{question_id}"))


@start_link(LINK)
@button(view.OPEN)
def opened(turn: Turn, key: int) -> None:
    try:
        subject = open_subject(turn, key)
    except Refusal as refusal:
        # Not raised, because that would roll this mark back.
        focus.mark_unclear(turn, key)
        turn.alert(str(refusal))
    else:
        begin(subject)


@button(entry.UNDO)
def undo(turn: Turn, question_id: int, update_id: int) -> None:
    """Save again, as a new revision, the forecast that the one from `update_id` replaced."""
    subject = open_subject(turn, question_id)
    if not isinstance(subject, GroupQuestion):
        raise Refusal(STALE_BUTTON)
    mine = forecasts.standing(turn.db, subject.question, turn.player.id)
    earlier = forecasts.replaced(turn.db, question_id, turn.player.id, update_id)
    if mine is None or earlier is None or mine.update_id != update_id:
        raise Refusal(entry.UNDO_IS_STALE)
    # A tap is dated by our clock, which may be behind the one that dated the revision.
    turn.stamp = Stamp(max(turn.stamp.sent_at, mine.sent_at), turn.stamp.update_id)
    turn_to(subject)
    subject.submit(earlier.breaks)
    # The numbers were probably meant for another question, and are about to be sent again.
    focus.mark_unclear(turn)


@button(view.ASK)
def ask_again(turn: Turn, key: int, slot: int) -> None:
    subject = take_up(turn, key)
    ask(subject, subject.numbers(), _slot(slot))


@button(view.PICK)
def pick(turn: Turn, key: int) -> None:
    subject = take_up(turn, key)
    turn.reply(*view.picker(subject.title, key, subject.notation, subject.numbers()))


@button(view.RESTART)
def restart(turn: Turn, key: int) -> None:
    ask(take_up(turn, key), list(view.BLANK), 0)


@button(view.KEEP)
def keep(turn: Turn, key: int) -> None:
    subject = take_up(turn, key)
    advance(subject, subject.numbers())


@button(view.SORT)
def sort(turn: Turn, key: int) -> None:
    subject = take_up(turn, key)
    numbers = subject.numbers()
    advance(subject, sorted(numbers, key=lambda value: (value is None, value)))


@button(view.GAP)
def gap_named(turn: Turn, key: int, slot: int) -> None:
    subject = take_up(turn, key)
    numbers = subject.numbers()
    if numbers.count(None) != 1:
        raise Refusal(STALE_BUTTON)
    numbers.remove(None)
    numbers.insert(_slot(slot), None)
    ask(subject, numbers, slot)


@button(view.HINT)
def hint(turn: Turn, _key: int, slot: int) -> None:
    turn.alert(view.hint(_slot(slot)))
