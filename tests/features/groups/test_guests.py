"""People who comment on a channel's posts without joining its discussion group."""

import pytest

from bot.demo.standin.model import Member

WORKED = "20 35 42 48 60 95"


@pytest.fixture
def post(game, group):
    return game.tg.relay_channel_post(game.tg.add_channel("News"), group.chat, "Play with us")


async def test_a_guest_plays_in_private(game, group, post, card, ada):
    guest = group.outsider("Gil")
    assert "Queue" in (await guest.says("/questions@sixbreak_bot", reply_to=post)).text.title()
    assert "Saved" in (await guest.forecasts(card, "1 2 3 4 5 6")).text
    await game.wait(minutes=5)
    await guest.forecasts(card, WORKED)
    assert "Only the organisers" in (await guest.says("/void@sixbreak_bot 1", reply_to=post)).text
    assert "Gil +90.1" in (await ada.says("/resolve 1 44")).text
    assert "+90.1" in guest.private.last.text


async def test_a_link_alone_makes_no_guest(game, group, post, card):
    game.tg.promote(group.chat, game.tg.bot)
    assert "can't see you" in (await group.outsider("Gil").whispers("/start q1")).text


@pytest.mark.parametrize("how", ["banned", "must join"])
async def test_a_guest_can_be_shut_out(game, group, post, card, how):
    guest = group.outsider("Gil")
    await guest.forecasts(card, WORKED)
    if how == "banned":
        group.chat.members[guest.user.id] = Member("kicked")
    else:
        group.chat.join_to_send = True
    assert "can't see you" in (await guest.whispers("/start q1")).text


async def test_an_admin_who_left_unannounced_no_longer_organises(game, group, post, card, bo):
    game.tg.promote(group.chat, bo.user)
    await bo.says("/extend 1 1h")
    del group.chat.members[bo.user.id]
    assert "no group that you organise" in (await bo.whispers("/void 1")).text
