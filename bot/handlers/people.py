"""Working out which member a command names."""

import re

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


def called(turn: Turn, words: str) -> list[Player]:
    """The members with this @username, name or nickname; failing that, this first name."""
    wanted = " ".join(words.casefold().split())
    tapped = [player for player in pointed_at(turn) if player.name.casefold().startswith(wanted)]
    everyone = tapped[:1] or members.everyone(turn.db, turn.group)
    if by_id := _BY_ID.fullmatch(wanted):
        found = [player for player in everyone if player.id == int(by_id[1])]
    elif wanted.startswith("@"):
        found = [player for player in everyone if (player.username or "").casefold() == wanted[1:]]
    else:
        found = [p for p in everyone if wanted in (p.name.casefold(), p.shown.casefold())]
        found = found or [p for p in everyone if p.name.casefold().startswith(f"{wanted} ")]
    if not found:
        raise Refusal(
            f"I haven't seen “{words[:40]}” play here. Send the command as a reply to one of "
            "their messages, or use their name as /ranking shows it."
        )
    return found


def one_member(turn: Turn, words: str, command: str, args: str = "{}") -> Player | None:
    """None when there are namesakes: buttons then run the command again, `{}` being the choice."""
    found = called(turn, words) if words else pointed_at(turn)
    if not found:
        raise Refusal(f"Name someone, or send /{command} as a reply to one of their messages.")
    if len(found) == 1:
        return found[0]
    options = [
        turn.rerun(_label(index, each), command, args.replace("{}", f"id:{each.id}", 1))
        for index, each in enumerate(found[:_MAX_NAMESAKES], 1)
    ]
    text = html("Several members go by that name. To be sure, reply to a message of theirs.")
    turn.offer(turn.headed(text), [*options, CANCEL])
    return None


def _label(index: int, player: Player) -> str:
    return f"{index}. {name(player.shown)}" + (f" @{player.username}" if player.username else "")
