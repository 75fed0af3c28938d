import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text
from sqlmodel import SQLModel

from questions.refusal import Refusal
from storage.engine import sequences
from storage.maintenance import copy_tables
from storage.maintenance.backup import back_up, restore
from storage.migrations import revision_of, revisions
from tests.support.contents import contents, fixture_file


@pytest.fixture
def engine(database_url, engine_for):
    return engine_for(database_url)


@pytest.fixture
def saved(tmp_path):
    return fixture_file(tmp_path)


def test_a_game_moves_in_and_out_unchanged(engine, engine_for, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(copy_tables, "_PAGE", 2)
    with closing(sqlite3.connect(saved)) as database, database:
        database.execute("UPDATE forecast SET p01 = 0.1 + 0.2, p20 = -1e-300, p99 = 1e300")
        database.execute("UPDATE question SET text = ?", ["tab\t\\N 'q' 100% :x\n🎲"])
        database.execute("UPDATE sqlite_sequence SET seq = 70 WHERE name = 'question'")
    original = contents(engine_for(f"sqlite:///{saved}"))
    assert restore(engine, saved)["forecast"] == 5
    assert contents(engine) == original
    path = tmp_path / "my backup?.db"
    back_up(engine, path)
    assert path.stat().st_mode & 0o077 == 0
    elsewhere = engine_for(f"sqlite:///{tmp_path}/elsewhere.db")
    restore(elsewhere, path)
    assert contents(elsewhere) == original
    with elsewhere.connect() as connection:
        assert sequences.read(connection)["question"] == 70


async def test_a_value_of_every_column_type_moves_between_the_databases(
    game, ada, bo, card, engine, engine_for, tmp_path
):
    await bo.replies(card, "20 40 60 because of the backlog")
    await ada.says("/resolve 1 44")
    await ada.says("/settings zone Tokyo")
    await ada.says("/drops weekdays 10:00")
    await bo.taps(await ada.says("/quiz 3 90s"), "Join")
    await game.stop()
    original = contents(engine)
    types, filled = set(), set()
    for name, table in SQLModel.metadata.tables.items():
        for place, column in enumerate(table.columns):
            types.add(type(column.type))
            filled |= {type(column.type) for row in original[name] if row[place] is not None}
    assert filled == types

    assert back_up(engine, tmp_path / "backup").keys() == original.keys()
    on_sqlite = engine_for(f"sqlite:///{tmp_path}/moved.db")
    restore(on_sqlite, tmp_path / "backup")
    assert contents(on_sqlite) == original
    back_up(on_sqlite, tmp_path / "second")
    restore(engine, tmp_path / "second", replace=True)
    assert contents(engine) == original


def test_a_backup_is_of_one_moment(engine, saved, tmp_path, monkeypatch):
    restore(engine, saved)
    copy_table = copy_tables._copy_table

    def copy_then_delete_the_game(*args):
        count = copy_table(*args)
        with engine.begin() as connection:
            connection.execute(text("DELETE FROM question"))
        return count

    monkeypatch.setattr(copy_tables, "_copy_table", copy_then_delete_the_game)
    rows = back_up(engine, tmp_path / "backup")
    assert (rows["question"], rows["forecast"]) == (4, 5)


def test_nothing_is_overwritten_unasked(engine, saved):
    restore(engine, saved)
    with engine.begin() as connection:
        connection.execute(text("UPDATE player SET name = 'Newer'"))
        sequences.raise_to(connection, {"question": 70})
    newer = contents(engine)
    with pytest.raises(Refusal, match="already exists"):
        back_up(engine, saved)
    with pytest.raises(Refusal, match="--replace"):
        restore(engine, saved)
    assert contents(engine) == newer
    restore(engine, saved, replace=True)
    assert contents(engine)["player"] != newer["player"]
    with engine.connect() as connection:
        assert sequences.read(connection)["question"] == 70, "Later cards still hold those ids"


def test_a_newer_program_backs_up_and_restores_an_older_game(
    engine, saved, tmp_path, upgrade_program
):
    restore(engine, saved)
    before, older = contents(engine), revisions()[-1]
    upgrade_program()
    back_up(engine, tmp_path / "backup")
    written = (tmp_path / "backup").read_bytes()
    with engine.connect() as connection:
        assert revision_of(connection) == older
    restore(engine, tmp_path / "backup", replace=True)
    assert contents(engine) == before
    assert (tmp_path / "backup").read_bytes() == written


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: b"question,player\n" * 99, "not a database"),
        (lambda data: b"", "not a Sixbreak backup"),
        (lambda data: data[: len(data) // 2], "malformed|damaged"),
    ],
)
def test_a_bad_file_is_refused(engine, saved, spoil, reason):
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(Refusal, match=reason):
        restore(engine, saved, replace=True)


def test_a_mistyped_database_is_neither_backed_up_nor_created(engine_for, tmp_path):
    with pytest.raises(Refusal, match="no game to back up"):
        back_up(engine_for(f"sqlite:///{tmp_path}/typo.db"), tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []
