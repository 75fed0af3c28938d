"""The groups, players and memberships that one transaction deals with."""

import secrets
from collections.abc import Collection

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import DEFAULT_LANGUAGE, supported
from storage.game import solo
from storage.groups import names
from storage.privacy import returning
from storage.tables import ChatKind, ChatRef, Group, Member, Player, Question, Status

_PEOPLE = select(Player, Member).outerjoin(Member).where(col(Player.id).in_(bindparam("ids")))


class BatchCache:
    """Looks each up once; `fetch` loads a whole batch's in one query. None means not found."""

    def __init__(self, db: Session) -> None:
        self._db = db
        # Group and player, where Telegram could not be asked about their rights just now.
        self.unverified: set[tuple[int, int]] = set()
        # Group and player, where an outcome has hung on the player's standing there.
        self.relied_on: set[tuple[int, int]] = set()
        # Group and player, where Telegram has just said that they are not in the chat.
        self.outsiders: set[tuple[int, int]] = set()
        self._groups: dict[int, Group | None] = {}
        self._players: dict[int, Player | None] = {}
        self._members: dict[int, dict[int, Member]] = {}
        self._questions: dict[int, Question | None] = {}

    def fetch(self, chat_ids: Collection[int] = (), player_ids: Collection[int] = ()) -> None:
        if chat_ids:
            self._groups.update(dict.fromkeys(chat_ids))
            named = or_(col(Group.chat_id).in_(chat_ids), col(Group.former_chat_id).in_(chat_ids))
            for group in self._db.scalars(select(Group).where(named)):
                self._groups[group.chat_id] = group
                if group.former_chat_id:
                    self._groups[group.former_chat_id] = group
        if player_ids:
            self._players.update(dict.fromkeys(player_ids))
            self._members.update({player_id: {} for player_id in player_ids})
            for player, member in self._db.execute(_PEOPLE, {"ids": list(player_ids)}):
                self._players[player.id] = player
                if member:
                    self._members[player.id][member.group_id] = member

    def fetch_questions(self, question_ids: Collection[int]) -> None:
        if question_ids:
            found = self._db.scalars(select(Question).where(col(Question.id).in_(question_ids)))
            self._questions.update({question.id: question for question in found})

    def clear(self) -> None:
        """Forget all that was looked up, after rows were deleted, re-keyed or rolled back."""
        for cache in (self._groups, self._players, self._members, self._questions):
            cache.clear()

    def group(self, chat_id: int) -> Group | None:
        if chat_id not in self._groups:
            self.fetch(chat_ids=[chat_id])
        return self._groups[chat_id]

    def player(self, player_id: int) -> Player | None:
        if player_id not in self._players:
            self.fetch(player_ids=[player_id])
        return self._players[player_id]

    def memberships(self, player_id: int) -> dict[int, Member]:
        """By group id, including groups that the player has left."""
        self.player(player_id)
        return self._members[player_id]

    def language_of(self, chat: ChatRef) -> str:
        reader = self.player(chat.id) if chat.is_private else self.group(chat.id)
        return reader.language if reader else DEFAULT_LANGUAGE

    def question(self, question_id: int) -> Question | None:
        if not self._questions.get(question_id):
            self._questions[question_id] = self._db.get(Question, question_id)
        return self._questions[question_id]

    def get_or_create_group(
        self, chat_id: int, title: str, kind: ChatKind = ChatKind.GROUP
    ) -> Group:
        group = self.group(chat_id)
        if group is None:
            group = Group(chat_id=chat_id, title=title, salt=secrets.token_hex(16), kind=kind)
            group.one_post = kind == ChatKind.CHANNEL
            self._groups[chat_id] = group
            self._db.add(group)
            self._db.flush()
        elif group.title != title and group.chat_id == chat_id:
            group.title = title
        return group

    def get_or_create_solo_game(self, player: Player) -> Group:
        if (game := self.group(player.id)) is None:
            game = self.get_or_create_group(player.id, solo.TITLE)
            game.kind, game.language = ChatKind.PRIVATE, player.language
            self.get_or_create_member(game, player).status = Status.ADMIN
        return game

    def adopt_language(self, group: Group, adder_id: int, tag: str) -> None:
        """A game that has not begun takes the language of whoever added the bot."""
        has_begun = group.greeted or group.last_number or not group.bot_present
        if has_begun or group.language != DEFAULT_LANGUAGE:
            return
        if adder := self.player(adder_id):
            adder.follow_language(tag)
        group.language = adder.language if adder else supported(tag)

    def get_or_create_player(self, player_id: int, name: str, username: str | None) -> Player:
        player = self.player(player_id)
        if player is None:
            player = self._players[player_id] = Player(id=player_id, name=name, username=username)
            self._db.add(player)
        elif (player.name, player.username) != (name, username):
            player.name, player.username = name, username
        return player

    def get_or_create_member(self, group: Group, player: Player) -> Member:
        """Note that the player was seen in the group, even if they had left it."""
        memberships = self.memberships(player.id)
        member = memberships.get(group.id)
        if member is None:
            member = returning.relink(self._db, group, player.id)
            member = memberships[group.id] = member or Member(
                group_id=group.id, player_id=player.id
            )
            if group.chat.is_channel and not member.alias:
                member.alias = names.new_alias(self._db, group)
            self._db.add(member)
        elif not member.present:
            # This may have happened before they left, so have Telegram asked again.
            member.status, member.checked_at = Status.MEMBER, None
        return member
