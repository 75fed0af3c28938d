"""Making, reading and deleting a player's data."""

from sqlalchemy import select

from storage.game import practice


async def practise(person, breaks):
    """Lock in two practice forecasts, of which only the first has had its answer."""

    def play(db):
        for at_end in (False, True):
            run = practice.start(db, person.user.id, 1, None, at_end)
            item = practice.current_item(db, run)
            practice.revise(item, tuple(map(float, breaks.split())))
            practice.lock(run, item, person.game.clock.now())

    await person.game.service.database.write(play)


async def delete(person):
    warning = await person.whispers("/deleteme")
    await person.taps(warning, "Delete it all")
    assert "is deleted" in warning.text


async def rows(game, *columns):
    return await game.read(lambda db: sorted(map(tuple, db.execute(select(*columns)))))
