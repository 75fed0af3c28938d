import numpy as np
import pytest

from questions.files.forecasts import BadRows, read_forecasts, score_forecasts
from tests.support.files import run, table

HEADER = "question_id,player,p01,p20,p40,p60,p80,p99,answer,scale,step"
ADA, BO, CY = (20, 35, 42, 48, 60, 95), (10, 20, 30, 40, 50, 85), (30, 40, 50, 60, 70, 90)
WILD = tuple(1000 * x for x in ADA)
SURE = (5,) * 6


def content(forecasts, answer=44, scale="", step="", convert=lambda x: x):
    rows = [
        f"1,P{n},{','.join(str(convert(x)) for x in (*breaks, answer))},{scale},{step}"
        for n, breaks in enumerate(forecasts)
    ]
    return table(*rows, header=HEADER).encode()


def derived(*arguments, **options):
    scales = read_forecasts(content(*arguments, **options)).scales
    return scales.low[0], scales.high[0]


def test_the_range_runs_from_the_median_p01_to_the_median_p99_and_is_stated():
    assert derived([ADA, BO, CY]) == derived([CY, BO, ADA], answer=9000) == (20, 90)
    assert "1: 20 to 90" in run("score", content([ADA, BO, CY])).stdout
    assert "derived" in run("score", content([ADA]), "--format", "json").stderr


@pytest.mark.parametrize("others", [[ADA], [ADA, BO], [ADA, BO, CY]])
def test_slipped_zeros_do_not_move_it(others):
    assert derived([*others, WILD]) == derived(others)


def test_a_spike_or_a_stray_among_several_hardly_moves_it():
    assert derived([ADA, BO, CY, (44, 44, 44, 44, 44, 44.001)]) == (25, 87.5)
    assert derived([ADA, BO, CY, tuple(x + 1e6 for x in ADA)]) == (25, 92.5)


@pytest.mark.parametrize(
    ("forecasts", "answer"),
    [
        ([ADA, BO], 44),
        ([ADA, BO, CY, WILD], 44),
        ([SURE, SURE, ADA], 44),
        ([SURE, SURE, (9,) * 6], 5),
        ([SURE], 44),
        ([SURE, SURE], 5),
        ([(0,) * 6], 0),
    ],
)
def test_points_are_finite_and_the_same_in_any_units(forecasts, answer):
    def points(convert):
        table = read_forecasts(content(forecasts, answer, convert=convert))
        return score_forecasts(table).points

    assert np.isfinite(points(float)).all()
    for convert in (lambda x: 1.8 * x + 32, lambda x: x * 1e-9, lambda x: x * 1e12):
        assert points(convert) == pytest.approx(points(float))


def test_it_suits_the_scale_and_the_step():
    assert derived([(0, 0, 2, 4, 8, 200)], scale="log") == pytest.approx((2, 200))
    assert derived([(0.2, 1, 2, 3, 4, 7.5)], step=1) == (0, 8)
    assert derived([(0,) * 6], answer=0, step=5) == (-5, 5)
    with pytest.raises(BadRows, match="Line 2: No forecast is above 0"):
        derived([(0,) * 6], scale="log")
