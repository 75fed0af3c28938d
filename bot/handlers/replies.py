"""Forecasts given in the group, as replies to a card or to another post of the bot's."""

import re

from bot import calls
from bot.buttons import FORECAST, MY_FORECAST, MY_RESULT, read_data
from bot.events import Said
from bot.handlers.entry import save
from bot.handlers.numbers_typed import mend_privately
from bot.handlers.subjects import GroupQuestion
from bot.letters import Lane, finished
from bot.posts.cards import CARD
from bot.posts.notices import WARNING, notify
from bot.turn import Turn, Work
from bot.views import entry
from bot.wire import Message
from questions.breaks import (
    AmbiguousForecast,
    AmongWords,
    BadForecast,
    NotAForecast,
    read_breaks,
    slipped_zero,
)
from questions.naming import split_names
from questions.question import Breaks, Terms
from questions.refusal import Refusal
from questions.scoring.scale import REACH, position
from storage import forecasts, lifecycle, outbox, worksheets
from storage.tables.groups import Group
from storage.tables.play import Question

_SAVED = "👍"
_HEADING = re.compile(r"#([0-9]{1,9}) ")
_MAX_HEADINGS = 20
_WITH_UNITS = re.compile(r"\d ?([^\d\s,;]{1,20})(?:[\s,;]{1,3}[-\d.,]{1,20} ?\1){5}")
# How far our clock, which dates a question, may be ahead of Telegram's, which dates a post.
_CLOCK_SKEW = 60


def named_by_card(said: Said) -> list[int]:
    """The question's id, if the message replies to a card that still has its buttons."""
    card = said.message.replies_to
    buttons = map(read_data, card.button_data if card else ())
    return next((numbers for action, numbers in buttons if action == MY_FORECAST), [])


def _question_meant(work: Work, group: Group, said: Said, numbers: set[int]) -> Question:
    """The one that the message names, or else the one in the post that it replies to."""
    post = said.message.replies_to
    assert post
    if len(numbers) > 1:
        raise Refusal(entry.NAME_THE_QUESTION)
    # A crash can post a card twice, so its own buttons come before our record of it.
    ids = set(named_by_card(said)) or _ids_in(work, post)
    shown = work.roll.question(min(ids)) if len(ids) == 1 else None
    if len(ids) == 1 and not (shown and shown.group_id == group.id):
        # Its number may have passed to a new question, so even a name cannot be trusted.
        raise Refusal(entry.QUESTION_LOST)
    if numbers and not (shown and shown.number in numbers):
        try:
            return lifecycle.numbered(work.db, group, min(numbers))
        except Refusal:
            raise Refusal(entry.no_such_question(min(numbers))) from None
    question = shown if ids else _written_in(work, group, post, said)
    if question is None:
        raise Refusal(entry.NAME_THE_QUESTION)
    return question


def _ids_in(work: Work, post: Message) -> set[int]:
    buttons = map(read_data, post.button_data)
    ids = {numbers[0] for action, numbers in buttons if action in (FORECAST, MY_RESULT)}
    return ids or set(outbox.questions_shown(work.db, CARD, post.chat.id, post.message_id))


def _written_in(work: Work, group: Group, post: Message, said: Said) -> Question | None:
    """The one question in the text of a post that has no buttons, if there is just one."""
    text, is_notice = post.text, post.text.startswith(WARNING)
    if is_notice:
        # Each line is "Bo, Cy: what happened", and a player's own lines come before the others.
        player = work.roll.player(said.sender.id)
        lines = [line.removeprefix(WARNING).partition(": ") for line in text.splitlines()]
        own = [line for line in lines if player and player.shown in line[0].split(", ")]
        text = "\n".join(news for _, _, news in own or lines)
    found = []
    for digits in sorted(set(_HEADING.findall(text)))[:_MAX_HEADINGS]:
        try:
            question = lifecycle.numbered(work.db, group, int(digits))
        except Refusal:
            continue
        # Elsewhere "#1" may be part of a nickname, so the question's first word must follow.
        is_heading = is_notice or f"#{digits} {question.text.split()[0][:20]}" in text
        if is_heading and question.asked_at.timestamp() <= post.date + _CLOCK_SKEW:
            found.append(question)
    return found[0] if len(found) == 1 else None


def reply_to_bot(turn: Turn, said: Said) -> None:
    message_id, (numbers, text) = said.message.message_id, split_names(said.text)
    before, was_noted = None, False
    if said.edited:
        record = worksheets.typed(turn.db, _sent(turn, said))
        if worksheets.is_unchanged(record, said.text):
            return
        _note_text(turn, said)
        before = forecasts.typed_in(turn.db, turn.player.id, turn.chat_id, message_id)
        was_noted = record is not None
    try:
        question = _question_meant(turn, turn.group, said, numbers)
    except Refusal as refusal:
        if before or _is_attempt(text, turn.group, None):
            _note_text(turn, said)
            notify(turn, turn.group, turn.topic_id, turn.player.id, str(refusal))
        if before:
            _react(turn, None)
        return
    try:
        breaks = read_breaks(text, turn.group.notation(question.unit), question.terms)
        if before and (before.question_id, before.breaks) == (question.id, breaks):
            # An earlier edit may have been refused, and lost the mark.
            if was_noted:
                _react(turn, _SAVED)
            return
        save(turn, question, breaks)
    except NotAForecast:
        if before and forecasts.standing(turn.db, question, turn.player.id):
            notify(turn, turn.group, turn.topic_id, turn.player.id, entry.still_stands(question))
    except Refusal as refusal:
        _note_text(turn, said)
        _refuse(turn, question, refusal)
    else:
        _react(turn, _SAVED)
        # Those who get a receipt are warned there.
        if not turn.player.listens and _has_costly_slip(question, breaks):
            notify(turn, turn.group, turn.topic_id, turn.player.id, entry.check_zeros(question))
        return
    if before:
        _react(turn, None)


def _react(turn: Turn, emoji: str | None) -> None:
    call = calls.reaction(turn.act.message.message_id, emoji)
    turn.send(finished(turn.chat_id, call, Lane.GESTURE))


def _is_attempt(text: str, group: Group, question: Question | None) -> bool:
    """Whether the text is a forecast, good or bad, and not chat."""
    unit, terms = (question.unit, question.terms) if question else ("", Terms(0, 1))
    try:
        read_breaks(text, group.notation(unit), terms)
    except NotAForecast:
        # With the question unknown, a unit after each number reads as so many words.
        return question is None and _WITH_UNITS.search(text) is not None
    except Refusal:
        pass
    return True


def _has_costly_slip(question: Question, breaks: Breaks) -> bool:
    """Only a number far outside the range is worth a notice that the whole group sees."""
    slot = slipped_zero(breaks, question.terms)
    return slot is not None and not REACH[0] <= position(breaks[slot], question.terms) <= REACH[1]


def _sent(turn: Turn, said: Said) -> worksheets.Sent:
    return worksheets.Sent(turn.player.id, turn.chat_id, said.message.message_id)


def _note_text(turn: Turn, said: Said) -> None:
    """Only edits and slips are noted: a good reply costs no query."""
    worksheets.note_typed(turn.db, _sent(turn, said), said.text)


def _refuse(turn: Turn, question: Question, refusal: Refusal) -> None:
    subject, player = GroupQuestion(turn, question), turn.player
    if barred := subject.barred():
        refusal = Refusal(barred)
    reason = refusal.public if isinstance(refusal, BadForecast) else str(refusal)
    if isinstance(refusal, AmongWords):
        reason += f" {entry.CONFIRM_PRIVATELY if player.listens else entry.SEND_NUMBERS_ALONE}"
    elif isinstance(refusal, AmbiguousForecast):
        reason += f" {entry.HOW_TO_SETTLE_PRIVATELY if player.listens else entry.HOW_TO_SETTLE}"
    notice = entry.public_notice(question, reason, subject.saved is not None)
    notify(turn, turn.group, turn.topic_id, player.id, notice)
    if player.listens:
        turn.tell(player.id, *mend_privately(subject, refusal), about=[question])


def masked(work: Work, group: Group, said: Said) -> None:
    """Whoever writes anonymously or as a channel cannot be a player."""
    numbers, text = split_names(said.text)
    try:
        question = _question_meant(work, group, said, numbers)
    except Refusal:
        question = None
    if not _is_attempt(text, group, question):
        return
    notice = "that did not count, as I can't tell who you are. Use the card's Forecast button."
    notify(work, group, said.message.topic_id, None, notice)
