"""/queue: seeing, reordering and removing the questions that wait."""

import re

from bot.features.drops.posting import post_queued
from bot.features.queue import pack_import, views
from bot.routing import CANCEL, Access, Context, Router
from bot.telegram.html import Html, html, paragraphs
from bot.text.phrases import STALE_BUTTON
from bot.text.plurals import counted
from questions.i18n import _
from questions.question import DEFAULT_OPEN_FOR
from questions.refusal import Refusal
from storage.drops import queue
from storage.tables import Queued, QueueStatus

router = Router()

_REMOVE = re.compile(r"(?:remove|delete)((?:[\s,#]+\d{1,9}(?:[-–]\d{1,9})?)+)", re.I)
_MOVE = re.compile(r"move\s+#?(\d{1,9})\s+(?:to\s+)?#?(\d{1,9})", re.I)
_ATTEMPT = re.compile(r"(?:remove|delete|move)\b[^|\n]*", re.I)


@router.command("queue", _("Questions waiting, and packs"), Access.ORGANISER, in_groups=False)
def queue_command(ctx: Context, args: str) -> None:
    if args.lower() in ("", "list"):
        _show_page(ctx, 0)
    elif args.lower() in ("add", "help"):
        pack_import.invite(ctx)
    elif args.lower() == "clear":
        _clear(ctx)
    elif removal := _REMOVE.fullmatch(args):
        _show_page(ctx, 0, _remove(ctx, _ids_named(ctx, removal[1])))
    elif move := _MOVE.fullmatch(args):
        _move(ctx, int(move[1]), int(move[2]))
        _show_page(ctx, (int(move[2]) - 1) // views.PER_PAGE)
    elif _ATTEMPT.fullmatch(args):
        raise Refusal("Use the numbers in /queue, as in /queue remove 3 or /queue move 5 to 1.")
    else:
        pack_import.receive(ctx, text=re.sub(r"(?i)^add\s+", "", args))


def _id_at(ids: list[int], place: int) -> int:
    if not 1 <= place <= len(ids):
        raise Refusal(
            "There is no number {place}: the queue has {count}.", place=place, count=f"{len(ids):,}"
        )
    return ids[place - 1]


def _ids_named(ctx: Context, words: str) -> list[int]:
    """From places such as "3, 5-9"."""
    ids, named = queue.ids(ctx.db, ctx.group), set[int]()
    for span in re.findall(r"(\d+)(?:[-–](\d+))?", words):
        ends = [int(end) for end in span if end]
        named.update(_id_at(ids, place) for place in range(min(ends), max(ends) + 1))
    return list(named)


def _move(ctx: Context, origin: int, goal: int) -> None:
    ids = queue.ids(ctx.db, ctx.group)
    queue.move(ctx.db, *(ctx.db.get_one(Queued, _id_at(ids, place)) for place in (origin, goal)))
    ctx.log(f"moved queued question {origin} to {goal}")


def _remove(ctx: Context, queued_ids: list[int]) -> Html:
    queue.remove(ctx.db, ctx.group, queued_ids)
    what = counted(len(queued_ids), "question")
    ctx.log(f"removed {what} from the queue")
    return html("Removed {what}.", what=what)


def _clear(ctx: Context) -> None:
    ids = queue.ids(ctx.db, ctx.group)
    if not ids:
        raise Refusal("The queue is empty already.")
    if ctx.confirmed:
        _show_page(ctx, 0, _remove(ctx, ids))
        return
    text = html("Remove everything in the queue ({count})?", count=counted(len(ids), "question"))
    confirm = ctx.rerun("Remove all", "queue", "clear", confirmed=True)
    ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)


def _show_page(ctx: Context, page: int, news: Html | None = None) -> None:
    group = ctx.group
    ids = queue.ids(ctx.db, group)
    page = max(0, min(page, (len(ids) - 1) // views.PER_PAGE))
    rows = queue.by_id(ctx.db, ids[page * views.PER_PAGE :][: views.PER_PAGE])
    counts = queue.counts(ctx.db, group)
    text, buttons = views.page(group, rows, page, counts, pack_import.next_drop(ctx))
    ctx.redraw_about_group(paragraphs(news, text), buttons)


def _tapped(ctx: Context, queued_id: int) -> tuple[Queued, int]:
    """The question behind a button, and its number in the list."""
    pack_import.require_private(ctx)
    row = ctx.db.get(Queued, queued_id)
    if row is None or row.shelf == QueueStatus.POSTED:
        raise Refusal("That question is no longer in the queue. /queue shows what is.")
    group = ctx.authorise(row.group_id, Access.ORGANISER)
    return row, queue.ids(ctx.db, group).index(row.id) + 1


@router.button(views.PAGE, checks_rights=True)
def page_tapped(ctx: Context, group_id: int, page: int) -> None:
    pack_import.require_private(ctx)
    ctx.authorise(group_id, Access.ORGANISER)
    _show_page(ctx, page)


@router.button(views.ITEM, checks_rights=True)
def item_tapped(ctx: Context, queued_id: int) -> None:
    row, place = _tapped(ctx, queued_id)
    in_line = queue.counts(ctx.db, ctx.group)[QueueStatus.IN_LINE]
    text, buttons = views.item(ctx.group, row, place, in_line, ctx.player.id)
    ctx.redraw_about_group(text, buttons)


@router.button(views.EDIT, checks_rights=True)
def edit_tapped(ctx: Context, queued_id: int, verb: int) -> None:
    row, place = _tapped(ctx, queued_id)
    page = (place - 1) // views.PER_PAGE
    goals = {views.TO_TOP: 1, views.UP: place - 1, views.DOWN: place + 1}
    if verb in goals:
        _move(ctx, place, goals[verb])
        item_tapped(ctx, queued_id)
    elif verb == views.REMOVE:
        _show_page(ctx, page, _remove(ctx, [row.id]))
    elif verb == views.POST:
        question = post_queued(ctx, ctx.group, row, ctx.now, DEFAULT_OPEN_FOR)
        queue.watch_dates(ctx.db, ctx.group)
        ctx.log(f"posted #{question.number} from the queue")
        _show_page(ctx, page, html("Posted as #{number}.", number=question.number))
    else:
        raise Refusal(STALE_BUTTON)
