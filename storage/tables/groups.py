"""Groups and the people in them."""

import secrets
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import String, UniqueConstraint
from sqlmodel import Field, SQLModel

from questions.i18n import DEFAULT_LANGUAGE, supported
from questions.kinds import notation_for
from questions.notation import Notation
from questions.question import Draft
from questions.scoring import DEFAULT_RULE
from storage.tables.columns import NEVER_REUSE_IDS, QuickRow, big, json, refers, serial
from storage.tables.game import Question


class ChatKind(StrEnum):
    PRIVATE = "private"
    GROUP = "group"
    CHANNEL = "channel"
    # A channel's discussion group, for as long as nobody asks for a game of its own.
    DISCUSSION = "discussion"


class ChatRef(NamedTuple):
    """Where a message goes."""

    id: int
    kind: ChatKind

    @property
    def is_private(self) -> bool:
        return self.kind == ChatKind.PRIVATE

    @property
    def is_channel(self) -> bool:
        return self.kind == ChatKind.CHANNEL


def private_chat(player_id: int) -> ChatRef:
    return ChatRef(player_id, ChatKind.PRIVATE)


class Asking(StrEnum):
    """Who may post a question."""

    ORGANISERS = "organisers"
    APPROVAL = "approval"
    MEMBERS = "members"


class Status(StrEnum):
    ADMIN = "admin"
    MEMBER = "member"
    LEFT = "left"


class Group(SQLModel, table=True):
    """A group under our own key, because its chat id changes when it becomes a supergroup."""

    __tablename__ = "chat_group"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    chat_id: int = big(unique=True)
    former_chat_id: int | None = big(default=None, unique=True)
    kind: str = Field(default=ChatKind.GROUP, sa_type=String)
    title: str
    salt: str
    topic_id: int | None = big(default=None)
    zone_key: str = "UTC"
    # Tells a group that chose UTC, or was asked to choose, from one that never thought of it.
    zone_asked: bool = False
    decimal: str = ""
    language: str = DEFAULT_LANGUAGE
    rule: str = DEFAULT_RULE
    asking: str = Field(default=Asking.ORGANISERS, sa_type=String)
    trivia_in_contests: bool = False
    last_number: int = 0
    bot_present: bool = True
    bot_can_delete: bool = False
    greeted: bool = False
    admins_checked_at: datetime | None = None
    # In a channel: whether all news of a question edits its card, instead of following it.
    one_post: bool = False
    # In a channel: it has a discussion group, whose messages do not reach the bot.
    comments_unseen: bool = False
    # In a discussion group: the channel whose posts it discusses.
    channel_chat_id: int | None = big(default=None)

    @property
    def chat(self) -> ChatRef:
        return ChatRef(self.chat_id, ChatKind(self.kind))

    @property
    def former_chat(self) -> ChatRef | None:
        """Its chat before it became a supergroup. The bot can still edit there, but not post."""
        return self.chat._replace(id=self.former_chat_id) if self.former_chat_id else None

    @property
    def is_solo(self) -> bool:
        """Whether it is a game of one, played in that person's private chat."""
        return self.kind == ChatKind.PRIVATE

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.zone_key)

    @property
    def has_zone(self) -> bool:
        return self.zone_asked or self.zone_key != "UTC"

    def notation(
        self, question: Question | Draft | None = None, now: datetime | None = None
    ) -> Notation:
        """How this group reads and writes numbers, or a question's values.

        `now` is needed only to read a date such as "yesterday".
        """
        if question is None:
            return Notation("", self.decimal)
        asked_at = None if isinstance(question, Draft) else question.asked_at
        days = (at.astimezone(self.zone).date() if at else None for at in (asked_at, now))
        return notation_for(question.spec, question.unit, self.decimal, *days)


class Player(QuickRow, table=True):
    """A person, under their Telegram id."""

    id: int = big(primary_key=True, sa_column_kwargs={"autoincrement": False})
    name: str
    username: str | None = None
    nickname: str | None = None
    language: str = DEFAULT_LANGUAGE
    # Until they choose one, the language follows their Telegram app's.
    chose_language: bool = False
    reachable: bool = False
    silenced: bool = False
    reminded: bool = False

    @property
    def shown(self) -> str:
        """For their own eyes. In a game, their name comes from `storage.groups.names`."""
        return self.nickname or self.name

    def follow_language(self, tag: str) -> None:
        if tag and not self.chose_language and self.language != supported(tag):
            self.language = supported(tag)

    @property
    def listens(self) -> bool:
        """Whether the bot may write to them unprompted."""
        return self.reachable and not self.silenced


def _new_member_id() -> int:
    """Made here, so that saving a newcomer's forecast waits for no query. Above any Telegram id."""
    return 2**62 + secrets.randbits(62)


class Member(QuickRow, table=True):
    """A participant in one group's game. Their play hangs on `id`, which outlasts a deletion."""

    __table_args__ = (UniqueConstraint("group_id", "player_id"),)

    id: int = big(
        primary_key=True,
        default_factory=_new_member_id,
        sa_column_kwargs={"autoincrement": False},
    )
    group_id: int = refers("chat_group")
    # None once they have deleted themselves.
    player_id: int | None = refers("player", optional=True, index=True)
    # Then a salted hash of that id, for as long as coming back as someone new would gain anything.
    digest: str | None = Field(default=None, index=True)
    deleted_at: datetime | None = None
    status: str = Field(default=Status.MEMBER, sa_type=String)
    checked_at: datetime | None = None
    named_organiser: bool = False
    excluded: bool = False
    # The made-up name of a channel's subscriber, which stands for theirs until they show it.
    alias: str | None = Field(default=None, index=True)
    shows_name: bool = False

    @property
    def hidden_as(self) -> str | None:
        return None if self.shows_name else self.alias

    @property
    def present(self) -> bool:
        return self.status != Status.LEFT

    @property
    def organises(self) -> bool:
        return self.status == Status.ADMIN or (
            self.present and self.named_organiser and not self.excluded
        )


class Team(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("group_id", "name"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    name: str
    # Once organisers have set teams up, members can no longer found their own.
    official: bool = False
    retired: bool = False


class TeamMove(SQLModel, table=True):
    """A player joining a team, or with none leaving it. Kept, so any close can look back."""

    __tablename__ = "team_move"

    id: int = serial()
    group_id: int = refers("chat_group", index=True)
    member_id: int = refers("member", index=True)
    team_id: int | None = refers("team", optional=True)
    sent_at: datetime
    update_id: int = big()
    assigned: bool = False


class LogLine(SQLModel, table=True):
    """Who did what. People are kept by id, so a deleted player's name goes with them."""

    __tablename__ = "log_line"

    id: int = serial()
    group_id: int = refers("chat_group", index=True)
    at: datetime
    # None for the bot, and for a player who has been deleted since.
    actor_id: int | None = big(default=None)
    actor_deleted: bool = False
    action: str
    details: dict[str, Any] = json()
    subject_id: int | None = big(default=None)
