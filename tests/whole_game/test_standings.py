"""Random play and mends, with every table checked against a model after each step.

Set STANDINGS_SEEDS to play more games. A failure prints the steps that led to it.
"""

import csv
import os
import random
import re
from functools import cache

import pytest

from tests.support.files import scored
from tests.support.own_data import delete
from tests.support.reference import typed
from tests.whole_game.contest_model import HIGH, LOW, Model, tenths

SEEDS = range(int(os.environ.get("STANDINGS_SEEDS", "1")))
NAMES = ("Bo", "Cy", "Di", "Ed")
TEAMS = ("Red", "Blue")
# In minutes. No close or backdate falls on a step, and each step outlasts the hourly review.
STEP, OPEN_FOR, INTO_STEP = 70, 1000, 35
ROW = re.compile(r"^(\d+)\. (.+?)(?: \(\d+\))? ([-+][\d.]+) · (\d+)", re.M)


class NotNow(Exception):
    """There is nothing to make this move on."""


class Play:
    """Each move is made in the chat and in the model."""

    def __init__(self, group, seed):
        self.group, self.ada = group, group.owner
        self.people = {name: group.member(name) for name in NAMES}
        self.random = random.Random(seed)
        self.model = Model()

    def pick(self, choices):
        if not choices:
            raise NotNow
        return self.random.choice(choices)

    def someone(self, name=None):
        name = name or self.pick(NAMES)
        return self.people[name], self.model.participant(name)

    def participants(self, *, deleted=False):
        return [p for p in self.model.known.values() if (p.deleted_at is not None) == deleted]

    def standing(self):
        return [each for each in self.model.questions if not each.void]

    async def forecast(self):
        question = self.pick(self.model.open())
        for name in self.random.sample(NAMES, 3):
            person, participant = self.someone(name)
            breaks = sorted(self.random.sample(range(LOW, HIGH, 5), 6))
            await person.replies(self.group.card(question.number), typed(breaks))
            if not participant.excluded:
                question.forecasts.append((self.model.now, participant, breaks))

    async def step_out(self):
        question = self.pick(self.model.open())
        person, participant = self.someone()
        for _ in range(2):
            await person.taps(self.group.card(question.number), "I know this one")
        question.knew.add(participant)

    async def change_team(self):
        for name in self.random.sample(NAMES, 3):
            (person, participant), team = self.someone(name), self.pick([*TEAMS, *TEAMS, None])
            await person.says(f"/team {team or 'leave'}")
            self.model.move(participant, team, assigned=False)
            shown = re.search(rf"{name} is in (\w+)", (await person.says("/team")).text)
            assert (shown and shown[1]) == participant.team_at(self.model.now + 1)

    async def leave(self):
        participant = self.pick(self.participants())
        await delete(self.people[participant.name])
        participant.deleted_at = self.model.now

    async def come_back(self):
        present = {each.name for each in self.participants()}
        name = self.pick([name for name in NAMES if name not in present])
        await self.someone(name)[0].says("/questions")

    async def overstep(self):
        """A member's question waits for approval in a contest, and their mends are refused."""
        (person, participant), number = self.someone(), len(self.model.questions)
        if self.model.ended or participant.excluded:
            await person.insists(self.pick([f"/void {number}", f"/resolve {number} 7"]))
        else:
            await person.says(f"/ask Coins in my pocket? | range {LOW}..{HIGH} | weight 100")

    async def ask(self):
        weight = self.pick([1, 1, 2])
        fields = f"range {LOW}..{HIGH} | weight {weight} | closes {OPEN_FOR} minutes"
        await self.ada.says(f"/ask Queue {len(self.model.questions) + 1}? | {fields}")
        self.model.ask(weight, OPEN_FOR)

    async def resolve(self):
        waiting = [each for each in self.standing() if each.answer is None and each.forecasts]
        await self._answer(self.pick(waiting))

    async def correct(self):
        await self._answer(self.pick([q for q in self.standing() if q.answer is not None]))

    async def _answer(self, question):
        question.answer = self.random.randrange(LOW + 1, HIGH)
        await self.ada.insists(f"/resolve {question.number} {question.answer}")
        self.model.close(question, self.model.now)

    async def void_resolved(self):
        await self._void(self.pick([q for q in self.standing() if q.answer is not None]))

    async def void_unresolved(self):
        await self._void(self.pick([q for q in self.standing() if q.answer is None]))

    async def _void(self, question):
        await self.ada.insists(f"/void {question.number}")
        self.model.close(question, self.model.now)
        question.void = True

    async def restore(self):
        question = self.pick([each for each in self.model.questions if each.void])
        await self.ada.insists(f"/restore {question.number}")
        question.void = False

    async def backdate(self):
        """To just before or just after somebody's forecast."""
        moments = [
            (question, at + shift)
            for question in self.standing()
            for at, _, _ in question.forecasts
            for shift in (-INTO_STEP, INTO_STEP)
            if question.forecasts[0][0] < at + shift < min(question.closes_at, self.model.now)
        ]
        question, at = self.pick(moments)
        await self.ada.insists(f"/close {question.number} {self.model.now - at} minutes ago")
        self.model.close(question, at)

    async def assign(self):
        participant = self.pick(self.participants())
        team = self.pick([*TEAMS, None])
        await self.ada.says(f"/team assign {participant.name} to {team or 'none'}")
        self.model.move(participant, team, assigned=True)

    async def exclude(self):
        await self._set_excluded("exclude", True)

    async def include(self):
        await self._set_excluded("include", False)

    async def _set_excluded(self, command, excluded):
        participant = self.pick([p for p in self.participants() if p.excluded != excluded])
        await self.ada.insists(f"/{command} {participant.name}")
        self.model.set_excluded(participant, excluded)

    async def end_contest(self):
        await self.ada.insists("/contest end now")
        self.model.ended = True

    async def decide_contest(self):
        for question in self.standing():
            if question.answer is None:
                await self._answer(question)


BY_MEMBERS = [
    *[Play.forecast] * 4,
    *[Play.leave] * 2,
    *(Play.change_team, Play.come_back, Play.step_out, Play.overstep),
]
BY_ORGANISER = [
    *[Play.ask, Play.resolve, Play.restore] * 2,
    *(Play.correct, Play.void_resolved, Play.void_unresolved, Play.backdate),
    *(Play.assign, Play.exclude, Play.include),
]


@cache
def ranked_by_the_command_line(export):
    return [each for each in scored(export)["players"] if each["rank"]]


def rows(message):
    found = ROW.findall(message.text)
    return sorted((int(r), name, tenths(float(points)), int(n)) for r, name, points, n in found)


async def check_tables(ada, model):
    """Returns the points that the bot holds, for each forecast and each team."""
    held = {}
    for season in model.seasons():
        assert rows(await ada.whispers(f"/ranking {season}")) == model.ranking(season)
        teams = rows(await ada.whispers(f"/team table {season}"))
        assert teams == model.teams(season)
        held |= {(season, name): points for _, name, points, _ in teams}
        players, export = [], await ada.whispers(f"/export {season}")
        lines = export.document.data.decode("utf-8-sig").splitlines() if export.document else []
        if scores := [row for row in csv.DictReader(lines) if row["points"]]:
            players = ranked_by_the_command_line(export.document.data)
        rescored = [(p["rank"], p["player"], tenths(p["points"]), p["answered"]) for p in players]
        assert sorted(rescored) == model.ranking(season)
        # Not by player_id, which a deletion changes so that it leads back to nobody.
        held[season] = sorted((r["question_id"], r["points"], r["ranked"]) for r in scores)
    return held


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("quadratic_rule")
async def test_every_table_agrees_with_the_model_and_no_member_moves_a_score(game, group, seed):
    play, held, made = Play(group, seed), {}, set()
    ada, model = play.ada, play.model

    async def step(move):
        nonlocal held
        try:
            await move(play)
        except NotNow:
            return False
        print(model.now, move.__name__)
        await game.wait(minutes=STEP)
        model.wait(STEP)
        before, held = held, await check_tables(ada, model)
        assert move not in BY_MEMBERS or held == before
        made.add(move)
        return True

    async def shuffled_round():
        """A move that cannot be made yet waits for the first moment that it can."""
        waiting = play.random.sample(moves := BY_MEMBERS + BY_ORGANISER, len(moves))
        while waiting:
            for move in waiting:
                if await step(move):
                    waiting.remove(move)
                    break
            else:
                return

    await ada.says("/settings asking members")
    await ada.says("/contest Cup | ends 31 March")
    await ada.says(f"/team add {', '.join(TEAMS)}")
    await play.change_team()
    # Whatever the shuffle, somebody tries to change team with a forecast in the contest.
    for opening in ([Play.ask], [Play.change_team, Play.end_contest], [Play.decide_contest]):
        for move in opening:
            await step(move)
        await shuffled_round()
    # A game can miss its chance for some move, but the one that always runs must make them all.
    if seed == 0:
        assert made >= {*BY_MEMBERS, *BY_ORGANISER} and all(map(model.ranking, model.seasons()))
