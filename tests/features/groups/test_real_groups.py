import asyncio

import pytest
from sqlalchemy import delete, func, select

from bot.app import ROUTES
from bot.delivery.muted_chats import MOST_HELD
from bot.demo.standin.model import Member
from bot.runtime import menus
from storage.tables import Outbox, Player

WORKED = "20 35 42 48 60 95"
SEALED = "/ask Sealed? | range 0..200 | closes 1h | answer 44"


def sends(game):
    return sum(call.method == "sendMessage" for call in game.tg.calls)


async def outbox_size(game):
    return await game.read(lambda db: db.scalar(select(func.count()).select_from(Outbox)))


@pytest.mark.parametrize("gag", ["mute", "kick"])
async def test_results_and_cards_arrive_once_the_bot_can_speak(game, group, ada, bo, gag):
    tg = game.tg
    await ada.whispers(SEALED)
    await bo.replies(group.card(1), WORKED)
    await ada.whispers("/ask Later? | range 0..9 | closes 3d")
    tg.delete(group.card(2))
    getattr(tg, gag)(group.chat, tg.bot)
    await ada.whispers("/extend 2 4d")
    await bo.says("/ranking")
    await game.wait(hours=1)
    await game.restart(hours=1)
    assert "+90.1" not in group.text

    if gag == "mute":
        tg.unmute(group.chat, tg.bot)
    else:
        tg.add_bot(group.chat, ada.user)
    await game.settle()
    assert group.text.count("Bo +90.1\n") == 1
    assert "Answer: 44" in group.card(1).text
    assert group.text.count("#2 Later?\nRange") == 1
    assert "No scores yet" not in group.text, "the held answer to /ranking is out of date"
    assert await outbox_size(game) == 0


@pytest.mark.parametrize("sign", ["time", "a command"])
async def test_a_mute_that_ends_unannounced_is_noticed(game, group, card, ada, bo, sign):
    game.tg.mute(group.chat, game.tg.bot)
    await ada.whispers("/resolve 1 44")
    await ada.whispers(SEALED)
    group.chat.members[game.tg.bot.id] = Member("member")
    await (game.wait(minutes=10) if sign == "time" else bo.says("/help"))
    assert "Nobody forecast" in group.text and group.card(2)


async def test_held_posts_neither_pile_up_nor_are_tried_hotly(game, group, ada, monkeypatch):
    assert MOST_HELD > 2
    monkeypatch.setattr("bot.delivery.muted_chats.MOST_HELD", 2)
    await ada.says("/ask Queue? | range 0..200")
    game.tg.mute(group.chat, game.tg.bot)
    for answer in range(4):
        await ada.whispers(f"/resolve 1 {answer}")
    assert await outbox_size(game) == 2
    before = sends(game)
    for _ in range(18):
        await game.wait(minutes=10)
    assert 0 < sends(game) - before <= 2 * 5
    await game.wait(days=14)
    assert await outbox_size(game) == 0


async def test_a_bot_added_again_with_nothing_to_say_greets_once(game, group, ada):
    game.tg.kick(group.chat, game.tg.bot)
    await game.settle()
    assert "no group" in (await ada.whispers("/ask Queue? | range 0..9")).text
    game.tg.add_bot(group.chat, ada.user)
    game.tg.promote(group.chat, game.tg.bot)
    await game.settle()
    assert group.text.count("👋") == 2


async def test_a_deleted_card_is_posted_again(game, group, card, bo, cy):
    await bo.forecasts(card, WORKED)
    await cy.taps(card, "Forecast")
    game.tg.delete(card)
    await cy.whispers(WORKED)
    assert "2 forecasts" in group.card(1).text
    assert "20 · 35" in (await bo.taps(card, "My forecast")).text


async def test_blocking_the_bot_stops_private_results_but_not_play(game, group, card, ada, bo):
    await bo.forecasts(card, WORKED)
    game.tg.block(bo.user)
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text
    assert not any(call.status == 403 for call in game.tg.calls)


@pytest.mark.parametrize("how", ["leave", "kick"])
async def test_whoever_has_gone_gets_nothing_more_of_the_group(game, group, card, ada, bo, how):
    reply = await bo.replies(card, WORKED)
    link = (await bo.taps(card, "Forecast")).url
    getattr(game.tg, how)(group.chat, bo.user)
    seen = len(bo.private.posts)
    game.tg.report_edit(reply)
    assert "can't see you" in (await bo.taps(card, "Forecast")).text
    assert "can't see you" in (await bo.whispers("1 2 3 4 5 6")).text
    await bo.private.answer_to(lambda: game.tg.follow(bo.user, link))
    await bo.whispers("/ranking")
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text
    assert not any(word in p.text for p in bo.private.posts[seen:] for word in ("Office", "queue"))

    game.tg.join(group.chat, bo.user)
    assert "Bo +90.1" in (await bo.whispers("/ranking")).text


async def test_a_reaction_does_not_bring_back_a_deleted_player(game, card, bo):
    reply = await bo.replies(card, WORKED)
    await game.service.database.write(lambda db: db.execute(delete(Player).filter_by(name="Bo")))
    await game.wait(minutes=2)
    game.tg.report_edit(reply)
    await game.settle()
    assert await game.read(lambda db: db.get(Player, bo.user.id)) is None


async def test_a_ban_that_is_never_announced_is_found_by_asking(game, group, card, bo):
    await bo.taps(card, "Forecast")
    group.chat.members[bo.user.id] = Member("kicked")
    await game.wait(minutes=3)
    assert "can't see you" in (await bo.whispers(WORKED)).text
    assert "0 forecasts" in card.text


async def test_a_return_that_is_never_announced_is_found_on_a_tap(game, group, card, bo):
    await bo.replies(card, WORKED)
    game.tg.leave(group.chat, bo.user)
    await game.settle()
    group.chat.members[bo.user.id] = Member("member")
    assert (await bo.taps(card, "Forecast")).url


async def test_a_demoted_admin_stops_organising_at_once(game, group, card, bo):
    game.tg.promote(group.chat, bo.user)
    assert (await bo.says("/ask Mine? | range 0..9")).text.startswith("#2")
    game.tg.demote(group.chat, bo.user)
    assert "organisers" in (await bo.says("/void 1")).text


async def test_a_new_name_shows_as_plain_text(game, group, card, ada, bo):
    await bo.replies(card, WORKED)
    game.tg.rename(bo.user, "<b>_*[&\u202e\n\0x")
    await bo.taps(card, "My forecast")
    assert "1. <b>_*[& x +90.1" in (await ada.says("/resolve 1 44")).text


async def test_only_commands_meant_for_this_bot_are_run(game, group, card, ada):
    game.tg.privacy_mode = False
    for text in ("/void@other_bot 1", "/weather", "see /void 1", "20 35 42 48 60 95"):
        assert await ada.says(text) is None
    assert await ada.says("/void@other_bot 1", reply_to=card) is None
    offer = await group.answer_to(lambda: game.tg.edit(ada.sent, "/void 1"))
    assert "I have not run it" in offer.text
    forwarded = game.tg.append(group.chat, ada.user, "/void 1").json()
    forwarded["forward_origin"] = {"type": "hidden_user", "date": 1, "sender_user_name": "Bo"}
    assert await group.answer_to(lambda: game.tg.updates.push("message", forwarded)) is None
    assert "/help" in (await ada.says("/weather@sixbreak_bot")).text
    assert "Voided" in (await ada.says("/VOID@Sixbreak_Bot 1")).text


async def test_in_privacy_mode_the_commands_it_prints_reach_it(game, group, ada):
    group.chat.last_bot = game.tg.add_user("Other", is_bot=True)
    assert await ada.says("/ask random") is None
    [example] = [line for line in group.last.text.splitlines() if line.startswith("/ask")]
    assert (await ada.says(example)).text.startswith("#1")


async def test_play_goes_on_after_update_ids_start_again(game, card, bo):
    await bo.replies(card, "1 2 3 4 5 6")
    game.tg.updates.reset_ids(7)
    await game.wait(seconds=1)
    await bo.replies(card, WORKED)
    assert "20 · 35" in (await bo.taps(card, "My forecast")).text


async def test_updates_that_cannot_be_read_stop_no_other(game, group, card, bo, cy):
    def reply(who, **changes):
        message = game.tg.append(group.chat, who.user, WORKED)
        message.reply_to = card
        game.tg.updates.push("message", message.json() | changes)

    game.tg.updates.push_unparsable()
    game.tg.updates.push_raw({"message": 5, "something_new": {}})
    for changes in ({"date": 10**30}, {"date": -1}, {"message_id": 2**70}, {"text": None}):
        reply(cy, **changes)
    reply(cy, text="1e999 " * 6)
    reply(bo, **{"from": bo.user.json() | {"first_name": "Bo\ud83d\0"}}, text=WORKED + "\0")
    await game.settle()
    assert "✍️ 1 forecast" in card.text


@pytest.mark.logs_errors
async def test_a_failure_to_record_rights_fails_no_update(game, card, ada, bo, monkeypatch):
    monkeypatch.setattr("bot.features.groups.chat_events.note_member", lambda *_: 1 / 0)
    game.tg.send(bo.user, card.chat, WORKED, reply_to=card)
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


async def test_lookups_that_hang_are_given_up_together(game, card, ada, monkeypatch):
    answer = game.service.api.call

    async def call(method, *args, **options):
        if method.startswith("getChat"):
            await asyncio.Event().wait()
        return await answer(method, *args, **options)

    monkeypatch.setattr(game.service.api, "call", call)
    game.timings.membership_timeout = 0.01
    assert "Voided" in (await ada.says("/void 1")).text


async def test_the_menus_offer_each_chat_what_works_there(game):
    await menus.publish(game.service.api, ROUTES)
    names = {scope: {each["command"] for each in menu} for scope, menu in game.tg.menus[""].items()}
    assert names["all_chat_administrators"] - names["all_group_chats"] >= {"close", "void"}
    assert "profile" in names["all_private_chats"] - names["all_chat_administrators"]
    assert "forecasting" in game.tg.description[""] and game.tg.short_description[""]
