"""What the group learns at the close: the crowd, its teams, its chances and its reasons."""

import threading

import pytest

from tests.support.own_data import delete

WORKED = "20 35 42 48 60 95"


def labels(post):
    return [button.text for button in post.buttons]


async def test_the_close_is_one_photo_with_the_crowd_its_teams_and_the_outer_reasons(
    group, card, ada, bo, cy
):
    for person, team in ((ada, "Sales"), (bo, "Sales"), (cy, "Support")):
        await person.says(f"/team {team}")
    await cy.forecasts(card, "60 80 90 100 120 150 because the <b>SDK</b> is late")
    await ada.forecasts(card, f"{WORKED} because nothing changed")
    await bo.forecasts(card, "10 25 32 38 50 85 because it is a holiday")
    assert "sealed" in (await bo.says("/chance 1 60")).text
    assert "sealed" in (await bo.whispers("/start why1")).text
    assert "sealed" in (await bo.whispers("/start crowd1")).text
    assert "SDK" not in group.text + bo.private.text

    post = await ada.says("/close 1")
    assert post.photo and group.posts[-1] is post
    assert labels(post) == ["Reasons (3)", "Second round"]
    assert post.text.splitlines()[3:9] == [
        "👥 Most likely 45 tickets; 4 in 5 that it is 60 or less.",
        "The crowd: 20 · 35 · 42 · 48 · 60 · 95, at 1, 20, 40, 60, 80 and 99%.",
        "Teams differ: Sales 40 · Support 95.",
        "",
        "⬇️ Low, Bo (35): it is a holiday",
        "⬆️ High, Cy (95): the <b>SDK</b> is late",
    ]
    await bo.taps(post, "Reasons")
    assert "Ada (45): nothing changed" in bo.private.last.text and group.posts[-1] is post
    assert "can't see you in" in (await group.outsider("Eve").whispers("/start why1")).text

    await delete(cy)
    assert post.photo and "SDK" not in post.text and "High, Ada (45)" in post.text
    await bo.taps(post, "Reasons (2)")
    assert "SDK" not in bo.private.last.text


async def test_a_lone_value_gets_its_chance_and_a_forecast_is_told_that_it_is_late(
    game, group, card, ada, bo
):
    await bo.forecasts(card, WORKED)
    post = await ada.says("/close 1")
    for typed, chance in [
        ("60", "60 tickets or less: 80%"),
        ("under 54?", "54 tickets or less: 70%"),
        ("1,200", "1200 tickets or less: over 99%"),
        ("19", "19 tickets or less: under 1%"),
        ("over 60", "more than 60 tickets: 20%"),
        ("/chance 95", "95 tickets or less: 99%"),
        ("/chance 1 1k", "1000 tickets or less: over 99%"),
    ]:
        assert chance in (await bo.says(typed, reply_to=post)).text
    assert "45 tickets or less: 50%" in (await bo.whispers("/chance 1 45")).text
    assert "Most likely 45" in (await bo.whispers("/chance 1")).text
    await game.wait(minutes=1)
    assert await bo.says("I still think 45 was bold", reply_to=post) is None
    for typed, to in [("30 45 70", post), ("40-60", post), ("70 45 30", post), ("60", card)]:
        await game.wait(minutes=1)
        answer = await bo.says(typed, reply_to=to)
        assert "#1 had already closed" in answer.text and "chance" not in answer.text


async def test_the_longest_reasons_fit_a_caption_and_their_pages(group, ada):
    card = await ada.says(f"/ask {'Why ' * 120}? | range 0..200 | unit {'u' * 40}")
    for index in range(7):
        person = group.member(f"{index}{'n' * 39}")
        await person.says(f"/team {'abcdefg'[index % 4] * 32}")
        guesses = " ".join(str(10 * index + each) for each in (1, 5, 9))
        await person.replies(card, f"{guesses} because {'<&> ' * 124}end")
    post = await ada.says("/close 1")
    assert post.photo and "Most likely" in post.text and "Teams differ" in post.text
    await ada.taps(post, "Reasons (7)")
    page = ada.private.last
    assert page.text.count("end") == 6 and "1 to 6 of 7" in page.text
    await ada.taps(page, "Higher")
    assert "(65)" in page.text and "7 to 7 of 7" in page.text and labels(page) == ["‹ Lower"]


async def test_a_group_that_forbids_photos_gets_the_text_and_mends_edit_it(group, card, ada, bo):
    group.chat.forbids = {"photos"}
    await bo.forecasts(card, WORKED)
    post = await ada.says("/close 1")
    assert not post.photo and "Most likely 45" in post.text and group.posts[-1] is post
    await bo.taps(post, "Chart")
    assert bo.private.last.photo and "Most likely 45" in bo.private.last.text
    await ada.says("/void 1")
    assert "Voided" in post.text and not post.buttons


async def test_questions_that_close_together_share_a_text(game, group, card, ada, bo):
    other = await ada.says("/ask How many bugs? | range 0..200 | closes 2h")
    await ada.whispers("/ask How many desks? | range 0..200 | answer 44 | closes 2h")
    await bo.forecasts(card, WORKED)
    await bo.forecasts(other, "1 2 3 4 5 6")
    await bo.forecasts(group.card(3), f"{WORKED} because I counted")
    await game.wait(hours=2)
    post, result, _chart = group.posts[-3:]
    assert not post.photo and "Most likely 45" in post.text and "Most likely 4;" in post.text
    assert labels(post) == ["More on #1", "Second round #1", "More on #2", "Second round #2"]
    assert "name the question" in (await bo.says("5", reply_to=post)).text
    assert "5 or less: 80%" in (await bo.says("#2 5", reply_to=post)).text
    # The one that resolved as it closed has only its result.
    assert "#3" not in post.text and labels(result) == ["My result", "Reasons (1)"]


async def test_closes_do_not_wait_behind_many_charts(game, monkeypatch):
    monkeypatch.setattr("bot.delivery.render._CHART_BACKLOG", 1)
    groups = [await game.group(f"Office {index}") for index in range(3)]
    for group in groups:
        card = await group.owner.says("/ask How many? | range 0..200 | closes 2h")
        await group.owner.replies(card, WORKED)
    blank, texts_sent = game.draw, threading.Event()

    def draw_until_the_others_have_their_posts(picture, language):
        while sum("Most likely" in group.last.text for group in groups) < 2:
            texts_sent.wait(0.01)
        return blank(picture, language)

    game.draw = draw_until_the_others_have_their_posts
    await game.wait(hours=2)
    assert sorted(bool(group.last.photo) for group in groups) == [False, False, True]


@pytest.mark.parametrize(
    ("terms", "forecasts", "said", "asked", "chance"),
    [
        (
            "range 1 Feb..30 Apr",
            ["1 Mar, 10 Mar, 15 Mar, 19 Mar, 28 Mar, 20 Apr"] * 2,
            "Most likely 17 March; 4 in 5 by 28 March.",
            "by 19 March?",
            "by 19 March 2027: 60%",
        ),
        ("yes/no", ["70%", "54%"], "chance of yes: 62%", "/chance no", "chance of no: 38%"),
    ],
)
async def test_every_kind_speaks_in_its_own_terms(ada, bo, terms, forecasts, said, asked, chance):
    card = await ada.says(f"/ask Ship it? | {terms}")
    for person, forecast in zip((ada, bo), forecasts, strict=True):
        await person.replies(card, f"{forecast} because of the SDK")
    post = await ada.says("/close 1")
    assert post.photo and said in post.text and "because of the SDK" in post.text
    assert chance in (await bo.says(asked, reply_to=post)).text
    assert "had already closed" in (await bo.says(forecasts[0], reply_to=post)).text
    await ada.taps(post, "Second round")
    assert said in ada.group.card(2).text
