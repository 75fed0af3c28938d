"""/settings, and how organisers' changes read in /log."""

import pytest

from bot.features.groups.setting_choices import Page


async def test_settings_are_changed_by_buttons(group, ada):
    menu = await ada.says("/settings")
    for page, choice, shown in [
        ("Scoring rule", "Quadratic", "Scoring rule: quadratic"),
        ("Who asks", "Members", "Who asks: any member"),
        ("Decimal mark", "Comma", "Decimal mark: comma"),
        ("Trivia", "On", "Trivia in contests: on"),
    ]:
        await ada.taps(menu, page)
        await ada.taps(menu, choice)
        assert shown in menu.text
    await ada.taps(menu, "Scoring rule")
    await ada.taps(menu, "Back")
    assert "Time zone: UTC" in menu.text


async def test_the_other_rule_is_one_tap_away(ada, bo):
    menu = await ada.says("/settings")
    assert "Only the organisers" in (await bo.taps(menu, "quadratic season")).text
    for rule in ("quadratic", "percentile"):
        await ada.taps(menu, f"Start a {rule} season")
        assert f"Scoring rule: {rule}" in menu.text


@pytest.mark.parametrize(("page", "index"), [(Page.OVERVIEW, 0), (Page.TRIVIA, -1), (9, 0)])
async def test_a_choice_that_no_menu_has_is_refused(game, ada, page, index):
    menu = await ada.says("/settings")
    group_id = menu.buttons[0].data.split(":")[1]
    tap = game.tg.tap_data(ada.user, menu, f"ss:{group_id}:{page:d}:{index}")
    await game.settle()
    assert tap.text == "That button no longer works."


async def test_each_change_reads_as_a_line_of_the_log(ada, bo):
    await bo.says("/team")
    for command, line in [
        ("/settings crps", "set rule crps"),
        ("/settings asking approval", "set asking approval"),
        ("/settings decimal auto", "set decimal auto"),
        ("/settings trivia off", "set trivia off"),
        ("/settings time zone Berlin", "set zone Berlin"),
        ("/settings topic", "set topic"),
        (
            "/contest Cup | ends 2027-03-01 12:00",
            "started Cup (percentile rule), to end Mon 1 Mar 2027, 12:00 Berlin time (CET)",
        ),
        ("/contest rule crps", "set the rule of Cup to crps"),
        ("/contest ends 2027-03-02 12:00", "moved the end of Cup to Tue 2 Mar 2027, 12:00"),
        ("/contest end now", "ended Cup"),
        ("/team add Sales", "set up a team"),
        ("/team add Ops, Legal", "set up 2 teams"),
        ("/team assign Bo to Ops", "assigned to Ops: Bo"),
        ("/team remove Legal", "removed the team Legal"),
        ("/organiser Bo", "named as organiser Bo"),
        ("/organiser remove Bo", "removed as organiser Bo"),
        ("/exclude Bo", "excluded Bo"),
        ("/include Bo", "let back in Bo"),
    ]:
        await ada.says(command)
        newest = (await ada.says("/log")).text.split("\n\n")[1]
        assert f"Ada {line}" in newest
