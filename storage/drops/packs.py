"""Importing a pack into the queue: all of it or none, and nothing twice."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.files.packs import PackRow
from questions.queued import QueuedQuestion
from questions.refusal import Refusal
from storage.drops import queue, schedules
from storage.messaging import deadlines
from storage.tables import Group, Queued, QueueStatus, Upload

READ_PACK = "read_pack"
MAX_UPLOADS = 10
PREVIEW_LASTS = timedelta(days=1)


@dataclass
class PackDiff:
    """What importing would do. `corrected` pairs a row with its earlier version."""

    new: list[PackRow] = field(default_factory=list)
    corrected: list[tuple[PackRow, Queued]] = field(default_factory=list)
    repeated: list[PackRow] = field(default_factory=list)
    # The ids of set-aside questions that `new` brings again.
    revived: list[int] = field(default_factory=list)
    file_keys: set[str | None] = field(default_factory=set)
    # Those of `new` whose own dates pass before a drop gets to them.
    too_late: list[PackRow] = field(default_factory=list)


def receive(db: Session, upload: Upload) -> None:
    """Have the pack read. The player's oldest previews make way for it."""
    db.execute(delete(Upload).where(col(Upload.sent_at) < upload.sent_at - PREVIEW_LASTS))
    query = select(col(Upload.id), col(Upload.rows).is_(None)).filter_by(player_id=upload.player_id)
    oldest = query.order_by(col(Upload.id).desc()).offset(MAX_UPLOADS - 1)
    for old_id, unread in db.execute(oldest).all():
        if unread:
            raise Refusal(
                "I read {n} packs at a time. Send that one again in a moment.", n=MAX_UPLOADS
            )
        db.execute(delete(Upload).filter_by(id=old_id))
    db.add(upload)
    db.flush()
    deadlines.schedule(db, READ_PACK, upload.id, upload.group_id, upload.sent_at)


def previewed(db: Session, upload_id: int, player_id: int, now: datetime) -> Upload:
    upload = db.get(Upload, upload_id)
    mine = upload and upload.player_id == player_id and upload.rows is not None
    if not (upload and mine and now - upload.sent_at <= PREVIEW_LASTS):
        raise Refusal("That preview has been used, or has expired. Send the pack again.")
    return upload


def compare_with_queue(db: Session, group: Group, player_id: int, rows: list[PackRow]) -> PackDiff:
    diff = PackDiff()
    query = select(Queued).filter_by(group_id=group.id).where(col(Queued.key).is_not(None))
    known = {key: each for each in db.scalars(query) for key in (each.key, each.file_key)}
    diff.file_keys = {each.file_key for each in known.values()}
    for row in rows:
        old = known.get(row.file_key) or known.get(row.key)
        if old is None or old.status == QueueStatus.SET_ASIDE:
            diff.new.append(row)
            diff.revived += [old.id] if old else []
        elif old.asked_by == player_id and _corrected(old, row) != old.question:
            diff.corrected.append((row, old))
        else:
            diff.repeated.append(row)
    diff.too_late = _too_late(db, group, diff.new)
    return diff


def _too_late(db: Session, group: Group, rows: list[PackRow]) -> list[PackRow]:
    turns = schedules.queue_turns(db, group)
    if not (turn := next(turns, None)):
        return []
    ahead = [(each.question, None) for each in queue.in_line(db, group)]
    new = [(row.waiting, row) for row in rows if not row.waiting.draft.opens]
    late = []
    for question, row in [*ahead, *new]:
        opens, closes = turn
        if question.opened(opens, closes - opens, opens):
            turn = next(turns)
        elif row:
            late.append(row)
    return late


def import_pack(db: Session, group: Group, upload: Upload) -> PackDiff:
    diff = compare_with_queue(db, group, upload.player_id, upload.rows or [])
    for row, old in diff.corrected:
        old.content, old.key, old.file_key = _corrected(old, row), row.key, row.file_key
    queue.remove(db, group, diff.revived)
    added = [(row.waiting, {"key": row.key, "file_key": row.file_key}) for row in diff.new]
    queue.add(db, group, upload.player_id, added)
    db.delete(upload)
    return diff


def _corrected(old: Queued, row: PackRow) -> QueuedQuestion:
    """A correction changes all but the times."""
    was, new = old.question.draft, row.waiting.draft
    draft = replace(
        new, opens=was.opens, closes=was.closes, resolves=was.resolves, open_for=was.open_for
    )
    return replace(old.question, draft=draft)
