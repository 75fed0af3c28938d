"""A live quiz, as its host and players meet it."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.demo.standin.errors import FloodLimits
from questions.keywords import reading_in
from questions.parsing.commands.quiz import parse_quiz
from questions.refusal import Refusal
from questions.schedule import Source
from storage.tables import Question
from tests.support.own_data import delete

BANK, SPACE, QUEUE = Source(bank=True), Source(bank=True, topic="space"), Source(queue=True)


@pytest.mark.parametrize(
    ("typed", "rounds", "seconds", "source"),
    [
        ("", 10, 60, BANK),
        ("10 90s", 10, 90, BANK),
        ("90s 5", 5, 90, BANK),
        ("5 45", 5, 45, BANK),
        ("5x90s", 5, 90, BANK),
        ("space", 10, 60, SPACE),
        ("five rounds of 1m 30s about Space", 5, 90, SPACE),
        ("3 questions, 30 seconds each, from the queue", 3, 30, QUEUE),
        ("queue 4 1:30", 4, 90, QUEUE),
        ("8 rounds, a minute per question", 8, 60, BANK),
        ("6 30-second rounds | topic space", 6, 30, SPACE),
        ("7 1.5 min bank", 7, 90, BANK),
        ("5 раундов по 30 секунд про космос", 5, 30, SPACE),
        ("3 вопроса по 45с из очереди", 3, 45, QUEUE),
        ("5 rondas de 30 segundos de la cola", 5, 30, QUEUE),
    ],
)
def test_the_ways_to_ask_for_one(typed, rounds, seconds, source):
    with reading_in("en", "es"):
        plan = parse_quiz(typed)
    assert (plan.rounds, plan.length.total_seconds(), plan.source) == (rounds, seconds, source)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("0 30s", "1 to 50 rounds"),
        ("51", "1 to 50 rounds"),
        ("5 5s", "15 seconds to 10 minutes"),
        ("5 2h", "15 seconds to 10 minutes"),
        ("-3 30s", "can't read"),
        ("2.5 30s", "can't read"),
        ("1 2 3", "can't read"),
        ("5 30s knitting", "space"),
        ("weather Berlin", "too late"),
    ],
)
def test_what_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        parse_quiz(typed)


async def queue_up(host, *rows):
    pack = "\n".join(["question,kind,low,high,answer", *rows]).encode()
    preview = await host.private.answer_to(
        lambda: host.tg.upload(host.user, host.private.chat, "pack.csv", pack)
    )
    await host.taps(preview, preview.buttons[0].text)


def numbers(count):
    return [f"How many in jar {n}?,number,0,200,44" for n in range(1, count + 1)]


def rounds_in(chat):
    found = (re.search(r"[Rr]ound (\d+) of \d+", post.text or "") for post in chat.posts)
    return [int(each[1]) for each in found if each]


async def test_a_quiz_from_lobby_to_podium_beside_a_contest(game, group, ada, bo, cy):
    await ada.insists("/contest Cup | ends 30d")
    await queue_up(ada, "Bugs?,number,0,50,", *numbers(2), "Is it?,yes/no,,,yes")
    lobby = await ada.says("/quiz 5 30s queue")
    assert "3 rounds of 30 seconds" in lobby.text and "enough questions" in lobby.text
    assert "already" in (await ada.says("/quiz")).text
    assert (await bo.taps(lobby, "Join")).url and "You're in" in bo.private.last.text
    assert "organisers" in (await bo.taps(lobby, "Start")).text
    assert "1 player: Bo" in lobby.text
    await ada.taps(lobby, "Start")

    assert "Round 1 of 3" in bo.private.last.text
    sent = (call.params for call in game.tg.calls if call.method == "sendMessage")
    assert 'format="r"' in [each["text"] for each in sent if each["chat_id"] == bo.user.id][-1]
    await cy.replies(group.card(1), "40-50")
    await ada.says("/ask Beside the quiz? | range 0..200 | closes 2h")
    await game.wait(seconds=20)
    assert "Last call" in bo.private.last.text
    assert "jar 1" in (await bo.whispers("60-90")).text and "Saved" in bo.private.last.text
    await game.wait(seconds=3)
    assert "Answer: 44" in group.last.text and group.posts[-1].photo
    assert "Saved" in bo.private.last.text

    await game.wait(seconds=10)
    told = bo.private.last.text
    assert "Answer: 44" in told and "Quiz: place 2 of 2" in told and "Round 2 of 3" in told
    await bo.whispers("43-45")
    await game.wait(seconds=3)
    assert "Closes" in group.card(3).text  # Cy played the round before, and is waited for.
    await cy.taps(group.card(3), "Join")
    assert "Round 2 of 3" in cy.private.last.text
    await cy.whispers("150-160")
    await game.wait(seconds=3)
    assert "Moved up: Bo (2 → 1)" in group.last.text

    await game.wait(seconds=10)
    await bo.whispers("80%")
    await cy.taps(cy.private.last, "30%")
    await game.wait(seconds=3)
    await game.wait(seconds=10)
    assert re.search("Quiz: final standings.*🥇 Bo.*🥈 Cy", group.last.text, re.S)
    assert re.search("Answer: Yes.*place 2 of 2.*🥇 Bo", cy.private.last.text, re.S)
    assert "over" in (await cy.taps(lobby, "Join")).text

    await cy.replies(group.card(2), "40-50")
    await ada.says("/resolve 2 44")
    for command in ("/ranking", "/ranking all"):
        ranking = (await cy.says(command)).text
        assert "Cy" in ranking and "1/1" in ranking and "Bo" not in ranking
    assert "Cup: place 1 of 1" in (await cy.whispers("/me")).text + cy.private.last.text
    assert "3/3" in (await cy.says("/ranking quiz")).text
    assert b"jar" not in (await ada.says("/export")).document.data
    assert b"jar 2" in (await ada.says("/export quiz")).document.data
    assert "Bugs?" in (await ada.whispers("/queue")).text


async def test_a_host_in_private_pauses_skips_and_ends(game, group, ada, bo):
    await queue_up(ada, *numbers(5))
    panel = await ada.whispers("/quiz queue 5 30s")
    await bo.taps(group.last, "Join")
    await ada.taps(panel, "Join")
    await ada.whispers("/ask")
    await ada.taps(panel, "Start")
    assert "Saved" in (await ada.whispers("1-9")).text
    await ada.taps(panel, "Pause")
    await bo.whispers("40-50")
    await game.wait(seconds=30)
    assert "Answer: 44" in bo.private.last.text and "paused" in bo.private.last.text
    await game.restart(minutes=20)
    assert rounds_in(group) == [1]

    await ada.whispers("/quiz resume")
    await ada.taps(group.card(2), "Skip")
    assert "over already" in (await ada.taps(panel, "Skip")).text
    await game.wait(seconds=10)
    assert "Round 2 does not count" in bo.private.last.text
    await bo.taps(bo.private.last, "Leave the quiz")
    await ada.says("/quiz skip this round")
    await ada.says("/quiz next")
    await ada.says("/quiz end")
    assert "Voided" in group.card(4).text and "🥇 Bo" in group.last.text
    await game.wait(hours=2)
    assert (rounds_in(group), rounds_in(bo.private)) == ([1, 2, 3, 4], [1, 2, 3])
    assert "No quiz is running" in (await ada.says("/quiz pause")).text


async def test_a_date_round(game, group, ada, bo, cy):
    await queue_up(ada, "When did they land?,date,1969-01-01,1969-12-31,1969-07-20")
    lobby = await ada.says("/quiz queue 30s")
    await bo.taps(lobby, "Join")
    await ada.taps(lobby, "Start")
    assert "six dates" in bo.private.last.text
    await cy.replies(group.card(1), "1 March - 1 April")
    assert "Not saved" in (await bo.whispers("10-30 Jly")).text
    assert "Saved" in (await bo.whispers("10-30 July")).text
    await game.wait(seconds=3)
    await game.wait(seconds=10)
    assert re.search("Answer: 20 July 1969.*the very day.*🥇 Bo.*🥈 Cy", bo.private.last.text, re.S)


async def test_quizzes_are_numbered_apart_from_seasons(game, group, ada, bo, cy):
    await queue_up(ada, *numbers(2))
    for number, player in enumerate((bo, cy), 1):
        await player.says("/team Sales")
        await ada.taps(await ada.says("/quiz queue 1 30s"), "Start")
        await player.replies(group.card(number), "40-50")
        await game.wait(seconds=30)
        await game.wait(seconds=10)
    await bo.taps(group.last, "Full ranking")
    assert "1. Cy" in group.last.text
    await bo.taps(group.last, "Teams")
    assert "1. Sales" in group.last.text
    assert "1. Cy" in (await bo.says("/ranking quiz")).text
    assert "1. Bo" in (await bo.says("/ranking quiz 1")).text
    assert "1. Sales" in (await bo.says("/ranking teams quiz 1")).text
    assert b"jar 1" in (await bo.says("/export quiz 1")).document.data

    await ada.says("/ask Bugs? | range 0..50")
    await ada.insists("/settings rule quadratic")
    assert "Season 2" in (await bo.says("/ranking")).text
    assert "2 (Season 2), 1 (Season 1), quiz 2" in (await bo.says("/ranking 3")).text


async def test_it_stops_by_itself(game, group, ada, bo):
    assert "queue has none" in (await ada.says("/quiz queue")).text
    await bo.taps(await ada.says("/quiz"), "Join")
    await game.wait(hours=1)
    assert "Nobody started" in group.last.text and "called off" in bo.private.last.text

    await ada.taps(await ada.says("/quiz space 10 30s"), "Start")
    for seconds in (30, 10) * 4:
        await game.wait(seconds=seconds)
    assert rounds_in(group) == [1, 2, 3] and "Nobody is answering" in group.text
    assert "Season 1" in (await bo.says("/ranking")).text


async def test_a_round_that_an_outage_kept_from_its_players_gets_its_time_again(game, ada, bo):
    await queue_up(ada, *numbers(1))
    lobby = await ada.says("/quiz queue 1 30s")
    await bo.taps(lobby, "Join")
    game.tg.tap(ada.user, lobby, "Start")
    session = game.service.session
    await session.poller.poll()
    await session.worker.process_batch()
    while not rounds_in(ada.group):
        await session.sender.send_ready()
        for task in list(session.sender.sending):
            await task
    assert rounds_in(bo.private) == []

    await game.restart(minutes=5)
    assert (rounds_in(ada.group), rounds_in(bo.private)) == ([1], [1])
    await game.wait(seconds=29)
    assert "Saved" in (await bo.whispers("40-50")).text
    await game.wait(seconds=1)
    assert "1. Bo" in ada.group.last.text


async def test_it_outlasts_a_drop_an_upgrade_and_players_who_vanish(game, group, ada, bo, cy):
    di = group.member("Di")
    await ada.says("/drops daily 09:01, 1 question, close after 1m, from the bank")
    await queue_up(ada, *numbers(3))
    lobby = await ada.says("/quiz queue 3 30s")
    for player in (bo, cy, di):
        await player.taps(lobby, "Join")
    await game.wait(seconds=59)
    game.clock.skip(timedelta(seconds=1))
    await ada.taps(lobby, "Start")
    assert "Quiz" not in group.card(2).text
    assert "jar 1" in (await bo.whispers("40-50")).text
    await game.wait(seconds=30)
    assert "Ranking: Quiz" in group.last.text

    await game.wait(seconds=10)
    group.chat = game.tg.upgrade(group.chat)
    game.tg.block(cy.user)
    game.tg.kick(group.chat, di.user)
    await game.settle()
    await bo.whispers("40-50")
    await game.wait(seconds=30)
    assert "1. Bo +191.0 · 2/2" in group.text

    game.tg.mute(group.chat, game.tg.bot)
    await game.wait(seconds=10)
    await game.wait(hours=1)
    assert rounds_in(bo.private) == [1, 2] and "🥇 Bo" in bo.private.last.text


async def seat(game, group, lobby, count):
    players = [group.member(f"P{n:03}") for n in range(count)]
    taps = [game.tg.tap(each.user, lobby, "Join") for each in players]
    await game.settle()
    for each, tap in zip(players, taps, strict=True):
        game.tg.follow(each.user, tap.url)
    await game.settle()
    return players


def answer(player, width):
    player.tg.send(player.user, player.private.chat, f"44 ± {width}")


async def test_25_players_through_restarts(game, group, ada):
    await queue_up(ada, *numbers(3))
    lobby = await ada.says("/quiz 3 90s queue")
    players = await seat(game, group, lobby, 25)
    await game.restart(seconds=30)
    await ada.taps(lobby, "Start")
    for downtime in (5, 600, 0):
        for n, player in enumerate(players):
            if n == 12:
                await game.settle()
                await game.stop()
            answer(player, n + 2)
        await game.restart(seconds=downtime)
        await game.wait(seconds=3)
        await game.restart(seconds=10)
    assert rounds_in(group) == [1, 2, 3]
    assert group.text.count("with 25 forecasts") == group.text.count("Ranking: Quiz") == 3
    assert group.text.count("final standings") == 1
    assert re.search("🥇 P000.*🥈 P001.*🥉 P002", group.last.text, re.S)
    for n, player in enumerate(players, 1):
        assert rounds_in(player.private) == [1, 2, 3]
        assert re.search(f"Quiz: place {n} of 25 .* 3 of 3", player.private.last.text)


@pytest.mark.slow
async def test_100_players_and_30_second_rounds_fit_telegrams_limits(game, group, ada):
    """Round 1 ends in a rush, 2 has steady answers, and the rest end as early as they can."""
    await queue_up(ada, *numbers(6))
    lobby = await ada.says("/quiz 6 30s queue")
    players, tg = await seat(game, group, lobby, 100), game.tg
    game.timings.paced, tg.flood_limits = True, FloodLimits()
    await game.restart()
    await ada.taps(lobby, "Start")
    first_call, answered = len(tg.calls), set()
    cards, results, reached = {}, {}, {}
    for _tick in range(600):
        await game.wait(seconds=0.5)
        now, number = game.clock.now().timestamp(), rounds_in(group)[-1]
        age = now - cards.setdefault(number, now)
        for n, player in enumerate(players):
            if (number, n) not in answered and number in rounds_in(player.private):
                reached.setdefault((number, n), age)
                if age >= {1: 28, 2: n * 0.28}.get(number, 0):
                    answered.add((number, n))
                    answer(player, n + 2)
        if group.text.count("Ranking: Quiz") == number:
            results.setdefault(number, now)
        if all("final standings" in player.private.last.text for player in players):
            break
    questions = await game.read(lambda db: db.scalars(select(Question)).all())
    assert [question.score_count for question in questions] == [100] * 6
    delays = [results[each.number] - each.closes_at.timestamp() for each in questions]
    assert max(delays) <= 3
    assert max(reached.values()) <= 8
    assert sum(bool(post.photo) for post in group.posts) == 7
    assert [call for call in tg.calls[first_call:] if call.status == 429] == []


@pytest.mark.parametrize("last_is_a_tap", [False, True])
async def test_an_early_close_keeps_the_answers_when_our_clock_is_behind(
    game, group, ada, bo, cy, monkeypatch, last_is_a_tap
):
    monkeypatch.setattr(type(game.tg), "now", lambda tg: tg.clock.now().timestamp() + 8)
    await queue_up(ada, "Is it?,yes/no,,,yes")
    lobby = await ada.says("/quiz 1 60s queue")
    for player in (bo, cy):
        await player.taps(lobby, "Join")
    await ada.taps(lobby, "Start")
    await bo.whispers("80%")
    await (cy.taps(cy.private.last, "30%") if last_is_a_tap else cy.whispers("30%"))
    await game.wait(seconds=60 if last_is_a_tap else 11)
    assert "with 2 forecasts" in group.card(1).text


@pytest.mark.parametrize("saved", [False, True])
async def test_a_late_answer_to_a_round_goes_to_no_other_question(game, group, ada, bo, saved):
    card = await ada.says("/ask Queue? | range 0..200 | closes 2d")
    await (bo.forecasts(card, "10-20") if saved else bo.taps(card, "Forecast"))
    await queue_up(ada, *numbers(1))
    lobby = await ada.says("/quiz 1 30s queue")
    await bo.taps(lobby, "Join")
    await ada.taps(lobby, "Start")
    await game.wait(seconds=31)
    assert "Not saved" in (await bo.whispers("60-90")).text
    assert "60 ·" not in (await bo.taps(card, "My forecast")).text


@pytest.mark.parametrize(
    ("row", "answer"),
    [
        ("Far?,number,0,200,44", "between 40 and 60"),
        ("Far?,date,2026-02-01,2026-04-30,2026-03-01", "10-20 March"),
    ],
)
async def test_an_answer_in_words_goes_to_the_round_and_not_an_older_prompt(
    game, group, ada, bo, row, answer
):
    await queue_up(ada, row)
    lobby = await ada.says("/quiz 1 60s queue")
    await bo.taps(lobby, "Join")
    await bo.whispers("/predict My 10k?")
    await ada.taps(lobby, "Start")
    assert re.search("Far.*Saved", (await bo.whispers(answer)).text, re.S)


async def test_deleting_oneself_between_rounds_sheds_no_points(game, group, ada, bo):
    await queue_up(ada, *numbers(2))
    await ada.taps(await ada.says("/quiz 2 30s queue"), "Start")
    await bo.replies(group.card(1), "150-160")
    await game.wait(seconds=30)
    await delete(bo)
    await game.wait(seconds=10)
    await bo.replies(group.card(2), "40-50")
    await game.wait(seconds=30)
    await game.wait(seconds=10)
    assert "🥇 Bo -176.8 · 2/2" in group.last.text and "Former" not in group.last.text


async def test_a_round_that_is_answered_after_the_end_reaches_the_podium(game, group, ada, bo):
    await queue_up(ada, *numbers(1))
    await ada.taps(await ada.says("/quiz 1 30s queue"), "Start")
    await bo.replies(group.card(1), "40-50")
    await ada.says("/quiz end")
    finals = group.last
    assert "Nobody was ranked" in finals.text
    await ada.says("/restore 1")
    await game.wait(minutes=10)
    assert "🥇 Bo +95.5" in finals.text


async def start_three_rounds(host, *players):
    await queue_up(host, *numbers(3))
    lobby = await host.says("/quiz 3 30s queue")
    for player in players:
        await player.taps(lobby, "Join")
    await host.taps(lobby, "Start")


async def test_a_round_neither_reaches_nor_waits_for_someone_who_is_out(game, group, ada, bo, cy):
    di = group.member("Di")
    await start_three_rounds(ada, bo, cy, di)
    for player in (bo, cy, di):
        await player.whispers("40-50")
    await game.wait(seconds=3)
    await ada.says("/exclude Cy")
    game.tg.leave(group.chat, di.user)
    await game.wait(seconds=10)
    await game.wait(seconds=20)
    assert "jar 2" not in cy.private.text + di.private.text
    await bo.whispers("40-50")
    await game.wait(seconds=3)
    assert "Answer: 44" in group.card(2).text


async def test_a_round_does_not_wait_for_the_host_who_stored_its_answer(game, group, ada, bo):
    await start_three_rounds(ada, ada, bo)
    await bo.whispers("40-50")
    await game.wait(seconds=3)
    assert "Answer: 44" in group.card(1).text


async def test_other_features_leave_a_round_alone(game, ada, bo, cy):
    await cy.taps(await ada.says("/ask Queue? | range 0..200 | closes 3m"), "Forecast")
    await cy.taps(await cy.whispers("/profile"), "Remind me")
    await game.wait(seconds=80)
    await start_three_rounds(ada, bo)
    await game.wait(seconds=11)
    assert "Still waiting" in cy.private.last.text and "jar" not in cy.private.last.text
    assert "/quiz skip" in (await ada.whispers("/edit 2 answer none")).text
    assert "Teams: Quiz" in (await bo.says("/team table quiz")).text
    await ada.says("/close 1")
    assert "season before" not in (await ada.says("/contest Cup | ends 3d")).text


async def test_a_host_in_private_is_told_if_there_is_no_round_to_resume_with(game, ada, bo):
    await start_three_rounds(ada, bo)
    await ada.says("/quiz pause")
    await game.wait(seconds=30)
    await ada.taps(await ada.whispers("/queue clear"), "Remove all")
    answer = await ada.whispers("/quiz resume")
    assert "has ended" in answer.text and not answer.buttons


@pytest.mark.parametrize(("seconds", "number"), [(0, 1), (5, 2)])
async def test_numbers_sent_as_a_round_arrives_are_for_the_prompt_before_it(
    game, ada, bo, seconds, number
):
    card = await ada.says("/ask Queue? | range 0..200 | closes 2d")
    await queue_up(ada, *numbers(1))
    lobby = await ada.says("/quiz 1 30s queue")
    await bo.taps(lobby, "Join")
    await bo.taps(card, "Forecast")
    await ada.taps(lobby, "Start")
    await game.wait(seconds=seconds)
    receipt = (await bo.whispers("60-90")).text
    assert f"#{number} " in receipt and "Saved" in receipt
