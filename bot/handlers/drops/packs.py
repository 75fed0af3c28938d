"""Packs: a file or pasted lines, then a preview, then one tap that imports them all."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session
from telegram.error import TelegramError

from bot.buttons import MAX_GROUP_BUTTONS
from bot.dispatch import DOCUMENT, eligible_groups
from bot.html import Html, html, lines
from bot.routes import Outside, button, choice, conversation, errand, giving_up
from bot.turn import CANCEL, Access, Option, Turn, Work
from bot.views import queue as views
from bot.views.phrases import in_group, moment
from bot.views.plurals import counted
from questions.refusal import Refusal
from questions.tables.packs import LIMITS, Pack, read_pack, read_pasted
from questions.tables.sheets import RowError
from questions.waiting import Row, file_key, rows_of
from storage import conversations, drops, packs, queue
from storage.tables.drops import Upload
from storage.tables.groups import Group

_ADDING = "pack"
_UNREADABLE = "Sorry, I could not read that. Please send it again, as CSV if it was a workbook."

log = logging.getLogger(__name__)


def next_drop(turn: Turn) -> Html | None:
    times = [drop.next_at for drop in drops.from_queue(turn.db, turn.group) if drop.next_at]
    return moment(min(times), turn.group) if times else None


def invite(turn: Turn) -> None:
    conversations.begin(turn.db, turn.player.id, _ADDING, {"group": turn.group.id})
    turn.report(views.HOW_TO_ADD)


def receive(turn: Turn, *, text: str = "", file_id: str | None = None) -> None:
    upload = Upload(
        group_id=turn.group.id,
        player_id=turn.player.id,
        sent_at=turn.now,
        file_id=file_id,
        text=text,
    )
    packs.receive(turn.db, upload)


@conversation(_ADDING)
def lines_pasted(turn: Turn, state: dict[str, Any]) -> None:
    assert turn.said
    turn.enter(state["group"], Access.ORGANISER)
    receive(turn, text=turn.said.text)


@conversation(DOCUMENT)
def file_sent(turn: Turn, _state: dict[str, Any]) -> None:
    document = turn.act.message.document
    assert document and turn.said
    if turn.said.edited:
        return
    group_ids = {group.id: group.title for group in eligible_groups(turn, Access.ORGANISER)}
    LIMITS.check_size(document.file_size)
    talk = conversations.current(turn.db, turn.player.id)
    if talk and talk.kind == _ADDING and talk.state["group"] in group_ids:
        group_chosen(turn, [talk.state["group"], document.file_id])
    elif len(group_ids) == 1:
        group_chosen(turn, [*group_ids, document.file_id])
    else:
        options = [
            Option(title, "pack_group", [group_id, document.file_id])
            for group_id, title in group_ids.items()
        ]
        turn.offer(html("Which group is this pack for?"), [*options[:MAX_GROUP_BUTTONS], CANCEL])


@choice("pack_group")
def group_chosen(turn: Turn, payload: list[Any]) -> None:
    group_id, file_id = payload
    turn.enter(group_id, Access.ORGANISER)
    receive(turn, file_id=file_id)


@errand(packs.READ_PACK)
async def read_upload(outside: Outside, upload_id: int) -> Callable[[Work], None]:
    def load(db: Session) -> tuple[Upload, Group] | None:
        upload = db.get(Upload, upload_id)
        return (upload, db.get_one(Group, upload.group_id)) if upload else None

    if (loaded := await outside.database.read(load)) is None:
        return lambda _work: None
    try:
        return await _read(outside, *loaded)
    except Refusal as refusal:
        why = str(refusal)
    except Exception:
        # Left to the scheduler, it would fail every few minutes, and its sender never hear.
        log.exception("Could not read a pack")
        why = _UNREADABLE
    return lambda work: _show(work, upload_id, Pack(errors=[RowError(0, why)]), [], "")


@giving_up(packs.READ_PACK)
def _give_up(work: Work, upload_id: int) -> None:
    _show(work, upload_id, Pack(errors=[RowError(0, _UNREADABLE)]), [], "")


async def _read(outside: Outside, upload: Upload, group: Group) -> Callable[[Work], None]:
    now = outside.clock.now().replace(microsecond=0)
    data = await _download(outside, upload.file_id) if upload.file_id else upload.text.encode()

    def read(at: datetime) -> Pack:
        if upload.file_id:
            return read_pack(data, now=at, zone=group.zone, decimal=group.decimal)
        return read_pasted(upload.text, now=at, zone=group.zone, decimal=group.decimal)

    # The same lines pasted next week, with "closes fri", are meant as new questions.
    digest = hashlib.sha256(data if upload.file_id else data + str(now.date()).encode()).hexdigest()
    pack, rows = await asyncio.to_thread(rows_of, read, digest, now)
    return lambda work: _show(work, upload.id, pack, rows, digest)


async def _download(outside: Outside, file_id: str) -> bytes:
    try:
        file = await outside.api.bot.get_file(file_id)
        LIMITS.check_size(file.file_size or 0)
        return bytes(await file.download_as_bytearray())
    except TelegramError:
        raise Refusal("I could not fetch that file from Telegram. Please send it again.") from None


def _show(work: Work, upload_id: int, pack: Pack, rows: list[Row], digest: str) -> None:
    if (upload := work.db.get(Upload, upload_id)) is None:
        return
    group = work.db.get_one(Group, upload.group_id)
    sorting = packs.sort_out(work.db, group, upload.player_id, rows)
    # A row that came in with this very file may have dates that have passed since.
    errors = [each for each in pack.errors if file_key(digest, each.line) not in sorting.file_keys]
    try:
        queue.check_room(work.db, group, len(sorting.new) - len(sorting.revived))
    except Refusal as refusal:
        errors = errors or [RowError(0, str(refusal))]
    text, buttons = views.preview(group, upload.id, sorting, 0, pack.notes)
    if errors:
        text, buttons = views.faults(errors), []
    work.tell(upload.player_id, lines(in_group(group), text), buttons)
    if buttons:
        upload.rows, upload.text = packs.ROWS.dump_python(rows, mode="json"), ""
    else:
        work.db.delete(upload)


def _previewed(turn: Turn, upload_id: int) -> Upload:
    require_private(turn)
    upload = packs.previewed(turn.db, upload_id, turn.player.id, turn.now)
    turn.enter(upload.group_id, Access.ORGANISER)
    return upload


def require_private(turn: Turn) -> None:
    if not turn.private:
        raise Refusal("The queue is shown only in private. Send me /queue there.")


def _stop_adding(turn: Turn) -> None:
    talk = conversations.current(turn.db, turn.player.id)
    if talk and talk.kind == _ADDING:
        conversations.end(turn.db, turn.player.id)


@button(views.ADD, checks_rights=True)
def add_tapped(turn: Turn, group_id: int) -> None:
    require_private(turn)
    turn.enter(group_id, Access.ORGANISER)
    invite(turn)


@button(views.PREVIEW)
def turn_page(turn: Turn, upload_id: int, page: int) -> None:
    rows = packs.ROWS.validate_python(_previewed(turn, upload_id).rows)
    sorting = packs.sort_out(turn.db, turn.group, turn.player.id, rows)
    text, buttons = views.preview(turn.group, upload_id, sorting, page)
    turn.redraw(turn.headed(text), buttons)


@button(views.IMPORT, checks_rights=True)
def import_tapped(turn: Turn, upload_id: int) -> None:
    upload = _previewed(turn, upload_id)
    sorting = packs.bring_in(turn.db, turn.group, upload)
    _stop_adding(turn)
    corrected = f", and corrected {len(sorting.corrected)}" if sorting.corrected else ""
    turn.log(f"queued {counted(len(sorting.new), 'question')}{corrected}")
    text, buttons = views.imported(turn.group, sorting, next_drop(turn))
    turn.redraw(turn.headed(text), buttons)


@button(views.DISCARD)
def discard(turn: Turn, upload_id: int) -> None:
    turn.db.delete(_previewed(turn, upload_id))
    _stop_adding(turn)
    turn.redraw(turn.headed(html("Cancelled. Nothing was imported.")))
