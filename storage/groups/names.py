"""The name under which each player appears in a game. No view works it out for itself."""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from sqlalchemy import case, func, null, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables import Group, Member, Player
from storage.tables.columns import table

_player, _member = table(Player), table(Member)

# Their letters look and sound the same in the Latin and Cyrillic alphabets.
ALIAS_WORDS = (
    *("ATOM", "EKO", "KAKAO", "KAMA", "KATO", "KOMETA", "KOTO", "MAKET", "MAKO", "META"),
    *("MOKA", "MOTO", "OKA", "TAKT", "TAMA", "TEMA", "TEO", "TOKA", "TOMAT", "TOTEM"),
)
_TRIES_A_LENGTH = 3

_IS_HIDDEN = _member.c.alias.is_not(None) & ~_member.c.shows_name & _player.c.id.is_not(None)

SHOWN_NAME = case(
    (_IS_HIDDEN, _member.c.alias), else_=func.coalesce(_player.c.nickname, _player.c.name)
)
"""For a query of members and their players. It is null for one who was deleted."""

NAME_KEY = case((_IS_HIDDEN, _member.c.id), else_=_player.c.id)
"""Orders equals and marks namesakes, with no trace of a hidden player's Telegram id."""


class Names(NamedTuple):
    """All that others may know a member by."""

    id: int
    key: int
    shown: str
    name: str
    username: str | None


def new_alias(db: Session, group: Group) -> str:
    """Drawn at random, so that it says nothing of its bearer. It grows as a channel fills up."""
    for tries in count():
        least = 10 ** (3 + tries // _TRIES_A_LENGTH)
        alias = f"{secrets.choice(ALIAS_WORDS)} {least + secrets.randbelow(9 * least)}"
        # Filter on the alias alone, so that the database uses the alias's index.
        if group.id not in db.scalars(select(col(Member.group_id)).filter_by(alias=alias)).all():
            break
    return alias


def of_members(
    db: Session, group_id: int, player_ids: Collection[int | None] | None
) -> list[Names]:
    """Of those players, or with None of everyone. One who deleted themselves is not among them."""
    name = case((_IS_HIDDEN, _member.c.alias), else_=_player.c.name)
    username = case((_IS_HIDDEN, null()), else_=_player.c.username)
    query = select(_player.c.id, NAME_KEY, SHOWN_NAME, name, username).join_from(Player, Member)
    if player_ids is not None:
        query = query.where(_player.c.id.in_(player_ids))
    return list(map(Names._make, db.execute(query.where(_member.c.group_id == group_id)).all()))


def shown(db: Session, group_id: int, player_ids: Collection[int | None]) -> dict[int | None, str]:
    return {each.id: each.shown for each in of_members(db, group_id, player_ids)}


def marked(name: str, key: int) -> str:
    """A name with a suffix that tells it from a namesake's without revealing the id."""
    return f"{name[:30]} ({key % 997:03})"


def told_apart(people: Sequence[tuple[int | None, str | None]]) -> list[str | None]:
    """The names in a list of `NAME_KEY` and `SHOWN_NAME`, with namesakes marked."""
    bearers = Counter(name for _, name in people)
    return [
        marked(name, key) if key and name and bearers[name] > 1 else name for key, name in people
    ]
