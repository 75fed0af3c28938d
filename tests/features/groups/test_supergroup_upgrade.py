import pytest
from sqlalchemy import func, select

from bot.demo.standin.errors import Fault
from bot.routing import Priority
from bot.routing.outgoing import ready_message
from bot.telegram import calls
from bot.telegram.html import html
from storage.messaging import outbox
from storage.tables import ChatKind, ChatRef, Group
from tests.support.own_data import delete

WORKED = "20 35 42 48 60 95"
ASK = "/ask Queue? | range 0..200 | closes 2h"


@pytest.fixture
async def group(game):
    return await game.group(supergroup=False, bot_is_admin=True)


def upgrade(group, notices="old_first"):
    old = group.chat
    group.chat = group.game.tg.upgrade(old, notices)
    return old


async def count_groups(game):
    return await game.read(lambda db: db.scalar(select(func.count()).select_from(Group)))


@pytest.mark.parametrize("notices", ["old_first", "new_first", None])
async def test_scores_cards_and_deadlines_survive_an_upgrade(game, group, ada, bo, cy, notices):
    await bo.replies(await ada.says(ASK), WORKED)
    await ada.says("/resolve 1 44")
    await ada.whispers("/ask Next? | range 0..200 | closes 1h | answer 44")
    old_card = group.card(2)
    await bo.replies(old_card, WORKED)

    old = upgrade(group, notices)
    await game.settle()
    await cy.says("/ranking")
    assert "Bo +90.1" in group.text
    if notices is None:
        game.tg.announce_upgrade(old)
    assert (await cy.replies(old_card, WORKED)).reaction == "👍"
    assert "20 · 35" in (await bo.taps(old_card, "My forecast")).text
    assert "2 forecasts" in group.card(2).text

    await game.wait(hours=1)
    assert "Bo +180.1" in group.last.text and "Cy +90.1" in group.last.text
    assert "👋" not in group.text
    assert group.text.count("#2 Next?\nRange") == 1
    assert await count_groups(game) == 1


async def test_a_question_that_overtakes_the_news_joins_the_old_game(game, group, ada, card):
    game.tg.retitle(group.chat, "Renamed")
    upgrade(group, None)
    await ada.says(ASK)
    assert group.card(1) and group.card(2)
    assert "numbered" not in group.text


async def test_a_game_begun_before_the_news_is_merged_without_loss(game, group, ada, bo, cy):
    await ada.says("/team add Red")
    await ada.says("/drops daily 20:00 from bank")
    await bo.replies(await ada.says(ASK), WORKED)
    await ada.says("/resolve 1 44")
    old = upgrade(group, None)
    game.tg.faults.next("getChatAdministrators", Fault.SERVER_ERROR, times=6)
    first = await ada.says(ASK)
    assert await count_groups(game) == 2
    await ada.says("/team add Red")
    await cy.says("/team Red")
    await ada.says("/settings zone Europe/Berlin")
    await ada.says("/drops daily 22:00 from bank")
    await bo.replies(first, WORKED)
    await cy.replies(first, WORKED)
    await ada.says("/resolve 1 44")
    second = await ada.says(ASK)
    await cy.replies(second, WORKED)

    game.tg.announce_upgrade(old)
    await game.settle()
    assert await count_groups(game) == 1
    assert first.text.startswith("#2 ") and second.text.startswith("#3 ")
    assert "numbered from #2" in group.last.text
    for span in ("", "all", "month"):
        ranking = (await bo.says(f"/ranking {span}")).text
        assert "Bo +180.1 · 2/2" in ranking and "Cy +90.1 · 1/2" in ranking
    assert "Berlin" in (await ada.says("/settings")).text
    await game.wait(hours=2)
    assert "Closed with 1 forecast" in group.last.text
    assert (await ada.says(ASK)).text.startswith("#4 ")
    assert "Red +90.1" in (await bo.says("/team")).text
    await game.wait(hours=9)
    await game.wait(hours=1)
    assert group.card(5) and group.card(6)


async def test_a_post_to_the_old_chat_finds_the_new_one(game, group, ada, bo):
    await ada.whispers("/ask Queue? | range 0..200 | closes 1h | answer 44")
    await bo.replies(group.card(1), WORKED)
    upgrade(group, None)
    await game.wait(hours=1)
    assert group.text.count("Bo +90.1\n") == 1
    assert group.posts[-1].photo


async def test_a_refused_edit_finds_the_new_chat(game, group, card, bo):
    await bo.taps(card, "Forecast")
    upgrade(group, None)
    card.deleted = True
    game.tg.calls.clear()
    await bo.whispers(WORKED)
    assert "to edit not found" in "".join(call.description for call in game.tg.calls)
    assert "✍️ 1 forecast" in group.card(1).text


async def test_old_message_ids_touch_nothing_in_the_new_chat(game, group, ada, bo):
    old = upgrade(group, None)
    await bo.says("hello")
    bystander, mine = bo.sent, await bo.says("/help")
    stale = [
        ready_message(
            ChatRef(old.id, ChatKind.GROUP),
            calls.reaction(bystander.id, "👍"),
            Priority.REACTION,
            "en",
        ),
        ready_message(
            ChatRef(old.id, ChatKind.GROUP), calls.deletion(bystander.id), Priority.REACTION, "en"
        ),
        ready_message(
            ChatRef(old.id, ChatKind.GROUP),
            calls.edit(mine.id, html("Page 2")),
            Priority.REPLY,
            "en",
        ),
        ready_message(
            ChatRef(old.id, ChatKind.GROUP),
            calls.message(html("Late"), reply_to=bystander.id),
            Priority.REPLY,
            "en",
        ),
    ]
    await game.service.database.write(lambda db: outbox.add(db, stale, game.clock.now()))
    await game.restart()
    assert not bystander.deleted and bystander.reaction is None and mine.edits == 0
    assert [(post.text, post.reply_to) for post in group.posts[-2:]] == [
        ("Page 2", None),
        ("Late", None),
    ]
    assert await game.read(lambda db: outbox.after(db, 0)) == []


async def test_a_merge_keeps_the_quizzes_of_both_games(game, group, ada, bo):
    async def hold_quiz():
        for command in ("/quiz 1", "/quiz start", "/quiz end"):
            await ada.says(command)

    await hold_quiz()
    old = upgrade(group, None)
    game.tg.faults.next("getChatAdministrators", Fault.SERVER_ERROR, times=6)
    await hold_quiz()
    assert await count_groups(game) == 2
    game.tg.announce_upgrade(old)
    await game.settle()
    assert "There are: quiz 2 (Quiz), quiz 1 (Quiz)." in (await bo.says("/ranking 9")).text


async def test_an_offer_from_before_the_upgrade_still_works(game, group, card, ada, bo):
    await bo.replies(card, WORKED)
    offer = await ada.says("/resolve 1 4400")
    upgrade(group)
    await ada.taps(offer, "Yes")
    assert "Answer: 4400" in group.text


@pytest.mark.parametrize("notices", ["old_first", None])
async def test_leaving_the_old_chat_is_not_leaving_the_group(game, group, card, ada, bo, notices):
    await bo.replies(card, WORKED)
    old = upgrade(group, notices)
    await game.settle()
    game.tg.leave(old, game.tg.bot)
    await game.settle()
    game.tg.promote(group.chat, game.tg.bot)
    await game.settle()
    assert "Posted #2" in (await ada.whispers(ASK)).text
    assert "👋" not in group.text


async def test_a_deleted_players_reason_leaves_the_old_chat(game, group, card, ada, bo, cy):
    await bo.forecasts(card, f"{WORKED} because the SDK is late")
    await cy.forecasts(card, "80-95 because of the launch")
    post = await ada.says("/close 1")
    await ada.taps(post, "Second round")
    old_card = group.card(2)
    assert "SDK" in post.text and "SDK" in old_card.text
    upgrade(group)
    await game.settle()
    assert "SDK" in group.card(2).text
    await delete(bo)
    assert "SDK" not in post.text + old_card.text + group.text
    assert "launch" in post.text and len(group.posts) == 1


async def test_a_persons_predictions_are_not_taken_for_an_upgraded_group(game, ada):
    await ada.whispers("/predict How many bugs? 40-50 | resolves friday")
    await game.group("Second", ada)
    asked = {c.params["chat_id"] for c in game.tg.calls if c.method == "getChatAdministrators"}
    assert asked and ada.user.id not in asked
