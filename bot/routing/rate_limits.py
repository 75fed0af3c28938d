"""Keeping one person from using up the messages that Telegram allows a group, or the bot.

Whatever the count, a valid forecast is saved: only its receipt can be withheld.
"""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.routing.context import Context
from bot.routing.outgoing import Priority
from bot.telegram import calls
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import ButtonPressed
from bot.text.shared_buttons import FORECAST, linked_question_id
from questions.i18n import Text, _, sentences
from storage.tables import ChatRef, EventOrder


class Limit(NamedTuple):
    a_minute: int
    explain: Callable[[int], Text]

    @property
    def warning(self) -> Text:
        advice = _("Wait a minute. Valid forecasts still count.")
        return sentences(self.explain(self.a_minute), advice)


IN_A_GROUP = Limit(
    10, lambda n: _("Too fast: I send a group {n} messages a minute for each member.", n=n)
)
# More than the bot can deliver to one chat, so nobody who waits for each reply reaches it.
IN_PRIVATE = Limit(70, lambda n: _("Too fast: I answer {n} messages a minute.", n=n))
RECEIPTS = Limit(70, lambda n: _("Too fast: I confirm {n} forecasts a minute.", n=n))
PICTURES = Limit(20, lambda n: _("Too fast: I draw {n} charts a minute for each player.", n=n))
FILES = Limit(4, lambda n: _("Too fast: I make {n} exports a minute for each player.", n=n))
_WARNINGS = Limit(1, lambda _n: sentences())
_COSTLY: dict[int, Limit] = {Priority.PICTURE: PICTURES, Priority.FILE: FILES}

_MINUTE = timedelta(minutes=1)

_Bucket = tuple[Limit, int | None, int]
"""A limit, the chat that it applies in (None for all of them), and a sender."""


class _Exceeded(Exception):
    """Its argument is the limit."""


class RateLimiter:
    """Counts by when things were sent, so that a backlog is not taken for a flood."""

    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        # By update id, because a batch that fails is processed again.
        self._spent: dict[_Bucket, dict[int, tuple[datetime, int]]] = {}
        self._swept_at: datetime | None = None

    def run(self, ctx: Context, handle: Callable[[Context], None]) -> None:
        """Run a handler and count its messages. If they exceed a limit, undo it and say why."""
        try:
            if ctx.received and ctx.received.command and not _opens_question(ctx):
                self._require(ctx, _bucket(ctx, ctx.chat), 1)  # Before any work is done.
            with ctx.undoable():
                handle(ctx)
                self._charge(ctx)
        except _Exceeded as exceeded:
            (limit,) = exceeded.args
            if ctx.received:
                self._warn(ctx, limit)
            else:
                ctx.alert(limit.warning)

    def trim(self, ctx: Context) -> None:
        """Count an answer as one message, or withhold it. What the handler saved stays."""
        if ctx.saved_forecast:
            self._charge_receipt(ctx)
        elif ctx.outgoing and not self._take(_bucket(ctx, ctx.chat), ctx.order):
            ctx.outgoing.clear()
            if ctx.received:
                self._warn(ctx, IN_PRIVATE if ctx.private else IN_A_GROUP)

    def _charge(self, ctx: Context) -> None:
        if ctx.private and (ctx.saved_forecast or _opens_question(ctx)):
            self._charge_receipt(ctx)
            return
        costs: Counter[_Bucket | None] = Counter()
        for message in ctx.outgoing:
            costly = _COSTLY.get(message.priority)
            is_answer = costly or message.priority in (Priority.REPLY, Priority.NOTICE)
            if is_answer and (not message.chat.is_private or message.chat_id == ctx.chat.id):
                costs[_bucket(ctx, message.chat)] += 1
                if costly and not ctx.routes.needs_rights(ctx.event):
                    costs[costly, None, ctx.player.id] += 1
        for bucket, cost in costs.items():
            self._require(ctx, bucket, cost)
        for bucket, cost in costs.items():
            self._take(bucket, ctx.order, cost)

    def _charge_receipt(self, ctx: Context) -> None:
        """Receipts have a limit of their own, which no other spam uses up."""
        if not self._take((RECEIPTS, None, ctx.player.id), ctx.order):
            ctx.outgoing[:] = [
                message
                for message in ctx.outgoing
                if message.priority in (Priority.TAP, Priority.REDRAW)
                or message.chat_id not in (ctx.chat.id, ctx.player.id)
            ]
            self._warn(ctx, RECEIPTS)

    def _warn(self, ctx: Context, limit: Limit) -> None:
        """Once a minute, since the warning costs a message too."""
        if self._take((_WARNINGS, ctx.chat.id, _sender_id(ctx)), ctx.order):
            ctx.call(ctx.chat, calls.reply(ctx.event.message, limit.warning))

    def _require(self, ctx: Context, bucket: _Bucket | None, cost: int) -> None:
        if bucket and not self._has_room(bucket, ctx.order, cost):
            raise _Exceeded(bucket[0])

    def _has_room(self, bucket: _Bucket, order: EventOrder, cost: int) -> bool:
        spent, most = self._spent.get(bucket), bucket[0].a_minute
        if not spent or order.update_id in spent:
            return True
        # Taps are dated by the bot's clock, so if that is set back some dates lie in the future.
        recent = sum([paid for at, paid in spent.values() if abs(at - order.sent_at) < _MINUTE])
        return min(cost, most) + recent <= most

    def _take(self, bucket: _Bucket | None, order: EventOrder, cost: int = 1) -> bool:
        if bucket is None or not self._enforced:
            return True
        if not self._has_room(bucket, order, cost):
            return False
        now = order.sent_at
        if self._swept_at is None or abs(now - self._swept_at) > _MINUTE:
            self._swept_at = now
            self._spent = {
                each: recent
                for each, spent in self._spent.items()
                if (recent := {key: p for key, p in spent.items() if p[0] > now - _MINUTE})
            }
        self._spent.setdefault(bucket, {})[order.update_id] = (now, cost)
        return True


def _bucket(ctx: Context, chat: ChatRef) -> _Bucket | None:
    """None means no limit: an organiser's questions and results are never held back."""
    if not chat.is_private and (ctx.private or ctx.routes.needs_rights(ctx.event)):
        group = ctx.cache.group(chat.id)
        member = ctx.cache.memberships(ctx.player.id).get(group.id) if group else None
        if member and member.organises:
            return None
    return IN_PRIVATE if chat.is_private else IN_A_GROUP, chat.id, _sender_id(ctx)


def _sender_id(ctx: Context) -> int:
    """A group's anonymous admins count as one sender, and so does each channel."""
    return ((ctx.received and ctx.received.message.sender_chat) or ctx.player).id


def _opens_question(ctx: Context) -> bool:
    """Refusing this would send the player's next numbers to the question they had open before."""
    if isinstance(ctx.event, ButtonPressed):
        return parse_callback_data(ctx.event.data)[0] == FORECAST
    return ctx.private and bool(linked_question_id(ctx.event))
