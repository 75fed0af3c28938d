"""Working out which forecast a private message is for. In doubt, the player is asked."""

from datetime import UTC, datetime, timedelta
from typing import Any

from bot.buttons import FORECAST, read_data
from bot.events import Said
from bot.handlers import steps, unprompted, words_typed
from bot.handlers.numbers_typed import take
from bot.handlers.subjects import GroupQuestion, Subject, load
from bot.html import Html
from bot.routes import COMMANDS, IDLE, choice, conversation
from bot.turn import CANCEL, Option, Turn
from bot.views import entry
from bot.views import steps as view
from questions.durations import plain_words
from questions.refusal import Refusal
from questions.typed import has_many_numbers
from storage import agenda, conversations, worksheets
from storage.tables.play import Stamp
from storage.worksheets import Sent

_STRAY = "stray_numbers"
_MAX_OFFERED = 20
# After this long, six numbers may be meant for a question posted meanwhile.
_STILL_FRESH = timedelta(hours=1)

_Target = tuple[int, int | None]
"""A subject's key, and one of its slots if the message is about just one."""


def revisits(turn: Turn, said: Said) -> bool:
    """Handle an edit of, or a reply to, a message about a forecast; say whether it was one."""
    if said.edited:
        record = worksheets.typed(turn.db, _sent(turn, said.message.message_id))
        if record is None:
            # Long after a message can be edited, and its record has gone, it can get a reaction.
            return turn.now.timestamp() - said.message.date > worksheets.REMEMBERED.total_seconds()
        if worksheets.is_unchanged(record, said.text):
            return True
        target = None if record.subject is None else (record.subject, record.slot)
    elif (target := _replied_to(turn, said)) is None:
        return False
    if target is None or not said.text:
        _unplaced(turn, said)
    else:
        _deliver(load(turn, target[0]), said, target[1])
    return True


@conversation(IDLE)
@conversation(steps.FORECASTING)
def message_sent(turn: Turn, state: dict[str, Any]) -> None:
    said = turn.said
    assert said
    subject, reason = None, entry.WHICH_QUESTION
    try:
        subject = load(turn, state["subject"]) if state else None
    except Refusal as refusal:
        reason = str(refusal)
    if not said.edited and _offers_command(turn, said, subject):
        _note(turn, said)
    elif subject is None or _in_doubt(subject, said, state):
        _unplaced(turn, said, reason)
    else:
        _deliver(subject, said, None)


def _offers_command(turn: Turn, said: Said, subject: Subject | None) -> bool:
    if unprompted.offer_to_ask(turn, said.text):
        return True
    # A reply that comes this far is to something other than a forecast's prompt.
    is_free = subject is None or said.message.replies_to or subject.barred()
    return bool(is_free) and unprompted.offer_to_resolve(turn, said.text)


def _note(turn: Turn, said: Said, key: int | None = None, slot: int | None = None) -> None:
    message, until = _sent(turn, said.message.message_id), turn.now + worksheets.REMEMBERED
    worksheets.note_typed(turn.db, message, said.text, key, slot, until)


def _sent(turn: Turn, message_id: int) -> Sent:
    return Sent(turn.player.id, turn.chat_id, message_id)


def _replied_to(turn: Turn, said: Said) -> _Target | None:
    earlier = said.message.replies_to
    if earlier is None:
        return None
    if own := worksheets.typed(turn.db, _sent(turn, earlier.message_id)):
        return None if own.subject is None else (own.subject, own.slot)
    buttons = [read_data(data) for data in earlier.button_data]
    keys = [numbers[0] for action, numbers in buttons if action in view.ACTIONS]
    listed = [numbers[0] for action, numbers in buttons if action == FORECAST]
    if not keys and len(listed) != 1:
        return None
    slot = next((numbers[1] for action, numbers in buttons if action == view.HINT), None)
    return (keys or listed)[0], slot


def _in_doubt(subject: Subject, said: Said, state: dict[str, Any]) -> bool:
    """Whether there is a sign that a message is not meant for the subject in hand."""
    turn = subject.turn
    if said.edited or not said.text:
        return True
    if subject.barred():
        return not any(map(str.isdigit, said.text))
    if not has_many_numbers(said.text):
        return False
    if said.message.replies_to or state.get("doubtful"):
        return True
    since = Stamp(datetime.fromtimestamp(state["since"][0], UTC), state["since"][1])
    if subject.saved and agenda.replied_elsewhere(turn.db, turn.player.id, since, subject.key):
        return True
    return turn.sent_at - since.sent_at > _STILL_FRESH and any(
        each.question.asked_at > since.sent_at and not each.answered
        for each in agenda.open_to(turn.db, turn.player.id, turn.sent_at)
    )


def _deliver(subject: Subject, said: Said, slot: int | None) -> None:
    turn = subject.turn
    if reason := subject.barred():
        refusal = view.not_saved(subject.title, reason, subject.stands)
        if isinstance(subject, GroupQuestion) and has_many_numbers(said.text) and not said.edited:
            _offer_open_questions(turn, said, refusal)
        else:
            turn.reply(refusal, [subject.onward])
    elif said.edited:
        slot = take(subject, said.text, slot)
        _after_edit(subject)
    else:
        steps.turn_to(subject)
        if not words_typed.obey(subject, said.text):
            slot = take(subject, said.text, slot)
    _note(turn, said, subject.key, slot)


def _after_edit(edited: Subject) -> None:
    """An edit that needs nothing more leaves the player with what they were doing."""
    turn = edited.turn
    talk = conversations.current(turn.db, turn.player.id)
    if talk and edited.worksheet() is None:
        if talk.kind != steps.FORECASTING:
            return
        other = steps.in_hand(turn, talk.state) if talk.state["subject"] != edited.key else None
        if other and (other.worksheet() or not other.saved) and not other.barred():
            steps.begin(other)
            return
    steps.hold(edited)


def _unplaced(turn: Turn, said: Said, reason: str = entry.WHICH_QUESTION) -> None:
    _note(turn, said)
    if not said.text:
        turn.reply(entry.TEXT_ONLY)
    elif has_many_numbers(said.text):
        _offer_open_questions(turn, said, view.not_saved(None, reason, None))
    elif not said.edited and plain_words(said.text) in ("help", "cancel"):
        COMMANDS[plain_words(said.text)].run(turn, "")
    else:
        turn.reply(entry.NOT_A_FORECAST if said.edited else entry.NOTHING_IN_HAND)


def _offer_open_questions(turn: Turn, said: Said, refusal: Html) -> None:
    still_open = agenda.open_to(turn.db, turn.player.id, turn.now)[:_MAX_OFFERED]
    several = len({each.group.id for each in still_open}) > 1
    typed = [said.message.message_id, said.text]
    options = [
        Option(entry.open_label(each, several), _STRAY, [each.question.id, *typed])
        for each in still_open
    ]
    if options:
        turn.offer(entry.stray(refusal, any_open=True), [*options, CANCEL])
    else:
        turn.reply(entry.stray(refusal, any_open=False))


@choice(_STRAY)
def question_chosen(turn: Turn, payload: list[Any]) -> None:
    key, message_id, text = payload
    take(steps.take_up(turn, key), text)
    if record := worksheets.typed(turn.db, _sent(turn, message_id)):
        record.subject, record.slot = key, None
