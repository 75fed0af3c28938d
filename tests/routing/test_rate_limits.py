"""The paced bot against Telegram's flood limits. Seconds are those of the test's clock."""

from datetime import timedelta

import pytest
from sqlalchemy import insert

from bot.demo.standin.errors import FloodLimits
from bot.routing.rate_limits import FILES, IN_A_GROUP, IN_PRIVATE, RECEIPTS
from storage.tables import Forecast, Member, Player

WORKED = "20 35 42 48 60 95"
ASK = "/ask Queue? | range 0..200"


@pytest.fixture
async def pace(game):
    """Call it once the test has set up its game."""

    async def begin():
        game.timings.paced, game.tg.flood_limits = True, FloodLimits()
        await game.restart(minutes=1)
        game.tg.calls.clear()

    yield begin
    assert [call for call in game.tg.calls if call.status == 429] == []


async def run(game, seconds, step=1.01):
    for _ in range(int(seconds / step)):
        game.clock.skip(timedelta(seconds=step))
        await game.deliver()


def spent(game, chat):
    """The methods of the calls that used up this chat's messages."""
    calls = (call for call in game.tg.calls if call.params.get("chat_id") == chat.id)
    return [call.method for call in calls if call.method.startswith(("send", "edit"))]


async def test_300_forecasts_cause_no_post_and_few_edits(game, group, card, pace):
    players = [group.member(f"Player {number}") for number in range(300)]
    group.chat.allowed_reactions = []
    await pace()
    for start in range(0, 300, 30):
        for player in players[start : start + 30]:
            game.tg.send(player.user, group.chat, WORKED, reply_to=card)
        await game.wait(seconds=1)
    await run(game, 6)
    assert "300 forecasts" in card.text
    assert set(spent(game, group.chat)) == {"editMessageText"}
    assert len(spent(game, group.chat)) <= 4


async def test_in_a_burst_every_card_of_20_groups_is_right_in_10_seconds(game, pace):
    tg, ada = game.tg, game.tg.add_user("Ada")
    players = [tg.add_user("Player") for _ in range(2)]
    chats = [tg.add_group(f"Group {n}", ada, players, supergroup=False) for n in range(20)]
    for chat in chats:
        tg.add_bot(chat, ada)
        tg.send(ada, chat, ASK)
        tg.send(ada, chat, ASK)
    await game.settle()
    cards = [message for chat in chats for message in chat.messages if message.buttons]
    await pace()
    for player in players:
        for card in cards:
            tg.send(player, card.chat, WORKED, reply_to=card)
        await game.wait(seconds=1.01)
    await run(game, 7.9)
    assert len(cards) == 40 and all("2 forecasts" in card.text for card in cards)


async def test_a_receipt_passes_2000_private_results(game, group, card, ada, bo, pace):
    crowd = [game.tg.add_user("Player") for _ in range(2000)]
    for user in crowd:
        user.started_bot = bool(game.tg.private(user))
    breaks = dict(zip(("p01", "p20", "p40", "p60", "p80", "p99"), range(6), strict=True))
    forecast = {"question_id": 1, "sent_at": game.clock.now(), "update_id": 1, **breaks}

    def seed(db):
        db.execute(insert(Player), [{"id": u.id, "name": u.name, "reachable": True} for u in crowd])
        db.execute(insert(Member), [{"id": u.id, "group_id": 1, "player_id": u.id} for u in crowd])
        db.execute(insert(Forecast), [{"member_id": u.id, **forecast} for u in crowd])

    await game.service.database.write(seed)
    await bo.taps(await ada.says(ASK), "Forecast")
    await pace()
    assert "1,990 more" in (await ada.says("/resolve 1 3")).text
    await run(game, 1.5, step=0.21)
    await bo.whispers(WORKED)
    await run(game, 1.5, step=0.21)
    assert "20 · 35 · 42" in bo.private.last.text
    assert 60 < sum(bool(game.tg.private(user).messages) for user in crowd) < 100


@pytest.mark.parametrize("spam", ["/me", "/void 1", "taps", "slips", "anonymous"])
async def test_one_members_spam_leaves_the_budget_and_their_forecast(
    game, group, card, ada, bo, pace, spam
):
    tg = game.tg
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    card, ranking = await ada.says(ASK), await bo.says("/ranking")
    await pace()
    taps = []
    for number in range(25):
        if spam == "taps":
            taps.append(tg.tap(bo.user, ranking, ("All time", "This month")[number % 2]))
        elif spam == "slips":
            tg.send(bo.user, group.chat, "9 1 8 2 7 3", reply_to=card)
        elif spam == "anonymous":
            tg.send(ada.user, group.chat, "/help", anonymous=True)
        else:
            tg.send(bo.user, group.chat, spam)
    assert (await bo.replies(card, WORKED)).reaction == "👍"
    await run(game, 15)
    assert len(spent(game, group.chat)) <= IN_A_GROUP.a_minute + 2
    assert all(tap.answered for tap in taps)
    assert (taps[-1].text if taps else group.text).count("10 messages a minute") == 1
    assert "✍️ 1 forecast" in card.text
    assert "Bo +90.1" in (await ada.says("/resolve 2 44")).text
    await game.wait(minutes=1)
    assert "How to play" in (await bo.says("/help")).text


async def test_an_organiser_at_work_is_not_limited(game, group, ada, pace):
    await pace()
    for _ in range(25):
        game.tg.send(ada.user, group.chat, ASK)
    await game.settle()
    await run(game, 70)
    assert group.card(25) and "Too fast" not in group.text


async def test_questions_sent_in_private_count_against_the_group(game, group, ada, bo, pace):
    await ada.says("/settings asking members")
    await bo.says("/help")
    await pace()
    for _ in range(15):
        game.tg.send(bo.user, bo.private.chat, ASK)
    await game.settle()
    await run(game, 20)
    assert len(spent(game, group.chat)) == IN_A_GROUP.a_minute
    assert "Too fast" in bo.private.text


async def test_a_backlog_is_not_taken_for_a_flood(game, group, bo, pace):
    await pace()
    await game.stop()
    for _ in range(12):
        await bo.says("/help")
        await game.wait(seconds=10)
    await game.restart()
    await run(game, 12)
    assert group.text.count("How to play") == 12


async def test_private_spam_is_refused_but_never_a_forecast(game, card, bo, pace):
    link = (await bo.taps(card, "Forecast")).url
    await bo.whispers("/cancel")
    await pace()
    for _ in range(IN_PRIVATE.a_minute + 20):
        game.tg.send(bo.user, bo.private.chat, "/start")
    game.tg.follow(bo.user, link)
    await bo.whispers(WORKED)
    await run(game, 80)
    assert len(spent(game, bo.private.chat)) == IN_PRIVATE.a_minute + 2
    assert "70 messages a minute" in bo.private.text and "20 · 35 · 42" in bo.private.last.text


async def test_endless_revisions_all_count_and_cost_the_group_one_edit(game, group, card, bo, pace):
    await pace()
    for wave in range(4):
        for number in range(20):
            text = f"1 2 3 4 5 {100 + 20 * wave + number}"
            game.tg.send(bo.user, group.chat, text, reply_to=card)
        await game.wait(seconds=5)
    await run(game, 5)
    assert "179" in (await bo.taps(card, "My forecast")).text
    assert sorted(spent(game, group.chat)) == ["editMessageText", "sendMessage"]
    assert sum(bool(message.reaction) for message in group.chat.messages) == RECEIPTS.a_minute


async def test_exports_have_a_limit_of_their_own(game, card, ada, bo, pace):
    await bo.replies(card, WORKED)
    await ada.says("/close 1")
    await pace()
    for _ in range(FILES.a_minute + 2):
        await bo.whispers("/export")
        await game.wait(seconds=2)
    assert spent(game, bo.private.chat).count("sendDocument") == FILES.a_minute
    assert "4 exports a minute" in bo.private.last.text
