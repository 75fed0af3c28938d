"""Today's code shows and sends the same facts as the release did from the same database."""

import re

import pytest

pytestmark = pytest.mark.outside_text

NUMBER = r"[+-]?\d+(?:[.,:]\d+)*"
# Wording may change. Numbers, question texts, names and states may not.
FACT = re.compile(
    rf"{NUMBER}|\b[A-Z][a-z]+\?|\b(?:"
    "Ada|Bo|Cy|Eve|Jo|Kay|Vic|Rem|Former player|Sales|Ops|Office|Lab|Club|Choir|Cup|Sprint|Carols"
    "|tickets|quadratic|approval|Europe/Berlin|Weekdays only|Monday had|Think big|Checked"
    "|Void|Voided|Closed|Answer|Paused|Corrected|Rescored|Saved|not saved|unranked|final"
    "|weather Berlin|weather Paris|EUR/USD|Pride and Prejudice|earthquakes|bank|space|food"
    r"|queue is empty|time passed|ready-made|[\w.-]+\.(?:com|dev)"
    r")\b"
)
# A result's table now says when it stood, and the award needs more questions than were recorded.
DROPPED = re.compile(r" \(final\)|🎯 Best calibrated: .*")
BEHIND_BUTTONS = re.compile(
    r" \(step 1\)|Give six numbers.*|(?<=so far)\n🔐.*|\n1% below(?s:.*?)(?=\n\n|\n[A-Z⚠])"
    r"|Your points if(?s:.*)To revise.*|Calibration over(?s:.*)Coach: .*"
)


def missing(then, now, pattern=FACT):
    """The facts of the old text that the new one lacks, from the first that is out of order."""
    then = BEHIND_BUTTONS.sub("", then)
    found = iter(pattern.findall(now))
    return [fact for fact in pattern.findall(then) if fact not in found]


def log_entries(text):
    """Every word of every entry. How a time names its zone is not stored."""
    text = re.sub(r"📜 Log|Berlin time|\(?\bCET\b\)?|\bUTC\b", "", text)
    return [words for entry in text.split("\n\n") if (words := re.findall(r"[\w+-]+", entry))]


async def test_commands_and_cards_show_what_they_showed(game, old):
    await game.settle()
    for title, command, then in old.recorded["views"]:
        owner = getattr(old, title.lower()).owner
        post = await owner.says(command)
        now = post.text
        while any("Older" in button.text for button in post.buttons):
            await owner.taps(post, "Older")
            now += f"\n\n{post.text}"
        if command == "/log":
            assert log_entries(now) == log_entries(then)
        else:
            assert not missing(then, now), (title, command, now)

    for label, then in old.recorded["queue"].items():
        view = await old.lea.whispers("/queue")
        if label:
            await old.lea.taps(view, label)
        assert not missing(then, view.text), view.text

    for title, message_id, commands, then in old.recorded["cards"]:
        group = getattr(old, title.lower())
        card = old.message(group.chat.id, message_id)
        card.text = "To be drawn again"
        for command in commands:
            await group.owner.says(command)
        if "📡" in then:  # Restoring it has its feed read, which the release did not do.
            then = then.partition(" due ")[0]
        assert not missing(then, card.text), card.text


def matches(message, then):
    name, content = then.get("file", ("", ""))
    file = message.document
    return (
        not missing(DROPPED.sub("", then.get("text", "")), message.text)
        and (message.topic, message.reaction) == (then.get("topic"), then.get("reaction"))
        and (bool(message.photo), message.deleted) == ("photo" in then, "deleted" in then)
        and bool(message.buttons) >= ("keyboard" in then)
        and (file.name if file else "") == name
        and not missing(content, file.data.decode() if file else "")
    )


async def test_unsent_messages_unplayed_updates_and_due_deadlines_are_each_met_once(game, old):
    had = {chat.id: len(chat.messages) for chat in game.tg.chats.values()}
    await game.settle()
    new = [post for chat in game.tg.chats.values() for post in chat.messages[had[chat.id] :]]
    for chat_id, message_id, then in old.recorded["on_restart"]:
        if message_id <= had[chat_id]:
            assert matches(old.message(chat_id, message_id), then), then
        else:
            alike = [post for post in new if post.chat.id == chat_id and matches(post, then)]
            assert alike, (then, [post.text for post in new if post.chat.id == chat_id])
            new.remove(alike[0])
    assert new == []

    charts = [post for post in old.club.chat.messages[: had[old.club.chat.id]] if post.photo]
    assert [chart.edits for chart in charts] == [1, 1], "The result and the race are drawn again"
    assert all(tap.answered for tap in old.unanswered_taps)
    assert "no forecast" in old.unanswered_taps[0].text
    assert "24 · 38 · 45" in (await old.ivy.taps(old.office.card(4), "My forecast")).text
    ranking = (await old.gil.says("/ranking")).text
    assert "Kay +85.0" in ranking and "Jo -48.4" in ranking, "Jo's late forecast is counted"
    assert "Eve" not in (await old.ada.says("/ranking")).text, "Her exclusion is worked through"
    await old.leo.taps(old.leo.private.last, "Import")
    assert "Unread?" in (await old.leo.whispers("/queue")).text


async def test_held_posts_wait_until_the_bot_may_speak(game, old):
    await game.settle()
    assert old.quiet.last is old.quiet.card(1)
    had = len(old.quiet.posts)
    # Telegram does not report that the mute has ended, so only the stored retry can find out.
    game.tg.unmute(old.quiet.chat, game.tg.bot)
    game.tg.updates.waiting().clear()
    await game.wait(minutes=11)
    note, result, card = (post.text for post in old.quiet.posts[had:] if not post.photo)
    assert "Indoors only" in note and "Mo +85.0" in result and card.startswith("#2 Unseen?")

    had, card = len(old.gone.posts), old.gone.card(1)
    assert "Closed" not in card.text
    game.tg.add_bot(old.gone.chat, old.ned.user)
    await game.settle()
    assert "Closed" in card.text and "20 · 35 · 42 · 48 · 60 · 95" in card.text
    assert ["Away?" in post.text for post in old.gone.posts[had:]] == [True]
