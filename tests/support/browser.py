"""Chromium, kept off the network."""

import shutil
from contextlib import asynccontextmanager

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@asynccontextmanager
async def browser_page(width, height, **options):
    """Fails at the end if a script threw, or the page broke its Content-Security-Policy."""
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE
        )
        page = await browser.new_page(
            viewport={"width": width, "height": height}, locale="en-GB", **options
        )
        page.set_default_timeout(15_000)
        problems = []
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Security Policy" in said.text and problems.append(said))
        yield page
        await browser.close()
        assert problems == []
