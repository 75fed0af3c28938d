"""Keeping one person from spending the messages that Telegram allows a group, or the bot.

Whatever the count, a valid forecast is saved: only its receipt can be withheld.
"""

from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.routing.context import Context
from bot.routing.outgoing import Priority
from bot.routing.work import UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import ButtonPressed, MessageReceived, UserEvent
from bot.text.shared_buttons import FORECAST, linked_question_id
from questions.refusal import Refusal
from storage.tables import ChatRef, EventOrder


class Limit(NamedTuple):
    a_minute: int
    refusal: str


IN_A_GROUP = Limit(10, "I send a group {} messages a minute for each member")
# Above the pace of delivery, so that nobody who waits for each answer can meet it.
IN_PRIVATE = Limit(70, "I answer {} messages a minute")
RECEIPTS = Limit(70, "I confirm {} forecasts a minute")
PICTURES = Limit(20, "I draw {} charts a minute for each player")
FILES = Limit(4, "I make {} exports a minute for each player")
_WARNINGS = Limit(1, "")

_MINUTE = timedelta(minutes=1)
_FILE_KINDS = ("export", "own_data")
_ANSWER_LANES = (Priority.REPLY, Priority.NOTICE, Priority.PICTURE)

_BucketKey = tuple[Limit, int, int]
"""A limit, a chat and a person."""


class RateLimited(Refusal):
    def __init__(self, limit: Limit) -> None:
        rate = limit.refusal.format(limit.a_minute)
        super().__init__(f"Too fast: {rate}. Wait a minute. Valid forecasts still count.")


class RateLimiter:
    """Counts by when things were sent, so that a backlog is not taken for a flood."""

    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        # By update id, because a batch that fails is played again.
        self._spent: dict[_BucketKey, dict[int, tuple[datetime, int]]] = {}
        self._swept_at: datetime | None = None

    def check(self, ctx: Context) -> None:
        """Refuse a command before any work is done, if it could not be answered."""
        if (
            self._enforced
            and ctx.received
            and ctx.received.command
            and not _opens_question(ctx.event)
        ):
            bucket = _purse(ctx, ctx.chat)
            if bucket and not self._has_room(bucket, ctx.order, 1):
                raise RateLimited(bucket[0])

    def spend(self, ctx: Context) -> None:
        """Pay for a finished turn's letters, or refuse it."""
        if not self._enforced:
            return
        if ctx.private and (_changed_a_card(ctx) or _opens_question(ctx.event)):
            self._confirm(ctx)
            return
        costs: Counter[_BucketKey] = Counter()
        for letter in ctx.outgoing:
            is_theirs = not letter.chat.is_private or letter.chat_id == ctx.chat.id
            if letter.priority in _ANSWER_LANES and is_theirs:
                if bucket := _purse(ctx, letter.chat):
                    costs[bucket] += 1
                if letter.priority == Priority.PICTURE and not ctx.routes.needs_rights(ctx.event):
                    limit = FILES if letter.kind in _FILE_KINDS else PICTURES
                    costs[limit, 0, ctx.player.id] += 1
        for bucket, cost in costs.items():
            if not self._has_room(bucket, ctx.order, min(cost, bucket[0].a_minute)):
                raise RateLimited(bucket[0])
        for bucket, cost in costs.items():
            self._pay(bucket, ctx.order, cost)

    def trim(self, ctx: Context) -> None:
        """Pay for the answer to a reply to a card, or withhold it. What was saved stays."""
        if not (self._enforced and ctx.outgoing):
            return
        if _changed_a_card(ctx):
            self._confirm(ctx)
        elif not self.admits(ctx):
            ctx.outgoing.clear()
            self.warn(ctx, ctx.event, RateLimited(IN_A_GROUP))

    def admits(self, ctx: Context) -> bool:
        """Pay for one message in the turn's chat, if there is room."""
        bucket = _purse(ctx, ctx.chat) if self._enforced else None
        return bucket is None or self._take(bucket, ctx.order)

    def admits_masked(self, received: MessageReceived) -> bool:
        """A group's anonymous admins share one allowance, and so does each channel."""
        bucket = (IN_A_GROUP, received.chat.id, _person(received))
        return not self._enforced or self._take(bucket, received.order)

    def warn(self, work: UnitOfWork, event: UserEvent, refusal: RateLimited) -> None:
        """Say so once a minute, for the warning costs a message too."""
        if self._take((_WARNINGS, event.chat.id, _person(event)), event.order):
            received = event.message
            call = calls.message(
                refusal.reason, topic_id=received.topic_id, reply_to=received.message_id
            )
            work.call(event.chat.ref, call)

    def _confirm(self, ctx: Context) -> None:
        """Receipts have a purse of their own, which no other spam empties."""
        if not self._take((RECEIPTS, 0, ctx.player.id), ctx.order):
            ctx.outgoing[:] = [
                letter
                for letter in ctx.outgoing
                if letter.priority in (Priority.TAP, Priority.REDRAW)
                or letter.chat_id not in (ctx.chat.id, ctx.player.id)
            ]
            self.warn(ctx, ctx.event, RateLimited(RECEIPTS))

    def _take(self, bucket: _BucketKey, order: EventOrder) -> bool:
        if has_room := self._has_room(bucket, order, 1):
            self._pay(bucket, order, 1)
        return has_room

    def _has_room(self, bucket: _BucketKey, order: EventOrder, cost: int) -> bool:
        spent = self._spent.get(bucket)
        if not spent or order.update_id in spent:
            return True
        # Taps are dated by the system clock, so what was spent can lie far ahead once it is set.
        recent = sum(paid for at, paid in spent.values() if abs(at - order.sent_at) < _MINUTE)
        return cost + recent <= bucket[0].a_minute

    def _pay(self, bucket: _BucketKey, order: EventOrder, cost: int) -> None:
        now = order.sent_at
        if self._swept_at is None or abs(now - self._swept_at) > _MINUTE:
            self._swept_at = now
            self._spent = {
                each: recent
                for each, spent in self._spent.items()
                if (recent := {key: p for key, p in spent.items() if p[0] > now - _MINUTE})
            }
        self._spent.setdefault(bucket, {})[order.update_id] = (now, cost)


def limit_of(ctx: Context) -> Limit:
    return IN_PRIVATE if ctx.private else IN_A_GROUP


def _purse(ctx: Context, chat: ChatRef) -> _BucketKey | None:
    """None for an organiser at work, whose questions and results are what the budget is for."""
    chat_id = chat.id
    if chat.is_private:
        return IN_PRIVATE, chat_id, ctx.player.id
    if ctx.private or ctx.routes.needs_rights(ctx.event):
        group = ctx.cache.group(chat_id)
        member = ctx.cache.memberships(ctx.player.id).get(group.id) if group else None
        if member and member.organises:
            return None
    return IN_A_GROUP, chat_id, ctx.player.id


def _person(event: UserEvent) -> int:
    return ((isinstance(event, MessageReceived) and event.message.sender_chat) or event.sender).id


def _changed_a_card(ctx: Context) -> bool:
    return any(
        letter.priority == Priority.REDRAW and not letter.chat.is_private for letter in ctx.outgoing
    )


def _opens_question(event: UserEvent) -> bool:
    """Refusing this would send the player's next numbers to the question they had open before."""
    if isinstance(event, ButtonPressed):
        return parse_callback_data(event.data)[0] == FORECAST
    return (
        isinstance(event, MessageReceived)
        and event.chat.is_private
        and bool(linked_question_id(event))
    )
