import pytest

WORKED = "20 35 42 48 60 95"
SEALED = "/ask Queue? | range 0..200 | closes 1h | answer 44"


@pytest.fixture
async def group(game):
    return await game.group(forum=True)


@pytest.fixture
def topic(game, group):
    return game.tg.add_topic(group.chat, "Contest")


async def test_every_post_goes_to_the_games_topic(game, group, topic, ada, bo):
    first = await ada.says("/ask First? | range 0..200 | closes 1h", topic=topic)
    await ada.whispers(SEALED)
    await bo.replies(first, "6 5 9 3 2 1")
    await bo.replies(group.card(2), WORKED)
    await game.wait(hours=2)
    assert "Bo +90.1" in group.text and "⚠️" in group.text
    assert {post.topic for post in group.posts[1:]} == {topic}
    assert (await bo.says("/ranking")).topic is None


async def test_a_reply_chain_is_no_topic(game):
    group = await game.group()
    card = await group.owner.says("/ask Queue? | range 0..200", reply_to=group.last)
    assert card.text.startswith("#1")
    assert not any("message_thread_id" in call.params for call in game.tg.calls)


@pytest.mark.parametrize("trouble", ["close_topic", "delete_topic"])
async def test_without_its_topic_a_result_goes_to_general(game, group, topic, ada, bo, trouble):
    await bo.replies(await ada.says("/ask Queue? | range 0..200", topic=topic), WORKED)
    getattr(game.tg, trouble)(group.chat, topic)
    await ada.whispers("/resolve 1 44")
    assert "Bo +90.1" in group.last.text and group.last.topic is None


async def test_with_general_closed_too_posts_wait_for_a_topic_to_open(game, group, topic, ada, bo):
    await bo.replies(await ada.says("/ask Queue? | range 0..200", topic=topic), WORKED)
    game.tg.close_topic(group.chat, topic)
    game.tg.close_topic(group.chat, None)
    await ada.whispers("/resolve 1 44")
    await ada.whispers(SEALED)
    assert "+90.1" not in group.text
    game.tg.reopen_topic(group.chat, topic)
    await game.settle()
    result, card = group.posts[-2:]
    assert "Bo +90.1" in result.text and card.text.startswith("#2 ")
    assert result.topic == card.topic == topic
