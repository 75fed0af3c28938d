"""A crowd that asks for the same thing holds up nobody else."""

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
