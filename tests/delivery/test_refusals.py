"""What becomes of a message that Telegram will not take."""

import pytest

from bot.demo.standin.errors import bad_request
from bot.demo.standin.methods import METHODS
from storage.messaging import outbox

WORKED = "20 35 42 48 60 95"
ASK = "/ask Is 1 < 2 & <b>so</b>? | range 0..200"


@pytest.fixture
def refuse(monkeypatch):
    """Refuse those calls of a method that pass a test; return the list of refused ones."""

    def begin(method, when):
        perform, refused = METHODS[method], []

        def picky(world, params):
            if when(params):
                refused.append(params)
                raise bad_request("SOMETHING_NEW")
            return perform(world, params)

        monkeypatch.setitem(METHODS, method, picky)
        return refused

    return begin


def has_markup(params):
    return "parse_mode" in params


def is_card(params):
    return "My forecast" in str(params.get("reply_markup"))


async def test_a_card_and_its_edits_go_out_as_plain_text(game, ada, bo, refuse):
    refused = refuse("sendMessage", has_markup)
    refuse("editMessageText", has_markup)
    card = await ada.says(ASK)
    assert card.text.startswith("#1 Is 1 < 2 & <b>so</b>?\n") and len(refused) == 1
    assert "20 · 35" in (await bo.forecasts(card, WORKED)).text
    assert "✍️ 1 forecast" in card.text and card.buttons
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


async def test_a_caption_goes_out_as_plain_text_with_its_file(game, card, ada, bo, refuse):
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    refused = refuse("sendDocument", has_markup)
    sent = await bo.whispers("/export")
    assert sent.text and sent.document.data == refused[0]["document"].data


@pytest.mark.parametrize("started", [True, False])
@pytest.mark.outside_text
async def test_a_refused_card_is_reported_once(game, group, ada, refuse, started):
    if started:
        await ada.whispers("/start")
    refused = refuse("sendMessage", is_card)
    await ada.says(ASK)
    assert [has_markup(params) for params in refused] == [True, False]
    await game.restart()
    await ada.says("/extend 1 3d")
    assert len(refused) == 4
    told, untold = (ada.private, group) if started else (group, ada.private)
    assert told.text.count("I could not post #1 Is 1 < 2") == 1
    assert "Something_new" in told.text and "/void" in told.text
    assert "could not post" not in untold.text
    assert "The bot could not post #1" in (await ada.says("/log")).text
    assert await game.read(lambda db: outbox.after(db, 0)) == []


async def test_a_card_that_stands_is_not_reported_for_a_refused_edit(game, card, ada, bo, refuse):
    await ada.whispers("/start")
    refused = refuse("editMessageText", is_card)
    await bo.replies(card, WORKED)
    assert len(refused) == 2 and "could not post" not in ada.private.text


@pytest.mark.logs_errors
async def test_a_card_that_cannot_be_written_is_reported(game, ada, monkeypatch):
    monkeypatch.setattr("bot.features.cards.views.card_buttons", lambda *_: 1 / 0)
    await ada.whispers(ASK)
    assert "I could not post #1" in ada.private.last.text


async def test_a_ban_on_text_holds_posts_until_it_is_lifted(game, group, card, ada, bo):
    await bo.replies(card, WORKED)
    group.chat.send_refusal = "CHAT_SEND_PLAIN_FORBIDDEN"
    await ada.whispers("/resolve 1 44")
    await ada.whispers(ASK)
    await game.wait(minutes=10)
    assert ada.private.text.count("I could not post #2") == 1
    assert "permissions" in ada.private.last.text
    group.chat.send_refusal = ""
    await game.wait(minutes=10)
    assert "Bo +90.1" in group.text and group.card(2)


@pytest.mark.parametrize("refusal", ["CHAT_GUEST_SEND_FORBIDDEN", "CHANNEL_PRIVATE"])
async def test_a_bot_put_out_unawares_posts_on_its_return(game, group, ada, refusal):
    group.chat.send_refusal = refusal
    await ada.whispers(ASK)
    assert "Add me again" in ada.private.last.text
    group.chat.send_refusal = ""
    game.tg.leave(group.chat, game.tg.bot)
    game.tg.add_bot(group.chat, ada.user)
    await game.settle()
    assert group.card(1)
