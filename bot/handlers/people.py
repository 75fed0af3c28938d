"""Working out which member a command names."""

import re
import unicodedata
from collections import defaultdict
from itertools import filterfalse

from bot.html import html
from bot.turn import CANCEL, Turn
from bot.views.phrases import name
from questions.refusal import Refusal
from storage import members
from storage.tables.groups import Player

_MAX_NAMESAKES = 10
_BY_ID = re.compile(r"id:([0-9]{1,17})")


def pointed_at(turn: Turn) -> list[Player]:
    """Those whom the command mentions by a tap on their name, or else whose message it answers."""
    if turn.said is None or turn.private:
        return []
    message = turn.said.message
    users = [entity.user for entity in message.entities if entity.user]
    if not users and (target := message.replies_to) and target.sender and not target.sender_chat:
        users = [target.sender]
    players = [turn.roll.enrol_player(u.id, u.name, u.username) for u in users if not u.is_bot]
    for player in players:
        if turn.group.id not in turn.roll.memberships(player.id):
            turn.roll.enrol_member(turn.group, player)
    return players


def _folded(text: str) -> str:
    """Without case or accents, so that Dee finds Dée."""
    letters = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return letters if letters.isascii() else "".join(filterfalse(unicodedata.combining, letters))


class Directory:
    """A group's members by @username, name and nickname; failing those, by first name."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._pointed_at = pointed_at(turn)
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._by_first_name: dict[str, set[int]] = defaultdict(set)
        for each in members.everyone(turn.db, turn.group):
            username = each.username and f"@{each.username}"
            for key in filter(None, (each.name, each.nickname, username)):
                self._ids[_folded(key)].add(each.id)
            self._by_first_name[_folded(each.name).partition(" ")[0]].add(each.id)

    def _called(self, words: str) -> list[int]:
        turn, wanted = self._turn, _folded(words)
        if not wanted:
            return [player.id for player in self._pointed_at]
        if by_id := _BY_ID.fullmatch(wanted):
            return [int(by_id[1])] * (turn.group.id in turn.roll.memberships(int(by_id[1])))
        tapped = [each.id for each in self._pointed_at if _folded(each.name).startswith(wanted)]
        return tapped[:1] or sorted(self._ids.get(wanted) or self._by_first_name[wanted])

    def one(self, words: str, command: str, args: str = "{}") -> Player | None:
        """None when there are namesakes: buttons then rerun the command, `{}` being the choice."""
        turn = self._turn
        found = list(filter(None, map(turn.roll.player, self._called(words)[:_MAX_NAMESAKES])))
        if not found:
            unknown = f"I haven't seen “{words[:40]}” play here. " if words else ""
            raise Refusal(
                f"{unknown}Give a name as /ranking shows it, "
                f"or send /{command} as a reply to one of their messages."
            )
        if len(found) == 1:
            return found[0]
        options = [
            turn.rerun(_label(each), command, args.replace("{}", f"id:{each.id}", 1))
            for each in found
        ]
        text = html("Several members go by that name. To be sure, reply to a message of theirs.")
        turn.offer(turn.headed(text), [*options, CANCEL])
        return None


def _label(player: Player) -> str:
    username = f" @{player.username}" if player.username else ""
    return members.marked(name(player.shown), player.id) + username
