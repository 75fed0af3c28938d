import re
from itertools import chain, product, repeat

from storage.batch_cache import BatchCache
from storage.groups import names
from storage.tables import ChatKind
from tests.support.harness import Group, Person

ALIAS = r"[A-Z]{3,} \d{4}"


async def test_a_private_channel_is_closed_to_outsiders(game, group, bo, card):
    link, eve = (await bo.taps(card, "Forecast")).url, group.outsider("Eve")
    game.tg.follow(eve.user, link)
    assert "subscribers" in (await eve.taps(card, "Forecast")).text
    await eve.whispers("20 35 42 48 60 95")
    game.tg.leave(group.chat, bo.user)
    await bo.whispers("20 35 42 48 60 95")
    assert "queue" not in eve.private.text
    assert "✍️ 0 forecasts" in card.text


async def test_a_public_channel_is_open_to_all_but_the_banned(game):
    channel = await game.channel(username="news")
    await channel.owner.whispers("/ask Will we sign? | yes/no")
    card, eve, mal = channel.card(1), channel.outsider("Eve"), channel.outsider("Mal")
    game.tg.kick(channel.chat, mal.user)
    for person in (eve, mal):
        game.tg.follow(person.user, f"https://t.me/{game.tg.bot.username}?start=q1")
        await game.wait(minutes=3)
        await person.whispers("70%")
    await channel.outsider("Fay").taps(card, "30%")
    assert "✍️ 2 forecasts" in card.text
    assert "Will we sign?" not in mal.private.text
    channel.chat.username = None
    await game.wait(minutes=3)
    assert "Saved" not in (await eve.whispers("85%")).text


async def test_nobody_is_named_until_they_choose(game, group, ada, cy):
    bo = group.member("Bonifacio", username="boni_x")
    await ada.whispers("/settings results follow")
    await ada.whispers("/contest Cup | ends 3d")
    await ada.whispers("/team add Reds")
    await ada.whispers("/ask How many? | range 0..200 | closes 2h")
    card = group.card(1)
    await cy.forecasts(card, "10 20 30")
    await bo.taps(card, "Forecast")
    (alias,) = re.findall(ALIAS, bo.private.last.text)
    await bo.whispers("/team Reds")
    assert alias in (await ada.whispers("/waiting")).text
    await bo.forecasts(card, "20 35 42 48 60 95 because of the backlog")
    assert alias in (await bo.taps(card, "My forecast")).text
    for probe in ("Bonifacio", "@boni_x"):
        assert "I haven't seen" in (await ada.whispers(f"/exclude {probe}")).text
    seen = len(ada.private.posts)
    await game.wait(hours=2)
    await ada.whispers("/resolve 1 44")
    for command in (f"/exclude {alias}", f"/include {alias}", "/ranking", "/log"):
        assert alias in (await ada.whispers(command)).text
    await game.wait(days=3)
    export = (await ada.whispers("/export")).document.data.decode()
    assert alias in export
    report = (await ada.whispers("/report")).document.data.decode()
    assert alias in report
    assert "Bonifacio" not in report
    finals = next(post for post in group.posts if "final standings" in post.text)
    assert alias in finals.text
    shown = export + "".join(post.html for post in group.posts + ada.private.posts[seen:])
    assert not re.search(f"Boni|boni|Cy|Ada|tg://user|{bo.user.id}", shown)

    await bo.taps(await bo.whispers("/profile"), "Show my name in News")
    assert "1. Bonifacio" in (await ada.whispers("/ranking")).text
    await bo.taps(bo.private.last, "Hide my name in News")
    assert f"1. {alias}" in (await ada.whispers("/ranking")).text
    await bo.taps(await bo.whispers("/deleteme"), "Delete it all")
    assert alias not in (await ada.whispers("/ranking")).text


async def test_made_up_names_are_distinct_even_when_the_draws_are_not(game, monkeypatch):
    draws = chain([0] * 5, repeat(1))
    monkeypatch.setattr(names.secrets, "choice", lambda _words: "ATOM")
    monkeypatch.setattr(names.secrets, "randbelow", lambda _n: next(draws))

    def join(db):
        cache = BatchCache(db)
        channel = cache.get_or_create_group(-5, "News", ChatKind.CHANNEL)
        players = (cache.get_or_create_player(n, "Bo", None) for n in (1, 2, 3))
        return [cache.get_or_create_member(channel, each).alias for each in players]

    assert await game.service.database.write(join) == ["ATOM 1000", "ATOM 10000", "ATOM 1001"]


async def test_numbers_in_the_comments_get_an_answer(game, group, ada, bo):
    tg = game.tg
    comments = Group(game, tg.add_group("News chat", ada.user), ada.user)
    tg.link(group.chat, comments.chat)
    await game.wait(minutes=11)
    await ada.whispers("/ask How many? | range 0..200")
    assert "Make me an admin of its discussion group" in ada.private.text
    tg.add_bot(comments.chat, ada.user, admin=True)
    assert "discussion group" not in (await ada.whispers("/settings")).text
    assert comments.posts == []

    guest, copy = Person(comments, bo.user), comments.chat.messages[0]
    assert await guest.says("Nice one", reply_to=copy) is None
    answer = await guest.says("I'd say 30 to 50", reply_to=copy)
    assert (answer.reply_to, "do not count" in answer.text) == (guest.sent, True)
    assert "do not count" in (await guest.says("40", reply_to=answer)).text
    assert "do not count" in (await comments.owner.says("20 35 42")).text
    assert await comments.owner.says("See you at 5") is None
    assert "in private" in (await comments.owner.says("/ranking")).text
    await guest.taps(answer, "Forecast #1")
    await bo.whispers("30 40 50")
    assert "✍️ 1 forecast" in group.card(1).text

    await comments.owner.says("/ask Our own? | yes/no")
    assert "Our own?" in comments.card(1).text


async def test_no_button_lets_a_subscriber_post_or_rewrite_anything(game, group, ada, bo, cy):
    await ada.whispers("/contest Cup | ends 1d")
    await ada.whispers("/team add Reds")
    for text in ("How many? | range 0..200 | closes 1h | answer 44", "Rain? | yes/no | closes 1h"):
        await ada.whispers(f"/ask {text}")
    await bo.taps(group.card(1), "Forecast")
    await bo.whispers("/team Reds")
    await bo.forecasts(group.card(1), "30 40 50 because of the backlog")
    await ada.whispers("/resolve 2 yes")
    await game.wait(days=1)
    before = [post.text for post in group.posts]
    tapped = set()
    for post in group.posts:
        for button, person in product(post.buttons, (bo, cy)):
            tap = await person.taps(post, button.text)
            assert tap.text or tap.url
            tapped.add(button.text)
    assert [post.text for post in group.posts] == before
    assert {"Chart", "My result", "Full ranking"} <= tapped


async def test_a_comment_never_counts_for_the_discussion_groups_own_game(game, group, ada, bo):
    tg = game.tg
    comments = Group(game, tg.add_group("News chat", ada.user), ada.user)
    tg.link(group.chat, comments.chat)
    tg.add_bot(comments.chat, ada.user, admin=True)
    own = await comments.owner.says("/ask Our own? | range 0..200")
    await ada.taps(await ada.whispers("/ask How many? | range 0..200 | closes 1h"), "News")
    card = next(each for each in comments.chat.messages if "How many?" in (each.text or ""))
    await ada.says("Other news")
    other, guest = comments.chat.messages[-1], comments.member(bo)
    for post in (card, other):
        assert "do not count" in (await guest.says("#1 30 40 50", reply_to=post)).text
    await game.wait(hours=1)
    assert "has closed" in (await guest.says("#1 30 40 50", reply_to=card)).text
    assert "✍️ 0 forecasts" in own.text
    await guest.says("#1 30 40 50", reply_to=other)
    assert "✍️ 1 forecast" in own.text


async def test_a_quiz_in_the_discussion_group_takes_replies(game, group, ada, bo):
    comments = Group(game, game.tg.add_group("News chat", ada.user), ada.user)
    game.tg.link(group.chat, comments.chat)
    game.tg.add_bot(comments.chat, ada.user, admin=True)
    lobby = await comments.owner.says("/quiz 1 60s")
    await game.wait(minutes=11)
    await ada.whispers("/waiting")  # The bot looks at the channel's comments again.
    await comments.owner.taps(lobby, "Start")
    card = comments.card(1)
    await comments.member(bo).replies(card, "1 2 3 4 5 6")
    assert "✍️ 1 forecast" in card.text


async def test_a_group_that_becomes_the_discussion_keeps_its_game(game, group, ada, bo):
    tg, office = game.tg, await game.group(supergroup=False)
    await office.owner.says("/ask Our own? | range 0..200")
    old, office.chat = office.chat, tg.upgrade(office.chat, None)
    tg.retitle(office.chat, "News chat")
    tg.link(group.chat, office.chat)
    await office.member("Di").says("/help")
    await game.wait(minutes=11)
    await ada.whispers("/waiting")
    tg.announce_upgrade(old)
    await game.settle()
    await office.member(bo).replies(office.card(1), "30 40 50")
    assert "✍️ 1 forecast" in office.card(1).text


async def test_the_log_does_not_tell_subscribers_which_name_is_an_organisers(ada, bo, cy, card):
    aliases = []
    for person in (ada, bo, cy):
        await person.taps(card, "Forecast")
        aliases += re.findall(ALIAS, person.private.last.text)
    await ada.whispers(f"/organiser {aliases[1]}")
    for organiser in (ada, bo):
        log = (await organiser.whispers("/log")).text
        assert f"{aliases[0]} named as organiser {aliases[1]}" in log
    log = (await cy.whispers("/log")).text
    assert "Someone asked #1" in log
    assert not re.search(ALIAS, log)
