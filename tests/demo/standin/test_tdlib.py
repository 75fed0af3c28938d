import pytest

from bot.demo.standin import Call
from tests.support import tdlib

pytestmark = pytest.mark.skipif(not tdlib.ENABLED, reason="TEST_WITH_TDLIB is not set")
LAST = 1098 * 86400


def time(unix, length, style="wDt"):
    return f'<tg-time unix="{unix}" format="{style}">{"a" * (length - 2)}🎯</tg-time>'


@pytest.mark.parametrize(
    ("field", "allowed", "refused", "problem"),
    [
        ("text", "<b>&lt;</b>", "<br>", "Unsupported start tag"),
        ("text", "🎯" * 4096, "a" * 4097, "too long"),
        ("caption", f"<b>{'a' * 1024}</b>", "a" * 1025, "too long"),
        ("text", "<b>a</b> " * 100, f'<a href="tg://user?id={2**51}">a</a> ' * 101, "100 entities"),
        ("text", time(9, 31), time(9, 32), "date's text is too long"),
        ("text", time(9, 127, ""), time(9, 128, ""), "date's text is too long"),
        ("text", time(LAST, 9), time(LAST + 1, 9), "date is out of range"),
    ],
    ids=range(7),
)
def test_each_limit_is_found_where_it_lies(field, allowed, refused, problem):
    calls = [Call("send", {field: html, "parse_mode": "HTML"}, 0) for html in (allowed, refused)]
    assert tdlib.violations(calls[:1]) == []
    [found] = tdlib.violations(calls[1:])
    assert problem in found
