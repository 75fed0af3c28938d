from functools import partial

import pytest
from sqlalchemy import select

from storage.tables import Offer, Player
from tests.support.harness import Group

WORKED = "20 35 42 48 60 95"
WORTH = "/worth #1 | poll 100"


async def players(game):
    return await game.read(lambda db: set(db.scalars(select(Player.name))))


@pytest.fixture
async def hidden(game):
    """Speaks as the owner of a group, of whom the bot has never heard."""
    owner = game.tg.add_user("Ada")
    group = Group(game, game.tg.add_group("Office", owner), owner)
    game.tg.send(owner, group.chat, "Hello", anonymous=True)
    adder = group.member("Bo")
    game.tg.add_bot(group.chat, adder.user)
    await game.settle()
    return group.owner


async def test_a_hidden_admins_commands_just_run(game, hidden):
    group, says = hidden.group, partial(hidden.says, anonymous=True)
    for command, answer in [
        ("/settings zone Berlin", "Berlin"),
        ("/ask Queue? | range 0..200", "#1 Queue?"),
        ("/ask random", "#2 "),
        ("/ask Later? | range 0..9 | opens tomorrow 09:00", "That question opens"),
        ("/extend 1 2h", "Now closes"),
        ("/clarify 1 Open tickets", "Open tickets"),
        ("/clue 1 It was 38", "It was 38"),
        ("/questions", "Queue?"),
        ("/team add Sales", "Sales"),
        ("/drops weekly mon 09:00", "Mon"),
        ("/void 2", "#2"),
    ]:
        assert answer in (await says(command)).text, command
    await group.member("Cy").replies(group.card(1), WORKED)
    assert "Cy +90.1" in (await says("/resolve 1 44")).text
    assert "not ranked" not in (await says("/ranking")).text
    assert "An anonymous admin resolved #1" in (await says("/log")).text
    await game.wait(days=1)
    assert group.card(3).text.startswith("#3 Later?")
    assert await players(game) == {"Cy"}


@pytest.mark.parametrize("command", ["/me", "/remind", "/team Sales", "/team leave", WORTH])
async def test_a_personal_command_says_what_would_help(game, hidden, command):
    await hidden.says("/ask Queue? | range 0..200", anonymous=True)
    assert "Turn off Remain Anonymous" in (await hidden.says(command, anonymous=True)).text
    assert await players(game) == set()


async def test_a_hidden_admin_confirms_by_replying_and_nobody_else_can(game, hidden):
    group, says = hidden.group, partial(hidden.says, anonymous=True)
    cy, channel = group.member("Cy"), game.tg.add_channel("News")
    await cy.replies(await says("/ask Queue? | range 0..200"), WORKED)
    query = await says("/resolve 1 4400")
    assert "replying to this message" in query.text
    for person in (cy, hidden, hidden):
        assert "reply to my message" in (await person.taps(query, "Yes")).text
    await cy.says("Yes", reply_to=query)
    await cy.says("Yes", reply_to=query, as_channel=channel)
    assert "not one of the buttons" in (await says("Maybe", reply_to=query)).text
    assert query.buttons and "Cy" not in group.text
    assert "Cy" in (await says("yes", reply_to=query)).text
    assert not query.buttons
    assert "An anonymous admin resolved #1 as 4400" in (await says("/log")).text


async def test_a_hidden_admin_works_menus_and_approvals_by_replying(hidden):
    group, says = hidden.group, partial(hidden.says, anonymous=True)
    menu = await says("scoring rule", reply_to=await says("/settings"))
    assert "rule is quadratic" in (await says("QUADRATIC", reply_to=menu)).text
    await says("/settings asking approval")
    proposal = await group.member("Cy").says("/ask Lunch? | range 0..9")
    assert (await says("Approve", reply_to=proposal)).text.startswith("#1 Lunch?")


async def test_a_hidden_admin_who_wants_to_play_is_told_how(hidden):
    card = await hidden.says("/ask Queue? | range 0..200", anonymous=True)
    await hidden.taps(card, "Forecast")
    assert "only if I am an admin too" in hidden.private.last.text
    hidden.tg.promote(card.chat, hidden.tg.bot)
    assert "Saved" in (await hidden.forecasts(card, WORKED)).text


async def test_an_admin_bot_takes_the_tap_and_keeps_the_name_out_of_the_log(game):
    group = await game.group(bot_is_admin=True)
    ada = group.owner
    await ada.says("/contest Cup | ends 31 March", anonymous=True)
    query = await ada.says("/contest end", anonymous=True)
    assert "organisers" in (await group.member("Bo").taps(query, "Yes")).text
    await ada.taps(query, "Yes")
    assert "An anonymous admin ended Cup" in (await ada.says("/log", anonymous=True)).text
    assert "Ada" not in group.text


async def test_an_anonymous_answer_is_neither_kept_nor_repeated(game):
    group = await game.group(bot_is_admin=True)
    ada = group.owner
    refusal = await ada.says("/ask Queue? | range 0..200 | answer 77", anonymous=True)
    assert "in private" in refusal.text and not refusal.buttons and refusal.reply_to is None
    assert ada.sent.deleted and "77" not in group.text
    assert await game.read(lambda db: db.scalars(select(Offer)).all()) == []


async def test_anonymous_senders_never_become_players(game, group, card, ada, bo):
    channel = game.tg.add_channel("News")
    assert "did not count" in (await ada.says(WORKED, reply_to=card, anonymous=True)).text
    game.tg.report_edit(ada.sent)
    assert await group.answer_to(lambda: None) is None
    assert "did not count" in (await bo.says(WORKED, reply_to=card, as_channel=channel)).text
    refusal = await bo.says("/void@sixbreak_bot 1", as_channel=channel)
    assert "channel" in refusal.text and not refusal.buttons
    relay = game.tg.relay_channel_post
    assert await group.answer_to(lambda: relay(channel, group.chat, "/void@sixbreak_bot 1")) is None
    assert "0 forecasts" in card.text
    assert await players(game) == {"Ada"}
