"""Name scores and pseudonyms"""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.rename_table("entry", "question_score")
    op.drop_index("ix_entry_player_id")
    op.create_index("ix_question_score_player_id", "question_score", ["player_id"])
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER INDEX pk_entry RENAME TO pk_question_score")
    op.alter_column("question", "entries", new_column_name="score_count")
    op.drop_index("ix_standing_group_id_board_points")
    op.alter_column("standing", "board", new_column_name="leaderboard")
    op.create_index(None, "standing", ["group_id", "leaderboard", "points"])
    # Ordinary seasons and pseudonyms were given English names.
    op.execute("UPDATE season SET name = '' WHERE ends_at IS NULL")
    op.execute("UPDATE player SET name = '' WHERE id < 0")
    # The id -1 stood for any deleted player.
    op.execute("ALTER TABLE log_line ADD actor_deleted BOOLEAN DEFAULT false NOT NULL")
    op.execute("UPDATE log_line SET actor_id = NULL, actor_deleted = true WHERE actor_id = -1")
    op.execute("UPDATE log_line SET subject_id = NULL WHERE subject_id = -1")
    with op.batch_alter_table("clue", table_kwargs={"sqlite_autoincrement": True}) as clue:
        clue.alter_column("given_by", nullable=True)
    op.execute("UPDATE clue SET given_by = NULL WHERE given_by = -1")
