"""Russian and Spanish are read as their English is."""

# ruff: noqa: E501

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.date_notation import DateNotation
from questions.files.forecasts import read_forecasts
from questions.files.packs import read_pack
from questions.i18n import load_language
from questions.keywords import reading_in
from questions.kinds import kind_of
from questions.notation import Notation
from questions.parsing.commands.answer import read_answer
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.experiment import parse_experiment
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.commands.loose_ask import understand
from questions.parsing.commands.quiz import parse_quiz
from questions.parsing.commands.repeat import read_repeating
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.parsing.commands.worth import parse_request
from questions.parsing.dates.forecast import parse_date_forecast
from questions.parsing.dates.ranges import parse_date_range
from questions.parsing.numbers.forecast import AmongWords
from questions.parsing.numbers.percentile_labels import long_prompt, short_prompt
from questions.parsing.numbers.short_forecast import parse_forecast
from questions.parsing.numbers.single import parse_number
from questions.parsing.times.moments import parse_time, shifted
from questions.parsing.times.zones import parse_zone
from questions.parsing.yes_no import parse_chance
from questions.question import ScoringSpec
from questions.refusal import Ambiguous, Refusal

NOW, ZONE, TODAY = datetime(2027, 1, 4, 12, tzinfo=UTC), ZoneInfo("UTC"), date(2027, 1, 4)
SPRING = DateNotation().around(
    ScoringSpec.dates(*parse_date_range("Feb..Aug", TODAY)), TODAY, TODAY
)


def alike(rows):
    """Each row is English, then other ways to type it. Those in Latin letters are Spanish."""
    table = [[cell.strip() for cell in row.split(" = ")] for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("english", "others"), [(row[0], row[1:]) for row in table])


def check(read, english, others):
    def outcome(text, language):
        with reading_in(language):
            try:
                return read(text)
            except Ambiguous as doubt:
                return doubt.readings
            except Refusal as refusal:
                return text, str(refusal)

    expected = outcome(english, "en")
    assert not (isinstance(expected, tuple) and expected[0] == english), expected
    for typed in (*others, english):
        language = "ru" if any("а" <= letter <= "я" for letter in typed.lower()) else "es"
        assert (typed, outcome(typed, language)) == (typed, expected)


@alike("""
    80-95 = от 80 до 95 = Между 80 и 95 = entre 80 y 95 = de 80 a 95 = 80 a 95 = Creo que de 80 a 95
    80 ± 5 = 80 плюс-минус 5 = примерно 80 плюс минус 5 = 80 más o menos 5 = unos 80 mas menos 5
    2.5-1500 = от 2,5 до 1 500 = entre 2,5 y 1.500
    20k-30k = от 20 тыс. до 30 тыс. = 20-30 тыс = 20тыс-30тыс = de 20 mil a 30 mil = entre 20 y 30 mil
    20k-30k = entre veinte y treinta mil = de veinte a treinta mil = двадцать-тридцать тысяч
    35k-40k = entre treinta y cinco y cuarenta mil = от тридцати пяти до сорока тысяч
    1k-2k = de mil a 2 mil = entre mil y dos mil = от тысячи до двух тысяч
    1k 2k 3k 4k 5k 6k = 1 тыс. 2 тыс. 3 тысячи 4к 5 тысяч 6 тыс = 1 mil, 2 mil, 3 mil, 4 mil, 5 mil y 6 mil
    25k ± 5k = about 25k, give or take 5k = unos 25 mil, más o menos 5 mil = veinticinco mil más menos cinco mil
    35k-120k = entre treinta y cinco mil y ciento veinte mil
    -10 -5 -2 = минус 10 минус 5 минус 2 = menos 10 menos 5 menos 2
    -5 to 3 = от минус 5 до 3 = de menos 5 a 3
""")
def test_forecasts(english, others):
    spec = ScoringSpec(0, 100 if "80" in english or "-5" in english else 40_000)
    check(lambda text: parse_forecast(text, Notation(), spec), english, others)


@pytest.mark.parametrize(
    ("languages", "typed", "unit", "high", "values"),
    [
        ("es", "20 mil", "", 1e9, [20e3]),
        ("es ru", "20 MIL", "", 1e9, [20e3]),
        ("en", "20 mil", "", 1e9, [20e6]),
        ("es en", "20 mil", "", 1e9, [20e3, 20e6]),
        ("es en", "2 mil millones", "", 1e10, [2e9]),
        ("es", "1,5 billones", "", 1e13, [1.5e12]),
        ("es en", "un billón", "", 1e13, [1e12, 1e9]),
        ("es", "2 millones y medio", "", 1e7, [2.5e6]),
        ("es", "1.500 millones de euros", "euros", 5e9, [1.5e9]),
        ("es", "3 mil 500 millones", "", 5e9, [3.5e9]),
        ("es", "3 millones", "millones de euros", 50, [3]),
        ("es", "20 mil", "miles de personas", 50, [20]),
        ("ru", "1,5 млн", "", 1e7, [1.5e6]),
        ("ru", "1,5 млн руб.", "млн руб.", 50, [1.5]),
        ("ru", "80 рублей", "руб.", 200, [80]),
        ("ru", "80р.", "₽", 200, [80]),
        ("ru", "80 тыс. рублей", "тыс. руб.", 200, [80]),
        ("ru", "80 долларов", "$", 200, [80]),
        ("es", "80 dólares", "$", 200, [80]),
        ("es", "80 euros", "€", 200, [80]),
        ("ru", "2 млрд", "млн руб.", 5000, [2000]),
        ("es", "1.500", "", 5000, [1500]),
        ("es", "1.500", "", 5, [1.5]),
        ("es", "1,500", "", 5, [1.5]),
        ("es", "1,500", "", 5000, [1500, 1.5]),
        ("ru", "1.500", "", 5000, [1500]),
        ("es en", "1.500", "", 5000, [1.5, 1500]),
        ("ru en", "1,500", "", 5000, [1500, 1.5]),
        ("ru en", "1,500", "", 5, [1.5]),
    ],
)
def test_a_value_that_differs_by_language(languages, typed, unit, high, values):
    with reading_in(*languages.split()):
        try:
            read = [parse_number(typed, Notation(unit), ScoringSpec(0, high))]
        except Ambiguous as doubt:
            read = doubt.readings
    assert read == values


def test_a_reason_stays_as_typed():
    spec = ScoringSpec(0, 100)
    with reading_in("es"):
        for typed, forecast, reason in [
            ("от 80 до 95, потому что 2 млн ушли", "от 80 до 95", "2 млн ушли"),
            ("80-95 т.к. завтра праздник", "80-95", "завтра праздник"),
            ("80-95 из-за праздников", "80-95", "из-за праздников"),
            ("de 80 a 95 porque mañana hay de 2 a 3", "de 80 a 95", "mañana hay de 2 a 3"),
        ]:
            assert kind_of(spec).split_reason(typed, Notation(), spec) == (forecast, reason)
        with pytest.raises(AmongWords) as doubt:
            parse_forecast("от 80 до 95 будет около 5 тыс. гостей", Notation(), spec)
    assert doubt.value.words == "будет около 5 тыс. гостей"


@alike("""
    70% = 70 процентов = думаю, 70% = вероятность 70% = 7 из 10 = 70 por ciento = 7 de cada 10 = un 70%
    70% = да, 70% = 70% что да = sí, 70% = 70% de que sí = 70 % de probabilidad
    70% never = 70% никогда = 70% не верно = 70% едва ли = 70% ни за что = 70% nunca = 70% jamás
    80% no = 80% нет = 80% что нет = 80% que no
""")
def test_chances(english, others):
    check(parse_chance, english, others)


@alike("""
    fri 18:00 = пятница 18:00 = в пятницу в 18:00 = пт 18:00 = до пятницы 18:00 = в пятницу в 6 вечера
    fri 18:00 = В ПЯТНИЦУ В 18 ЧАСОВ = в пятницу вечером = viernes 18:00 = el viernes a las 6 de la tarde
    fri 18:00 = vie. 18:00 h = el viernes a las 18 = hasta el viernes a las 18:00 = viernes 6 p. m.
    wed = среда = к среде = до среды = miércoles = el miercoles
    tue 9:30am = вт 9:30 утра = во вторник в 09:30 = mar 09:30 = el martes a las 9 y media de la mañana
    tue = mar = el mar
    tomorrow = завтра = до завтра = mañana = manana = para mañana
    tomorrow morning = завтра утром = mañana por la mañana
    tomorrow 2pm = завтра в 2 часа дня = mañana a las 2 de la tarde
    tomorrow 2am = завтра в 2 ночи = mañana a las dos de la madrugada
    tomorrow 2am = завтра в 2 часа ночи = завтра в два часа ночи = mañana a las 2 de la noche
    tomorrow 1:30am = завтра в 1.30 ночи = mañana a la 1:30 de la noche = mañana a la una y media de la noche
    tomorrow 2:12am = завтра в 2:12 ночи = завтра в 2:12 утра = mañana a las 2:12 de la noche
    tomorrow 00:30 = завтра в 0:30 ночи = завтра в 12:30 ночи = mañana a las 12 y media de la noche
    tomorrow 11pm = завтра в 11 ночи = завтра в 23 ночи = mañana a las 11 de la noche
    tomorrow 11:30pm = завтра в 11:30 ночи = mañana a las 11:30 de la noche
    tomorrow 11am = завтра в 11 дня = завтра в 11 часов дня = mañana a las 11 del mediodía
    tomorrow midnight = завтра в 12 ночи = завтра в 12 вечера = завтра в 12:00 ночи
    tomorrow midnight = mañana 12 de la noche = mañana a las 12:00 de la noche = mañana a las 12 en punto de la noche
    tomorrow noon = завтра в 12:00 утра = завтра в 12 дня = mañana 12 de la mañana = mañana a las 12 del día
    fri 18:00 santo domingo = viernes 18:00 hora de Santo Domingo
    25 march = двадцать пять марта = veinticinco de marzo
    tomorrow at 6 = завтра в 6 = mañana a las 6
    day after tomorrow = послезавтра = pasado mañana
    this evening = сегодня вечером
    tomorrow noon = завтра в полдень = mañana al mediodía = mañana a las 12 de la mañana
    tomorrow 5:45pm = mañana a las 6 menos cuarto de la tarde
    2h = через 2 часа = через два часа = 2ч = 2 ч. = en 2 horas = dentro de dos horas
    1h = через час = час = en una hora
    90m = полтора часа = 1ч30м = 1 час 30 минут = hora y media = 1 hora y 30 minutos
    30m = через полчаса = 30 мин = media hora
    3d = 3 дня = через трое суток = 3д = 3 días = en tres dias
    1w = через неделю = una semana
    in 2 months = через 2 месяца = en 2 meses
    17 march = 17 марта = 17 мар. = 17-го марта 2027 года = 17 de marzo = el 17 de marzo de 2027 = 17 mar
    17 march 18:00 = 17.03 18:00 = 17 марта в 18:00 = miércoles 17 de marzo a las 18:00
    9 may = 9 мая = 9 de mayo
    3 aug = 3 августа = 3 ago = 3 de ago.
    next friday = в следующую пятницу = el próximo viernes = el viernes que viene
    end of month = в конце месяца = до конца месяца = a fin de mes
    end of march = в конце марта = a finales de marzo
    fri 18:00 moscow = в пятницу в 18:00 мск = пт 18:00 по Москве = пт 18:00 Москва
    fri 18:00 madrid = viernes 18:00 hora de Madrid
    fri 18:00 los angeles = viernes 18:00 Los Ángeles
    2h ago = 2 часа назад = hace 2 horas
    yesterday 14:00 = вчера в 14:00 = ayer a las 14:00
""")
def test_times(english, others):
    check(lambda text: parse_time(text, NOW, ZONE, allow_past=True), english, others)


@alike("""
    2h later = на 2 часа позже = позже на два часа = 2ч позже = 2 horas después = 2h más tarde
    1h earlier = на час раньше = пораньше на час = una hora antes
    90m earlier = на 1 час 30 минут раньше = на полтора часа раньше = hora y media antes
    1 week later = на неделю позже = una semana más tarde
    2d earlier = на 2 дня раньше = 2 días antes
""")
def test_shifts(english, others):
    check(lambda text: shifted(text, NOW, ZONE) - NOW, english, others)


@alike("""
    10-20 march = 10-20 марта = с 10 по 20 марта = от 10 до 20 марта = del 10 al 20 de marzo
    10-20 march = между 10 и 20 марта = entre el 10 y el 20 de marzo = de 10 a 20 de marzo
    1 feb - 3 aug = с 1 февраля до 3 августа = 1 фев - 3 авг = del 1 de febrero al 3 de agosto
    15 mar ± 1 week = 15 марта ± неделя = 15 марта плюс-минус неделя = 15 de marzo más o menos una semana
    1 feb, 2 mar, 3 apr = 1 февраля, 2 марта и 3 апреля = 1 de febrero, 2 de marzo y 3 de abril
""")
def test_date_forecasts(english, others):
    check(lambda text: parse_date_forecast(text, SPRING), english, others)


@alike("""
    every monday 10:00 = каждый понедельник в 10:00 = по понедельникам в 10:00 = cada lunes a las 10:00
    every monday 10:00 = los lunes a las 10:00 = todos los lunes 10:00
    weekdays 09:00 = по будням в 9:00 = с понедельника по пятницу = de lunes a viernes a las 9:00
    weekdays 09:00 = пн-пт 09:00 = entre semana = los días laborables = lun-vie 09:00
    weekends = по выходным = los fines de semana
    daily 6pm = каждый день в 18:00 = ежедневно в 6 вечера = todos los días a las 18:00
    tue and thu = по вторникам и четвергам = los martes y jueves = mar y jue
    daily, 3 questions, close after 8h = ежедневно, по 3 вопроса, закрытие через 8 часов
    daily, 3 questions, close after 8h = cada día, 3 preguntas, cierra en 8 horas
    monday 09:00, close friday 17:00 = каждый пн 09:00, закрытие в пятницу в 17:00
    monday 09:00, close friday 17:00 = cada lunes 09:00, cierra el viernes a las 17:00
    daily 09:00-17:00 = ежедневно с 09:00 до 17:00 = todos los días de 09:00 a 17:00
    monthly on the 15th = ежемесячно 15 числа = 15-го числа каждого месяца = el 15 de cada mes
    first monday of the month = первый понедельник месяца = el primer lunes de cada mes
    every other friday = каждую вторую пятницу
    daily from the queue = ежедневно из очереди = todos los días de la cola
    daily, from space = ежедневно, из банка на тему космос = cada día, del banco sobre espacio
    daily, from weather Moscow = ежедневно, источник: погода Москва = cada día, del tiempo en Moscú
    daily 9:00, close 2 days later at 17:00 = ежедневно в 9:00, закрытие через 2 дня в 17:00
    daily 9:00, close 2 days later at 17:00 = cada día a las 9:00, cierra en 2 días a las 17:00
    second tuesday of the month = по вторым вт месяца = el segundo mar del mes
    mondays from 1 march = по понедельникам с 1 марта = cada lunes a partir del 1 de marzo
""")
def test_schedules(english, others):
    check(lambda text: read_schedules(text, NOW, ZONE), english, others)
    with reading_in("es"):
        assert [typed for typed in others[:1] if not is_documented(typed)] == []


@alike("""
    Q? | range 0..200 | closes fri 18:00 = Q? | диапазон 0..200 | закрытие в пятницу в 18:00
    Q? | range 0..200 | closes fri 18:00 = Q? | Rango: de 0 a 200 | cierra el viernes a las 18:00
    Q? | range 0..200 | closes 2h = Q? диапазон от 0 до 200 закрытие через 2 часа = Q? rango 0..200 cierra en 2 horas
    Q? | range 0..200 | closes 2h = Q?; диапазон 0-200; закрытие 2ч = Q? от 0 до 200, через 2 часа
    Q? | range 0..200 | closes fri = Q? entre 0 y 200, hasta el viernes = Q? | диапазон 0..200 | до пятницы
    Q? | range 0..50k | unit дней = Q? | диапазон 0..50 тыс. дней = Q? | диапазон 0..50 тыс | единица дней
    Q? | range 0..2M | unit días = Q? | rango 0..2 millones de días = Q? | rango 0..2.000.000 | unidad días
    Q? | range 1..900 | log | step 1 | weight 2 = Q? | диапазон 1..900 | шкала логарифмическая | целые | вес 2
    Q? | range 1..900 | log | step 1 | weight 2 = Q? | rango 1..900 | escala logarítmica | paso 1 | peso 2
    Q? | range 0..9 | answer 2.5 | source от 1 до 2 млн = Q? | диапазон 0..9 | Ответ: 2,5 | источник от 1 до 2 млн
    Q? | range 0..9 | answer 2.5 | source de 1 a 2 = Q? | rango 0..9 | la respuesta es 2,5 | fuente de 1 a 2
    Q? | yes/no | answer yes = Q? | да/нет | ответ да = Q? | sí/no | respuesta sí = Q? si o no | respuesta SI
    Q? | range 1 feb..30 mar = Q? | диапазон 1 февраля..30 марта = Q? | rango del 1 de febrero al 30 de marzo
    Q? | range feb..mar = Q? | диапазон февраль..март = Q? | rango feb..mar = Q? | rango de febrero a marzo
    Q? | yes/no | open until friday = Q? | да/нет | открыть до пятницы = Q? | sí/no | abre hasta el viernes
    Q? | yes/no | open for 2 hours = Q? | да/нет | открыть на 2 часа = Q? | sí/no | abrir por 2 horas
    Q? | yes/no | open for 1 week = Q? | да/нет | открыт на неделю = Q? | sí/no | abierta durante una semana
    Q? | yes/no | opens in 2 hours = Q? | да/нет | открыть через 2 часа = Q? | sí/no | abrir en 2 horas
    Q? | yes/no | opens 2pm = Q? | да/нет | открыть в 2 часа дня
    Q? | yes/no | opens morning = Q? | да/нет | открыть утром = Q? | sí/no | abrir por la mañana
    Q? | yes/no | opens tomorrow | resolves 1w = Q? | да/нет | открытие завтра | итог через неделю
    Q? | yes/no | opens tomorrow | resolves 1w = Q? | sí/no | abre mañana | resuelve en una semana
""")
def test_asking(english, others):
    def read(text):
        return parse_ask(understand(text.replace("; ", "\n"), NOW, ZONE).line, NOW, ZONE)

    check(read, english, others)


@pytest.mark.parametrize(
    ("typed", "step"),
    [
        ("Сколько заявок до 5 мая, да или нет? | диапазон 0..200 заявок | закрытие завтра", 1),
        ("Сколько будет стоить билет? | диапазон 0..5 тыс. рублей", 0),
        ("¿Cuántas altas de 1 a 2 mil, mañana? | rango 0..20 mil altas", 1),
    ],
)
def test_a_question_keeps_its_words_and_is_posted_at_once(typed, step):
    with reading_in("es"):
        assert understand(typed, NOW, ZONE) == (typed, True)
        draft = parse_ask(typed, NOW, ZONE)
    assert (draft.text, draft.spec.step) == (typed.partition(" |")[0], step)


@alike("""
    5 90s space = 5 раундов по 90 секунд про космос = 5 rondas de 90 segundos sobre espacio
    8 rounds, a minute per question = 8 rondas, un minuto cada una
    3 1m queue = 3 вопроса по минуте из очереди = 3 preguntas de un minuto de la cola
""")
def test_quizzes(english, others):
    check(parse_quiz, english, others)


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("по пятницам, закрытие через пару часиков", "закрытие через пару часиков"),
        ("каждые 3 дня, в 10:00", "каждые 3 дня"),
    ],
)
def test_a_refused_schedule_is_quoted_as_typed(typed, quote):
    with pytest.raises(Refusal) as refused:
        read_schedules(typed, NOW, ZONE)
    assert f"“{quote}”" in str(refused.value.reason)


def checks(text, notation, spec):
    read = (parse_experiment(each, notation, spec) for each in parse_request(text).experiments)
    return [(each.observations, each.cost) for each in read]


@alike("""
    7 count ±30% x3 cost 1 = 7 подсчёт ±30% х3 цена 1 = 7 conteo ±30% tres veces costo 1
    7 ±5% or above 50 = 7 с погрешностью 5 процентов, или больше 50 = 7 más o menos 5% o más de 50
    7 ask 3 experts ±20 = 7 спросить трёх экспертов ±20 = 7 preguntar a 3 expertos ±20
    7 poll 2000, below 9 = 7 опрос 2 тыс, меньше 9 = 7 encuesta a 2 mil personas, menos de 9
    7 ±5 and at least 20 = 7 Бо или Саша ±5 и не меньше 20 = 7 Bo o Cy ±5 y al menos 20
    7 ±5 x23 = 7 ±5 двадцать три раза = 7 ±5 veintitrés veces
    7 ±5 x102 = 7 ±5 сто два раза = 7 ±5 ciento dos veces
    7 | 15 files each ±5 = 7 | пятнадцать файлов каждый ±5 = 7 | quince archivos cada uno ±5
    7 poll 250 = 7 опрос двухсот пятидесяти человек = 7 encuesta a doscientas cincuenta personas
    7 ±5% = 7 с точностью 5% = 7 точность до 5 процентов
    7 | 50 files each ±5 = 7 | 50 файлов каждый ±5 = 7 | 50 archivos cada uno ±5
""")
def test_checks(english, others):
    check(lambda text: checks(text, Notation(), ScoringSpec(0, 100)), english, others)


@alike("""
    7 ±14 = 7 погрешность 2 недели = 7 error of 2 weeks = 7 ±2 semanas
    7 ±10.5 = 7 ±1,5 недели
    7 before 15 March cost 2 = 7 до 15 марта цена 2 = 7 antes del 15 de marzo costo 2
""")
def test_checks_on_a_date(english, others):
    spec = ScoringSpec.dates(*parse_date_range("Feb..Aug", TODAY))
    check(lambda text: checks(text, SPRING, spec), english, others)


@pytest.mark.parametrize(
    ("code", "check", "scopes"),
    [
        ("ru", "50 файлов {}±5", ("каждый", "в целом")),
        ("ru", "пять файлов {}с погрешностью 5 цена 2", ("каждый", "в целом")),
        ("ru", "двенадцать файлов, {}плюс-минус 5 и больше 9", ("каждый", "в целом")),
        ("en", "опрос трёх экспертов {}±5", ("каждый", "в целом")),
        ("es", "cincuenta archivos {}con un error de 5 cuesta 2", ("cada uno", "en total")),
        ("es", "treinta y dos archivos {}(±5)", ("cada uno", "en total")),
        ("ru", "five files {}±5", ("each", "overall")),
    ],
)
def test_a_check_is_reworded_in_its_own_language(code, check, scopes):
    with reading_in(code):
        with pytest.raises(Ambiguous) as doubt:
            parse_request("7 | " + check.format(""))
        assert doubt.value.readings == ["7 | " + check.format(f"{each} ") for each in scopes]
        assert all(parse_request(each).experiments for each in doubt.value.readings)


@pytest.mark.parametrize("typed", ["точность 95%", "с точностью 99,5 процента"])
def test_an_accuracy_is_not_read_as_an_error(typed):
    with pytest.raises(Refusal, match="Write an error"):
        checks(f"7 {typed}", Notation(), ScoringSpec(0, 100))


@pytest.mark.parametrize("count", ["twenty five", "twenty-five", "two hundred", "2 тыс"])
def test_a_large_count_in_words_is_not_read_in_part(count):
    with pytest.raises(Refusal, match="count in digits"):
        parse_request(f"7 | {count} files each ±5")


def test_a_repeating_question():
    with reading_in("es"):
        for when in ("каждый понедельник в 10:00", "cada lunes a las 10:00"):
            (schedule,), is_exact = read_repeating(
                f"Cada día? | rango 0..9 | {when}", NOW, ZONE, ""
            )
            assert (schedule.days, schedule.hour, is_exact) == ((0,), 10, True)
            assert schedule.source.question.draft.text == "Cada día?"


@pytest.mark.parametrize(
    "tail",
    [
        *("| ответ 44", "| Правильный ответ — 44", "\nответ: 44", "ответ 44 | range 0..50"),
        *("| отвт 44", "| диапазон 0..50 ответ 44", "Ответ: да | да/нет", "| respuesta 44"),
        *("| respusta 44", "La respuesta es 44 | rango 0..50", "| sí/no, respuesta: sí"),
    ],
)
def test_an_answer_is_noticed_whatever_the_language(tail):
    assert mentions_answer(f"How many? {tail}")


def test_answers_zones_and_what_a_refusal_quotes():
    with reading_in("es"):
        for typed, value in [("1,5 млн", 1.5e6), ("20 mil", 20e3), ("ноль", 0), ("dos mil", 2e3)]:
            assert read_answer(typed, "Q?", Notation(), ScoringSpec(0, 2e6))[0] == [value]
        names = ("Москва", "мадрид", "Питер", "Киев", "España", "Nueva York", "Ciudad de México")
        assert [parse_zone(name).key.partition("/")[2] for name in names] == [
            *("Moscow", "Madrid", "Moscow", "Kyiv", "Madrid", "New_York", "Mexico_City")
        ]
        with pytest.raises(Refusal, match="“В пятницу после дождя”"):
            parse_time("В пятницу после дождя", NOW, ZONE)
        with pytest.raises(Refusal, match="“de 2 millones a mucho”"):
            parse_ask("Q? | rango de 2 millones a mucho", NOW, ZONE)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *(("ciento veinte", 120), ("trescientas cinco", 305), ("dos mil quinientos", 2500)),
        *(("сто двадцать", 120), ("триста пять", 305), ("две тысячи пятьсот", 2500)),
        *(("тысяча двести", 1200), ("миллион двести тысяч", 1.2e6), ("2 млн 500 тыс", 2.5e6)),
    ],
)
def test_numbers_in_words(typed, value):
    with reading_in("es"):
        assert read_answer(typed, "Q?", Notation(), ScoringSpec(0, 2 * value))[0] == [value]


@alike("""
    minus five = минус пять = menos cinco
    5 below zero = 5 ниже нуля = пять градусов мороза = 5 bajo cero = cinco grados bajo cero
""")
def test_an_answer_in_words_keeps_its_sign(english, others):
    check(lambda text: read_answer(text, "Q?", Notation(), ScoringSpec(-9, 9))[0], english, others)


def test_spanish_thousands_are_not_read_as_decimals_when_neither_fits_the_range():
    with reading_in("es"):
        assert parse_number("25.000", Notation(), ScoringSpec(1.2, 2.1)) == 25000


@pytest.mark.parametrize("code", ["ru", "es"])
@pytest.mark.parametrize("prompt", [long_prompt, short_prompt])
def test_the_six_prompts_pasted_back(code, prompt):
    spec = ScoringSpec(0, 200)
    typed = "\n".join(f"{prompt(i).render(load_language(code))} {10 * i}" for i in range(6))
    with reading_in(code):
        assert kind_of(spec).parse_forecast(typed, Notation(), spec) == (0, 10, 20, 30, 40, 50)


def test_a_files_header_shows_the_language_of_its_numbers():
    def pack(header):
        return read_pack(f"{header}\n¿A?;0;20 mil\n".encode(), now=NOW, zone=ZONE)

    assert pack("Pregunta;Mínimo;Máximo").drafts[0].spec.high == 20e3
    assert pack("question;low;high").drafts[0].spec.high == 20e6
    assert "could be 20000 or 20000000" in str(pack("pregunta;low;high").errors[0].message)
    table = "question_id,player,p01,p20,p40,p60,p80,p99,answer,{}\n1,Luz,1,2,3,4,5,6,20 mil,A\n"
    assert read_forecasts(table.format("question").encode()).answer == [20e6]
    with pytest.raises(Refusal, match="could be 20000 or 20000000"):
        read_forecasts(table.format("pregunta").encode())
