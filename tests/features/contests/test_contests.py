"""Contests from first question to finals."""

import random
from collections import Counter, defaultdict
from statistics import mean

import pytest

from tests.support.reference import percentile, typed
from tests.support.scored import score_export

WORKED = "20 35 42 48 60 95"
SHAPE = (-2.3, -0.8, -0.25, 0.25, 0.8, 2.3)


def belief(rng, answer):
    centre, spread = answer + rng.gauss(0, 12), rng.uniform(6, 20)
    return [round(centre + spread * z, 1) for z in SHAPE]


class Contest:
    """Plays questions in bulk, and keeps the scores that they ought to give."""

    def __init__(self, group, seed):
        self.group, self.game, self.rng = group, group.game, random.Random(seed)
        self.rounds = []

    async def ask(self, players, answer, twins=()):
        """`twins` both get the forecast that wins the question."""
        card = await self.group.owner.says("/ask Sales this week? | range 0..200 | closes 2d")
        forecasts = {player: belief(self.rng, answer) for player in players}
        forecasts |= dict.fromkeys(twins, (answer,) * 6)
        self.send(card, forecasts)
        await self.game.wait(hours=1)
        self.rounds.append({p: percentile(b, answer, 0, 200) for p, b in forecasts.items()})
        return card

    def send(self, card, forecasts):
        for player, breaks in forecasts.items():
            self.game.tg.send(player.user, self.group.chat, typed(breaks), reply_to=card)

    async def leak(self, card, number, answer, cheats):
        at = self.game.clock.now()
        await self.game.wait(minutes=5)
        self.send(card, dict.fromkeys(cheats, (answer,) * 6))
        await self.group.owner.says(f"/resolve {number} {answer}")
        await self.group.owner.insists(f"/close {number} {at:%Y-%m-%d %H:%M}")

    @property
    def totals(self):
        totals = Counter()
        for scores in self.rounds:
            totals.update({player.user.name: points for player, points in scores.items()})
        return totals

    async def check_export(self, folder):
        scored = score_export(await self.group.owner.whispers("/export 1"), folder)["players"]
        assert {each["player"]: each["points"] for each in scored} == pytest.approx(self.totals)


async def test_a_company_runs_a_quarterly_contest_between_departments(game, group, ada, tmp_path):
    rules = await ada.says("/contest Q1 Cup | ends 31 March")
    for part in ("percentile", "Skipping scores 0", "Ties"):
        assert part in rules.text
    staff = [group.member(f"Staff {index}") for index in range(40)]
    team_of = {player: ["Sales", "Ops", "Ops", "Ops"][i % 4] for i, player in enumerate(staff)}
    teams = await ada.says("/team add Sales, Ops, Legal")
    for player in staff[:-1]:
        game.tg.tap(player.user, teams, f"Join {team_of[player]}")
    contest, twins, rosters = Contest(group, 1), staff[:2], []

    await contest.ask(staff[:-1], 42, twins)
    rosters.append(dict(team_of))
    await ada.taps(await ada.says("/resolve 1 420"), "Yes")
    await ada.says("/resolve 1 42")
    assert "fixed" in (await ada.says("/settings rule crps")).text

    card = await contest.ask(staff[:30], 120, twins)
    rosters.append(dict(team_of))
    await contest.leak(card, 2, 120, staff[25:35])

    await game.wait(days=84)
    await contest.ask(staff, 77, twins)
    await ada.says("/team assign Staff 39, Staff 5 to Legal")
    team_of |= {staff[39]: "Legal", staff[5]: "Legal"}
    rosters.append(team_of)
    assert "only an organiser" in (await staff[5].says("/team Ops")).text
    await game.wait(days=3)
    await staff[4].says("/team Legal")
    assert "has ended" in group.text and "final standings" not in group.text
    assert "provisional" in (await ada.says("/ranking")).text
    await ada.says("/ask Asked in April? | range 0..200")
    await game.restart(days=3)
    await ada.says("/resolve 3 77")

    finals = group.last.text
    third, points = contest.totals.most_common(3)[2]
    for part in ("🥇 Staff 0 +300.0", "🥇 Staff 1 +300.0", f"🥉 {third} {points:+.1f}"):
        assert part in finals
    assert "Best calibrated" not in finals and "The crowd, unranked" in finals
    assert group.posts[-1].photo
    team_totals = Counter()
    for scores, roster in zip(contest.rounds, rosters, strict=True):
        by_team = defaultdict(list)
        for player, points in scores.items():
            by_team[roster[player]].append(points)
        team_totals.update({team: mean(each) for team, each in by_team.items()})
    for rank, (team, points) in enumerate(team_totals.most_common(), 1):
        assert f"{rank}. {team} {points:+.1f}" in finals
    assert "Pooled, unranked" in (await ada.says("/team #3")).text
    await contest.check_export(tmp_path)

    assert "No scores yet" in (await ada.says("/ranking")).text
    assert "over 3 forecasts" in (await staff[0].says("/me")).text
    assert (await staff[9].says("/contest q1 cup")).text == finals


@pytest.mark.slow
async def test_a_public_group_of_two_thousand_runs_a_contest(game, tmp_path):
    group = await game.group("Forecasters")
    ada = group.owner
    await ada.says("/contest Open | ends 7d")
    crowd = [group.member(f"Fan {index}") for index in range(2000)]
    contest, twins = Contest(group, 2), crowd[:2]

    posts = len(group.posts)
    card = await contest.ask(crowd[:-1], 42, twins)
    assert group.posts[posts:] == [card] and "1,999 forecasts" in card.text
    await ada.says("/resolve 1 142")
    await ada.says("/resolve 1 42")
    card = await contest.ask(crowd[-100:], 90, twins)
    await contest.leak(card, 2, 90, crowd[-120:-80])
    await game.wait(days=7)

    finals = group.last.text
    assert "2,000 players" in finals and finals.count("🥇") == 2 and "🥈" not in finals
    latecomer = contest.totals["Fan 1999"]
    assert f"Fan 1999 {latecomer:+.1f} · 1/2" in (await crowd[-1].says("/ranking")).text
    await contest.check_export(tmp_path)


async def test_a_question_open_when_a_contest_starts_stays_out_of_it(card, ada, bo):
    await bo.replies(card, WORKED)
    await ada.says("/contest Cup ends fri 17:00")
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text
    assert "No scores yet" in (await ada.says("/ranking")).text


async def test_trivia_stays_out_of_a_contest_unless_the_organiser_opts_in(ada):
    await ada.says("/contest Cup | ends 7d | rule crps")
    assert "looked up" in (await ada.says("/ask random")).text
    await ada.says("/settings trivia on")
    assert "Counts for Cup (crps rule)" in (await ada.says("/ask random")).text


@pytest.mark.charts
async def test_voiding_the_last_question_brings_the_finals_once(game, group, ada, bo):
    await ada.says("/contest Cup | ends 1h")
    for _ in range(2):
        await bo.replies(await ada.says("/ask Queue? | range 0..200"), WORKED)
    await ada.says("/resolve 1 44")
    await game.wait(hours=1)
    await ada.says("/void 2")
    assert "🥇 Bo +90.1 · 1/1" in group.last.text and len(group.posts[-1].photo) > 5000
    finals, race = group.last, group.posts[-1]
    await ada.says("/resolve 1 10")
    await game.restart(days=1)
    assert "🥇 Bo +8.3" in finals.text and race.edits == 1
    assert group.text.count("final standings") == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("/contest Cup", "give its end"),
        ("/contest Cup | rule crps", "an end"),
        ("/contest Cup | ends 7d | rule best", "must be one of"),
        ("/contest end", "No contest is running"),
    ],
)
async def test_a_contest_that_cannot_start_says_why(ada, command, cause):
    assert cause in (await ada.says(command)).text


async def test_an_end_is_confirmed_and_can_be_put_off_until_the_finals(group, ada):
    await ada.says("/contest Cup | ends 7d")
    await ada.says("/ask Queue? | range 0..200")
    question = await ada.says("/contest end")
    assert "has ended" not in group.text
    await ada.taps(question, "Yes")
    assert "has ended" in group.last.text
    await ada.says("/contest ends 3d")
    assert "Counts for Cup" in (await ada.says("/ask More? | range 0..200")).text


async def test_a_contest_that_is_named_like_anothers_number_is_not_renamed_for_it(ada, card):
    for command in ("Season 1 | ends 30d", "end now", "Season 2 | ends 30d"):
        await ada.says(f"/contest {command}")
    assert "Season 1 is now Winter" in (await ada.says("/contest rename Season 1 to Winter")).text


async def test_an_old_confirmation_ends_no_later_contest(game, group, ada, bo):
    await ada.says("/contest Cup | ends 10m")
    await bo.forecasts(await ada.says("/ask Queue? | range 0..200 | closes 2h"), "40-50")
    await ada.says("/resolve 1 44")
    confirm = await ada.says("/contest end")
    await game.wait(minutes=11)
    finals = group.last
    await ada.says("/contest Shield | ends 3d")
    await ada.taps(confirm, "Yes")
    assert "Shield: final" not in group.text
    await ada.says("/contest rename Cup to Vase")
    assert "Vase: final standings" in finals.text


async def test_an_end_moves_from_where_it_stands(ada, bo):
    await ada.says("/contest End of Year Cup | ends 20 Jan")
    assert "No scores yet" in (await bo.says("/contest End of Year Cup")).text
    for words, day in (("ends 2 days later", 22), ("extend 1 week", 29), ("ends 1d earlier", 28)):
        assert f"{day} Jan 2027, 23:59" in (await ada.says(f"/contest {words}")).text
    await ada.taps(await ada.says("/contest ends a couple of days later"), "2 days")
    assert "30 Jan 2027, 23:59" in ada.group.last.text
    assert "has passed" in (await ada.says("/contest ends 5 weeks earlier")).text


@pytest.mark.outside_text
@pytest.mark.parametrize(
    "words",
    [
        "from 1 March to 31 March",
        "from 1 to 31 March",
        "from Mrach 1 - March 31",
        "from today until 31 March",
        "starting Monday, ends 31 March",
        "| from 1 March to 31 March",
        "| starts 1 March | ends 31 March",
        "с 1 марта до 31 марта",
        "начало 1 марта | до 31 марта",
    ],
)
async def test_a_start_time_is_neither_ignored_nor_made_part_of_the_name(ada, words):
    offer = await ada.says(f"/contest Cup {words}")
    assert "Start it now, to end Wed 31 Mar" in offer.text
    assert "No contest is running" in (await ada.says("/contest")).text
    await ada.taps(offer, "Start “Cup”")
    assert (await ada.says("/contest")).text.startswith(
        "🏆 Cup\nEvery question asked before Wed 31"
    )


async def test_a_name_may_look_like_a_start(game, ada):
    for name in ("Letters from Home", "Fresh Start 2027", "Road from Rome to Paris 2027"):
        assert f"🏆 {name}\n" in (await ada.says(f"/contest {name} ends 31 March")).text
        await ada.says("/contest end now")
        await game.wait(minutes=1)
    await ada.taps(await ada.says("/contest Class from 2020 | ends 31 March"), "from 2020")
    assert "🏆 Class from 2020\n" in (await ada.says("/contest")).text


async def test_a_stated_end_comes_before_a_span_in_the_name(ada):
    offer = await ada.says("/contest Class from 2020 to 2024 ends 31 March")
    await ada.taps(offer, "Class from 2020 to 2024")
    assert "before Wed 31 Mar 2027" in (await ada.says("/contest")).text


async def test_an_instruction_is_not_taken_for_a_new_contests_name(ada):
    for words in ("Extend until 28 Feb", "продлить до 28 февраля"):
        assert "No contest is running" in (await ada.says(f"/contest {words}")).text
    assert "Should it end" in (await ada.says("/contest pause until 28 Feb")).text
    await ada.says("/contest Cup | ends 20 Jan")
    for words in ("extend", "pause", "Cup until 28 Feb", "postpone until 28 Feb"):
        assert "To move its end" in (await ada.says(f"/contest {words}")).text


@pytest.mark.outside_text
@pytest.mark.parametrize(
    ("language", "by_a_week", "until"),
    [
        ("ru", "продлить на неделю", "Продлить до 30 января"),
        ("es", "ampliar una semana", "prorrogar hasta el 30 de enero"),
    ],
)
async def test_a_contest_is_extended_in_each_language(ada, language, by_a_week, until):
    await ada.says("/contest Cup | ends 20 Jan")
    await ada.says(f"/settings language {language}")
    assert ", 27 " in (await ada.says(f"/contest {by_a_week}")).text
    assert ", 30 " in (await ada.says(f"/contest {until}")).text


@pytest.mark.parametrize("words", ["stop", "finish now", "cancel", "end spring cup", "стоп"])
async def test_other_words_for_ending_a_contest_are_confirmed(ada, bo, words):
    await ada.says("/contest Spring Cup | ends 31 March")
    assert "End Spring Cup now?" not in (await bo.says(f"/contest {words}")).text
    offer = await ada.says(f"/contest {words}")
    assert "End Spring Cup now?" in offer.text
    await ada.taps(offer, "Yes")
    assert "No contest is running" in (await ada.says("/contest status")).text


@pytest.mark.parametrize("end", ["6 weeks", "lasts 6 weeks", "15 February"])
async def test_a_time_with_no_label_is_offered_as_the_end(group, ada, end):
    offer = await ada.says(f"/contest Spring Cup | {end}")
    assert "Should it end" in offer.text and "15 Feb" in offer.text
    await ada.taps(offer, "Spring Cup")
    assert "/contest rename" in (await ada.says("/contest call it Winter Cup")).text
