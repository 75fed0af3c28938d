"""A crowd that asks for the same thing holds up nobody else."""

from bot.runtime.crowds import SHARE
from storage.messaging import outbox


async def test_answers_take_turns_by_what_they_answer_and_for_which_group(game, ada, bo, cy):
    dee, eve = (await game.group("Club", "Dee")).owner, ada.group.member("Eve")
    requests = {ada: "/me", bo: "/me", cy: "/ranking", dee: "/me", eve: "/daily"}
    for person in requests:
        await person.says("/ranking")
    for person, text in requests.items():
        game.tg.send(person.user, person.private.chat, text)
    await game.service.session.poller.poll()
    await game.service.session.worker.process_batch()
    flows = {each.chat_id: each.flow for _, each in await game.read(lambda db: outbox.after(db, 0))}
    assert flows[ada.user.id] == flows[bo.user.id] and len(set(flows.values())) == 4


async def test_others_pass_a_crowd_whose_members_keep_their_own_order(game, group, ada):
    crowd = [group.member(f"Player {n}") for n in range(3 * SHARE)]
    dee = (await game.group("Club", "Dee")).owner
    await dee.says("/ranking")
    card = await ada.says("/ask How many? | range 0..200")
    await crowd[-1].replies(card, "20 35 42 48 60 95")
    for person in (*crowd, dee):
        game.tg.send(person.user, person.private.chat, "/history")
    game.tg.send(crowd[-1].user, crowd[-1].private.chat, "/profile")
    game.tg.send(ada.user, group.chat, "/ask How long? | range 0..200")
    await game.service.session.poller.poll()
    await game.service.session.worker.process_batch()
    await game.deliver()
    assert group.card(2) and dee.private.posts and not crowd[-2].private.posts
    history, _profile = crowd[-1].private.posts
    assert "How many?" in history.text
    await game.settle()
    assert {len(person.private.posts) for person in crowd[:-1]} == {1}
