"""The wording that differs between the kinds of question: one object for each."""

from bot.telegram.buttons import Action
from bot.telegram.html import Html, html
from questions.date_notation import DateNotation
from questions.i18n import Text, _, ngettext
from questions.notation import Notation
from questions.parsing.numbers.percentile_labels import ODDS, long_prompt, short_prompt
from questions.question import Kind, ScoringSpec


class KindWords:
    # The button that shows `instructions`.
    help_button: Action[()]
    instructions: Text
    first_prompt: Text
    # On a card.
    how_to_answer: Text = html("Tap <b>Forecast</b>, or reply publicly.")
    how_in_channel: Text = html("Tap <b>Forecast</b> to answer in private.")
    # For a prediction of one's own.
    how_to_predict: Text
    what_happened: Text

    def counts_for(self, contest: object, rule: Text) -> Text:
        return _("🏆 Counts for {contest} ({rule} rule)", contest=contest, rule=rule)

    def how_to_resolve(self, command: str, *, private: bool) -> Html:
        if private:
            return html("Send <code>{command}</code> and the answer.", command=command)
        return html(
            "To score it, an organiser sends <code>{command}</code> and the answer.",
            command=command,
        )

    def answer_missing(self, number: int) -> Text:
        return _("Add the answer, as in /resolve {number} 44", number=number)


class YesNoWords(KindWords):
    help_button = Action[()]("howc")
    instructions = _(
        "Tap your chance of yes. 50% scores 0; 70% scores +64 if yes and -96 if no. "
        "Honesty pays best. For any other chance, or to add a reason, tap Forecast."
    )
    first_prompt = _("Tap your chance of yes, or type it.")
    how_to_answer = how_in_channel = _("Tap your chance of yes. It stays sealed until the close.")
    how_to_predict = html("What is the chance of yes? Send it as in <code>60%</code>.")
    what_happened = _("⏰ Did it happen?")

    def counts_for(self, contest: object, rule: Text) -> Text:
        """Every rule scores a chance alike."""
        return _("🏆 Counts for {contest}", contest=contest)

    def how_to_resolve(self, command: str, *, private: bool) -> Html:
        return html(
            "To score it, an organiser taps the answer, or sends it after <code>{command}</code>.",
            command=command,
        )


class NumberWords(KindWords):
    help_button = Action[()]("how")
    how_to_predict = html("Send a range that you are 60% sure of, as in <code>48-55</code>.")
    what_happened = _("⏰ What was it? Just type the answer here.")
    instructions = _(
        "Send a range you are 60% sure of, like 80-95 or 88 ± 5. Or six numbers that the answer "
        "has a 1, 20, 40, 60, 80 and 99% chance of being below. Add “because…” to give a reason."
    )
    first_prompt: Html = html("<b>Send a range you're 60% sure of</b>, like 80-95, or six numbers.")
    six_for_newcomer = _("I'll ask for six numbers, from low to high. Type the first.")
    six = _("Send your 1, 20, 40, 60, 80 and 99% numbers, in one line or one by one.")
    hints = (
        _("So low that you'd be amazed if it were lower."),
        _("A low guess."),
        _("A little under your best guess."),
        _("A little over your best guess."),
        _("A high guess."),
        _("So high that you'd be amazed if it were higher."),
    )
    example = _("Someone who expects about 45 might give, from low to high:\n20 35 42 48 60 95")
    change_one = _("Change a number")
    change_which = _("Change which number?")
    or_replace = _("Or tap the number that it replaces.")
    which_is_missing = html("<b>Which one is missing?</b> Tap it, or send that number.")

    def prompt(self, slot: int, *, newcomer: bool) -> Text:
        return (long_prompt if newcomer else short_prompt)(slot)

    def disorder(self, **pair: object) -> Text:
        return _("Numbers must go from low to high, but {low} comes after {high}.", **pair)

    def five(self, values: object) -> Text:
        return _("✏️ Not saved yet. I count 5 numbers: {numbers}", numbers=values)

    def miscount(self, n: int) -> Text:
        return ngettext(
            "I count {n} number. Send one, or all six, or a range such as 80-95.",
            "I count {n} numbers. Send one, or all six, or a range such as 80-95.",
            n,
        )

    def all_above(self, span: Text) -> Text:
        return _("⚠️ That is all above the range, {span}. Is the unit right?", span=span)

    def all_below(self, span: Text) -> Text:
        return _("⚠️ That is all below the range, {span}. Is the unit right?", span=span)

    def chance_below(self, chance: str, value: object) -> Text:
        return _("{chance} below {number}", chance=chance, number=value)

    def under(self, value: object) -> Text:
        return _("under {high}", high=value)

    def or_more(self, value: object) -> Text:
        return _("{low} or more", low=value)

    def is_it_above(self, value: object) -> Text:
        return _("Is it above {value}?", value=value)

    def whether_above(self, value: object) -> Text:
        return _("whether it is above {value}", value=value)

    def whether_below(self, value: object) -> Text:
        return _("whether it is below {value}", value=value)


class DateWords(NumberWords):
    help_button = Action[()]("howd")
    how_to_predict = html("Send dates that you are 60% sure of, as in <code>10-14 March</code>.")
    what_happened = _("⏰ On which day did it happen? Just type it here.")
    instructions = _(
        "Send a range you are 60% sure of, like 10-20 March or 15 Mar ± 5 days. Or six dates "
        "that it has a 1, 20, 40, 60, 80 and 99% chance of being before. "
        "Add “because…” to give a reason."
    )
    first_prompt = html("<b>Send a range you're 60% sure of</b>, like 10-20 March, or six dates.")
    six_for_newcomer = _("I'll ask for six dates, from early to late. Type the first.")
    six = _("Send your 1, 20, 40, 60, 80 and 99% dates, in one line or one by one.")
    hints = (
        _("So early that you'd be amazed if it were earlier."),
        _("An early guess."),
        _("A little before your best guess."),
        _("A little after your best guess."),
        _("A late guess."),
        _("So late that you'd be amazed if it were later."),
    )
    example = _("Someone who expects mid-March might give:\n1, 10, 14, 17, 25 Mar, 30 Apr")
    change_one = _("Change a date")
    change_which = _("Change which date?")
    or_replace = _("Or tap the date that it replaces.")
    which_is_missing = html("<b>Which one is missing?</b> Tap it, or send that date.")

    def answer_missing(self, number: int) -> Text:
        return _("Add the day, as in /resolve {number} 17 March", number=number)

    def prompt(self, slot: int, *, newcomer: bool) -> Text:
        n, total = ODDS[slot]
        return _("{n} in {total} chance it is before…", n=n, total=total)

    def disorder(self, **pair: object) -> Text:
        return _("Dates must go from early to late, but {low} is listed after {high}.", **pair)

    def five(self, values: object) -> Text:
        return _("✏️ Not saved yet. I count 5 dates: {dates}", dates=values)

    def miscount(self, n: int) -> Text:
        return ngettext(
            "I count {n} date. Send one, or all six, or a range such as 10-20 March.",
            "I count {n} dates. Send one, or all six, or a range such as 10-20 March.",
            n,
        )

    def all_above(self, span: Text) -> Text:
        return _("⚠️ That is all after the range, {span}. Is it what you meant?", span=span)

    def all_below(self, span: Text) -> Text:
        return _("⚠️ That is all before the range, {span}. Is it what you meant?", span=span)

    def chance_below(self, chance: str, value: object) -> Text:
        return _("{chance} before {date}", chance=chance, date=value)

    def under(self, value: object) -> Text:
        return _("before {date}", date=value)

    def or_more(self, value: object) -> Text:
        return _("{date} or later", date=value)

    def is_it_above(self, value: object) -> Text:
        return _("Is it after {date}?", date=value)

    def whether_above(self, value: object) -> Text:
        return _("whether it is after {date}", date=value)

    def whether_below(self, value: object) -> Text:
        return _("whether it is before {date}", date=value)


WORDS = {Kind.NUMBER: NumberWords(), Kind.DATE: DateWords(), Kind.YES_NO: YesNoWords()}


def words_of(spec: ScoringSpec) -> KindWords:
    return WORDS[spec.kind]


def words_for(notation: Notation) -> NumberWords:
    """`words_of` for a number or a date, which have the wording of a range too."""
    return DateWords() if isinstance(notation, DateNotation) else NumberWords()
