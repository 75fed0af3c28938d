"""Announcing a clue, and what clues add to a question's card and to its result."""

from typing import Any

from sqlalchemy.orm import Session

from bot import calls
from bot.html import Html, lines
from bot.letters import Lane, Scene, composer
from bot.turn import Work
from bot.views import clues as views
from bot.views.phrases import in_group
from storage import clues, entries
from storage.tables.clues import Clue
from storage.tables.groups import Group
from storage.tables.play import Question


def on_card(db: Session, group: Group, question: Question) -> Html | None:
    return views.released(clues.released(db, question)) or None


def in_result(db: Session, group: Group, question: Question, *, brief: bool = False) -> Html | None:
    return views.effects(clues.effects(db, question), question.cutoff, brief=brief) or None


@composer("clue_invitation", Lane.BULK)
def _invitation(scene: Scene, merged: list[Any]) -> calls.Call | None:
    clue_id, number = merged[0]
    clue = scene.db.get_one(Clue, clue_id)
    question = scene.db.get_one(Question, clue.question_id)
    if not question.is_open(scene.now):
        return None
    group = scene.db.get_one(Group, question.group_id)
    text, buttons = views.invitation(question, group, clue, number)
    call = calls.message(lines(in_group(group), text), buttons)
    call.mentions = [question.id]
    return call


def announce(work: Work, group: Group, question: Question, clue: Clue, number: int) -> None:
    """Post the clue in the group, and invite each player who has forecast to revise."""
    work.announce(group, *views.invitation(question, group, clue, number), about=question)
    listeners = set(entries.listeners(work.db, question)) - {clue.given_by}
    work.letters += (_invitation.letter(each, [clue.id, number]) for each in sorted(listeners))
