"""Starting a question's clock when its card is known to have been delivered."""

from datetime import UTC, datetime
from typing import NamedTuple

from bot.delivery.recorder import CardDelivered
from bot.features.cards.posts import redraw_card
from bot.routing import Router, UnitOfWork
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import ButtonPressed, MessageReceived
from bot.telegram.models import Message
from bot.text.shared_buttons import MY_FORECAST
from storage.game import question_clock
from storage.messaging import outbox
from storage.tables import Group, Question

router = Router()


class Opened(NamedTuple):
    """Raised once, when a question's first card is delivered and its `closes_at` is final."""

    group: Group
    question: Question


@router.event(CardDelivered)
def card_delivered(work: UnitOfWork, card: CardDelivered) -> None:
    question = work.cache.question(card.question_id)
    if question is None:
        return
    group = work.db.get_one(Group, question.group_id)
    if question.card_due_by:
        question_clock.start(work.db, question, card.at)
        work.handle(Opened(group, question))
    if card.shows_close != question.closes_at:
        redraw_card(work, group, question)


@router.event(ButtonPressed)
def tapped(work: UnitOfWork, tap: ButtonPressed) -> None:
    _note_card(work, tap.message)


@router.event(MessageReceived)
def replied(work: UnitOfWork, received: MessageReceived) -> None:
    post = received.message.replies_to
    if post and post.sender and post.sender.id == work.me.id:
        _note_card(work, post)


def _note_card(work: UnitOfWork, post: Message) -> None:
    """A crash can lose the record of a card that was sent. A tap or a reply proves that it was."""
    if post.chat.is_private:
        return
    for action, values in map(parse_callback_data, post.button_data):
        question = work.cache.question(values[0]) if action == MY_FORECAST and values else None
        if question and question.card_due_by:
            group = work.cache.group(post.chat.id)
            if group and group.id == question.group_id:
                outbox.record_post(
                    work.db, outbox.CARD, [question.id], post.chat.id, post.message_id
                )
                # Telegram rounds its dates down.
                at = datetime.fromtimestamp(post.date + 1, UTC)
                card_delivered(work, CardDelivered(question.id, at, None))
