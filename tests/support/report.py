"""Reading the page that /report sends."""

import re

from bot.telegram.html import plain
from tests.support import pseudo_locale


async def report_of(person, season=""):
    """It must have no word that is neither translated nor someone's own."""
    page = (await person.says(f"/report {season}")).document.data.decode()
    words = re.sub(r"(?s)<style>.*</style>", "", page)
    assert pseudo_locale.unmarked([words], person.game.written()) == {}
    return pseudo_locale.decoded(page)


def table_rows(page, style):
    bodies = re.findall(rf'<table class="{style}">.*?<tbody>(.*?)</tbody>', page)
    rows = re.findall(r"<tr>(.*?)</tr>", "".join(bodies))
    return [[plain(cell) for cell in re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", r)] for r in rows]
