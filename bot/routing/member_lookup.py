"""Working out which member a command names."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import filterfalse
from operator import attrgetter

from bot.routing.context import Context
from bot.routing.work import CANCEL, Option
from bot.text.phrases import FORMER_PLAYER
from questions.i18n import Text, _, join_text, sentences
from questions.refusal import Refusal
from storage.groups import names
from storage.privacy import returning
from storage.tables import Player

_MAX_NAMESAKES = 10

Who = int | str
"""A player's id, or a name as it was typed. An empty name means whom the message points at."""


def pointed_at(ctx: Context) -> list[Player]:
    """Those whom the command mentions by a tap on their name, or else whose message it answers."""
    if ctx.received is None or ctx.private:
        return []
    message = ctx.received.message
    users = [entity.user for entity in message.entities if entity.user]
    if not users and (target := message.replies_to) and target.sender and not target.sender_chat:
        users = [target.sender]
    people = [user for user in users if not user.is_bot]
    # Creating the player here would put a deleted player's name back on their forecasts.
    if any(returning.is_away(ctx.db, ctx.group, each.id) for each in people):
        raise Refusal("That person has deleted their data, and has not come back.")
    players = [ctx.cache.get_or_create_player(each.id, each.name, each.username) for each in people]
    for player in players:
        if ctx.group.id not in ctx.cache.memberships(player.id):
            ctx.cache.get_or_create_member(ctx.group, player)
    return players


def _folded(text: str) -> str:
    """Without case or accents, so that Dee finds Dée."""
    bare = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return bare if bare.isascii() else "".join(filterfalse(unicodedata.combining, bare))


class Directory:
    """A group's members by @username, name and nickname; failing those, by first name."""

    def __init__(self, ctx: Context, command: str) -> None:
        self._ctx, self._command = ctx, command
        self._pointed_at = pointed_at(ctx)
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._by_first_name: dict[str, set[int]] = defaultdict(set)
        for each in names.of_members(ctx.db, ctx.group.id, None):
            username = each.username and f"@{each.username}"
            for key in filter(None, (each.name, each.shown, username)):
                self._ids[_folded(key)].add(each.id)
            self._by_first_name[_folded(each.name).partition(" ")[0]].add(each.id)

    def one(self, who: Who, intent: Callable[[Who], object]) -> Player | None:
        """If there are namesakes, offer `intent(player_id)` for each and return None."""
        found = list(filter(None, map(self._ctx.cache.player, self._called(who)[:_MAX_NAMESAKES])))
        if len(found) == 1:
            return found[0]
        if not found:
            unknown = _("I haven't seen “{name}” play here.", name=str(who)[:40]) if who else None
            how = _(
                "Give a name as /ranking shows it, or send /{command} as a reply to one "
                "of their messages.",
                command=self._command,
            )
            raise Refusal(sentences(unknown, how))
        known = names.of_members(self._ctx.db, self._ctx.group.id, [each.id for each in found])
        options = [
            Option(_label(each), intent(each.id)) for each in sorted(known, key=attrgetter("key"))
        ]
        text = _("Several members go by that name. To be sure, reply to a message of theirs.")
        self._ctx.offer(self._ctx.with_group_title(text), [*options, CANCEL])
        return None

    def each(self, people: list[Who], intent: Callable[[list[Who]], object]) -> list[Player] | None:
        """The same for a list. It asks about one name at a time."""
        found: list[Player] = []

        def having_chosen(chosen: Who) -> object:
            return intent([*(each.id for each in found), chosen, *people[len(found) + 1 :]])

        for who in people:
            if (player := self.one(who, having_chosen)) is None:
                return None
            found.append(player)
        return found

    def _called(self, who: Who) -> list[int]:
        if isinstance(who, int):
            return [who] if self._ctx.group.id in self._ctx.cache.memberships(who) else []
        if not (wanted := _folded(who)):
            return [player.id for player in self._pointed_at]
        tapped = [each.id for each in self._pointed_at if _folded(each.name).startswith(wanted)]
        return tapped[:1] or sorted(self._ids.get(wanted) or self._by_first_name[wanted])


def _label(player: names.Names) -> Text:
    shown = names.marked(player.shown, player.key) if player.shown else FORMER_PLAYER
    return join_text(" ", [shown, player.username and f"@{player.username}"])
