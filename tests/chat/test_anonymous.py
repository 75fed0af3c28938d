from sqlalchemy import select

from storage.tables.groups import Player
from storage.tables.mail import Offer

WORKED = "20 35 42 48 60 95"


async def players(game):
    return await game.read(lambda db: set(db.scalars(select(Player.name))))


async def test_an_anonymous_admin_organises_after_one_tap(game, group, ada, bo):
    prompt = await ada.says("/ask Queue? | range 0..200", anonymous=True)
    assert "organisers" in (await bo.taps(prompt, "Run /ask")).text
    data = prompt.buttons[0].data
    await ada.taps(prompt, "Run /ask")
    assert group.last.text.startswith("#1 Queue?") and not prompt.buttons
    again = game.tg.tap_data(ada.user, prompt, data)
    await game.settle()
    assert "no longer works" in again.text
    assert "Ada" not in group.text
    assert await players(game) == {"Ada", "Bo"}


async def test_the_command_and_not_the_tap_is_the_cut_off(game, group, card, ada, bo, cy):
    await bo.replies(card, WORKED)
    prompt = await ada.says("/resolve 1 44", anonymous=True)
    await game.wait(seconds=20)
    await cy.replies(card, "43 44 44 44 44 45")
    await game.wait(seconds=20)
    await ada.taps(prompt, "Run /resolve")
    ranking = (await bo.says("/ranking")).text
    assert "Bo +85.0" in ranking and "Cy" not in ranking


async def test_an_anonymous_answer_is_neither_kept_nor_repeated(game):
    group = await game.group(bot_is_admin=True)
    ada = group.owner
    refusal = await ada.says("/ask Queue? | range 0..200 | answer 77", anonymous=True)
    assert "in private" in refusal.text and not refusal.buttons and refusal.reply_to is None
    assert ada.sent.deleted and "77" not in group.text
    assert await game.read(lambda db: db.scalars(select(Offer)).all()) == []


async def test_masks_never_become_players(game, group, card, ada, bo):
    channel = game.tg.add_channel("News")
    assert "did not count" in (await ada.says(WORKED, reply_to=card, anonymous=True)).text
    game.tg.false_edit(ada.sent)
    assert await group.answer_to(lambda: None) is None
    assert "did not count" in (await bo.says(WORKED, reply_to=card, as_channel=channel)).text
    refusal = await bo.says("/void@sixbreak_bot 1", as_channel=channel)
    assert "channel" in refusal.text and not refusal.buttons
    relay = game.tg.relay_channel_post
    assert await group.answer_to(lambda: relay(channel, group.chat, "/void@sixbreak_bot 1")) is None
    assert "0 forecasts" in card.text
    assert await players(game) == {"Ada"}
