"""A manager's quarter, from asking to report. It begins on Monday 4 January 2027, 09:00 UTC."""

import re
from collections import Counter
from datetime import date, timedelta
from statistics import mean

import pytest
from pydantic import SecretStr

from bot.demo.standin.feeds import SHEET_URL
from tests.support import reference
from tests.support.report import report_of, table_rows
from tests.support.scheduling import until

# Each player's team, and how far their forecasts lie from the usual.
STAFF = {
    "Bo": ("Platform", -2),
    "Cy": ("Platform", -1),
    "Di": ("Mobile", 0),
    "Ed": ("Mobile", 1),
    "Flo": ("Sales", 2),
    "Gus": ("Sales", 4),
}
SIGN_UPS = (412, 398, 430, 455, 441, 470, 462, 505, 488, 530, 512)
SPREAD = (-9, -3, -1, 1, 3, 9)


@pytest.mark.slow
async def test_three_teams_forecast_a_date_a_deal_and_a_weekly_number(game, group, ada):
    game.settings.custom_feeds = SecretStr(f"signups {SHEET_URL} {group.chat.id}")
    game.feeds.sheet = b"Week,Sign-ups\n2026-12-28,390\n"
    await game.restart()
    await ada.says("/contest First quarter | ends 31 March")
    staff = {name: group.member(name) for name in STAFF}
    for name, (team, _lean) in STAFF.items():
        await staff[name].says(f"/team {team}")
    earned, inside = [], []

    async def forecast(number, middle, size, answer, low, high, typed=str, away=()):
        earned.append({})
        hits = []
        for name, (_team, lean) in STAFF.items():
            if name not in away:
                breaks = [middle + size * (lean + each) for each in SPREAD]
                await staff[name].forecasts(group.card(number), ", ".join(map(typed, breaks)))
                earned[-1][name] = reference.percentile(breaks, answer, low, high)
                hits.append(breaks[1] < answer < breaks[4])
                assert answer not in breaks
        inside.append(mean(hits))

    await ada.says("/ask When will 4.0 ship? | range 1 Feb..30 Apr | closes 1d")
    await forecast(1, 38, 2, 49, 0, 88, lambda days: str(date(2027, 2, 1) + timedelta(days)))
    deal = await ada.says("/ask Will we sign by March? | yes/no | closes 1d")
    chances = dict(zip(STAFF, (15, 30, 50, 70, 85, 95), strict=True))
    for name, chance in chances.items():
        await staff[name].forecasts(deal, f"{chance}% because of the budget")
    earned.append({name: 100 * (1 - 4 * (1 - p / 100) ** 2) for name, p in chances.items()})
    await ada.says(
        "/ask Sign-ups in the week of {date}? | range 100..600 | every monday 10:00 | feed signups"
    )
    for week, count in enumerate(SIGN_UPS):
        monday = date(2027, 1, 4) + timedelta(weeks=week)
        await until(game, f"{monday}T10:00")
        away = ("Gus",) if week % 3 else ()
        await forecast(3 + week, 380.5 + 9 * week, 12, count, 100, 600, away=away)
        game.feeds.sheet += f"{monday},{count}\n".encode()
    await ada.says("/drops pause")
    await ada.says("/resolve 2 yes")
    await until(game, "2027-03-23T12:00")
    await ada.says("/resolve 1 22 March")
    await until(game, "2027-04-01T09:00")
    assert "final standings" in group.text

    players, teams = Counter(), Counter()
    for points in earned:
        players.update(points)
        for team in ("Platform", "Mobile", "Sales"):
            teams[team] += mean(p for name, p in points.items() if STAFF[name][0] == team)
    page = await report_of(ada)
    assert [row[:3] for row in table_rows(page, "places")] == [
        [str(place), name, f"{points:+.1f}"]
        for totals in (players, teams)
        for place, (name, points) in enumerate(totals.most_common(), 1)
    ]
    assert f"held the answer {mean(inside):.0%} of the time" in page
    assert re.findall(r"Answer: <b>(.*?)<", page) == ["22 March 2027", "Yes", *map(str, SIGN_UPS)]
    assert "Of 11 numbers, 11 came out higher" in page and "The group guesses too low." in page
    assert "Of 1 date, 1 came later" in page and "Winners" in page
