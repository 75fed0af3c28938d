"""Working out which forecast a private message is for. In doubt, the player is asked."""

import re
from datetime import timedelta
from typing import Any, NamedTuple

from bot.buttons import FORECAST, read_data
from bot.calls import clip
from bot.events import Said
from bot.handlers import focus, steps, unprompted, words_typed
from bot.handlers.focus import FORECASTING, Focus
from bot.handlers.numbers_typed import take
from bot.handlers.subjects import GroupQuestion, PracticeQuestion, Subject, load
from bot.html import Html, plain
from bot.routes import COMMANDS, IDLE, choice, conversation
from bot.turn import CANCEL, Option, Turn
from bot.views import entry
from bot.views import steps as view
from questions.durations import plain_words
from questions.naming import split_names
from questions.typed import has_many_numbers
from storage import agenda, conversations, mentions, worksheets
from storage.worksheets import Sent

_STRAY = "stray_numbers"
_MAX_OFFERED = 20
# For this long after its close, a question may still be the one that "#3" means.
_JUST_CLOSED = timedelta(days=1)
_ROW_OF_SIX = re.compile(r"(?:[-+$€£]?\d[\d.,]*[kKM%]?(?:[\s;/]+|$)){6}")


class Link(NamedTuple):
    """What an earlier message was about: a subject's key, and a slot if it was about just one."""

    key: int
    slot: int | None


def _choose(now: Focus, said: Said) -> Subject | None:
    """The subject of a message that names none and is linked to none. None means: ask.

    The first row that applies decides.
    """
    whole = has_many_numbers(said.text)
    spoken = now.mentioned[0] if now.mentioned else None
    table: list[tuple[bool, Subject | None]] = [
        # Words, such as "back" or "skip", are about the prompt that the player is answering.
        (not _has_digits(said.text), now.held),
        # The held question has closed, and nothing open has come up. Its refusal offers others.
        (spoken is None and now.held is not None and now.held.barred() is not None, now.held),
        # A reply that comes this far is to a message about no question, or about several.
        (whole and said.message.replies_to is not None, None),
        # Another question has come between. Only a prompt answered step by step goes on.
        (now.unclear and (whole or not now.prompted), None),
        # The bot has spoken of nothing else.
        (spoken is None, now.held),
        # It spoke of several questions, or too late for the player to have seen it.
        (len(now.mentioned) > 1 or now.crossed or now.unclear, None),
        # It broke in on a half-typed forecast.
        (now.drafting, None),
        # It broke in on a prompt, and taking the numbers would replace a forecast.
        (now.prompted and spoken is not None and spoken.saved is not None, None),
        # Otherwise the numbers answer what it said last.
        (True, spoken),
    ]
    return next(subject for applies, subject in table if applies)


def revisits(turn: Turn, said: Said) -> bool:
    """Handle a message that says what it is for: by a name, as an edit or as a reply.

    Say whether it was one. These come before any dialogue that is in progress.
    """
    if said.edited:
        record = worksheets.typed(turn.db, _sent(turn, said.message.message_id))
        if record is None:
            # Long after a message can be edited, and its record has gone, it can get a reaction.
            return turn.now.timestamp() - said.message.date > worksheets.REMEMBERED.total_seconds()
        if worksheets.is_unchanged(record, said.text):
            return True
        link = None if record.subject is None else Link(record.subject, record.slot)
    else:
        link = _replied_to(turn, said)
    numbers, text = split_names(said.text)
    talk = conversations.current(turn.db, turn.player.id)
    busy = talk is not None and talk.kind != FORECASTING and not (link or said.edited)
    if busy and not _ROW_OF_SIX.fullmatch(text):
        return False
    if numbers and not busy and not said.edited and unprompted.offer_to_ask(turn, said.text):
        _note(turn, said)
    elif numbers:
        _take_named(turn, said, link)
    elif link and said.text:
        _deliver(load(turn, link.key), said, link.slot)
    elif link or said.edited:
        _unplaced(turn, said)
    elif busy and mentions.latest(turn.db, turn.player.id):
        message_sent(turn, {})
    else:
        return False
    return True


@conversation(IDLE)
@conversation(FORECASTING)
def message_sent(turn: Turn, _state: dict[str, Any]) -> None:
    said = turn.said
    assert said
    if said.edited or not said.text:
        _unplaced(turn, said)
        return
    now = Focus.of(turn)
    subject = _choose(now, said)
    if _offers_command(turn, said, subject):
        _note(turn, said)
    elif subject and (_has_digits(said.text) or not subject.barred()):
        _deliver(subject, said, None)
    elif (now.held or now.mentioned) and _has_digits(said.text):
        _ask_which(turn, said, view.not_saved(None, entry.WHICH_QUESTION, None))
    else:
        _unplaced(turn, said)


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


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


def _replied_to(turn: Turn, said: Said) -> Link | None:
    earlier = said.message.replies_to
    if earlier is None:
        return None
    if own := worksheets.typed(turn.db, _sent(turn, earlier.message_id)):
        return None if own.subject is None else Link(own.subject, own.slot)
    buttons = [read_data(data) for data in earlier.button_data]
    keys = [numbers[0] for action, numbers in buttons if action in view.ACTIONS]
    listed = [numbers[0] for action, numbers in buttons if action == FORECAST]
    if not keys and len(listed) != 1:
        return None
    # Where every button opens a question, "Next question" stands before the message's own.
    only_opens = all(action == view.OPEN for action, _ in buttons)
    slot = next((numbers[1] for action, numbers in buttons if action == view.HINT), None)
    return Link((keys or listed)[-1 if only_opens else 0], slot)


def _take_named(turn: Turn, said: Said, link: Link | None) -> None:
    numbers, text = split_names(said.text)
    found = agenda.numbered(turn.db, turn.player.id, min(numbers)) if len(numbers) == 1 else []
    fits = [each for each in found if each.closes_at > turn.sent_at - _JUST_CLOSED] or found[:1]
    if len(fits) == 1:
        subject = GroupQuestion(turn, turn.question(fits[0].id))
        if text or subject.barred():
            _deliver(subject, said, link.slot if link and link.key == subject.key else None)
        else:
            steps.begin(subject)
            _note(turn, said, subject.key)
    else:
        reason = entry.name_unclear(numbers, len(fits))
        _ask_which(turn, said, view.not_saved(None, reason, None), {each.id for each in fits})


def _deliver(subject: Subject, said: Said, slot: int | None) -> None:
    turn, text = subject.turn, split_names(said.text).rest
    if reason := subject.barred():
        refusal = view.not_saved(subject.title, reason, subject.stands)
        focus.mark_unclear(turn, subject.key)
        if isinstance(subject, GroupQuestion) and has_many_numbers(text) and not said.edited:
            _ask_which(turn, said, refusal)
        else:
            turn.reply(refusal, [subject.onward])
    elif said.edited:
        slot = take(subject, text, slot)
        _after_edit(subject)
    else:
        steps.turn_to(subject)
        if not words_typed.obey(subject, text):
            slot = take(subject, text, slot)
    _note(turn, said, subject.key, slot)


def _after_edit(edited: Subject) -> None:
    """An edit that needs nothing more leaves the player with what they were doing."""
    turn = edited.turn
    talk = conversations.current(turn.db, turn.player.id)
    if talk and edited.worksheet() is None:
        if talk.kind != FORECASTING:
            focus.mark_unclear(turn)
            return
        now = Focus.of(turn)
        if now.held and now.held.key != edited.key and now.prompted:
            steps.begin(now.held)
            return
    focus.hold(edited)


def _unplaced(turn: Turn, said: Said) -> None:
    if has_many_numbers(said.text):
        reason = focus.why_out_of_reach(turn) or entry.WHICH_QUESTION
        _ask_which(turn, said, view.not_saved(None, reason, None))
        return
    _note(turn, said)
    if not said.text:
        turn.reply(entry.TEXT_ONLY)
    elif not said.edited and plain_words(said.text) in ("help", "cancel"):
        COMMANDS[plain_words(said.text)].run(turn, "")
    else:
        turn.reply(entry.NOT_A_FORECAST if said.edited else entry.NOTHING_IN_HAND)


def _ask_which(turn: Turn, said: Said, refusal: Html, among: set[int] | None = None) -> None:
    """Offer the questions `among`, or with none every open one and the practice in hand."""
    _note(turn, said)
    still_open = agenda.open_to(turn.db, turn.player.id, turn.now)
    several = bool(among) or len({each.group.id for each in still_open}) > 1
    offered = [each for each in still_open if not among or each.question.id in among]
    labels = {each.question.id: entry.open_label(each, several) for each in offered[:_MAX_OFFERED]}
    own = focus.in_hand(turn)
    if isinstance(own, PracticeQuestion) and not among and not own.barred():
        labels[own.key] = clip(" ".join(plain(own.title).split()), entry.LABEL_LENGTH)
    typed = [said.message.message_id, split_names(said.text).rest]
    options = [Option(label, _STRAY, [key, *typed]) for key, label in labels.items()]
    # Until the player chooses, whatever they send next is as unclear as this was.
    focus.mark_unclear(turn)
    if options:
        turn.offer(entry.stray(refusal, any_open=True), [*options, CANCEL])
    else:
        turn.reply(entry.stray(refusal, any_open=False))


@choice(_STRAY)
def question_chosen(turn: Turn, payload: list[Any]) -> None:
    key, message_id, text = payload
    subject, slot = steps.take_up(turn, key), None
    if text:
        slot = take(subject, text)
    else:
        steps.begin(subject)
    if record := worksheets.typed(turn.db, _sent(turn, message_id)):
        record.subject, record.slot = key, slot
