import re
from pathlib import Path

import pytest

WORKED = "20 35 42 48 60 95"
WORKED_ECHO = "20 · 35 · 42 · 48 · 60 · 95"
CHECKS = "quick count ±30% x3 cost 1 | full audit ±5% cost 10 | above 100"


def pictures(chat):
    return [post for post in chat.posts if post.photo]


async def test_a_bare_command_gives_an_example_that_works(bo):
    usage = await bo.whispers("/worth")
    reply = await bo.whispers(re.search("/worth .*", usage.text)[0])
    assert "1. full audit" in reply.text


@pytest.mark.charts
async def test_checks_are_ranked_priced_and_drawn(card, bo):
    await bo.forecasts(card, WORKED)
    reply = await bo.whispers(f"/worth 1 | {CHECKS}")
    for part in (
        "Office",
        WORKED_ECHO,
        "1. full audit",
        "2. quick count",
        "3 measurements, each ±30% of the answer",
        "3. above 100",
        "from 25 to 4 tickets wide",
        "Best value for its cost: quick count",
    ):
        assert part in reply.text
    gain, per_cost = re.search(r"\+([\d.]+) quadratic points, ([\d.]+) per", reply.text).groups()
    assert float(per_cost) == pytest.approx(float(gain) / 10, abs=0.06)
    assert len(pictures(bo.private)) == 1


async def test_a_sealed_forecast_never_shows_in_the_group(group, card, bo, cy):
    await bo.forecasts(card, WORKED)
    await cy.whispers("/start")
    with_one, without = await bo.says(f"/worth 1 | {CHECKS}"), await cy.says("/worth 1")
    assert with_one.text == without.text
    assert "in private" in with_one.text
    assert WORKED_ECHO in bo.private.last.text
    assert "you have not given one" in cy.private.last.text
    assert "42" not in group.text + cy.private.last.text
    assert (len(pictures(group)), len(pictures(bo.private))) == (0, 1)


async def test_a_player_with_no_private_chat_gets_a_link_that_is_theirs_alone(game, card, bo, cy):
    await bo.replies(card, WORKED)
    [button] = (await bo.says(f"/worth 1 | {CHECKS}")).buttons
    for person in (cy, bo):
        game.tg.follow(person.user, button.url)
        await game.settle()
    assert "full audit" not in cy.private.text
    assert WORKED_ECHO in bo.private.last.text


async def test_after_the_close_the_prior_is_the_crowds(group, card, ada, bo, cy):
    await bo.forecasts(card, "10 20 30 40 50 60")
    await cy.forecasts(card, "20 30 40 50 60 70")
    await ada.says("/close 1")
    reply = await ada.says("/worth 1 ±5")
    assert "The crowd's forecast:\n15 · 25 · 35 · 45 · 55 · 65" in reply.text
    assert pictures(group)[-1].id > reply.id


async def test_with_no_check_named_it_finds_the_best_question(bo):
    reply = await bo.says(f"/worth {WORKED} | range 0..200 | unit tickets")
    # By hand: energy 1.85 / 0.433 below and 1.98 / 0.567 above, less 3.83 now.
    assert "Is it above 43 tickets?\n+39.4 quadratic points" in reply.text


async def test_a_stranger_can_use_six_numbers_and_each_kind_of_check(game, group):
    stranger = group.member("Di")
    game.tg.leave(group.chat, stranger.user)
    checks = "poll 1,000 + below 40 | <b>probe</b> ±3 | reference prior"
    reply = await stranger.whispers(f"/worth 20% 35% 42% 48% 60% 95% | {checks}")
    for part in (
        "a random poll of 1000 and whether it is below 40%",
        "<b>probe</b>",
        "±3 percentage points",
        "G = ",
    ):
        assert part in reply.text


@pytest.mark.parametrize("gap", [", ", ",", "; ", " or ", ", or ", " vs ", " vs. ", " Versus "])
async def test_rivals_can_be_listed_as_in_a_sentence(card, bo, gap):
    await bo.forecasts(card, WORKED)
    barred = await bo.whispers(f"/worth 1 | {CHECKS}")
    assert (await bo.whispers(f"/worth 1 {CHECKS.replace(' | ', gap)}")).text == barred.text
    assert "under another rule would pay a different amount" in barred.text


async def test_a_few_people_asked_are_so_many_measurements(card, bo):
    await bo.forecasts(card, WORKED)
    reply = await bo.whispers("/worth 1 ask 3 experts ±20 or ±20 x3")
    assert reply.text.count("3 measurements, each ±20 tickets") == 2
    assert len(set(re.findall(r"\S+ quadratic points", reply.text))) == 1


@pytest.mark.parametrize("start", ["1", f"{WORKED} |"])
@pytest.mark.parametrize("where", ["says", "whispers"])
async def test_any_other_count_is_asked_about(group, card, ada, bo, start, where):
    await bo.forecasts(card, WORKED)
    await ada.says("/close 1")
    chat = group if where == "says" else bo.private
    asked = await getattr(bo, where)(f"/worth {start} get 3 quotes ±20, audit 50 files ±5")
    assert "each of the 3, or of the whole check?" in asked.text
    await bo.taps(asked, "Each one")
    await bo.taps(chat.last, "The whole check")
    chosen = chat.last.text
    assert "3 measurements, each ±20" in chosen and "one measurement ±5" in chosen
    spelt_out = f"/worth {start} get 3 quotes each ±20, audit 50 files overall ±5"
    assert (await getattr(bo, where)(spelt_out)).text == chosen


async def test_refusals_name_their_cause(card, ada):
    await ada.says("/close 1")
    for text, cause in (
        ("/worth 9", "no question #9"),
        ("/worth 1", "no crowd forecast"),
        ("/worth audit ±5%", "Start with a question's number"),
        (f"/worth {WORKED}" + " | ±5" * 7, "the limit is 6"),
        (f"/worth {WORKED} | ±1e-30", "too small"),
    ):
        assert cause in (await ada.says(text)).text


async def test_the_manuals_example_is_what_the_bot_says(ada):
    manual = (Path(__file__).parents[3] / "docs" / "worth.md").read_text(encoding="utf-8")
    card = await ada.says("/ask How many records? | range 0..2000 | unit records")
    await ada.replies(card, "100 300 420 560 800 1600")
    await ada.says("/close 1")
    reply = await ada.says(manual.split("```")[1].strip())
    figures = re.findall(r"(\S+) quadratic points, (\S+) per hour\n.* to (\d+) records", reply.text)
    assert len(figures) == 3
    assert all(" | ".join(row) in manual for row in figures)
    assert "Is it above 390 records?\n+22.3" in (await ada.says("/worth 1")).text


async def test_the_offer_behind_a_link_is_no_button(game, bo, card):
    await bo.says("/worth 1")
    tap = game.tg.tap_data(bo.user, await bo.whispers("/help"), "o:1:0")
    await game.settle()
    assert "no longer works" in tap.text
