"""The private receipt for a saved forecast."""

from typing import Any

from bot import calls
from bot.letters import Lane, Scene, composer, finished
from bot.turn import Turn
from bot.views import entry
from questions.question import Breaks
from storage import agenda, forecasts, practice
from storage.tables.play import Question


@composer("receipt", Lane.REPLY)
def _receipt(scene: Scene, merged: list[Any]) -> calls.Call:
    question_id, breaks, exposed, update_id = merged[0]
    db, player_id = scene.db, scene.chat_id
    stakes = agenda.stakes(db, question_id, player_id)
    # Whoever replied in the group has the other cards in front of them.
    others = [] if exposed else agenda.open_to(db, player_id, scene.now)
    left = [each for each in others if not each.answered]
    practised = practice.has_practised(db, stakes.question, player_id)
    earlier = forecasts.replaced(db, question_id, player_id, update_id)
    replaced = earlier.breaks if earlier and earlier.breaks != tuple(breaks) else None
    call = calls.message(
        *entry.receipt(stakes, player_id, tuple(breaks), left, practised, replaced, update_id)
    )
    if exposed:
        call.mentions = [question_id]
    if exposed and stakes.group.bot_can_delete:
        chat_id, message_id = exposed
        call.then = [finished(chat_id, calls.deletion(message_id), Lane.GESTURE)]
    return call


def send_receipt(turn: Turn, question: Question, breaks: Breaks) -> None:
    """A forecast typed in the group is removed from it only once this has been delivered."""
    exposed = None if turn.private else [turn.chat_id, turn.act.message.message_id]
    lane = Lane.REPLY if turn.private else Lane.BULK
    args = [question.id, breaks, exposed, turn.stamp.update_id]
    turn.send(_receipt.letter(turn.player.id, args, lane=lane))
