"""What a teacher and a student are shown of an assignment."""

from collections.abc import Sequence
from itertools import accumulate

from bot.features.queue import pack_views
from bot.features.queue.views import one_line, pager
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, hyperlink, lines, paragraphs
from bot.text.phrases import assignment_title, short_day, spec_line
from bot.text.scoring_rules import signed
from questions.files.packs import Pack
from questions.i18n import Text, _, join_text, ngettext
from questions.kinds import notation_for
from questions.odd_answers import has_odd_answer
from questions.parsing.commands.leftovers import leftover
from storage.game.assignments import MAX_QUESTIONS, Student, set_sizes
from storage.tables import Assignment, Feedback, FixedQuestion, PracticeItem, PracticeSet

LINK = "class"
DRAW, DECLINE = Action[()]("asd"), Action[()]("asn")
# A teacher's buttons carry the assignment's id, and then a page or a choice.
PANEL, CHART, EXPORT, CLOSE, DELETE = map(Action[int], ("asp", "asc", "ase", "asx", "asz"))
STUDENTS, QUESTIONS = Action[int, int]("ass"), Action[int, int]("asq")
FEEDBACK = Action[int, Feedback]("asf")
# A student's carry its code, and then the feedback that they were told of.
PLAY, AGREE = Action[int]("asg"), Action[int, Feedback]("asy")

# The two arms' names, by whether the answers wait until the end.
ARMS = {False: _("Feedback after each question"), True: _("Feedback at the end")}
NO_ANSWERS = _("No student has answered yet.")

_CHOICES = {
    Feedback.AFTER_EACH: _("After each"),
    Feedback.AT_END: _("At the end"),
    Feedback.RANDOMISED: _("Randomised"),
}
_FEEDBACK = {
    Feedback.AFTER_EACH: _("Answers come after each question."),
    Feedback.AT_END: _("Answers come at the end of each set."),
    Feedback.RANDOMISED: _(
        "Half the class, chosen at random, gets the answers after each question, "
        "and half at the end of each set."
    ),
}
_STUDENTS_A_PAGE, _QUESTIONS_A_PAGE, _MAX_JOINED = 25, 9, 10


def overview(taught: Sequence[Assignment], joined: Sequence[Assignment]) -> tuple[Html, Keyboard]:
    text = html(
        "<b>A set for a class</b>\n"
        "You get one link, and students play it at their own pace.\n\n"
        "For ready-made questions, send how many, and a topic if you like: "
        "<code>/assign 18 space</code>\n\n"
        "For your own, paste up to {max}, one a line, each with its answer:\n"
        "<code>How tall is our school? | range 5..60 | unit m | answer 14</code>\n"
        "Or send a CSV or xlsx file with the columns <code>question, low, high, answer</code>. "
        "/cancel stops.",
        max=MAX_QUESTIONS,
    )
    latest = joined[-_MAX_JOINED:]
    buttons = [PLAY.button(_("▶ {title}", title=assignment_title(a)), a.code) for a in latest]
    buttons += [PANEL.button(_label(each), each.id) for each in taught]
    return text, [[DRAW.button(_("Draw nine questions"))], *([each] for each in buttons)]


def _label(assignment: Assignment) -> Text:
    day, state = short_day(assignment.created_at.date()), _("closed") if assignment.closed else None
    return join_text(" · ", [assignment_title(assignment), day, state])


def heading(assignment: Assignment) -> Html:
    return html("🎓 <b>{title}</b>", title=assignment_title(assignment))


def _terms(assignment: Assignment) -> Html:
    count = len(assignment.questions)
    sets = len(set_sizes(count))
    size = ngettext("{n} question.", "{n} questions.", count)
    if sets > 1:
        size = ngettext(
            "{count} questions, in {n} set.", "{count} questions, in {n} sets.", sets, count=count
        )
    return lines(heading(assignment), size, _FEEDBACK[Feedback(assignment.feedback)])


def _progress(students: Sequence[Student]) -> Text:
    finished = sum(each.finished for each in students)
    return _("Started: {started}. Finished: {finished}.", started=len(students), finished=finished)


def panel(
    assignment: Assignment, students: Sequence[Student], me: Identity
) -> tuple[Html, Keyboard]:
    """It has no answer and no name, so that it can be forwarded to the class."""
    key, is_unstarted = assignment.id, not (students or assignment.closed)
    address = me.link(f"{LINK}{assignment.code}")
    link = html("The link for students: {link}", link=hyperlink(address))
    text = paragraphs(
        _terms(assignment),
        _("It is closed.") if assignment.closed else link,
        _("Choose the feedback below before anyone starts. /assign brings you back here.")
        if is_unstarted
        else _progress(students),
    )
    choices = [
        FEEDBACK.button(
            _("✓ {label}", label=name) if each == assignment.feedback else name, key, each
        )
        for each, name in _CHOICES.items()
    ]
    end = DELETE.button(_("Delete"), key) if assignment.closed else CLOSE.button(_("Close"), key)
    return text, [
        *(in_rows(choices, 2) if is_unstarted else []),
        [
            STUDENTS.button(_("Students"), key, 0),
            CHART.button(_("Chart"), key),
            EXPORT.button(_("Export"), key),
        ],
        [QUESTIONS.button(_("Questions"), key, 0), end],
    ]


def pack_warnings(pack: Pack) -> Html:
    def listed(found: Sequence[bool]) -> str:
        return ", ".join(str(number) for number, is_so in enumerate(found, 1) if is_so)

    odd = listed([has_odd_answer(draft) for draft in pack.drafts])
    wordy = listed([bool(leftover(draft)) for draft in pack.drafts])
    return lines(
        _("⚠️ Check these questions, whose answers do not fit: {numbers}", numbers=odd)
        if odd
        else None,
        _("⚠️ Check these questions for words that give the answer away: {numbers}", numbers=wordy)
        if wordy
        else None,
        *(pack_views.clipped(note, 200) for note in pack.notes[:3]),
    )


def _paged(
    assignment: Assignment, action: Action[int, int], rows: Sequence[Text], size: int, page: int
) -> tuple[Sequence[Text], Keyboard]:
    pages = max(-(-len(rows) // size), 1)
    page %= pages
    back: list[Button] = [PANEL.button(_("‹ Back"), assignment.id)]
    return rows[page * size :][:size], [*pager(action, assignment.id, page, pages), back]


def roster(assignment: Assignment, students: Sequence[Student], page: int) -> tuple[Html, Keyboard]:
    def row(student: Student) -> Text:
        count = _("{hits} of {answers}", hits=student.answered, answers=len(assignment.questions))
        arm = _CHOICES[Feedback(student.answers_at_end)]
        name = join_text(" ", ["✅" if student.finished else "⏳", one_line(student.name, 40)])
        return join_text(
            " · ", [name, count, arm if assignment.feedback == Feedback.RANDOMISED else None]
        )

    ordered = sorted(students, key=lambda each: (each.finished, each.name.casefold()))
    shown, buttons = _paged(assignment, STUDENTS, list(map(row, ordered)), _STUDENTS_A_PAGE, page)
    return paragraphs(lines(heading(assignment), _progress(students)), lines(*shown)), buttons


def questions(assignment: Assignment, page: int) -> tuple[Html, Keyboard]:
    def row(number: int, question: FixedQuestion) -> Html:
        draft = question.draft
        assert draft.answer is not None
        shown = notation_for(draft.spec, draft.unit)
        return lines(
            html("<b>{number}. {text}</b>", number=number, text=one_line(draft.text, 160)),
            spec_line(draft.spec, shown),
            # The teacher's own group may be asked one of the bank's.
            None
            if question.bank_id
            else _("Answer: {answer}", answer=shown.quantity(draft.answer)),
        )

    rows = [row(*each) for each in enumerate(assignment.questions, 1)]
    shown, buttons = _paged(assignment, QUESTIONS, rows, _QUESTIONS_A_PAGE, page)
    return paragraphs(heading(assignment), *shown), buttons


def consent(assignment: Assignment, teacher: str, *, is_trial: bool) -> tuple[Html, Keyboard]:
    seen = _(
        "Your teacher, {teacher}, will see your name, your forecasts on these questions, when you "
        "gave them and your points, and can download all that. They see none of your other play.",
        teacher=teacher,
    )
    trial = _("This is your own assignment, so your try stays out of its results.")
    agree = AGREE.button(_("I agree, start"), assignment.code, Feedback(assignment.feedback))
    text = paragraphs(_terms(assignment), seen, trial if is_trial else None)
    return text, [[agree, DECLINE.button(_("No thanks"))]]


def set_opening(assignment: Assignment, run: PracticeSet) -> Html:
    starts = list(accumulate(set_sizes(len(assignment.questions)), initial=0))
    number, sets = starts.index(run.preceding) + 1, len(starts) - 1
    return lines(
        html("<b>Set {number} of {sets}</b>", number=number, sets=sets) if sets > 1 else None,
        _("You get one forecast on each question."),
        _FEEDBACK[Feedback(run.answers_at_end)],
    )


def arm_summary(at_end: bool, items: Sequence[PracticeItem], points: float) -> Html:
    return lines(
        html("<b>{arm}</b>", arm=ARMS[at_end]),
        _(
            "Students: {students}. Forecasts: {forecasts}. Mean points: {points}.",
            students=len({item.player_id for item in items}),
            forecasts=len(items),
            points=signed(points / len(items)),
        ),
    )
