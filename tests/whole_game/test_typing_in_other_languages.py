"""The sender's language and the group's both reach the parsers, by every way in."""

import pytest
from sqlmodel import select

from storage.tables import Forecast, Group, Question
from tests.support.scheduling import uploads

pytestmark = pytest.mark.outside_text


async def stored(game, table):
    return await game.read(lambda db: db.scalars(select(table)).all())


async def test_a_spanish_group(game, group, ada, bo):
    luz = group.member("Luz", language="es")
    for line in ("idioma español", "zona Madrid", "autores miembros"):
        await ada.says(f"/settings {line}")
    card = await ada.says("/ask ¿Cuántas altas? | rango 0..50k altas | cierra mañana a las 18:00")
    assert (await luz.replies(card, "de 20 mil a 30 mil porque hay 2 millones")).reaction
    assert not (await bo.replies(card, "de 20 mil a 30 mil")).reaction
    await bo.forecasts(card, "entre 10k y 15k")
    (question,) = await stored(game, Question)
    assert (question.unit, f"{question.closes_at:%d %H:%M}") == ("altas", "05 17:00")
    assert [(f.given, f.reason) for f in await stored(game, Forecast)] == [
        ((20e3, 25e3, 30e3), "hay 2 millones"),
        ((10e3, 12.5e3, 15e3), None),
    ]
    pack = "Pregunta;Mínimo;Máximo;Respuesta;Tipo\n¿A?;1;2,5 millones;44;número\n¿B?;;;sí;sí/no\n"
    assert "2,500,000" in (await uploads(ada, pack)).text


async def test_russian_is_read_in_an_english_group_and_spanish_is_not(game, ada, bo):
    await ada.says("/settings часовой пояс Москва")
    assert (await stored(game, Group))[0].zone_key == "Europe/Moscow"
    started = await ada.says("/contest Кубок до дна до 31 марта")
    assert "Кубок до дна\n" in started.text and "31 Mar" in started.text
    await ada.says("/team добавить Альфа")
    assert "Альфа is now Команда" in (await ada.says("/team переименовать Альфа в Команда")).text
    for answer in ("ответ 44", "respuesta 44"):
        assert "I did not post that" in (await ada.says(f"/ask Q? | range 0..90 | {answer}")).text
    card = await ada.says("/ask Сколько заявок? | диапазон 0..50 млн | закрытие через 2 часа")
    await bo.replies(card, "20 mil - 30 mil")
    assert [each.given for each in await stored(game, Forecast)] == [(20e6, 25e6, 30e6)]
    assert "everyone" in (await ada.says("/clue 1 Вчера было 38\nв 14:00")).text.lower()
    assert "looks like a question" in (await ada.whispers("Успеем? | да/нет")).text
    await ada.whispers("/ask")
    assert "Cancelled" in (await ada.whispers("Отмена!")).text


async def test_the_zones_on_offer_follow_the_groups_language(game):
    ada = (await game.group(keeps_utc=False)).owner
    await ada.says("/settings idioma español")
    prompt = await ada.says("/ask ¿Cuántos? | rango 0..9 | cierra mañana a las 18:00")
    await ada.taps(prompt, "Bogotá")
    assert (await stored(game, Group))[0].zone_key == "America/Bogota"


async def test_a_contest_in_spanish_words(ada):
    await ada.says("/settings idioma español")
    refused = await ada.says("/contest Liga | equipos Rojos, Azules | hasta 31 de marzo")
    assert "/team añadir" in refused.text
    started = await ada.says("/contest Liga de invierno hasta fin de mes")
    assert "Liga de invierno\n" in started.text and "31 ene" in started.text
    for typed, shown in (("este mes", "• Este mes"), ("histórico", "• Histórico")):
        assert shown in [button.text for button in (await ada.says(f"/ranking {typed}")).buttons]
