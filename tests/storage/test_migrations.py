import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

from questions.refusal import Refusal
from storage.engine import sequences
from storage.engine.database import is_sqlite
from storage.maintenance.backup import restore
from storage.migrations import migrate, revision_of, revisions
from tests.storage.make_fixture import cast
from tests.support.contents import RELEASED, contents, fixture_file


@pytest.fixture
def populated(database_url, engine_for, tmp_path):
    engine = engine_for(database_url)
    restore(engine, fixture_file(tmp_path))
    return engine


def test_the_migrations_build_exactly_the_tables(database_url, engine_for):
    with engine_for(database_url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        if is_sqlite(connection):
            counting = text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
            tables = SQLModel.metadata.tables.values()
            wanted = {t.name for t in tables if t.dialect_options["sqlite"]["autoincrement"]}
            assert set(connection.scalars(counting)) == wanted


def test_the_newest_schema_has_a_fixture():
    assert RELEASED[-1].stem == revisions()[-1], "Run python -m tests.storage.make_fixture"


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
@pytest.mark.outside_text
async def test_a_game_of_each_released_schema_plays_on(
    game, database_url, engine_for, tmp_path, dump
):
    await game.stop()
    restore(engine_for(database_url), fixture_file(tmp_path, dump))
    await game.start()
    group, ada, bo, _ = await cast(game)
    await bo.whispers("/start")
    assert "1. Bo +85.0" in (await ada.says("/ranking")).text
    assert "Çy 🎲 +85.0" in (await ada.says("/resolve 4 44")).text
    await game.wait(days=60)
    assert "1. Bo +170.1" in group.last.text
    assert "You scored +85.0" in bo.private.last.text
    assert (await ada.says("/ask Next? | range 0..9")).text.startswith("#5 ")


@pytest.mark.parametrize("doubtful", [False, True])
@pytest.mark.outside_text
async def test_a_conversation_and_a_receipt_of_schema_0001_carry_on(
    game, database_url, engine_for, tmp_path, doubtful
):
    backup = fixture_file(tmp_path, RELEASED[0])
    with closing(sqlite3.connect(backup)) as old, old:
        (player_id, state), *_ = old.execute("SELECT player_id, state FROM conversation")
        old.execute(
            "UPDATE conversation SET state = ?",
            [json.dumps(json.loads(state) | {"doubtful": doubtful})],
        )
        receipt = json.dumps([3, [20, 35, 42, 48, 60, 95], None])
        old.execute(
            "INSERT INTO outbox (chat_id, lane, kind, args, created_at) "
            "VALUES (?, 1, 'receipt', ?, '2027-01-04 09:00:00.000000')",
            [player_id, receipt],
        )
    await game.stop()
    restore(engine_for(database_url), backup)
    _, _, bo, _ = await cast(game)
    game.tg.send(bo.user, bo.private.chat, "1 2 3 4 5 6")
    await game.restart()
    assert "Saved: 20 · 35" in bo.private.text
    assert ("which question" if doubtful else "This replaces 20 · 35") in bo.private.text


def test_schema_0001_loses_its_english_names_and_special_ids(database_url, engine_for, tmp_path):
    backup, at = fixture_file(tmp_path, RELEASED[0]), "'2027-01-04 09:00:00.000000'"
    with closing(sqlite3.connect(backup)) as old:
        old.executescript(f"""
            DELETE FROM log_line; DELETE FROM clue;
            INSERT INTO log_line (group_id, at, actor_id, action, subject_id)
                SELECT id, {at}, -1, 'excluded', -1 FROM chat_group;
            INSERT INTO log_line (group_id, at, action) SELECT id, {at}, 'paused' FROM chat_group;
            INSERT INTO clue (question_id, text, given_by, due_at, update_id)
                VALUES (1, 'Think big', -1, {at}, 0);
            INSERT INTO player (id, name, reachable, silenced, reminded)
                VALUES (-77, 'Former player', 0, 0, 0);
            INSERT INTO season (group_id, number, name, rule, started_at, ends_at)
                SELECT id, 90, 'Season 90', 'linear', {at}, NULL FROM chat_group;
            INSERT INTO season (group_id, number, name, rule, started_at, ends_at)
                SELECT id, 91, 'Season 91', 'linear', {at}, {at} FROM chat_group;
        """)
    engine = engine_for(database_url)
    restore(engine, backup)
    expected = {
        "SELECT actor_id, actor_deleted, subject_id FROM log_line ORDER BY id": [
            (None, True, None),
            (None, False, None),
        ],
        "SELECT text, given_by FROM clue": [("Think big", None)],
        "SELECT name FROM player WHERE id = -77": [],
        "SELECT name FROM season WHERE number >= 90 ORDER BY number": [("",), ("Season 91",)],
    }
    with engine.connect() as connection:
        assert {query: connection.execute(text(query)).all() for query in expected} == expected


def test_the_aliases_and_restrictions_of_schema_0001_become_members(
    database_url, engine_for, tmp_path
):
    backup, at = fixture_file(tmp_path, RELEASED[0]), "'2027-01-04 09:00:00.000000'"
    with closing(sqlite3.connect(backup)) as old:
        old.executescript(f"""
            INSERT INTO player (id, name, reachable, silenced, reminded) VALUES (-7, '', 0, 0, 0);
            INSERT INTO restriction (group_id, digest, excluded, alias, since)
                VALUES (1, 'pending', 0, -7, {at}), (1, 'excluded', 1, NULL, {at});
            INSERT INTO team (id, group_id, name, official, retired) VALUES (90, 1, 'Old', 1, 0);
            INSERT INTO team_move (group_id, player_id, team_id, sent_at, update_id, assigned)
                VALUES (1, -7, 90, {at}, 1, 1), (1, -7, NULL, {at}, 2, 0);
            UPDATE question SET stored_by = -7 WHERE id = 3;
            INSERT INTO entry (question_id, player_id, ranked, points) VALUES (1, -8, 0, 123);
        """)
    engine = engine_for(database_url)
    restore(engine, backup)
    pending = "(SELECT id FROM member WHERE digest = 'pending')"
    expected = {
        "SELECT digest, excluded, player_id FROM member WHERE digest > '' ORDER BY digest": [
            ("excluded", True, None),
            ("pending", False, None),
        ],
        f"SELECT team_id, assigned FROM team_move WHERE member_id = {pending}": [(90, True)],
        f"SELECT id FROM question WHERE stored_by = {pending}": [(3,)],
        "SELECT points, confirmed FROM question_score JOIN step_out USING (question_id, member_id) "
        "WHERE forecast_id IS NULL": [(123, True)],
    }
    with engine.connect() as connection:
        assert {query: connection.execute(text(query)).all() for query in expected} == expected


def test_rebuilding_a_table_keeps_its_children_and_its_last_id(populated, upgrade_program):
    with populated.begin() as connection:
        sequences.raise_to(connection, {"question": 70})
    before = contents(populated)
    upgrade_program()
    migrate(populated)
    assert before["forecast"] and contents(populated) == before
    with populated.begin() as connection:
        assert (revision_of(connection), sequences.read(connection)["question"]) == ("9999", 70)
        connection.execute(text("DELETE FROM question"))
    assert not contents(populated)["forecast"], "Foreign keys are on again"


def test_a_migration_that_fails_changes_nothing(populated, upgrade_program):
    before, revision = contents(populated), revisions()[-1]
    upgrade_program(then="op.execute('DELETE FROM forecast'); 1 / 0")
    with pytest.raises(ZeroDivisionError):
        migrate(populated)
    assert contents(populated) == before
    with populated.connect() as connection:
        assert revision_of(connection) == revision


def test_an_older_program_refuses_a_newer_database(database_url, engine_for):
    engine = engine_for(database_url)
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="schema 9999, from a newer Sixbreak"):
        migrate(engine)


def test_replicas_that_start_together_migrate_once(empty_database_url, engine_for):
    engines = [engine_for(empty_database_url) for _ in range(3)]
    if is_sqlite(engines[0]):
        pytest.skip("Replicas need PostgreSQL")
    with ThreadPoolExecutor(3) as replicas:
        list(replicas.map(migrate, engines))
    with engines[0].connect() as connection:
        assert revision_of(connection) == revisions()[-1]
