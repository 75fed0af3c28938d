"""The announcements of a contest's start and end."""

from bot.telegram.html import Html, html, join, lines, nhtml, paragraphs
from bot.text.phrases import moment
from bot.text.scoring_rules import RULE_NAMES, RULE_SUMMARIES
from questions.i18n import _
from questions.scoring import Rule
from storage.tables import Group, Season


def rules_card(contest: Season, group: Group) -> Html:
    assert contest.ends_at
    rule = Rule(contest.rule)
    what_counts = html(
        "Every question asked before {end} counts. "
        "Standings are provisional until the last has its answer.",
        end=moment(contest.ends_at, group),
    )
    scoring = html("<b>Scoring:</b> the {rule} rule.", rule=RULE_NAMES[rule])
    rules = lines(
        join(" ", [scoring, RULE_SUMMARIES[rule]]),
        _("Skipping scores 0."),
        _("On a yes/no question, 50% scores 0, and certainty +100 if right and -300 if wrong."),
        html("<b>Ties:</b> totals that are equal to one decimal share a place."),
        html("<b>Teams:</b> on each question, the mean of the members who answered."),
        _("Join one first: your first forecast fixes your team for this contest."),
    )
    return paragraphs(lines(html("🏆 <b>{name}</b>", name=contest.name), what_counts), rules)


def awaiting_finals(contest: Season, waiting: int) -> Html:
    return nhtml(
        "🏁 <b>{name}</b> has ended. The finals follow once its last question is resolved.",
        "🏁 <b>{name}</b> has ended. The finals follow once its last {n} questions are resolved.",
        waiting,
        name=contest.name,
    )
