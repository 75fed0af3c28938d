"""Packs: a file or pasted lines, then a preview, then one tap that imports them all."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session
from telegram.error import TelegramError

from bot.features.queue import pack_views, views
from bot.routing import CANCEL, Access, Context, Incoming, Option, Router, Services, UnitOfWork
from bot.routing.commands import eligible_groups
from bot.telegram.buttons import MAX_GROUP_BUTTONS
from bot.telegram.events import MessageReceived
from bot.telegram.html import lines
from bot.text.phrases import in_group
from questions.files.packs import LIMITS, Pack, PackRow, file_key, read_pack, read_pasted, rows_of
from questions.files.reading.sheets import RowError
from questions.i18n import _
from questions.keywords import reading_in
from questions.refusal import Refusal
from storage.drops import packs, queue, schedules
from storage.tables import Group, Player, Upload

router = Router()
log = logging.getLogger(__name__)

QUEUED = router.log_count(
    "queued", "<b>{actor}</b> queued {n} question", "<b>{actor}</b> queued {n} questions"
)
CORRECTED = router.log_count(
    "queued_and_corrected",
    "<b>{actor}</b> queued {n} question, and corrected {corrected}",
    "<b>{actor}</b> queued {n} questions, and corrected {corrected}",
)

UNREADABLE = _("Sorry, I could not read that. Please send it again, as CSV if it was a workbook.")


@dataclass
class AddingQuestions:
    group_id: int


@dataclass
class ReadPack:
    group_id: int
    file_id: str


@router.button(views.ADD, checks_rights=True, in_groups=False)
def invite(ctx: Context, group_id: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    ctx.start_conversation(AddingQuestions(group_id))
    ctx.reply_about_group(pack_views.HOW_TO_ADD)


@router.prompt(AddingQuestions)
def invite_again(ctx: Context, state: AddingQuestions) -> None:
    invite(ctx, state.group_id)


def receive(ctx: Context, *, text: str = "", file_id: str | None = None) -> None:
    # A preview lasts a day from when it is made, even if the pack waited through an outage.
    upload = Upload(group_id=ctx.group.id, player_id=ctx.player.id, sent_at=ctx.processed_at)
    upload.file_id, upload.text = file_id, text
    packs.receive(ctx.db, upload)


@router.conversation(AddingQuestions)
def lines_pasted(ctx: Context, received: MessageReceived, state: AddingQuestions) -> None:
    ctx.authorise(state.group_id, Access.ORGANISER)
    ctx.start_conversation(state)
    receive(ctx, text=received.text)


@router.message(Incoming.FILE)
def file_sent(ctx: Context, received: MessageReceived) -> None:
    document = received.message.document
    if received.edited or not document:
        return
    groups = eligible_groups(ctx, Access.ORGANISER)
    LIMITS.check_size(document.file_size)
    adding = ctx.conversation(AddingQuestions)
    groups = [group for group in groups if adding and group.id == adding.group_id] or groups
    if len(groups) == 1:
        group_chosen(ctx, ReadPack(groups[0].id, document.file_id))
    else:
        options = [Option(group.title, ReadPack(group.id, document.file_id)) for group in groups]
        ctx.offer(_("Which group is this pack for?"), [*options[:MAX_GROUP_BUTTONS], CANCEL])


@router.choice(ReadPack)
def group_chosen(ctx: Context, pack: ReadPack) -> None:
    ctx.authorise(pack.group_id, Access.ORGANISER)
    receive(ctx, file_id=pack.file_id)


@router.network_job(packs.READ_PACK)
async def read_upload(services: Services, upload_id: int) -> Callable[[UnitOfWork], None]:
    def load(db: Session) -> tuple[Upload, Group, Player] | None:
        if (upload := db.get(Upload, upload_id)) is None:
            return None
        return upload, db.get_one(Group, upload.group_id), db.get_one(Player, upload.player_id)

    if (loaded := await services.database.read(load)) is None:
        return lambda _work: None
    try:
        upload, group, sender = loaded
        with reading_in(sender.language, group.language):
            return await _read(services, upload, group)
    except Refusal as refusal:
        why = refusal.reason
    except Exception:
        # Left to the scheduler, it would fail every few minutes, and its sender never hear.
        log.exception("Could not read a pack")
        why = UNREADABLE
    return lambda work: _show(work, upload_id, Pack(errors=[RowError(0, why)]), [], "")


@router.on_giving_up(packs.READ_PACK)
def _give_up(work: UnitOfWork, upload_id: int) -> None:
    _show(work, upload_id, Pack(errors=[RowError(0, UNREADABLE)]), [], "")


async def _read(services: Services, upload: Upload, group: Group) -> Callable[[UnitOfWork], None]:
    now = services.clock.now().replace(microsecond=0)
    data = await download(services, upload.file_id) if upload.file_id else upload.text.encode()

    def read(at: datetime) -> Pack:
        if upload.file_id:
            return read_pack(data, now=at, zone=group.zone, decimal=group.decimal)
        return read_pasted(upload.text, now=at, zone=group.zone, decimal=group.decimal)

    # The same lines pasted next week, with "closes fri", are meant as new questions.
    digest = hashlib.sha256(data if upload.file_id else data + str(now.date()).encode()).hexdigest()
    pack, rows = await asyncio.to_thread(rows_of, read, digest, now)
    return lambda work: _show(work, upload.id, pack, rows, digest)


async def download(services: Services, file_id: str) -> bytes:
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
    diff = packs.compare_with_queue(work.db, group, upload.player_id, rows)
    # A row that came in with this very file may have dates that have passed since.
    errors = [each for each in pack.errors if file_key(digest, each.line) not in diff.file_keys]
    try:
        queue.check_room(work.db, group, len(diff.new) - len(diff.revived))
    except Refusal as refusal:
        errors = errors or [RowError(0, refusal.reason)]
    text, buttons = pack_views.preview(group, upload.id, diff, 0, pack.notes)
    if errors:
        text, buttons = pack_views.errors(errors), []
    work.send_dm(upload.player_id, lines(in_group(group), text), buttons)
    if buttons:
        upload.rows, upload.text = rows, ""
    else:
        work.db.delete(upload)


def _previewed(ctx: Context, upload_id: int) -> Upload:
    upload = packs.previewed(ctx.db, upload_id, ctx.player.id, ctx.now)
    ctx.authorise(upload.group_id, Access.ORGANISER)
    return upload


@router.button(pack_views.PREVIEW, in_groups=False)
def page_tapped(ctx: Context, upload_id: int, page: int) -> None:
    rows = _previewed(ctx, upload_id).rows or []
    diff = packs.compare_with_queue(ctx.db, ctx.group, ctx.player.id, rows)
    ctx.redraw_about_group(*pack_views.preview(ctx.group, upload_id, diff, page))


@router.button(pack_views.IMPORT, checks_rights=True, in_groups=False)
def import_tapped(ctx: Context, upload_id: int) -> None:
    upload = _previewed(ctx, upload_id)
    diff = packs.import_pack(ctx.db, ctx.group, upload)
    ctx.end_conversation(AddingQuestions)
    ctx.log(CORRECTED if diff.corrected else QUEUED, n=len(diff.new), corrected=len(diff.corrected))
    next_drop = schedules.next_from_queue(ctx.db, ctx.group)
    ctx.redraw_about_group(*pack_views.imported(ctx.group, diff, next_drop))


@router.button(pack_views.DISCARD, in_groups=False)
def discard(ctx: Context, upload_id: int) -> None:
    ctx.db.delete(_previewed(ctx, upload_id))
    ctx.end_conversation(AddingQuestions)
    ctx.redraw_about_group(_("Cancelled. Nothing was imported."))
