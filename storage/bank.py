"""Which of the bank's questions a group has yet to see."""

import random

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions import bank
from storage.tables.groups import Group
from storage.tables.play import Question


def draw_for_group(
    db: Session, group: Group, count: int, topic: str | None
) -> list[bank.BankQuestion]:
    asked = select(col(Question.bank_id)).filter_by(group_id=group.id)
    seen = {bank_id for bank_id in db.scalars(asked) if bank_id}
    return bank.draw(count, seen=seen, topic=topic, rng=random.Random())
