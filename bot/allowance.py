"""Keeping one member from spending the messages that Telegram allows their whole group."""

from collections import Counter
from datetime import datetime

from bot.letters import Lane
from bot.posts.notices import notify
from bot.turn import Turn
from questions.refusal import Refusal

ANSWERS_A_MINUTE = 6
_TOO_FAST = f"I answer each member {ANSWERS_A_MINUTE} times a minute here. Wait, or ask in private."


class Allowance:
    """Counts by the minute in which things were sent, so a backlog is not taken for a flood."""

    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        self._minute: datetime | None = None
        self._spent: Counter[tuple[int, int]] = Counter()

    def spend(self, turn: Turn) -> None:
        """Refuse a finished turn that would post in the group once too often."""
        posts = any(
            letter.chat_id == turn.chat_id and letter.lane in (Lane.REPLY, Lane.PICTURE)
            for letter in turn.letters
        )
        if posts and self._take(turn) > ANSWERS_A_MINUTE:
            raise Refusal(_TOO_FAST)

    def admits(self, turn: Turn) -> bool:
        """Whether a refusal may be posted. The first time that it may not, the member is told."""
        spent = self._take(turn)
        if ANSWERS_A_MINUTE < spent <= ANSWERS_A_MINUTE + 2:
            notify(
                turn, turn.group, turn.topic_id, turn.player.id, "too many commands; wait a minute."
            )
        return spent <= ANSWERS_A_MINUTE

    def _take(self, turn: Turn) -> int:
        if not self._enforced or turn.private or turn.member.organises:
            return 0
        minute = turn.stamp.sent_at.replace(second=0)
        if self._minute is None or minute > self._minute:
            self._minute = minute
            self._spent.clear()
        self._spent[turn.chat_id, turn.player.id] += 1
        return self._spent[turn.chat_id, turn.player.id]
