import pytest


@pytest.fixture
async def group(game):
    """A private channel, so that `ada` is its owner, and `bo` and `cy` are subscribers."""
    return await game.channel()


@pytest.fixture
async def card(group, ada):
    await ada.whispers("/ask What will the queue be? | range 0..200 | unit tickets | closes 2h")
    return group.card(1)
