"""The demo page in Chromium."""

from contextlib import asynccontextmanager

import pytest

from bot.demo import running
from tests.support.browser import browser_page

pytestmark = pytest.mark.browser


@asynccontextmanager
async def demo_page(width, height, **options):
    async with running() as address, browser_page(width, height, **options) as page:
        outside = []
        page.on("request", lambda sent: sent.url.startswith(address) or outside.append(sent.url))
        await page.goto(address)
        yield page
        assert outside == []


async def say(page, text):
    await page.get_by_label("Message", exact=True).fill(text)
    await page.keyboard.press("Enter")


def message(page, words):
    return page.locator("article", has=page.locator(".text", has_text=words)).last


@pytest.mark.parametrize("size", [(375, 740), (1200, 800)], ids=["phone", "desktop"])
async def test_a_newcomer_forecasts_skips_ahead_and_gets_a_score(size):
    async with demo_page(*size) as page:
        question = page.locator("article .bold", has_text="Bob Ross")
        assert (await question.bounding_box())["y"] > (await page.locator("#hint").bounding_box())[
            "y"
        ]
        await page.get_by_role("button", name="Forecast", exact=True).click()
        await page.get_by_text("2 of 3").wait_for()
        await message(page, "60% sure").wait_for()
        await say(page, "130-190")
        await page.get_by_text("3 of 3").wait_for()
        assert "130 to 190, best guess 160" in await message(page, "Saved").inner_text()
        await page.get_by_label("Skip to the next deadline").click()
        await page.locator("#open-group .unread").wait_for()
        await page.locator("#open-group").click()
        await page.get_by_role("button", name="My result").last.click()
        await page.locator("#alert[open]").wait_for()
        assert "+" in await page.locator("#alert p").inner_text()
        assert await page.evaluate("document.documentElement.scrollWidth") == size[0]
        assert await page.locator("aside").evaluate("side => side.scrollWidth <= side.clientWidth")


async def test_a_newcomer_saves_with_the_sliders_and_no_typing():
    async with demo_page(320, 568) as page:
        assert "in 2 hours" in await message(page, "Bob Ross").inner_text()
        await page.get_by_role("button", name="Forecast", exact=True).click()
        await page.get_by_role("button", name="Sliders").click()
        await page.frame_locator("iframe").get_by_role("slider", name="99%").press("End")
        await page.get_by_role("button", name="Save forecast").click()
        assert "4 · 81 · 161 · 242 · 322 · 403" in await message(page, "Saved").inner_text()
        await page.locator("#keyboard button").first.wait_for(state="detached")


async def test_replying_editing_and_files_and_that_text_stays_text():
    async with demo_page(1200, 800) as page:
        await page.get_by_label("Playing as").select_option("member")
        await message(page, "Bob Ross").get_by_role("button", name="Reply").click()
        await say(page, "1 2 3 4 5 6")
        await page.locator(".mine .reaction").wait_for()
        await page.get_by_role("button", name="Edit").click()
        await say(page, "1 2 3 4 5 7")
        await page.locator(".mine", has_text="edited").wait_for()
        await page.get_by_role("button", name="My forecast").click()
        await page.locator("#alert[open]", has_text="5 · 7").get_by_role("button").click()

        markup = "<img src=x onerror=alert(1)><b>bold</b>"
        await say(page, markup)
        assert await message(page, markup).locator(".text").inner_text() == markup
        file = {"name": "<i>.csv", "mimeType": "text/csv", "buffer": b"a,b"}
        await page.locator("#file").set_input_files(file)
        async with page.expect_download() as download:
            await page.get_by_role("link", name="<i>.csv").click()
        assert (await (await download.value).path()).read_bytes() == b"a,b"

        await page.get_by_label("Commands").click()
        await page.locator("#menu").get_by_text("/questions").click()
        await page.get_by_role("button", name="Forecast #1").wait_for()


async def test_a_reload_keeps_the_seat_and_the_controls_fit_a_small_phone():
    async with demo_page(320, 568, has_touch=True, is_mobile=True) as page:
        await page.get_by_label("Playing as").select_option("member")
        await page.locator("#open-private").click()
        await page.get_by_role("button", name="Start").wait_for()
        await page.reload()
        await page.get_by_role("button", name="Start").wait_for()
        assert await page.get_by_label("Playing as").input_value() == "member"
        await page.locator("#open-group").click()
        reply = message(page, "Bob Ross").get_by_role("button", name="Reply")
        await reply.click()
        for control in (reply, *await page.locator("aside :is(button, select), #send").all()):
            box = await control.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= 320 and box["height"] >= 32
