"""Packs: a file or pasted lines, then a preview, then one tap that imports them all."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session
from telegram.error import TelegramError

from bot.features.queue import views
from bot.routing import CANCEL, Access, Context, Incoming, Option, Router, Services, UnitOfWork
from bot.routing.commands import eligible_groups
from bot.telegram.buttons import MAX_GROUP_BUTTONS
from bot.telegram.html import Html, html, lines
from bot.text.phrases import in_group, moment
from bot.text.plurals import counted
from questions.files.pack_rows import PackRow, file_key, rows_of
from questions.files.packs import LIMITS, Pack, read_pack, read_pasted
from questions.files.sheets import RowError
from questions.i18n import _
from questions.refusal import Refusal
from storage.drops import packs, queue, schedules
from storage.messaging import conversations
from storage.tables import Group, Upload

router = Router()

_ADDING = "pack"
_UNREADABLE = _("Sorry, I could not read that. Please send it again, as CSV if it was a workbook.")

log = logging.getLogger(__name__)


def next_drop(ctx: Context) -> Html | None:
    times = [drop.next_at for drop in schedules.from_queue(ctx.db, ctx.group) if drop.next_at]
    return moment(min(times), ctx.group) if times else None


def invite(ctx: Context) -> None:
    conversations.begin(ctx.db, ctx.player.id, _ADDING, {"group": ctx.group.id})
    ctx.reply_about_group(views.HOW_TO_ADD)


def receive(ctx: Context, *, text: str = "", file_id: str | None = None) -> None:
    upload = Upload(
        group_id=ctx.group.id,
        player_id=ctx.player.id,
        sent_at=ctx.now,
        file_id=file_id,
        text=text,
    )
    packs.receive(ctx.db, upload)


@router.conversation(_ADDING)
def lines_pasted(ctx: Context, state: dict[str, Any]) -> None:
    assert ctx.received
    ctx.authorise(state["group"], Access.ORGANISER)
    receive(ctx, text=ctx.received.text)


@router.message(Incoming.FILE)
def file_sent(ctx: Context, _state: dict[str, Any]) -> None:
    document = ctx.event.message.document
    assert document and ctx.received
    if ctx.received.edited:
        return
    group_ids = {group.id: group.title for group in eligible_groups(ctx, Access.ORGANISER)}
    LIMITS.check_size(document.file_size)
    talk = conversations.current(ctx.db, ctx.player.id)
    if talk and talk.kind == _ADDING and talk.state["group"] in group_ids:
        group_chosen(ctx, [talk.state["group"], document.file_id])
    elif len(group_ids) == 1:
        group_chosen(ctx, [*group_ids, document.file_id])
    else:
        options = [
            Option(title, "pack_group", [group_id, document.file_id])
            for group_id, title in group_ids.items()
        ]
        ctx.offer(html("Which group is this pack for?"), [*options[:MAX_GROUP_BUTTONS], CANCEL])


@router.choice("pack_group")
def group_chosen(ctx: Context, payload: list[Any]) -> None:
    group_id, file_id = payload
    ctx.authorise(group_id, Access.ORGANISER)
    receive(ctx, file_id=file_id)


@router.network_job(packs.READ_PACK)
async def read_upload(services: Services, upload_id: int) -> Callable[[UnitOfWork], None]:
    def load(db: Session) -> tuple[Upload, Group] | None:
        upload = db.get(Upload, upload_id)
        return (upload, db.get_one(Group, upload.group_id)) if upload else None

    if (loaded := await services.database.read(load)) is None:
        return lambda _work: None
    try:
        return await _read(services, *loaded)
    except Refusal as refusal:
        why = refusal.reason
    except Exception:
        # Left to the scheduler, it would fail every few minutes, and its sender never hear.
        log.exception("Could not read a pack")
        why = _UNREADABLE
    return lambda work: _show(work, upload_id, Pack(errors=[RowError(0, why)]), [], "")


@router.on_giving_up(packs.READ_PACK)
def _give_up(work: UnitOfWork, upload_id: int) -> None:
    _show(work, upload_id, Pack(errors=[RowError(0, _UNREADABLE)]), [], "")


async def _read(services: Services, upload: Upload, group: Group) -> Callable[[UnitOfWork], None]:
    now = services.clock.now().replace(microsecond=0)
    data = await _download(services, upload.file_id) if upload.file_id else upload.text.encode()

    def read(at: datetime) -> Pack:
        if upload.file_id:
            return read_pack(data, now=at, zone=group.zone, decimal=group.decimal)
        return read_pasted(upload.text, now=at, zone=group.zone, decimal=group.decimal)

    # The same lines pasted next week, with "closes fri", are meant as new questions.
    digest = hashlib.sha256(data if upload.file_id else data + str(now.date()).encode()).hexdigest()
    pack, rows = await asyncio.to_thread(rows_of, read, digest, now)
    return lambda work: _show(work, upload.id, pack, rows, digest)


async def _download(services: Services, file_id: str) -> bytes:
    try:
        file = await services.api.bot.get_file(file_id)
        LIMITS.check_size(file.file_size or 0)
        return bytes(await file.download_as_bytearray())
    except TelegramError:
        raise Refusal("I could not fetch that file from Telegram. Please send it again.") from None


def _show(work: UnitOfWork, upload_id: int, pack: Pack, rows: list[PackRow], digest: str) -> None:
    if (upload := work.db.get(Upload, upload_id)) is None:
        return
    group = work.db.get_one(Group, upload.group_id)
    sorting = packs.sort_out(work.db, group, upload.player_id, rows)
    # A row that came in with this very file may have dates that have passed since.
    errors = [each for each in pack.errors if file_key(digest, each.line) not in sorting.file_keys]
    try:
        queue.check_room(work.db, group, len(sorting.new) - len(sorting.revived))
    except Refusal as refusal:
        errors = errors or [RowError(0, refusal.reason)]
    text, buttons = views.preview(group, upload.id, sorting, 0, pack.notes)
    if errors:
        text, buttons = views.faults(errors), []
    work.send_dm(upload.player_id, lines(in_group(group), text), buttons)
    if buttons:
        upload.rows, upload.text = packs.ROWS.dump_python(rows, mode="json"), ""
    else:
        work.db.delete(upload)


def _previewed(ctx: Context, upload_id: int) -> Upload:
    require_private(ctx)
    upload = packs.previewed(ctx.db, upload_id, ctx.player.id, ctx.now)
    ctx.authorise(upload.group_id, Access.ORGANISER)
    return upload


def require_private(ctx: Context) -> None:
    if not ctx.private:
        raise Refusal("The queue is shown only in private. Send me /queue there.")


def _stop_adding(ctx: Context) -> None:
    talk = conversations.current(ctx.db, ctx.player.id)
    if talk and talk.kind == _ADDING:
        conversations.end(ctx.db, ctx.player.id)


@router.button(views.ADD, checks_rights=True)
def add_tapped(ctx: Context, group_id: int) -> None:
    require_private(ctx)
    ctx.authorise(group_id, Access.ORGANISER)
    invite(ctx)


@router.button(views.PREVIEW)
def turn_page(ctx: Context, upload_id: int, page: int) -> None:
    rows = packs.ROWS.validate_python(_previewed(ctx, upload_id).rows)
    sorting = packs.sort_out(ctx.db, ctx.group, ctx.player.id, rows)
    text, buttons = views.preview(ctx.group, upload_id, sorting, page)
    ctx.redraw_about_group(text, buttons)


@router.button(views.IMPORT, checks_rights=True)
def import_tapped(ctx: Context, upload_id: int) -> None:
    upload = _previewed(ctx, upload_id)
    sorting = packs.bring_in(ctx.db, ctx.group, upload)
    _stop_adding(ctx)
    corrected = f", and corrected {len(sorting.corrected)}" if sorting.corrected else ""
    ctx.log(f"queued {counted(len(sorting.new), 'question')}{corrected}")
    text, buttons = views.imported(ctx.group, sorting, next_drop(ctx))
    ctx.redraw_about_group(text, buttons)


@router.button(views.DISCARD)
def discard(ctx: Context, upload_id: int) -> None:
    ctx.db.delete(_previewed(ctx, upload_id))
    _stop_adding(ctx)
    ctx.redraw_about_group(html("Cancelled. Nothing was imported."))
