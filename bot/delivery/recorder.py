"""Recording what became of outgoing messages, many to a commit."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from bot.batching import GroupCommit, isolate_failures
from bot.delivery import muted_chats
from bot.delivery.failures import Failure, Undelivered
from bot.delivery.queue import MergedMessage
from bot.retry import retry_forever
from bot.routing import Priority, Services, UnitOfWork
from bot.routing.dispatch import PostingResumed
from bot.routing.outgoing import READY
from bot.telegram.calls import Call
from storage.game import keyboards, posted_answers
from storage.messaging import mentions, outbox

Effect = Callable[[UnitOfWork], None]

# A larger gap is not explained by Telegram's whole-second dates and the network's delay.
_AHEAD = timedelta(seconds=1.5)

log = logging.getLogger(__name__)


class CardDelivered(NamedTuple):
    """The event of a card's being posted, which may happen again after a crash or a deletion."""

    question_id: int
    at: datetime
    shows_close: datetime | None


class RoundDelivered(NamedTuple):
    """The event of a quiz's round reaching a player in private."""

    question_id: int
    player_id: int


class _Result(NamedTuple):
    finished: Sequence[int]
    effect: Effect | None = None


class ResultRecorder:
    def __init__(self, services: Services, on_effect: Callable[[], None]) -> None:
        self._services = services
        self._on_effect = on_effect
        # Telegram does not always say when a mute ends, but a post that gets through does.
        self._muted_in: set[int] = set()
        self.commits = GroupCommit(self._commit)

    async def delivered(
        self, merged: MergedMessage, call: Call, message_id: int | None, dated: datetime | None
    ) -> None:
        chat_id, at = merged.message.chat_id, self._services.clock.now()
        if unmuted := call.method == "sendMessage" and chat_id in self._muted_in:
            self._muted_in.remove(chat_id)
        dated = dated if dated and self._may_show_answer_early(call, dated, at) else None

        def effect(work: UnitOfWork) -> None:
            if dated:
                named = [*call.question_ids, *call.mentions]
                posted_answers.record(work.db, dated, named, work.cache.group(chat_id))
            if call.question_ids and message_id:
                outbox.record_post(work.db, call.role, call.question_ids, chat_id, message_id)
            if call.mentions and message_id:
                mentions.record(work.db, chat_id, call.mentions, message_id, call.role, work.now)
            if call.keyboard_for and message_id and work.cache.player(chat_id):
                keyboards.record(work.db, chat_id, message_id, call.keyboard_for, work.now)
            if call.role == outbox.CARD and (group := work.cache.group(chat_id)):
                mentions.record_card(work.db, group.id, call.question_ids[0], work.now)
                work.handle(CardDelivered(call.question_ids[0], at, call.shows_close))
            if call.role == outbox.QUIZ_ROUND:
                work.handle(RoundDelivered(call.mentions[0], chat_id))
            if unmuted and (group := work.cache.group(chat_id)):
                work.handle(PostingResumed(group))
            work.outgoing += call.then

        has_effect = call.question_ids or call.mentions or call.keyboard_for or call.then or unmuted
        await self.record(merged.ids, effect if has_effect or dated else None)

    def _may_show_answer_early(self, call: Call, dated: datetime, at: datetime) -> bool:
        """Our clock is ahead of Telegram's, or nothing would correct it if it were set back."""
        clock = self._services.clock
        least = clock.least_by_telegram()
        if least - dated > _AHEAD:
            return False  # Other messages show that this date is wrong, or was slow to arrive.
        is_unchecked = call.role == outbox.RESULT and not clock.is_synchronised
        return at - least > _AHEAD or is_unchecked

    async def undelivered(
        self, merged: MergedMessage, call: Call, failure: Failure, reason: str
    ) -> None:
        message, is_reaction = merged.message, merged.priority is Priority.REACTION
        cannot_post = failure in (Failure.MUTED, Failure.SHUT_OUT, Failure.NO_TOPIC)
        held = cannot_post and muted_chats.is_worth_holding(merged, call)
        if held and failure is Failure.MUTED:
            self._muted_in.add(message.chat_id)
        # Any group may switch reactions off, and every forecast there would leave a warning.
        level = logging.INFO if is_reaction else logging.WARNING
        what = call.method if message.kind == READY else message.kind
        fate = "Held" if held else "Dropped"
        log.log(level, "%s a %s message to chat %s: %s", fate, what, message.chat_id, reason)

        def effect(work: UnitOfWork) -> None:
            if failure is Failure.SHUT_OUT and not is_reaction:
                muted_chats.shut_out(work, message.chat)
            if held:
                muted_chats.hold(work, merged, call)
            work.handle(Undelivered(message, failure, reason))

        await self.record(() if held else merged.ids, effect)

    async def forget_post(self, chat_id: int, edit: Call) -> bool:
        """Forget a post that was deleted; say if it was on record."""
        found: list[bool] = []
        post = chat_id, edit.params.get("message_id", 0)
        await self.record((), lambda work: found.append(outbox.forget_post(work.db, *post)))
        return any(found)

    async def record(self, finished: Sequence[int], effect: Effect | None = None) -> None:
        """Remove finished outbox rows and apply an effect. Returns once that is committed."""
        await self.commits.add([_Result(finished, effect)])

    async def _commit(self, results: list[_Result]) -> None:
        await isolate_failures(results, self._write, self._drop_effect)
        if any(each.effect for each in results):
            self._on_effect()

    async def _write(self, results: list[_Result]) -> None:
        def write(work: UnitOfWork) -> None:
            outbox.remove(work.db, [row_id for each in results for row_id in each.finished])
            for each in results:
                if each.effect:
                    each.effect(work)

        await retry_forever("Recording deliveries", partial(self._services.transact, write))

    async def _drop_effect(self, failed: _Result) -> None:
        log.exception("Could not record what became of a message")
        if failed.effect:
            await self._commit([_Result(failed.finished)])
