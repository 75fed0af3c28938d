import json
import re

import pytest
from sqlalchemy import BigInteger, func, select
from sqlmodel import SQLModel

from storage.groups import audit_log
from storage.messaging import conversations, inbox, outbox
from storage.privacy.erasure import BLANKED, DELETED, SEARCHED, erase
from storage.tables import Group, Question, QuestionScore, Standing, TeamScore
from tests.support.contents import every_total
from tests.support.own_data import delete, practise, rows

THEIRS = "20.125 35.125 42.125 48.125 60.125 95.125"
OTHERS = "10 30 50 70 90 150"


@pytest.fixture
def zed(group):
    return group.member("Zebedee", username="zeb_handle")


async def traces(game, person):
    """The tables that hold the person's id or names anywhere."""
    signs = (str(person.user.id), "Zebedee", "zeb_handle", "Oracle")

    def scan(db):
        tables = SQLModel.metadata.tables.items()
        dumps = {name: repr(db.execute(select(rows)).all()) for name, rows in tables}
        return {name for name, dump in dumps.items() if any(sign in dump for sign in signs)}

    return await game.read(scan)


async def ask(ada, *forecasts):
    card = await ada.says("/ask How long? | range 0..200 | closes 2h")
    for person, numbers in forecasts:
        await person.forecasts(card, numbers)
    return card


async def test_no_table_keeps_a_trace(game, group, ada, bo, zed):
    await ada.says("/settings asking members")
    await zed.says("/team Reds")
    await zed.whispers("/nickname Oracle")
    await zed.whispers("/remind")
    for _ in range(4):
        card = await ask(ada, (zed, THEIRS))
    for command in ("/resolve 1 44", "/close 2", "/void 3"):
        await ada.says(command)
    await zed.whispers("/ask Mine? | range 0..9 | answer 4 | closes 1h")
    await zed.taps(await ask(ada), "I know this one")
    await game.wait(minutes=100)
    await ada.says("/settings asking approval")
    await zed.says("/ask Proposed? | range 0..9")
    await practise(zed, THEIRS)
    await zed.taps(await ada.says("/quiz"), "Join")
    await zed.whispers("/ask")

    def leave_loose_ends(db):
        now, them = game.clock.now(), zed.user.id
        audit_log.write(db, db.scalar(select(Group)), now, ada.user.id, "named", {}, them)
        conversations.make_offer(db, them, them, [], now)
        inbox.store(db, [{"update_id": 7, "from": {"id": them}, "text": THEIRS}], now)
        inbox.set_aside(db, inbox.pending(db, 1)[0].id, now)

    await game.service.database.write(leave_loose_ends)
    assert await traces(game, zed) >= {"member", "inbox", "offer", "practice_item", "reminder"}
    assert "✍️ 1 forecast" in card.text
    await delete(zed)
    assert await traces(game, zed) == set()
    assert "✍️ 1 forecast" in card.text


def test_every_table_is_classified():
    """A new table goes in a list in erasure.py, refers to the player, or is named here."""
    impersonal = {"chat_group", "season", "team", "team_score", "clarification", "deadline"}
    impersonal |= {"posted", "feed_reading", "quiz", "puzzle"}
    # These name a member, and no person.
    impersonal |= {"forecast", "step_out", "exclusion", "team_move", "met_in_practice"}
    impersonal |= {"question_score", "standing"}
    listed = {model.__tablename__ for model, _ in (*SEARCHED, *DELETED, *BLANKED)} | {"inbox"}
    cascading = {
        name
        for name, table in SQLModel.metadata.tables.items()
        for key in table.foreign_keys
        if key.target_fullname == "player.id"
    }
    assert set(SQLModel.metadata.tables) - listed - cascading == impersonal


def test_every_column_that_could_hold_a_player_is_listed():
    """Add a new one to a list in erasure.py, or to this pattern if it holds no person."""
    no_person = (
        r"(\w+_)?(chat|message|update|topic|group|question|round|forecast|team|target|member"
        r"|offer|puzzle|assignment)_id"
    )
    listed = {f"{model.__tablename__}.{name}" for model, name in (*DELETED, *BLANKED)}
    unlisted = {
        str(column)
        for table in SQLModel.metadata.tables.values()
        for column in table.c
        if isinstance(column.type, BigInteger) and column.name.endswith(("_id", "_by"))
        if not column.foreign_keys and not re.fullmatch(no_person, column.name)
    } - listed
    assert unlisted == {"deadline.subject_id", "question.stored_by"}


async def test_the_log_tells_a_deleted_player_from_the_bot(game, group, ada, zed):
    await ask(ada, (zed, THEIRS))
    await ada.says("/team add Sales, Support")
    for command in ("/team assign Zebedee to Sales", "/exclude Zebedee", "/include Zebedee"):
        await ada.says(command)
    await ada.says("/organiser Zebedee")
    await zed.says("/clue 1 Think big")
    await zed.says("/void 1")
    before = (await ada.says("/log")).text
    assert before.count("Zebedee") >= 5
    await delete(zed)
    assert await traces(game, zed) == set()
    assert (await ada.says("/log")).text == before.replace("Zebedee", "Former player")


async def test_an_offer_that_names_them_goes(game, group, ada, zed):
    namesake = group.member("Zebedee")
    await ask(ada, (zed, THEIRS), (namesake, OTHERS))
    offer = await ada.says("/exclude Zebedee")
    assert "offer" in await traces(game, zed)
    await delete(zed)
    assert await traces(game, zed) == {"player"}, "The namesake's own row"
    assert "no longer works" in (await ada.taps(offer, "@zeb_handle")).text


async def test_waiting_messages_to_or_about_them_go(game, group, zed):
    them = zed.user.id
    about = [(them, [1]), (group.chat.id, [None, them, "x"]), (group.chat.id, [them * 10 + 1])]

    def waiting_after_erasure(db):
        outbox.add(
            db,
            [
                outbox.OutboxMessage(to, "private" if to > 0 else "group", 1, "x", args)
                for to, args in about
            ],
            game.clock.now(),
        )
        erase(db, them, game.clock.now())
        left = outbox.after(db, 0)
        outbox.remove(db, [row_id for row_id, _ in left])
        return json.dumps([message.args for _, message in left])

    assert await game.service.database.write(waiting_after_erasure) == f"[[{them * 10 + 1}]]"


async def test_past_results_stay_and_later_corrections_add_up(game, ada, bo, zed):
    for person in (bo, zed):
        await person.says("/team Reds")
    for number in (1, 2):
        await ask(ada, (zed, THEIRS), (bo, OTHERS))
        await ada.says(f"/resolve {number} 44")
    derived = (
        (Question.id, Question.crowd, Question.crowd_points, Question.score_count),
        (TeamScore.question_id, TeamScore.total, TeamScore.members),
        (Standing.leaderboard, Standing.totals),
    )
    before = [await rows(game, *columns) for columns in derived]
    ranking = (await ada.says("/ranking")).text
    await delete(zed)
    assert [await rows(game, *columns) for columns in derived] == before
    assert (await ada.says("/ranking")).text == ranking.replace("Zebedee", "Former player")
    assert "place 2 of 2" in (await bo.taps(ada.group.card(1), "My result")).text

    for correction in ("/resolve 1 50", "/void 2"):
        await ada.says(correction)
        earned = select(QuestionScore.member_id, func.sum(QuestionScore.points))
        earned = earned.where(
            QuestionScore.question_id == Question.id, Question.state == "resolved"
        )
        totals = await game.read(
            lambda db, q=earned: db.execute(q.group_by(QuestionScore.member_id)).all()
        )
        assert {each[:2] for each in await game.read(every_total)} == set(map(tuple, totals))


async def test_a_closed_question_resolves_with_them_unnamed(ada, bo, zed):
    card = await ask(ada, (zed, THEIRS), (bo, OTHERS))
    await ada.says("/close 1")
    await delete(zed)
    assert "with 2 forecasts" in card.text
    assert "1. Former player" in (await ada.says("/resolve 1 44")).text


async def test_only_a_fresh_confirmation_deletes(game, ada, zed):
    await ask(ada, (zed, THEIRS))
    warning = await zed.whispers("/deleteme")
    await game.wait(minutes=11)
    assert "Tap again" in (await zed.taps(warning, "Delete it all")).text
    assert "player" in await traces(game, zed)
    game.tg.tap(zed.user, warning, "Delete it all")
    await zed.taps(warning, "Delete it all")
    assert await traces(game, zed) == set()


async def test_they_come_back_still_knowing_their_sealed_answer(game, group, ada, zed):
    await ada.says("/settings asking members")
    await ask(ada, (zed, THEIRS))
    await ada.says("/resolve 1 44")
    await zed.whispers("/ask Mine? | range 0..200 | answer 44 | closes 1h")
    await delete(zed)
    await zed.forecasts(group.card(2), THEIRS)
    await game.wait(hours=1)
    assert "unranked" in (await zed.taps(group.card(2), "My result")).text
    assert "1. Zebedee" in (await ada.says("/ranking")).text


async def test_deletion_lifts_no_exclusion(game, ada, bo, zed):
    card = await ask(ada, (zed, THEIRS))

    await ada.says("/exclude Zebedee")
    await delete(zed)
    assert await traces(game, zed) == set()
    assert "taken you out" in (await zed.taps(card, "Forecast")).text
    await bo.forecasts(card, OTHERS)
    assert "(unranked)" in (await ada.says("/resolve 1 44")).text
    assert "Zebedee" not in (await ada.says("/ranking")).text
