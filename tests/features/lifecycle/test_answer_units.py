import pytest


def labels(post):
    return [button.text for button in post.buttons]


@pytest.mark.parametrize(
    ("question", "typed", "answer"),
    [
        ("How far? | range 0..42 | unit km", "800 m", "0.8 km"),
        ("How far? | range 100M..200M | unit km", "150m", "150,000,000 km"),
        ("How far? | range 0..200M | unit km", "150m km", "150,000,000 km"),
        ("How long? | range 0..5 | unit hours", "90m", "1.5 hours"),
        ("How late? | range 20m..120m | unit minutes", "45m", "45 minutes"),
        ("How tall? | range 20m..120m | unit m", "45 m", "45 m"),
        ("How long? | range 5..60", "18m", "18"),
        ("Visitors? | range 500k..2m", "1.2m", "1,200,000"),
        ("Revenue? | range $1m..$5m", "$2m", "$2,000,000"),
        ("Market cap? | range 1T..5T", "3.1T", "3,100,000,000,000"),
        ("Cargo? | range 1t..5t", "3T", "3 t"),
        ("Price? | range 50..150 | unit €", "110 EUR", "€110"),
        ("How many signups? | range 0..50", "22 signups", "22"),
        ("Signups this week? | range 0..50", "22 signups", "22"),
        ("How many new signups? | range 0..5000", "2 k signups", "2000"),
    ],
)
async def test_an_answer_is_read_in_the_questions_unit(ada, question, typed, answer):
    card = await ada.says(f"/ask {question}")
    await ada.says(f"/resolve 1 {typed}")
    assert f"🎯 Answer: {answer}" in card.text.splitlines()


@pytest.mark.parametrize(
    ("question", "typed", "why", "offered"),
    [
        ("Price? | range 50..150 | unit €", "$110", "in $, but the question is in €", "€110"),
        ("Price? | range 50..150 | unit CHF", "110 euros", "in euros", "110 CHF"),
        ("Price in pounds? | range 50..150", "110 USD", "in USD", "110"),
        ("How far? | range 0..42 | unit km", "5 miles", "I read “5 miles”", "8.04672 km"),
        ("How many days, over two weeks? | range 0..14", "1 week", "left out “week”", "1"),
    ],
)
async def test_another_currency_or_unit_is_queried(ada, question, typed, why, offered):
    card = await ada.says(f"/ask {question}")
    query = await ada.says(f"/resolve 1 {typed}")
    assert why in query.text
    assert "🎯 Answer:" not in card.text
    await ada.taps(query, f"Yes, {offered}")
    assert f"🎯 Answer: {offered}" in card.text.splitlines()


async def test_an_m_that_fits_neither_way_is_queried(ada):
    await ada.says("/ask How long? | range 5..60")
    assert labels(await ada.says("/resolve 1 500m")) == ["500,000,000", "500", "No"]


@pytest.mark.parametrize("typed", ["20m..120m", "20 m to 120 m", "20-120m", "20m..120m tall"])
async def test_a_range_in_m_with_no_unit_is_queried(ada, typed):
    reply = await ada.says(f"/ask How tall? | range {typed}")
    assert "metres, minutes or millions" in reply.text


async def test_a_forecast_in_m_follows_the_range(ada, bo):
    card = await ada.says("/ask How long? | range 5..60")
    assert "8 · 12 · 15 · 18 · 25 · 50" in (await bo.forecasts(card, "8m 12m 15m 18m 25m 50m")).text


@pytest.mark.parametrize("typed", ["$60 $80 $90 $100 $110 $140", "$60", "$60 $80"])
async def test_a_forecast_in_another_currency_is_not_saved(ada, bo, typed):
    card = await ada.says("/ask Price? | range 50..150 | unit €")
    assert "in $, but the question is in €" in (await bo.forecasts(card, typed)).text
    assert "0 forecasts" in card.text


@pytest.mark.parametrize("fields", ["range $50..$150", "range 50..150 | answer $110"])
async def test_a_question_keeps_to_one_currency(ada, fields):
    reply = await ada.whispers(f"/ask Price? | unit € | {fields}")
    assert "in $, but the question is in €" in reply.text


@pytest.mark.parametrize("field", ["| step 0", "step 0", "| Step: 0", ", no step"])
async def test_choosing_a_reading_still_drops_the_step(ada, field):
    card = await ada.says("/ask How many? | range 0..2000")
    assert "whole numbers" in card.text
    await ada.taps(await ada.says(f"/resolve 1 1.250 {field}"), "1.25")
    assert "🎯 Answer: 1.25" in card.text.splitlines()
    assert "whole numbers" not in card.text


@pytest.mark.parametrize("typed", ["1 - 7", "#1 – 7°C", "1 — 7"])
@pytest.mark.parametrize("meant", ["7°C", "-7°C"])
async def test_a_dash_that_stands_apart_is_not_taken_for_a_minus(ada, typed, meant):
    card = await ada.says("/ask How warm? | range -20..20 | unit °C")
    query = await ada.says(f"/resolve {typed}")
    assert labels(query) == ["7°C", "-7°C", "No"]
    await ada.taps(query, meant)
    assert f"🎯 Answer: {meant}" in card.text.splitlines()


@pytest.mark.parametrize(("typed", "answer"), [("-7", "-7°C"), ("- 0", "0°C")])
async def test_a_dash_with_one_reading_is_not_queried(ada, typed, answer):
    card = await ada.says("/ask How warm? | range -20..20 | unit °C")
    await ada.says(f"/resolve 1 {typed}")
    assert f"🎯 Answer: {answer}" in card.text.splitlines()


@pytest.mark.parametrize("send", ["says", "whispers"])
@pytest.mark.parametrize("typed", ["212", "£212", "212 pounds", "212 quid"])
async def test_an_answer_with_no_question_is_offered_for_the_one_that_waits(game, ada, send, typed):
    card = await ada.says("/ask The bill? | range 0..500 | unit £ | closes 2h")
    await ada.says("/ask The tip? | range 0..500 | unit £ | closes 2d")
    await game.wait(hours=3)
    query = await getattr(ada, send)(f"/resolve {typed}")
    assert labels(query) == [f"/resolve #1 {typed}", "Cancel"]
    assert "🎯 Answer:" not in card.text
    await ada.taps(query, "/resolve #1")
    if "quid" in typed:
        await ada.taps((ada.group if send == "says" else ada.private).last, "Yes, £212")
    assert "🎯 Answer: £212" in card.text.splitlines()


@pytest.mark.parametrize("typed", ["#7", "7 44"])
async def test_a_wrong_question_number_is_still_named(game, ada, card, typed):
    await game.wait(hours=3)
    assert "There is no question #7" in (await ada.says(f"/resolve {typed}")).text


@pytest.mark.parametrize(("label", "answer"), [("#1 1 250", "1250"), ("#1 250", "250")])
async def test_a_reply_may_start_with_thousands_that_match_its_number(ada, label, answer):
    card = await ada.says("/ask How far? | range 0..5000")
    query = await ada.says("/resolve 1 250", reply_to=card)
    assert "🎯 Answer:" not in card.text
    await ada.taps(query, f"/resolve {label}")
    assert f"🎯 Answer: {answer}" in card.text.splitlines()


@pytest.mark.parametrize("unit", ["USD", "eur", "percent"])
async def test_a_currency_code_or_percent_after_the_range_is_its_unit(ada, unit):
    card = await ada.says(f"/ask Where will it stand? | range 60..140 {unit} | closes 2d")
    assert f"Range 60 to 140 {unit}" in card.text
