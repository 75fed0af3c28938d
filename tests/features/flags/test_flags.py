import asyncio

from typer.testing import CliRunner

from bot.cli import app
from tests.support.small_bank import WORKED, asked, stock


async def test_flags_reach_the_operator(monkeypatch, caplog, database_url, group, ada, bo, cy):
    async def sixbreak(*args):
        env = {"DATABASE_URL": database_url}
        return (await asyncio.to_thread(CliRunner().invoke, app, args, env=env)).output

    monkeypatch.setattr("bot.runtime.logs.start_logging", lambda _secrets: None)
    stock(monkeypatch, 1)
    await bo.whispers("/practice 1")
    await bo.taps(await bo.whispers(WORKED), "Lock it in")
    reveal = bo.private.posts[-2]
    await bo.taps(reveal, "Flag")
    await bo.taps(bo.private.last, "Wrong answer")
    assert "flagged z0: wrong answer" in caplog.text
    assert "already flagged" in (await bo.taps(reveal, "Flag")).text
    assert "flagged 1 question" in (await bo.whispers("/mydata")).text

    await ada.whispers("/daily")
    await ada.taps(await ada.whispers(WORKED), "Flag")
    await ada.taps(ada.private.last, "Wrong answer")

    card = await ada.says("/ask random")
    await cy.forecasts(card, WORKED)
    await ada.insists("/close 1")
    result, posts = group.last, len(group.posts)
    assert "already flagged" in (await bo.taps(result, "Flag")).text
    await cy.taps(result, "Flag")
    assert asked(cy.private.last.text) == ["Z0"] and len(group.posts) == posts
    await cy.taps(cy.private.last, "Unclear")

    assert await sixbreak("flags") == "z0: wrong answer (2), unclear (1)\n  Size of Z0?\n"
    assert "No flagged question has the id z1" in await sixbreak("flags", "--clear", "z1")
    assert await sixbreak("flags", "--clear", "z0") == "Cleared 3 flags.\n"
    assert await sixbreak("flags") == "No question is flagged.\n"
