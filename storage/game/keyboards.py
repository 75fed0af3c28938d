"""The reply keyboard that each player has up, and the prompt that it came with."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete
from sqlalchemy.orm import Session

from storage.game import draft_forecasts
from storage.game.draft_forecasts import Link, Sent
from storage.tables import Keyboard, TargetKey, TargetKind


def record(
    db: Session, player_id: int, message_id: int, target: Sequence[int], now: datetime
) -> None:
    """Note a delivered prompt. No inline button names its target, so link it for replies."""
    key = TargetKey(target[0], TargetKind(target[1]))
    about = {"target_id": key.id, "target_kind": int(key.kind)}
    db.merge(Keyboard(player_id=player_id, message_id=message_id, sent_at=now, **about))
    prompt = Sent(player_id, player_id, message_id)
    draft_forecasts.record(db, prompt, "", Link(key), now + draft_forecasts.REMEMBERED)


def target_of(db: Session, player_id: int) -> TargetKey | None:
    row = db.get(Keyboard, player_id)
    return TargetKey(row.target_id, TargetKind(row.target_kind)) if row else None


def take(
    db: Session, key: TargetKey | None, player_id: int | None
) -> list[tuple[int, int, datetime]]:
    """Forget the keyboards that fit what is given. Returns each one's player, prompt and date."""
    which = {"target_id": key.id, "target_kind": int(key.kind)} if key else {}
    which |= {"player_id": player_id} if player_id else {}
    gone = db.scalars(delete(Keyboard).filter_by(**which).returning(Keyboard))
    return [(each.player_id, each.message_id, each.sent_at) for each in gone]
