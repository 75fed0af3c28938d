"""Retakes the README's picture in the demo: `python -m benchmarks.screenshot`. Needs Chromium."""

import asyncio
from io import BytesIO
from pathlib import Path

from PIL import Image

from bot.demo import running
from tests.support.browser import browser_page

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"
WIDTH, HEIGHT, SCALE, GAP = 360, 640, 2, 24
# Without the demo's own controls, the page is the chat that a phone would show.
CHAT_ONLY = """() => {
    for (const each of document.querySelectorAll("aside, #hint")) each.hidden = true;
    document.querySelector("header").style.display = "grid";
    document.body.style.gridTemplateRows = "minmax(0, 1fr)";
}"""


async def screens():
    phone = {"device_scale_factor": SCALE, "is_mobile": True, "has_touch": True}
    async with running() as address, browser_page(WIDTH, HEIGHT, **phone) as page:
        await page.goto(address)
        await page.evaluate(CHAT_ONLY)
        forecast = page.get_by_role("button", name="Forecast", exact=True)
        await page.get_by_text("3 forecasts").wait_for()
        yield await page.screenshot()

        await forecast.click()
        await page.locator("#keyboard button").first.wait_for()
        await page.get_by_label("Message", exact=True).fill("130-190")
        await page.get_by_label("Send", exact=True).click()
        await page.locator("#keyboard button").first.wait_for(state="detached")
        await page.get_by_role("button", name="Wider").wait_for()
        yield await page.screenshot()

        await page.get_by_role("button", name="Sliders").click()
        await page.locator("#keyboard").get_by_role("button", name="Sliders").click()
        await page.get_by_role("button", name="Save forecast").wait_for()
        await page.evaluate("document.activeElement.blur()")
        yield await page.screenshot()


async def main():
    shots = [Image.open(BytesIO(png)) async for png in screens()]
    width, height = shots[0].size
    picture = Image.new("RGB", (GAP + len(shots) * (width + GAP), height + 2 * GAP), "#26323e")
    for place, shot in enumerate(shots):
        picture.paste(shot, (GAP + place * (width + GAP), GAP))
    picture.save(PICTURE, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
