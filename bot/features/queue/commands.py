"""/queue: seeing, reordering and removing the questions that wait."""

import re
from dataclasses import dataclass

from bot.features.drops.actions import post_now
from bot.features.queue import pack_import, views
from bot.features.queue.views import Edit
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.telegram.html import paragraphs
from questions.i18n import Text, _, format_count, ngettext
from questions.keywords import keyword, verb_in_english
from questions.refusal import Refusal
from storage.drops import queue, schedules
from storage.tables import Queued, QueueStatus

router = Router()

MOVED = router.log_action("queue_moved", "<b>{actor}</b> moved queued question {origin} to {goal}")
POSTED = router.log_action("queue_posted", "<b>{actor}</b> posted #{number} from the queue")
REMOVED = router.log_count(
    "queue_removed",
    "<b>{actor}</b> removed {n} question from the queue",
    "<b>{actor}</b> removed {n} questions from the queue",
)

_REMOVE = re.compile(r"(?:remove|delete)((?:[\s,#]+\d{1,9}(?:[-–]\d{1,9})?)+)", re.I)
_MOVE = re.compile(r"move\s+#?(\d{1,9})\s+(?:to\s+)?#?(\d{1,9})", re.I)
_ATTEMPT = re.compile(r"(?:remove|delete|move)\b[^|\n]*", re.I)


@router.command("queue", _("Questions waiting, and packs"), Access.ORGANISER, in_groups=False)
def queue_command(ctx: Context, args: str) -> None:
    if keyword(args) in ("", "list"):
        _show_page(ctx, 0)
    elif keyword(args) in ("add", "help"):
        pack_import.invite(ctx, ctx.group.id)
    elif keyword(args) == "clear":
        _confirm_clearing(ctx)
    elif removal := _REMOVE.fullmatch(keyword(args)):
        _show_page(ctx, 0, _remove(ctx, _ids_named(ctx, removal[1])))
    elif move := _MOVE.fullmatch(keyword(args)):
        _move(ctx, int(move[1]), int(move[2]))
        _show_page(ctx, (int(move[2]) - 1) // views.PER_PAGE)
    elif _ATTEMPT.fullmatch(verb_in_english(args)):
        raise Refusal("Use the numbers in /queue, as in /queue remove 3 or /queue move 5 to 1.")
    else:
        pack_import.receive(ctx, text=re.sub(r"(?i)^add\s+", "", args))


def _id_at(ids: list[int], place: int) -> int:
    if not 1 <= place <= len(ids):
        count = format_count(len(ids))
        raise Refusal("There is no number {place}: the queue has {n}.", place=place, n=count)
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
    ctx.log(MOVED, origin=origin, goal=goal)


def _remove(ctx: Context, queued_ids: list[int]) -> Text:
    queue.remove(ctx.db, ctx.group, queued_ids)
    ctx.log(REMOVED, n=len(queued_ids))
    return ngettext("Removed {n} question.", "Removed {n} questions.", len(queued_ids))


@dataclass
class ClearQueue:
    group_id: int


def _ids_to_clear(ctx: Context) -> list[int]:
    if ids := queue.ids(ctx.db, ctx.group):
        return ids
    raise Refusal("The queue is empty already.")


def _confirm_clearing(ctx: Context) -> None:
    text = ngettext(
        "Remove everything in the queue ({n} question)?",
        "Remove everything in the queue ({n} questions)?",
        len(_ids_to_clear(ctx)),
    )
    confirm = Option(_("Remove all"), ClearQueue(ctx.group.id))
    ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)


@router.choice(ClearQueue)
def clear(ctx: Context, intent: ClearQueue) -> None:
    ctx.authorise(intent.group_id, Access.ORGANISER)
    _show_page(ctx, 0, _remove(ctx, _ids_to_clear(ctx)))


def _show_page(ctx: Context, page: int, news: Text | None = None) -> None:
    group = ctx.group
    ids = queue.ids(ctx.db, group)
    page = max(0, min(page, (len(ids) - 1) // views.PER_PAGE))
    rows = queue.by_id(ctx.db, ids[page * views.PER_PAGE :][: views.PER_PAGE])
    counts, next_drop = queue.counts(ctx.db, group), schedules.next_from_queue(ctx.db, group)
    text, buttons = views.page(group, rows, page, counts, next_drop)
    ctx.redraw_about_group(paragraphs(news, text), buttons)


def _tapped(ctx: Context, queued_id: int) -> tuple[Queued, int]:
    """The question behind a button, and its number in the list."""
    row = ctx.db.get(Queued, queued_id)
    if row is None or row.status == QueueStatus.POSTED:
        raise Refusal("That question is no longer in the queue. /queue shows what is.")
    group = ctx.authorise(row.group_id, Access.ORGANISER)
    return row, queue.ids(ctx.db, group).index(row.id) + 1


@router.button(views.PAGE, checks_rights=True, in_groups=False)
def page_tapped(ctx: Context, group_id: int, page: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    _show_page(ctx, page)


@router.button(views.ITEM, checks_rights=True, in_groups=False)
def item_tapped(ctx: Context, queued_id: int) -> None:
    row, place = _tapped(ctx, queued_id)
    in_line = queue.counts(ctx.db, ctx.group)[QueueStatus.IN_LINE]
    ctx.redraw_about_group(*views.item(ctx.group, row, place, in_line, ctx.player.id))


@router.button(views.EDIT, checks_rights=True, in_groups=False)
def edit_tapped(ctx: Context, queued_id: int, edit: Edit) -> None:
    row, place = _tapped(ctx, queued_id)
    page = (place - 1) // views.PER_PAGE
    if edit is Edit.REMOVE:
        _show_page(ctx, page, _remove(ctx, [row.id]))
    elif edit is Edit.POST:
        number = post_now(ctx, ctx.group, row).number
        ctx.log(POSTED, number=number)
        _show_page(ctx, page, _("Posted as #{number}.", number=number))
    else:
        _move(ctx, place, {Edit.TO_TOP: 1, Edit.UP: place - 1, Edit.DOWN: place + 1}[edit])
        item_tapped(ctx, queued_id)
