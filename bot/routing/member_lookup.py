"""Working out which member a command names."""

import re
import unicodedata
from collections import defaultdict
from itertools import filterfalse

from bot.routing.choices import CANCEL
from bot.routing.context import Context
from bot.telegram.html import html
from bot.text.phrases import name
from questions.refusal import Refusal
from storage.groups import members
from storage.tables import Player

_MAX_NAMESAKES = 10
_BY_ID = re.compile(r"id:([0-9]{1,17})")


def pointed_at(ctx: Context) -> list[Player]:
    """Those whom the command mentions by a tap on their name, or else whose message it answers."""
    if ctx.received is None or ctx.private:
        return []
    message = ctx.received.message
    users = [entity.user for entity in message.entities if entity.user]
    if not users and (target := message.replies_to) and target.sender and not target.sender_chat:
        users = [target.sender]
    players = [
        ctx.cache.get_or_create_player(u.id, u.name, u.username) for u in users if not u.is_bot
    ]
    for player in players:
        if ctx.group.id not in ctx.cache.memberships(player.id):
            ctx.cache.get_or_create_member(ctx.group, player)
    return players


def _folded(text: str) -> str:
    """Without case or accents, so that Dee finds Dée."""
    outgoing = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return outgoing if outgoing.isascii() else "".join(filterfalse(unicodedata.combining, outgoing))


class Directory:
    """A group's members by @username, name and nickname; failing those, by first name."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._pointed_at = pointed_at(ctx)
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._by_first_name: dict[str, set[int]] = defaultdict(set)
        for each in members.everyone(ctx.db, ctx.group):
            username = each.username and f"@{each.username}"
            for key in filter(None, (each.name, each.nickname, username)):
                self._ids[_folded(key)].add(each.id)
            self._by_first_name[_folded(each.name).partition(" ")[0]].add(each.id)

    def _called(self, words: str) -> list[int]:
        ctx, wanted = self._ctx, _folded(words)
        if not wanted:
            return [player.id for player in self._pointed_at]
        if by_id := _BY_ID.fullmatch(wanted):
            return [int(by_id[1])] * (ctx.group.id in ctx.cache.memberships(int(by_id[1])))
        tapped = [each.id for each in self._pointed_at if _folded(each.name).startswith(wanted)]
        return tapped[:1] or sorted(self._ids.get(wanted) or self._by_first_name[wanted])

    def one(self, words: str, command: str, args: str = "{}") -> Player | None:
        """None when there are namesakes: buttons then rerun the command, `{}` being the choice."""
        ctx = self._ctx
        found = list(filter(None, map(ctx.cache.player, self._called(words)[:_MAX_NAMESAKES])))
        if not found:
            unknown = f"I haven't seen “{words[:40]}” play here. " if words else ""
            raise Refusal(
                "{unknown}Give a name as /ranking shows it, or send /{command} as a reply to one "
                "of their messages.",
                unknown=unknown,
                command=command,
            )
        if len(found) == 1:
            return found[0]
        options = [
            ctx.rerun(_label(each), command, args.replace("{}", f"id:{each.id}", 1))
            for each in found
        ]
        text = html("Several members go by that name. To be sure, reply to a message of theirs.")
        ctx.offer(ctx.with_group_title(text), [*options, CANCEL])
        return None


def _label(player: Player) -> str:
    username = f" @{player.username}" if player.username else ""
    return members.marked(str(name(player.shown)), player.id) + username
