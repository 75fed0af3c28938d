"""After a change of time zone, the offer to keep what is scheduled at the same clock times."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.features.cards.posts import redraw_card
from bot.features.reminders import posts as reminders_posts
from bot.routing import Access, Context, Option, Router
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import moment
from questions.formatting import format_date, zone_name
from questions.i18n import Text, _, ngettext
from questions.refusal import Refusal
from storage import lifecycle
from storage.drops import zone_change
from storage.drops.zone_change import Move, Timed
from storage.tables import Group, Question, State

router = Router()

_MOVED = router.log_count(
    "moved_to_zone",
    "<b>{actor}</b> moved {n} time to the new zone",
    "<b>{actor}</b> moved {n} times to the new zone",
)
_LISTED = 10


@dataclass
class MoveTimes:
    group_id: int
    old_zone: str
    moves: list[Move]


@dataclass
class LeaveTimes:
    pass


def confirm(ctx: Context, news: Text, old: ZoneInfo) -> None:
    """Give the news of the new zone, with the offer if anything can move."""
    group = ctx.group
    if not (moves := _moves(ctx, old)):
        ctx.reply_about_group(news)
        return
    ask = _("These were set by the clock in {zone}. Move them to the same time here?", zone=old.key)
    options = [
        Option(_("Move them"), MoveTimes(group.id, old.key, moves)),
        Option(_("Leave them"), LeaveTimes()),
    ]
    ctx.offer(ctx.with_group_title(paragraphs(news, ask, _listing(moves, group))), options, 2)


@router.choice(LeaveTimes)
def _leave(ctx: Context, _intent: LeaveTimes) -> None:
    ctx.redraw(_("The time zone has changed. Nothing was moved."))


@router.choice(MoveTimes)
def _move(ctx: Context, intent: MoveTimes) -> None:
    group, offered = ctx.authorise(intent.group_id, Access.ORGANISER), set(intent.moves)
    moves = [move for move in _moves(ctx, ZoneInfo(intent.old_zone)) if move in offered]
    if not moves:
        raise Refusal("Those times have passed or changed since, so nothing was moved.")
    zone_change.apply(ctx.db, group, moves)
    on_cards = [move for move in moves if move.what in (Timed.CLOSES, Timed.RESOLVES)]
    for question_id in dict.fromkeys(move.row_id for move in on_cards):
        question = ctx.db.get_one(Question, question_id)
        reminders_posts.plan(ctx, question)
        redraw_card(ctx, group, question)
    ctx.log(_MOVED, n=len(moves))
    heading = _("Moved to the new time zone, {zone}:", zone=zone_name(group.zone_key))
    if on_cards and ctx.private:
        ctx.announce(group, lines(heading, _listing(on_cards, group)))
    ctx.redraw_about_group(lines(heading, _listing(moves, group)))


def _moves(ctx: Context, old: ZoneInfo) -> list[Move]:
    now = ctx.processed_at
    still_open = [q for q in lifecycle.in_state(ctx.db, ctx.group, State.OPEN) if q.is_open(now)]
    return zone_change.moves(ctx.db, ctx.group, old, still_open, now)


def _listing(moves: list[Move], group: Group) -> Text:
    more = len(moves) - _LISTED
    return lines(
        *(_line(move, group) for move in moves[:_LISTED]),
        ngettext("And {n} more time.", "And {n} more times.", more) if more > 0 else None,
    )


def _line(move: Move, group: Group) -> Text:
    was, number = format_date(move.was.astimezone(group.zone), "EEE HH:mm"), move.number
    change = html("{at}, instead of {was}", at=moment(move.to, group), was=was)
    return {
        Timed.QUEUED_OPENS: html("• A queued question opens {change}", change=change),
        Timed.QUEUED_CLOSES: html("• A queued question closes {change}", change=change),
        Timed.QUEUED_RESOLVES: html("• A queued question resolves {change}", change=change),
        Timed.CLOSES: html("• #{number} closes {change}", number=number, change=change),
        Timed.RESOLVES: html("• #{number} resolves {change}", number=number, change=change),
        Timed.CLUE: html("• A clue for #{number} comes {change}", number=number, change=change),
        Timed.CONTEST_ENDS: html("• The contest ends {change}", change=change),
    }[move.what]
