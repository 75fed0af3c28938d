"""The slider page in Chromium, 320 px wide, under Telegram's own script."""

import json
import os

import pytest

from bot.features.forecasting.slider_views import address
from bot.web.mini_app import TELEGRAM_SCRIPT
from questions.notation import Notation
from questions.question import Kind, ScoringSpec
from storage.tables import TargetKey
from tests.support.browser import browser_page
from tests.support.sliders import DARK, PAGE, Host

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif("TEST_TELEGRAM_SCRIPT" not in os.environ, reason=".ci/run fetches it"),
]

QUEUE, MINE = ScoringSpec(0, 200), (20, 35, 42, 48, 60, 95)


def question(spec=QUEUE, own=None, text="How long?", **notation):
    return str(address(PAGE, TargetKey(7), text, spec, Notation(**notation), own))


@pytest.fixture
async def host():
    async with browser_page(320, 568, has_touch=True) as page:
        yield Host(page)


def slider(host, name):
    return host.frame.get_by_role("slider", name=name)


def field(host, chance):
    return host.frame.get_by_label(f"a {chance}% chance").and_(host.frame.locator("input"))


async def touch(host, *moves):
    """Each move is the x of every finger, on the chart."""
    session = await host.page.context.new_cdp_session(host.page)
    y = (await host.frame.locator("#bands").bounding_box())["y"] + 20
    kinds = ["touchStart", *["touchMove"] * (len(moves) - 1), "touchEnd"]
    for kind, xs in zip(kinds, [*moves, ()], strict=True):
        points = [{"x": x, "y": y, "id": n} for n, x in enumerate(xs)]
        await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


async def test_it_opens_on_the_whole_range_in_the_theme_and_text_stays_text(host):
    text = "<img src=x onerror=alert(1)> {best} &q=x#? Ёж 🦔" + "w" * 400
    await host.open(question(text=text, unit="<b>cars"), joiner="?")
    frame = host.frame
    assert await frame.locator("h1").text_content() == text
    assert await frame.get_by_role("status").inner_text() == (
        "Your best guess is 100 <b>cars. You're 60% sure it's between 40 and 160, "
        "and would be amazed below 2 or above 198."
    )
    assert json.loads(await host.save()) == {"target": [7, 0], "breaks": [2, 40, 80, 120, 160, 198]}
    assert (await host.event("web_app_setup_main_button"))["text"] == "Save forecast"
    assert await host.event("web_app_setup_swipe_behavior") == {"allow_vertical_swipe": False}
    assert await frame.locator("html").evaluate("root => root.scrollWidth") == 320
    assert all(url == TELEGRAM_SCRIPT or url.startswith(PAGE) for url in host.requests[1:])
    assert not any("q=" in url for url in host.requests)

    await host.tell("theme_changed", {"theme_params": DARK})
    await host.save()
    colours = "body => ['color', 'backgroundColor'].map((name) => getComputedStyle(body)[name])"
    assert await frame.locator("body").evaluate(colours) == [
        "rgb(255, 255, 255)",
        "rgb(33, 33, 33)",
    ]


async def test_moving_stretching_and_dragging_handles(host):
    # The range is 224 px wide, from x = 48.
    await host.open(question(ScoringSpec(0, 224)))
    await touch(host, [160], [130], [104])
    moved = await host.breaks()
    assert moved[0] >= 0 and moved[2] < 56 < moved[3] and moved[5] <= 224
    await touch(host, [44, 164], [60, 148], [84, 124])
    pinched = await host.breaks()
    assert pinched[2] < 56 < pinched[3] and pinched[4] - pinched[1] < (moved[4] - moved[1]) / 2
    await host.frame.get_by_role("button", name="Wider").tap()
    wider = await host.breaks()
    assert wider[0] < pinched[0] and wider[5] > pinched[5]
    await touch(host, [216])
    tapped = await host.breaks()
    assert tapped[2] < 168 < tapped[3]

    await host.open(question(ScoringSpec(0, 224), MINE))
    assert await host.breaks() == list(MINE)
    await host.drag(slider(host, "a 40% chance"), 10)
    assert await host.breaks() == [20, 35, 52, 52, 60, 95]
    await host.drag(slider(host, "a 1% chance"), -25)
    await host.drag(slider(host, "a 99% chance"), 145)
    assert await host.breaks() == [0, 35, 52, 52, 60, 240]
    assert "outside" in await host.frame.get_by_role("alert").inner_text()
    await host.frame.get_by_role("button", name="Narrower").tap()
    least, *_, most = await host.breaks()
    assert least > 0 and most < 240


async def test_the_keyboard_and_what_a_screen_reader_is_told(host):
    await host.open(question(ScoringSpec(1, 41, step=2), (5, 5, 5, 5, 5, 5), unit="$"))
    await slider(host, "Best guess").focus()
    for key in ["ArrowRight", "Tab", "Home", *["Tab"] * 5, "PageUp", "ArrowLeft"]:
        await host.page.keyboard.press(key)
    assert await host.breaks() == [1, 7, 7, 7, 7, 25]
    assert await slider(host, "a 99% chance").get_attribute("aria-valuetext") == "$25"

    await host.open(question(own=(50,) * 6))
    await slider(host, "How unsure you are").press("End")
    breaks = await host.breaks()
    assert breaks == sorted(set(breaks)) and breaks[2] < 50 < breaks[3]


async def test_breaks_stay_in_order_on_a_grid_that_misses_the_ends(host):
    await host.open(question(ScoringSpec(0.3, 7, step=0.25)))
    await slider(host, "a 20% chance").press("Home")
    assert await host.breaks() == [0.25, 0.25, 3, 4.25, 5.75, 7]


async def test_typed_values(host):
    for decimal, typed, value in [
        *[("", "130,000", 130_000), ("", "1,5", 1.5), ("", "1.015,87", 1015.87)],
        *[("", "$1.1k", 1100), ("", "−4", -4), ("", "1 200", 1200), ("", "0,125", 0.125)],
        *[(",", "1.200", 1200), (",", "1,200", 1.2), (",", "2.5", 2.5)],
    ]:
        await host.open(question(unit="$", decimal=decimal))
        await field(host, 40).fill(typed)
        assert (await host.breaks())[2] == value

    await host.open(question(own=MINE))
    await field(host, 80).clear()
    await field(host, 80).press_sequentially("150")
    assert await host.breaks() == [20, 35, 42, 48, 150, 150]
    for typed, why in [("15", "15 comes after 150"), ("lots", "can't read your 99% value")]:
        await field(host, 99).fill(typed)
        assert why in await host.frame.get_by_role("alert").inner_text()
    await host.page.wait_for_function("events.at(-1).eventData.is_active === false")
    await field(host, 99).fill("500")
    assert await host.breaks() == [20, 35, 42, 48, 150, 500]


async def test_log_scales_and_dates(host):
    await host.open(question(ScoringSpec(1, 100_000, log=True)))
    assert await host.breaks() == [1.1, 10, 100, 1000, 10_000, 90_000]
    await field(host, 1).fill("0")
    await host.drag(slider(host, "a 1% chance"), -20)
    assert (await host.breaks())[0] == 0

    # 1 February to 30 April 2027.
    await host.open(question(ScoringSpec(20850, 20938, step=1, kind=Kind.DATE)))
    await field(host, 99).fill("2028-01-01")
    assert await host.breaks() == [20851, 20868, 20885, 20903, 20920, 21184]
    assert await host.frame.get_by_role("status").inner_text() == (
        "Your best guess is 17 Mar. You're 60% sure it's between 19 Feb and 12 Apr, "
        "and would be amazed before 2 Feb or after 1 Jan 2028."
    )
