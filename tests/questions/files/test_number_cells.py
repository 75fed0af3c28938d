"""The shortcut for whole columns never disagrees with the one parser."""

import math

from hypothesis import example, given, settings
from hypothesis import strategies as st

from questions.files.number_cells import NumberReader, plain_values
from questions.files.packs import LAYOUT, LIMITS
from questions.files.reading.table import read_table
from tests.support.files import ADA, HEADER, scored, table

PIECES = [*"0157.,-+e |'’\xa0\u202f", "000", "234", "12", "E-", "99", "9" * 110]
CELLS = st.one_of(
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join),
    st.from_regex(
        r"-?[0-9]{1,3}([ .,'][0-9]{3}){0,2}([.,][0-9]{0,4})?(e-?[0-9]{1,4})?", fullmatch=True
    ),
)
READERS = {
    mark: NumberReader(
        read_table(f"question;low;high\nA;0;2{mark}5".encode(), [LAYOUT], LIMITS), ("high",)
    )
    for mark in ".,"
}


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(CELLS, min_size=1, max_size=2), st.sampled_from(".,"))
@example(["-0", "130,000", "", "1.234,5", "1,5e3"], ",")
@example(["5,"], ",")
@example([",123", "-,5", "05", "18446744073709551617", "9007199254740993"], ",")
@example(["18446744073709551617", "9007199254740993", "-0", "0." + "3" * 40], ".")
@example(["1.e5"], ".")
@example(["1,234 567"], ".")
@example(["0." + "1" * 250], ".")
def test_the_shortcut_equals_the_parser(cells, mark):
    if (values := plain_values(tuple(cells), mark)) is not None:
        quick = [None if math.isnan(value) else value for value in values.tolist()]
        assert repr(quick) == repr([READERS[mark].read("high", cell, firm=True) for cell in cells])


def test_the_shortcut_takes_what_programs_write():
    assert plain_values(("-1,5", "1.234,5", "1 000", "2e3"), ",").tolist() == [
        -1.5,
        1234.5,
        1e3,
        2e3,
    ]


def test_a_cell_reads_the_same_whatever_stands_below_it():
    def with_second_p99(cell):
        rows = [ADA.replace(",", ";").replace("95", "95,000"), f"1;Bo;0,5;1;2;3;4;{cell};44;0;200"]
        return scored(table(*rows, header=HEADER.replace(",", ";")))

    assert with_second_p99("1k") == with_second_p99("1000")
