"""Forecasts given in the group, as replies to a card."""

from bot import calls
from bot.buttons import MY_FORECAST, read_data
from bot.events import Said
from bot.handlers.entry import save
from bot.handlers.numbers_typed import mend_privately
from bot.handlers.subjects import GroupQuestion
from bot.letters import Lane, finished
from bot.posts.cards import CARD
from bot.posts.notices import notify
from bot.turn import Turn, Work
from bot.views import entry
from questions.breaks import AmbiguousForecast, BadForecast, NotAForecast, read_breaks, slipped_zero
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring.scale import REACH, position
from storage import forecasts, outbox, worksheets
from storage.tables.groups import Group
from storage.tables.play import Question

_SAVED = "👍"


def named_by_card(said: Said) -> list[int]:
    """The question's id, if the message replies to a card that still has its buttons."""
    card = said.message.replies_to
    buttons = map(read_data, card.button_data if card else ())
    return next((numbers for action, numbers in buttons if action == MY_FORECAST), [])


def _question_replied_to(work: Work, group: Group, said: Said) -> Question | None:
    """A crash can post a card twice, so its own buttons come before our record of it."""
    card = said.message.replies_to
    if card is None:
        return None
    ids = named_by_card(said) or outbox.questions_shown(
        work.db, CARD, said.chat.id, card.message_id
    )
    question = work.roll.question(ids[0]) if ids else None
    return question if question and question.group_id == group.id else None


def reply_to_bot(turn: Turn, said: Said) -> None:
    question = _question_replied_to(turn, turn.group, said)
    if question is None or (said.edited and not _note_text(turn, said)):
        return
    message_id, before = said.message.message_id, None
    if said.edited:
        before = forecasts.typed_in(turn.db, turn.player.id, turn.chat_id, message_id)
    try:
        breaks = read_breaks(said.text, turn.group.notation(question.unit), question.terms)
        if before and before.breaks == breaks:
            return
        save(turn, question, breaks)
    except NotAForecast:
        if before and forecasts.standing(turn.db, question, turn.player.id):
            notify(turn, turn.group, turn.topic_id, turn.player.id, entry.still_stands(question))
    except Refusal as refusal:
        _note_text(turn, said)
        _refuse(turn, question, refusal)
    else:
        turn.send(finished(turn.chat_id, calls.reaction(message_id, _SAVED), Lane.GESTURE))
        # Those who get a receipt are warned there.
        if not turn.player.listens and _has_costly_slip(question, breaks):
            notify(turn, turn.group, turn.topic_id, turn.player.id, entry.check_zeros(question))


def _has_costly_slip(question: Question, breaks: Breaks) -> bool:
    """Only a number far outside the range is worth a notice that the whole group sees."""
    slot = slipped_zero(breaks, question.terms)
    return slot is not None and not REACH[0] <= position(breaks[slot], question.terms) <= REACH[1]


def _note_text(turn: Turn, said: Said) -> bool:
    """Whether the text is new. Only edits and slips are noted: a good reply costs no query."""
    message = worksheets.Sent(turn.player.id, turn.chat_id, said.message.message_id)
    if said.edited and worksheets.is_unchanged(worksheets.typed(turn.db, message), said.text):
        return False
    worksheets.note_typed(turn.db, message, said.text)
    return True


def _refuse(turn: Turn, question: Question, refusal: Refusal) -> None:
    subject, player = GroupQuestion(turn, question), turn.player
    if barred := subject.barred():
        refusal = Refusal(barred)
    reason = refusal.public if isinstance(refusal, BadForecast) else str(refusal)
    if isinstance(refusal, AmbiguousForecast):
        reason += f" {entry.HOW_TO_SETTLE_PRIVATELY if player.listens else entry.HOW_TO_SETTLE}"
    notice = entry.public_notice(question, reason, subject.saved is not None)
    notify(turn, turn.group, turn.topic_id, player.id, notice)
    if player.listens:
        turn.tell(player.id, *mend_privately(subject, refusal))


def masked(work: Work, group: Group, said: Said) -> None:
    """Whoever writes anonymously or as a channel cannot be a player."""
    question = _question_replied_to(work, group, said)
    if question is None:
        return
    try:
        read_breaks(said.text, group.notation(question.unit), question.terms)
    except NotAForecast:
        return
    except Refusal:
        pass
    notice = "that did not count, as I can't tell who you are. Use the card's Forecast button."
    notify(work, group, said.message.topic_id, None, notice)
