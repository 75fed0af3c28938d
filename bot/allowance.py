"""Keeping one person from spending the messages that Telegram allows a group, or the bot.

Whatever the count, a valid forecast is saved: only its receipt can be withheld.
"""

from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

from bot import calls
from bot.buttons import FORECAST, read_data
from bot.events import Act, Said, Tapped
from bot.handlers.entry import linked_question_id
from bot.html import html
from bot.letters import Lane, finished
from bot.rights import needs_rights
from bot.turn import Turn, Work
from questions.refusal import Refusal
from storage.tables.play import Stamp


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
_ANSWER_LANES = (Lane.REPLY, Lane.NOTICE, Lane.PICTURE)

_Purse = tuple[Limit, int, int]
"""A limit, a chat and a person."""


class TooFast(Refusal):
    def __init__(self, limit: Limit) -> None:
        rate = limit.refusal.format(limit.a_minute)
        super().__init__(f"Too fast: {rate}. Wait a minute. Valid forecasts still count.")


class Allowance:
    """Counts by when things were sent, so that a backlog is not taken for a flood."""

    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        # By update id, because a batch that fails is played again.
        self._spent: dict[_Purse, dict[int, tuple[datetime, int]]] = {}
        self._swept_at: datetime | None = None

    def check(self, turn: Turn) -> None:
        """Refuse a command before any work is done, if it could not be answered."""
        if self._enforced and turn.said and turn.said.command and not _opens_question(turn.act):
            purse = _purse(turn, turn.chat_id)
            if purse and not self._has_room(purse, turn.stamp, 1):
                raise TooFast(purse[0])

    def spend(self, turn: Turn) -> None:
        """Pay for a finished turn's letters, or refuse it."""
        if not self._enforced:
            return
        if turn.private and (_changed_a_card(turn) or _opens_question(turn.act)):
            self._confirm(turn)
            return
        costs: Counter[_Purse] = Counter()
        for letter in turn.letters:
            is_theirs = letter.chat_id < 0 or letter.chat_id == turn.chat_id
            if letter.lane in _ANSWER_LANES and is_theirs:
                if purse := _purse(turn, letter.chat_id):
                    costs[purse] += 1
                if letter.lane == Lane.PICTURE and not needs_rights(turn.act):
                    limit = FILES if letter.kind in _FILE_KINDS else PICTURES
                    costs[limit, 0, turn.player.id] += 1
        for purse, cost in costs.items():
            if not self._has_room(purse, turn.stamp, min(cost, purse[0].a_minute)):
                raise TooFast(purse[0])
        for purse, cost in costs.items():
            self._pay(purse, turn.stamp, cost)

    def trim(self, turn: Turn) -> None:
        """Pay for the answer to a reply to a card, or withhold it. What was saved stays."""
        if not (self._enforced and turn.letters):
            return
        if _changed_a_card(turn):
            self._confirm(turn)
        elif not self.admits(turn):
            turn.letters.clear()
            self.warn(turn, turn.act, TooFast(IN_A_GROUP))

    def admits(self, turn: Turn) -> bool:
        """Pay for one message in the turn's chat, if there is room."""
        purse = _purse(turn, turn.chat_id) if self._enforced else None
        return purse is None or self._take(purse, turn.stamp)

    def admits_masked(self, said: Said) -> bool:
        """A group's anonymous admins share one allowance, and so does each channel."""
        purse = (IN_A_GROUP, said.chat.id, _person(said))
        return not self._enforced or self._take(purse, said.stamp)

    def warn(self, work: Work, act: Act, refusal: TooFast) -> None:
        """Say so once a minute, for the warning costs a message too."""
        if self._take((_WARNINGS, act.chat.id, _person(act)), act.stamp):
            said = act.message
            text = html("{reason}", reason=refusal)
            call = calls.message(text, topic_id=said.topic_id, reply_to=said.message_id)
            work.send(finished(act.chat.id, call))

    def _confirm(self, turn: Turn) -> None:
        """Receipts have a purse of their own, which no other spam empties."""
        if not self._take((RECEIPTS, 0, turn.player.id), turn.stamp):
            turn.letters[:] = [
                letter
                for letter in turn.letters
                if letter.lane in (Lane.TAP, Lane.REDRAW)
                or letter.chat_id not in (turn.chat_id, turn.player.id)
            ]
            self.warn(turn, turn.act, TooFast(RECEIPTS))

    def _take(self, purse: _Purse, stamp: Stamp) -> bool:
        if has_room := self._has_room(purse, stamp, 1):
            self._pay(purse, stamp, 1)
        return has_room

    def _has_room(self, purse: _Purse, stamp: Stamp, cost: int) -> bool:
        spent = self._spent.get(purse)
        if not spent or stamp.update_id in spent:
            return True
        # Taps are dated by the system clock, so what was spent can lie far ahead once it is set.
        recent = sum(paid for at, paid in spent.values() if abs(at - stamp.sent_at) < _MINUTE)
        return cost + recent <= purse[0].a_minute

    def _pay(self, purse: _Purse, stamp: Stamp, cost: int) -> None:
        now = stamp.sent_at
        if self._swept_at is None or abs(now - self._swept_at) > _MINUTE:
            self._swept_at = now
            self._spent = {
                each: recent
                for each, spent in self._spent.items()
                if (recent := {key: p for key, p in spent.items() if p[0] > now - _MINUTE})
            }
        self._spent.setdefault(purse, {})[stamp.update_id] = (now, cost)


def limit_of(turn: Turn) -> Limit:
    return IN_PRIVATE if turn.private else IN_A_GROUP


def _purse(turn: Turn, chat_id: int) -> _Purse | None:
    """None for an organiser at work, whose questions and results are what the budget is for."""
    if chat_id > 0:
        return IN_PRIVATE, chat_id, turn.player.id
    if turn.private or needs_rights(turn.act):
        group = turn.roll.group(chat_id)
        member = turn.roll.memberships(turn.player.id).get(group.id) if group else None
        if member and member.organises:
            return None
    return IN_A_GROUP, chat_id, turn.player.id


def _person(act: Act) -> int:
    return ((isinstance(act, Said) and act.message.sender_chat) or act.sender).id


def _changed_a_card(turn: Turn) -> bool:
    return any(letter.lane == Lane.REDRAW and letter.chat_id < 0 for letter in turn.letters)


def _opens_question(act: Act) -> bool:
    """Refusing this would send the player's next numbers to the question they had open before."""
    if isinstance(act, Tapped):
        return read_data(act.data)[0] == FORECAST
    return isinstance(act, Said) and act.chat.is_private and bool(linked_question_id(act.command))
