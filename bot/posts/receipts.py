"""The private receipt for a saved forecast."""

from typing import Any

from bot import calls
from bot.letters import Lane, Scene, composer, finished
from bot.turn import Turn
from bot.views import entry
from questions.question import Breaks
from questions.scoring import Rule
from storage import seasons
from storage.tables.groups import Group
from storage.tables.play import Question


@composer("receipt", Lane.REPLY)
def _receipt(scene: Scene, merged: list[Any]) -> calls.Call:
    question_id, breaks, exposed = merged[0]
    question = scene.db.get_one(Question, question_id)
    group = scene.db.get_one(Group, question.group_id)
    rule = Rule(seasons.of(scene.db, question).rule)
    call = calls.message(*entry.receipt(question, group, rule, tuple(breaks)))
    if exposed and group.bot_can_delete:
        chat_id, message_id = exposed
        call.then = [finished(chat_id, calls.deletion(message_id), Lane.GESTURE)]
    return call


def send_receipt(turn: Turn, question: Question, breaks: Breaks) -> None:
    """A forecast typed in the group is removed from it only once this has been delivered."""
    exposed = None if turn.private else [turn.chat_id, turn.act.message.message_id]
    lane = Lane.REPLY if turn.private else Lane.BULK
    turn.send(_receipt.letter(turn.player.id, [question.id, breaks, exposed], lane=lane))
