import gc
import re
import weakref
from dataclasses import asdict
from gettext import NullTranslations
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.charts import canvas, fonts
from bot.charts.axis import Axis
from bot.features.advice.chart import calibration_chart
from bot.features.assignments.chart import arms_chart
from bot.features.contests.chart import LABEL_HEIGHT, race_chart, spread
from bot.features.results.chart import result_chart
from bot.features.worth.chart import worth_chart
from bot.features.worth.views import Chart, Row
from questions.i18n import ENGLISH, Language, render
from questions.kinds import notation_for
from questions.notation import Notation
from questions.question import ScoringSpec
from questions.scoring import Assessment, Comparison, crowd, position
from storage.tables import PracticeItem
from tests.support.files import ROOT

# matplotlib warns of each letter that it has to draw as a box.
pytestmark = pytest.mark.filterwarnings("error")

QUEUE = [20, 35, 42, 48, 60, 95]
LINEAR, LOG = ScoringSpec(0, 200), ScoringSpec(1, 1000, log=True)


@pytest.fixture
def written(monkeypatch):
    """Each line of text drawn, checked to lie on the canvas."""
    lines, write = [], canvas.Canvas.text

    def record(self, x, y, words, *colour, **style):
        words = render(words, self.language)
        width = fonts.width_of(words, style.get("size", canvas.BODY), style.get("bold", False))
        left = x - width * {"left": 0, "center": 0.5, "right": 1}[style.get("align", "left")]
        assert 0 <= left <= left + width <= canvas.WIDTH, words
        lines.append(words)
        write(self, x, y, words, *colour, **style)

    monkeypatch.setattr(canvas.Canvas, "text", record)
    return lines


@pytest.fixture
def only_the_bundled_font(monkeypatch):
    bundled = {fonts.BUNDLED: fonts._font_files()[fonts.BUNDLED]}
    monkeypatch.setattr(fonts, "_font_files", lambda: bundled)
    fonts._family_for.cache_clear()
    yield
    fonts._family_for.cache_clear()


def result(breaks, answer=44, spec=LINEAR, names=None, title="#1 Queue?", unit=""):
    table = np.array(breaks, dtype=float)
    names = names or [f"P{place}" for place in range(1, len(table) + 1)]
    pooled = crowd(table, spec) if len(table) else None
    earned = np.linspace(85, -48, len(table))
    return result_chart(title, names, table, earned, pooled, answer, spec, Notation(unit), ENGLISH)


def columns(png, colour):
    """How many pixels of each column have this colour."""
    return (np.asarray(Image.open(BytesIO(png))) == ImageColor.getrgb(colour)).all(axis=2).sum(0)


def test_the_answer_is_drawn_where_it_fell_in_the_crowds_bands(written):
    png = result([QUEUE] * 3, answer=45, unit="tickets")
    middle_band = np.flatnonzero(columns(png, canvas.ORANGE))
    assert columns(png, canvas.RED).argmax() == pytest.approx(middle_band.mean(), abs=4)
    assert {"#1 Queue?", "Crowd", "P3", "+85", "−48", "Answer: 45 tickets"} <= set(written)


def test_a_large_field_names_its_leaders_and_stays_phone_sized(written):
    png = result(QUEUE + np.random.default_rng(0).normal(0, 9, (3000, 1)))
    width, height = Image.open(BytesIO(png)).size
    assert height < 1.3 * width
    assert {"P8", "2992 more,"} <= set(written)
    assert "P9" not in written


def test_neither_a_wild_player_nor_a_wild_answer_crushes_the_rest(written):
    png = result([QUEUE, QUEUE, [1e9] * 6], answer=1e12)
    assert np.count_nonzero(columns(png, canvas.ORANGE)) > 40
    assert "Answer: 1,000,000,000,000 →" in written


@pytest.mark.parametrize(
    ("breaks", "answer", "spec"),
    [
        ([], 44, LINEAR),
        ([[5] * 6], 5, ScoringSpec(0, 10, step=1)),
        ([[0, 0, 0, 1, 4, 15], [-2, 0, 5, 50, 500, 5000]], 0, LOG),
        ([[-900, -500, -40, 0, 50, 900]], -3, LOG),
        ([[1e100] * 6, [-1e100] * 6], 1e100, LINEAR),
        ([[1e-9, 1, 1e20, 1e40, 1e60, 1e100]], 7, LOG),
        ([[1e100] * 6], -1e100, LOG),
        ([np.array(QUEUE) * 1e-30], 0, ScoringSpec(0, 1e-28)),
    ],
)
def test_odd_forecasts_still_get_a_picture(written, breaks, answer, spec):
    assert columns(result(breaks, answer, spec, unit="W" * 40), canvas.RED).any()


@pytest.mark.parametrize(
    ("spec", "ends", "decimal", "labels"),
    [
        (ScoringSpec(1800, 2000), (1890, 1970), "", "1900 1920 1940 1960"),
        (ScoringSpec(100, 1e7, log=True), (80, 2e6), "", "100 1k 10k 100k 1M"),
        (LOG, (-1, 1500), "", "0 1 10 100 1000"),
        (ScoringSpec(0, 1), (0.05, 0.45), ",", "0,1 0,2 0,3 0,4"),
        (ScoringSpec(0, 10, step=1), (-0.2, 2.2), "", "0 1 2"),
    ],
)
def test_the_scale_has_round_values(spec, ends, decimal, labels):
    axis = Axis(spec, *position(ends, spec), 0, 170)
    assert [label for _, label in axis.ticks(Notation("", decimal))] == labels.split()


def test_names_stay_text_or_are_spelt_in_latin_letters(written, only_the_bundled_font):
    kept = [r"$\frac$ $x^", "محمد", "שרה", "Дмитрий"]
    names = [*kept, "山田", "प्रिया", "🎉", "Bo 👩‍💻\u202e", "W" * 64]
    result([QUEUE] * 9, names=names, title="#4 東京の人口は?", unit="人")
    assert {*kept, "ShanTian", "priya", "tada", "Bo", "#4", "Answer: 44"} <= set(written)
    assert any(line.startswith("WWW") and line.endswith("…") for line in written)


def test_a_long_title_takes_two_lines(written):
    result([QUEUE], title="How many words? " * 30)
    assert written[1].endswith("…")


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_calibration_shows_where_answers_fell(written, count):
    shares, ones = np.tile([0.25, 0, 0, 0, 0, 0, 0.75], (count, 1)), np.ones(count)
    calibration_chart(Assessment(-48 * ones, 28 * ones, 1765 * ones, shares, ones), None, ENGLISH)
    assert ({"25%", "75%"} <= set(written)) == bool(count)


@pytest.mark.parametrize("questions", [0, 1, 900])
def test_the_race_names_every_runner_even_in_a_tie(written, questions):
    race_chart("Spring", list("ABCDEFGH"), np.ones((8, questions)), np.ones(questions))
    assert {*"ABCDEFGH", "Crowd"} <= set(written)


def test_labels_in_the_race_keep_their_order_and_apart():
    heights = spread(np.array([99.0, 99, 5, 100]), 0, 100)
    assert heights.tolist() == [100 - 2 * LABEL_HEIGHT, 100 - LABEL_HEIGHT, 5, 100]


def test_experiments_show_their_points_and_the_range_left(written):
    rows = [Row("audit " * 30, 383, "+383", 0.15), Row("above 100", 0, "0", 1.2)]
    worth_chart(Chart(rows, 7), ENGLISH)
    assert {"#7 What finding out is worth", "Quadratic points"} <= set(written)
    assert {"+383", "15%", "above 100", "0", "120%"} <= set(written)


def test_a_chart_frees_its_pixels_at_once(monkeypatch):
    renderers, real = [], canvas.RendererAgg

    def watched(*size):
        renderers.append(weakref.ref(renderer := real(*size)))
        return renderer

    monkeypatch.setattr(canvas, "RendererAgg", watched)
    gc.disable()
    try:
        result([QUEUE])
        assert [renderer() for renderer in renderers] == [None]
    finally:
        gc.enable()


def test_the_labels_of_experiments_are_translated(written):
    class Doubled(NullTranslations):
        def gettext(self, message):
            return message.replace("t", "tt")

    worth_chart(Chart([Row("43", 9, "+9", 0.5)], None, suggested=True), Language("en", Doubled()))
    labels = ["Whatt finding outt is wortth", "Quadrattic pointts", "20–80% range leftt"]
    assert written[:4] == [*labels, "Is itt above 43?"]


class Capitals(NullTranslations):
    def gettext(self, message):
        return re.sub(r"\{\w+\}|[a-z]", lambda m: m[0] if m[0][1:] else m[0].upper(), message)

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


FIELD, ONES = np.tile(QUEUE, (30, 1)), np.ones(30)
EVEN = np.ones((30, 7)) / 7
ANSWERED = PracticeItem(**asdict(LOG), breaks=QUEUE, answer=44)
EVERY_CHART = {
    "results": lambda language: result_chart(
        "#1 Q?", ["BO"] * 30, FIELD, ONES, QUEUE, 44, LOG, Notation(), language
    ),
    "advice": lambda language: calibration_chart(
        Assessment(ONES, ONES, ONES, EVEN, ONES), Comparison(EVEN, EVEN), language
    ),
    "assignments": lambda language: arms_chart([("ARM", [ANSWERED])], language),
    "contests": lambda language: race_chart("CUP", ["BO"], np.ones((1, 30)), ONES, language),
    "worth": lambda language: worth_chart(Chart([Row("X", 9, "+9", 0.5)], 7), language),
}


@pytest.mark.parametrize(
    "source", sorted(ROOT.glob("bot/features/*/chart.py")), ids=lambda path: path.parent.name
)
def test_every_label_of_every_chart_is_translated(written, source):
    EVERY_CHART[source.parent.name](Language("en", Capitals()))
    assert len([line for line in written if line.isupper()]) >= 3
    assert [line for line in written if line != line.upper()] == []


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (20850, 20858, "1 Feb, 3 Feb, 5 Feb, 7 Feb, 9 Feb"),
        (20850, 20939, "1 Feb, 1 Mar, 1 Apr, 1 May"),
        (20788, 21188, "Jan 2027, Apr 2027, Jul 2027, Oct 2027, Jan 2028"),
        (-25000, -7000, "1910, 1920, 1930, 1940, 1950"),
    ],
)
def test_a_date_axis_is_marked_with_round_dates(low, high, labels):
    spec = ScoringSpec.dates(low, high)
    ticks = Axis(spec, 0, 1, 0, 200).ticks(notation_for(spec))
    assert ", ".join(label for _x, label in ticks) == labels
