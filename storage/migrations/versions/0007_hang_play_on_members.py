"""Hang a group's play on members' own ids"""

import secrets
from typing import Any

import sqlalchemy as sa
import sqlmodel.sql.sqltypes
from alembic import op

revision = "0007"
down_revision = "0006"

_OF_QUESTION = "(SELECT group_id FROM question WHERE question.id = {0}.question_id)"
_OF_SEASON = "(SELECT group_id FROM season WHERE season.id = {0}.season_id)"
# Each column that held a Telegram id or a deleted player's negative alias, and its row's group.
_PLAY = [
    (table, column, group.format(table))
    for table, column, group in (
        ("forecast", "player_id", _OF_QUESTION),
        ("step_out", "player_id", _OF_QUESTION),
        ("question_score", "player_id", _OF_QUESTION),
        ("exclusion", "player_id", _OF_SEASON),
        ("team_move", "player_id", "{0}.group_id"),
        ("standing", "player_id", "{0}.group_id"),
        ("question", "stored_by", "{0}.group_id"),
        ("queued", "member_id", "{0}.group_id"),
    )
]
_WITH_KEYS = ("forecast", "step_out", "exclusion", "team_move")
_DEFERRED: dict[str, Any] = {"deferrable": True, "initially": "DEFERRED"}


def upgrade() -> None:
    op.add_column("queued", sa.Column("member_id", sa.BigInteger()))
    op.execute("UPDATE queued SET member_id = asked_by")
    op.execute("UPDATE queued SET asked_by = NULL WHERE asked_by < 0")
    op.drop_column("clue", "noted")
    _return_aliases_to_their_teams()
    _members()
    _rekey_play()
    op.execute("UPDATE member SET player_id = NULL WHERE player_id < 0")
    op.execute("UPDATE member SET player_id = NULL WHERE player_id NOT IN (SELECT id FROM player)")
    op.execute("DELETE FROM player WHERE id < 0")
    op.drop_table("restriction")
    with op.batch_alter_table("member") as member:
        member.create_foreign_key(
            "fk_member_player_id", "player", ["player_id"], ["id"], ondelete="SET NULL", **_DEFERRED
        )
    _keep_fixed_scores_unranked()
    op.create_table(
        "met_in_practice",
        sa.Column("member_id", sa.BigInteger(), primary_key=True),
        sa.Column("bank_id", sa.String(), primary_key=True, index=True),
        sa.Column("at", sqlmodel.sql.sqltypes.UTCDateTime(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], ondelete="CASCADE", **_DEFERRED),
    )


def _return_aliases_to_their_teams() -> None:
    """An alias's newest move took it out of its team, and was undone if its owner came back."""
    op.execute("""
        DELETE FROM team_move WHERE team_id IS NULL AND id IN (
            SELECT max(id) FROM team_move WHERE player_id < 0 GROUP BY player_id
        ) AND NOT coalesce((
            SELECT team.retired FROM team_move earlier LEFT JOIN team ON team.id = earlier.team_id
            WHERE earlier.player_id = team_move.player_id AND earlier.id < team_move.id
            ORDER BY earlier.id DESC LIMIT 1
        ), false)
    """)


def _members() -> None:
    """Give each an id, and make one of every alias and restriction."""
    with op.batch_alter_table("member") as member:
        member.drop_constraint("fk_member_player_id", type_="foreignkey")
        member.drop_constraint("pk_member", type_="primary")
        member.alter_column("player_id", nullable=True)
        member.add_column(sa.Column("id", sa.BigInteger()))
        member.add_column(sa.Column("digest", sa.String()))
        member.add_column(sa.Column("deleted_at", sqlmodel.sql.sqltypes.UTCDateTime()))
        member.create_unique_constraint("uq_member_group_id_player_id", ["group_id", "player_id"])
    columns = "group_id, player_id, status, named_organiser, excluded"
    op.execute(f"""
        INSERT INTO member ({columns}, digest, deleted_at)
        SELECT group_id, alias, 'left', false, excluded, digest, since FROM restriction
    """)
    for table, column, group in _PLAY:
        op.execute(f"""
            INSERT INTO member ({columns})
            SELECT DISTINCT {group}, {column}, 'left', false, false FROM {table}
            WHERE {column} IS NOT NULL AND NOT EXISTS (SELECT 1 {_member(table, column, group)})
        """)
    db = op.get_bind()
    for key in ("player_id", "digest"):
        unkeyed = f"SELECT group_id, {key} FROM member WHERE id IS NULL AND {key} IS NOT NULL"
        # Above every old id, so that no row collides with another while they are rewritten.
        ids = [
            {"id": 2**62 + secrets.randbits(62), "group_id": group_id, "key": value}
            for group_id, value in db.execute(sa.text(unkeyed)).all()
        ]
        if ids:
            keyed = f"UPDATE member SET id = :id WHERE group_id = :group_id AND {key} = :key"
            db.execute(sa.text(keyed), ids)
    with op.batch_alter_table("member") as member:
        member.alter_column("id", nullable=False)
        member.create_primary_key("pk_member", ["id"])
    op.create_index(None, "member", ["digest"])


def _member(table: str, column: str, group: str) -> str:
    return f"FROM member m WHERE m.group_id = {group} AND m.player_id = {table}.{column}"


def _rekey_play() -> None:
    indexes = {
        "forecast": (["{}"], ["question_id", "{}"]),
        "team_move": (["{}"],),
        "question_score": (["{}"],),
    }
    for table, column, group in _PLAY:
        for index in indexes.get(table, ()):
            op.drop_index("_".join(["ix", table, *index]).format("player_id"))
        if table in _WITH_KEYS:
            with op.batch_alter_table(table) as rows:
                rows.drop_constraint(f"fk_{table}_player_id", type_="foreignkey")
        op.execute(f"UPDATE {table} SET {column} = (SELECT m.id {_member(table, column, group)})")
        if column == "player_id":
            op.alter_column(table, column, new_column_name="member_id")
        if table in _WITH_KEYS:
            with op.batch_alter_table(table) as rows:
                name = f"fk_{table}_member_id"
                rows.create_foreign_key(
                    name, "member", ["member_id"], ["id"], ondelete="CASCADE", **_DEFERRED
                )
        for index in indexes.get(table, ()):
            op.create_index(None, table, [each.format("member_id") for each in index])


def _keep_fixed_scores_unranked() -> None:
    """A deletion took the reason why a score was unranked. A step-out now stands for it."""
    op.execute("""
        INSERT INTO step_out (question_id, member_id, sent_at, update_id, confirmed)
        SELECT q.id, s.member_id, q.asked_at, 0, true
        FROM question_score s JOIN question q ON q.id = s.question_id
        WHERE s.forecast_id IS NULL AND NOT s.ranked AND NOT EXISTS (
            SELECT 1 FROM exclusion e WHERE e.season_id = q.season_id AND e.member_id = s.member_id
        )
        ON CONFLICT (question_id, member_id) DO UPDATE SET confirmed = true
    """)
