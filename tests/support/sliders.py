"""The slider page as the chat offers it, and as it runs under Telegram's own script."""

import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import urlencode

from bot.web import mini_app

PAGE = "https://sliders.invalid/page/"
LIGHT = {"bg_color": "#ffffff", "text_color": "#000000", "button_color": "#2481cc"}
DARK = {"bg_color": "#212121", "text_color": "#ffffff", "button_color": "#8774e1"}
_HOST = """<!doctype html><body style="margin: 0">
<script>events = []; onmessage = ({ data }) => events.push(JSON.parse(data))</script>
<iframe style="display: block; border: 0; width: 100vw; height: 100vh"></iframe>"""


def unpacked(address):
    return json.loads(urlsafe_b64decode(address.partition("#q=")[2] + "=="))


def repacked(address, question):
    packed = urlsafe_b64encode(json.dumps(question, ensure_ascii=False).encode())
    return f"{address.partition('#')[0]}#q={packed.decode().rstrip('=')}"


class Host:
    """Plays the Telegram app around the page. Every request is answered from a file."""

    def __init__(self, page):
        self.page, self.frame, self.requests = page, page.frame_locator("iframe"), []

    async def open(self, address, theme=LIGHT, joiner="&"):
        if not self.requests:
            await self.page.route("**/*", self._answer)
        await self.page.goto("https://app.invalid/")
        launch = {"tgWebAppVersion": "8.0", "tgWebAppThemeParams": json.dumps(theme)}
        source = f"{address}{joiner}tgWebAppPlatform=weba&{urlencode(launch)}"
        await self.page.evaluate("src => document.querySelector('iframe').src = src", source)
        await self.event("web_app_ready")

    async def _answer(self, route):
        self.requests.append(url := route.request.url)
        if url == mini_app.TELEGRAM_SCRIPT:
            await route.fulfill(path=os.environ["TEST_TELEGRAM_SCRIPT"])
        elif url.startswith(PAGE):
            await route.fulfill(path=mini_app.files()[url.removeprefix(PAGE) or mini_app.INDEX])
        else:
            await route.fulfill(body=_HOST, content_type="text/html")

    async def event(self, name):
        """The data of the page's latest event of this kind, once there is one."""
        latest = "name => events.findLast((each) => each.eventType === name)"
        found = await self.page.wait_for_function(latest, arg=name)
        return (await found.json_value())["eventData"]

    async def tell(self, name, data=None):
        sent = json.dumps({"eventType": name, "eventData": data})
        await self.page.evaluate("sent => frames[0].postMessage(sent, '*')", sent)

    async def save(self):
        """Press the main button, and return what the page sends."""
        await self.page.evaluate("events = events.filter((e) => !e.eventType.endsWith('send'))")
        await self.tell("main_button_pressed")
        return (await self.event("web_app_data_send"))["data"]

    async def breaks(self):
        return json.loads(await self.save())["breaks"]

    async def drag(self, locator, by):
        box, mouse = await locator.bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        await mouse.move(x, y)
        await mouse.down()
        await mouse.move(x + by, y, steps=3)
        await mouse.up()
