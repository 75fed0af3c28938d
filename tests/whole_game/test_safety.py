"""No message outgrows Telegram's limits, and no group sees into another."""

from itertools import product

import pytest

from bot.app import ROUTES
from questions.question import MAX_SOURCE, MAX_TEXT, MAX_UNIT
from storage import lifecycle
from storage.drops import schedules
from storage.game import clues, teams

WORKED = "20 35 42 48 60 95"
HUGE = " ".join(f"-{digit}.23456789012e90" for digit in range(7, 1, -1))


def longest(size, start=""):
    """In emoji, which take the most bytes."""
    return start + "😀" * (size - len(start))


def assert_all_fit(game, caplog):
    assert [
        record.getMessage() for record in caplog.records if record.name == "bot.telegram.calls"
    ] == []
    messages = (message for chat in game.tg.chats.values() for message in chat.messages)
    assert max(message.html.count("</") for message in messages) <= 100


@pytest.mark.parametrize("questions", [1, 5])
async def test_the_longest_of_everything_fits(game, caplog, questions):
    tg = game.tg
    group = await game.group(longest(128), longest(64), bot_is_admin=True)
    ada, players = group.owner, [group.member(longest(64, f"{n} ")) for n in range(32)]
    names = [longest(teams.MAX_NAME, f"T{n}") for n in range(teams.MAX_TEAMS)]
    await ada.says(f"/team add {', '.join(names)}")
    await ada.says(f"/contest {longest(40)} | ends 2h")
    for player, name in zip(players, names, strict=False):
        tg.send(player.user, group.chat, f"/team {name}")
    fields = f"unit {longest(MAX_UNIT)} | source {longest(MAX_SOURCE)} | weight 99.5 | closes 1h"
    for _ in range(questions):
        text = f"/ask {longest(MAX_TEXT)} | range -9e90..0 | {fields} | answer -4.56789012345e90"
        tg.send(ada.user, ada.private.chat, text)
    await players[0].whispers("/start")
    for number in range(1, questions + 1):
        for player in players[: 12 if number > 1 else None]:
            tg.send(player.user, group.chat, HUGE, reply_to=group.card(number))
    await game.wait(seconds=1)
    for number in range(1, questions + 1):
        for _ in range(lifecycle.MAX_CLARIFICATIONS if number == 1 else 0):
            tg.send(
                ada.user, group.chat, f"/clarify {number} {longest(lifecycle.MAX_CLARIFICATION)}"
            )
        for _ in range(clues.MAX_CLUES):
            tg.send(ada.user, group.chat, f"/clue {number} {longest(clues.MAX_TEXT)}")
    for player in players:
        tg.send(player.user, group.chat, "9 1 8 2 7 3", reply_to=group.card(1))
    await game.wait(seconds=1)
    await players[0].taps(group.card(1), "Forecast")
    await players[0].whispers("/questions")
    await game.wait(hours=2)
    for command in ("ranking", "me", "team", "contest", "log", "clue 1", "settings", "questions"):
        tg.send(players[-1].user, group.chat, f"/{command}")
    await game.settle()

    assert group.text.count("Answer: ") == 2 * questions
    assert_all_fit(game, caplog)


async def test_no_button_link_or_command_reaches_another_group(game):
    tg = game.tg
    theirs = await game.group("Hidden", "Hidden owner")
    owner, player = theirs.owner, theirs.member("Hidden player")
    await owner.says("/team add Hidden team")
    await player.replies(await owner.says("/ask Hidden one? | range 0..200"), WORKED)
    await owner.says("/resolve 1 4400")
    await owner.says("/resolve 1 44")
    await owner.says("/ask Hidden two? | range 0..200")
    ours = await game.group("Ours", "Eve")
    eve = ours.owner
    await eve.whispers("/start")
    before, seen = [post.html for post in theirs.posts], len(tg.calls)

    for name in ROUTES.commands:
        tg.send(eve.user, eve.private.chat, f"/{name} 1")
    for prefix, number in product(ROUTES.start_links, (1, 2)):
        tg.send(eve.user, eve.private.chat, f"/start {prefix}{number}")
    for action, route in ROUTES.buttons.items():
        for message, first, rest in product((ours.last, eve.private.last), (1, 2), (0, 1)):
            if rest and len(route.parameters) < 2:
                continue
            numbers = [first, *[rest] * len(route.parameters)][: len(route.parameters)]
            tg.tap_data(eve.user, message, action.button("", *numbers).data)
    await game.settle()

    assert [call for call in tg.calls[seen:] if "Hidden" in str(call.params)] == []
    assert [post.html for post in theirs.posts] == before


async def test_a_forwarded_link_shows_an_outsider_nothing(game, card, bo):
    link = (await bo.taps(card, "Forecast")).url
    outsider = (await game.group("Elsewhere", "Eve")).owner
    refusal = await outsider.private.answer_to(lambda: game.tg.follow(outsider.user, link))
    assert "can't see you" in refusal.text
    await outsider.whispers(WORKED)
    assert "queue" not in outsider.private.text and "0 forecasts" in card.text


async def test_a_button_of_one_group_does_nothing_in_a_members_other_group(game, card, ada):
    other = await game.group("Other", ada)
    tap = game.tg.tap_data(ada.user, other.last, card.buttons[0].data)
    await game.settle()
    assert tap.url is None and "can't see you" in tap.text


async def test_the_longest_lists_fit(game, caplog):
    group = await game.group(longest(128), longest(64))
    tg, ada, bo = game.tg, group.owner, group.member(longest(64))
    await bo.says("/help")
    await bo.whispers("/remind")
    spec = f"| range -9e90..0 | unit {longest(MAX_UNIT)} | closes 1h"
    for number in range(22):
        tg.send(ada.user, ada.private.chat, f"/ask {longest(MAX_TEXT)} {spec}")
        tg.send(ada.user, ada.private.chat, f"/queue {longest(MAX_TEXT, str(number))} {spec}")
    for hour in range(schedules.MAX_SCHEDULES):
        tg.send(ada.user, ada.private.chat, f"/drops mon, tue, wed, fri, sun 1{hour}:30 from bank")
    await game.settle()
    for number in range(1, 11):
        tg.send(ada.user, group.chat, HUGE, reply_to=group.card(number))
    for command in ("questions", "queue", "drops", "log"):
        tg.send(ada.user, ada.private.chat, f"/{command}")
    await game.wait(minutes=50)
    await game.wait(minutes=10)
    assert group.text.count("Closed with") == 22
    assert_all_fit(game, caplog)
