from sqlmodel import SQLModel

from storage.chat_migration import MOVED, OF_A_MEMBER, RENUMBERED, UNIQUE_BY


def test_every_table_of_a_group_is_classified():
    """A new table with a group's id needs a place in one of the lists in chat_migration.py."""
    listed = [model.__tablename__ for model in (*RENUMBERED, *UNIQUE_BY, *MOVED)]
    of_a_group = [name for name, table in SQLModel.metadata.tables.items() if "group_id" in table.c]
    assert sorted([*listed, "standing"]) == sorted(of_a_group)


def test_every_reference_to_a_row_that_a_merge_can_drop_is_moved():
    references = {
        str(key.parent)
        for table in SQLModel.metadata.tables.values()
        for key in table.foreign_keys
        if key.column.table.name in ("season", "team", "member")
    }
    moved = {f"{model.__tablename__}.{name}" for model, name, _ in OF_A_MEMBER}
    # A merge keeps a quiz's season.
    moved |= {"quiz.season_id", "quiz_player.season_id"}
    assert references - moved == {"question.season_id", "exclusion.season_id", "team_move.team_id"}
