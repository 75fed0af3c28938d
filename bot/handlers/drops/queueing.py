"""/queue: seeing, reordering and removing the questions that wait."""

import re

from bot.handlers.drops import packs
from bot.handlers.drops.posting import post_queued
from bot.html import Html, html, paragraphs
from bot.routes import button, command
from bot.turn import CANCEL, Access, Turn
from bot.views import queue as views
from bot.views.guidance import STALE_BUTTON
from bot.views.plurals import counted
from questions.refusal import Refusal
from storage import lifecycle, queue
from storage.tables.drops import Queued, Shelf

_REMOVE = re.compile(r"(?:remove|delete)((?:[\s,#]+\d{1,9}(?:[-–]\d{1,9})?)+)", re.I)
_MOVE = re.compile(r"move\s+#?(\d{1,9})\s+(?:to\s+)?#?(\d{1,9})", re.I)
_ATTEMPT = re.compile(r"(?:remove|delete|move)\b[^|\n]*", re.I)


@command("queue", "Questions waiting, and packs", Access.ORGANISER, in_groups=False)
def queue_command(turn: Turn, args: str) -> None:
    if args.lower() in ("", "list"):
        _show_page(turn, 0)
    elif args.lower() in ("add", "help"):
        packs.invite(turn)
    elif args.lower() == "clear":
        _clear(turn)
    elif removal := _REMOVE.fullmatch(args):
        _show_page(turn, 0, _remove(turn, _ids_named(turn, removal[1])))
    elif move := _MOVE.fullmatch(args):
        _move(turn, int(move[1]), int(move[2]))
        _show_page(turn, (int(move[2]) - 1) // views.PER_PAGE)
    elif _ATTEMPT.fullmatch(args):
        raise Refusal("Use the numbers in /queue, as in /queue remove 3 or /queue move 5 to 1.")
    else:
        packs.receive(turn, text=re.sub(r"(?i)^add\s+", "", args))


def _id_at(ids: list[int], place: int) -> int:
    if not 1 <= place <= len(ids):
        raise Refusal(f"There is no number {place}: the queue has {len(ids):,}.")
    return ids[place - 1]


def _ids_named(turn: Turn, words: str) -> list[int]:
    """From places such as "3, 5-9"."""
    ids, named = queue.ids(turn.db, turn.group), set[int]()
    for span in re.findall(r"(\d+)(?:[-–](\d+))?", words):
        ends = [int(end) for end in span if end]
        named.update(_id_at(ids, place) for place in range(min(ends), max(ends) + 1))
    return list(named)


def _move(turn: Turn, origin: int, goal: int) -> None:
    ids = queue.ids(turn.db, turn.group)
    queue.move(turn.db, *(turn.db.get_one(Queued, _id_at(ids, place)) for place in (origin, goal)))
    turn.log(f"moved queued question {origin} to {goal}")


def _remove(turn: Turn, queued_ids: list[int]) -> Html:
    queue.remove(turn.db, turn.group, queued_ids)
    what = counted(len(queued_ids), "question")
    turn.log(f"removed {what} from the queue")
    return html("Removed {what}.", what=what)


def _clear(turn: Turn) -> None:
    ids = queue.ids(turn.db, turn.group)
    if not ids:
        raise Refusal("The queue is empty already.")
    if turn.confirmed:
        _show_page(turn, 0, _remove(turn, ids))
        return
    text = html("Remove everything in the queue ({count})?", count=counted(len(ids), "question"))
    confirm = turn.rerun("Remove all", "queue", "clear", confirmed=True)
    turn.offer(turn.headed(text), [confirm, CANCEL], across=2)


def _show_page(turn: Turn, page: int, news: Html | None = None) -> None:
    group = turn.group
    ids = queue.ids(turn.db, group)
    page = max(0, min(page, (len(ids) - 1) // views.PER_PAGE))
    rows = queue.by_id(turn.db, ids[page * views.PER_PAGE :][: views.PER_PAGE])
    counts = queue.counts(turn.db, group)
    text, buttons = views.page(group, rows, page, counts, packs.next_drop(turn))
    turn.redraw(turn.headed(paragraphs(news, text)), buttons)


def _tapped(turn: Turn, queued_id: int) -> tuple[Queued, int]:
    """The question behind a button, and its number in the list."""
    packs.require_private(turn)
    row = turn.db.get(Queued, queued_id)
    if row is None or row.shelf == Shelf.POSTED:
        raise Refusal("That question is no longer in the queue. /queue shows what is.")
    group = turn.enter(row.group_id, Access.ORGANISER)
    return row, queue.ids(turn.db, group).index(row.id) + 1


@button(views.PAGE, checks_rights=True)
def page_tapped(turn: Turn, group_id: int, page: int) -> None:
    packs.require_private(turn)
    turn.enter(group_id, Access.ORGANISER)
    _show_page(turn, page)


@button(views.ITEM, checks_rights=True)
def item_tapped(turn: Turn, queued_id: int) -> None:
    row, place = _tapped(turn, queued_id)
    in_line = queue.counts(turn.db, turn.group)[Shelf.IN_LINE]
    text, buttons = views.item(turn.group, row, place, in_line, turn.player.id)
    turn.redraw(turn.headed(text), buttons)


@button(views.EDIT, checks_rights=True)
def edit_tapped(turn: Turn, queued_id: int, verb: int) -> None:
    row, place = _tapped(turn, queued_id)
    page = (place - 1) // views.PER_PAGE
    goals = {views.TO_TOP: 1, views.UP: place - 1, views.DOWN: place + 1}
    if verb in goals:
        _move(turn, place, goals[verb])
        item_tapped(turn, queued_id)
    elif verb == views.REMOVE:
        _show_page(turn, page, _remove(turn, [row.id]))
    elif verb == views.POST:
        question = post_queued(turn, turn.group, row, turn.now, lifecycle.DEFAULT_OPEN_FOR)
        queue.watch_dates(turn.db, turn.group)
        turn.log(f"posted #{question.number} from the queue")
        _show_page(turn, page, html("Posted as #{number}.", number=question.number))
    else:
        raise Refusal(STALE_BUTTON)
