"""Changes to a posted question, as they are typed after /edit."""

import re
from dataclasses import dataclass, replace
from datetime import date

from questions.date_notation import to_date
from questions.i18n import _
from questions.keywords import Topic, in_english
from questions.notation import Notation
from questions.parsing.commands import ask
from questions.parsing.commands.field_starts import starts_field
from questions.parsing.commands.fields import name_and_value, parse_fields, with_answer_field
from questions.parsing.commands.separators import TEXT_LABEL
from questions.parsing.dates.ranges import is_date_range
from questions.parsing.numbers.single import parse_range
from questions.question import Draft, Kind, ScoringSpec
from questions.refusal import Refusal

_EDITABLE = {"range", "unit", "scale", "step", "weight", "answer"}
_PARTS = ("text", "spec", "unit", "answer")
_REMOVAL = re.compile(
    r"(?i)(?:^|\|) *(?:(?:no|remove|delete|clear)(?: the)? (answer|unit)"
    r"|(answer|unit):? (?:none|-))\.? *(?=\||$)"
)
_INSTRUCTION = re.compile(
    r"(?i)^(?:(?:change|set|make|move|update) (?:it )?)?(?:the )?"
    r"(range|units?|step|weight|closes?|deadline|max|min)(?: time| date)? "
    r"(?:to |should be |is )?(?=[^?]*$)"
)
_BARE_RANGE = re.compile(r"^(?=-?[$€£]?\d[\d.,]*\w? ?(?:\.\.|[-–]|to) ?-?[$€£]?\d\S*(?: \S+)?$)")
# These labels take effect at once. Those in TEXT_LABEL alone, such as "typo:", are a guess.
_EXACT_LABEL = re.compile(r"^\|? ?(?:(?i:text|question) ?[:=] ?|(?:text|question) (?=[A-Z]))")


@dataclass(frozen=True)
class Changes:
    """None leaves that part as it is."""

    text: str | None = None
    spec: ScoringSpec | None = None
    unit: str | None = None
    answer: float | None = None
    removes_answer: bool = False

    @classmethod
    def between(cls, old: Draft, new: Draft) -> "Changes":
        """What differs. A new draft with no answer leaves the old one."""
        names = (name for name in _PARTS if vars(old)[name] != vars(new)[name])
        return cls(**{name: vars(new)[name] for name in names})

    def applied_to(self, old: Draft) -> Draft:
        new = {name: value for name in _PARTS if (value := getattr(self, name)) is not None}
        return replace(replace(old, answer=None) if self.removes_answer else old, **new)


def as_fields(typed: str, old: ScoringSpec) -> str:
    """A guess at an instruction, to be shown back.

    >>> [as_fields(each, ScoringSpec(0, 9)) for each in ("change the range to 0-50", "0-30")]
    ['range 0-50', 'range 0-30']
    """
    typed = with_answer_field(typed)
    unlabelled = typed if _EXACT_LABEL.match(typed) else TEXT_LABEL.sub("", typed)
    line = _INSTRUCTION.sub(r"\1 ", unlabelled)
    if old.kind is Kind.NUMBER and (end := re.fullmatch(r"(?i)(max|min) (-?\d\S*)", line)):
        low, high = (
            (_exact(old.low), end[2]) if end[1].lower() == "max" else (end[2], _exact(old.high))
        )
        return f"range {low}..{high}"
    is_text = not _starts_with_field(line) and _INSTRUCTION.match(typed)
    return typed if is_text else _BARE_RANGE.sub("range ", line)


def new_close(typed: str) -> str:
    """The time, if a close is all that the words change."""
    name, value = name_and_value(typed.strip("| "))
    # "Close calls this week" is a question's text.
    is_field = typed[:1].islower() or starts_field(typed.strip("| "))
    return value if name == "closes" and is_field and not re.search(r"[|?\n]", value) else ""


def may_be_wording(typed: str) -> bool:
    """Whether words that start with a field's name could be a question all the same.

    >>> [may_be_wording(each) for each in ("Source of most bugs", "source BBC", "answer is 4 kg")]
    [True, False, False]
    """
    head = typed.partition("|")[0].strip()
    name, value = name_and_value(head)
    if name == "answer" and not head.endswith("?"):
        return False
    is_sentence = re.match(r"[^\W\d]+ [^\W\d]", value) and not re.match(r"\w+ ?[:=]", head)
    return bool(is_sentence) and (name == "source" or not starts_field(head))


def parse_edit(typed: str, old: Draft, decimal: str, today: date) -> Changes:
    """New words, new fields or both, as in "How many bugs? | range 0..80"."""
    typed = "|".join(map(_instruction_in_english, typed.split("|")))
    removed = {"".join(names).lower() for names in _REMOVAL.findall(typed)}
    typed, is_labelled = _EXACT_LABEL.subn("", _REMOVAL.sub("", typed))
    is_text = (is_labelled and may_be_wording(typed)) or not _starts_with_field(typed)
    text, fields = parse_fields(typed if is_text else f"| {typed}")
    if fixed := sorted(fields.keys() - _EDITABLE):
        raise Refusal(
            _("/edit changes the text, range, unit, scale, step, weight or answer."),
            _("It cannot change “{name}”. /extend and /close move the close.", name=fixed[0]),
        )
    unit = fields.get("unit") or ask.unit_in_range(fields.get("range", "")) or old.unit
    unit = "" if "unit" in removed else unit
    notation, was = Notation(unit, decimal), old.spec
    if fields.get("range", was.kind) == Kind.YES_NO:
        unit, kept = "", {"range": Kind.YES_NO, "weight": _exact(was.weight)}
        spec = ask.parse_spec(old.text, kept | fields, notation, today)
    elif is_date_range(fields["range"]) if "range" in fields else was.kind is Kind.DATE:
        dates = f"{to_date(was.low)}..{to_date(was.high)}"
        unit, kept = "", {"range": dates, "weight": _exact(was.weight)}
        spec = ask.parse_spec(old.text, kept | fields, notation, today)
    else:
        spec = _with_range(old, fields, notation, today)
    answer = (
        ask.parse_answer(fields["answer"], notation, spec, today) if "answer" in fields else None
    )
    changes = Changes.between(old, Draft(text or old.text, spec, unit, answer))
    return replace(changes, removes_answer="answer" in removed and answer is None)


def _instruction_in_english(part: str) -> str:
    english = in_english(part.strip(), Topic.FIELDS)
    return english if english != part.strip() and english.startswith(("no ", "text")) else part


def _with_range(old: Draft, fields: dict[str, str], notation: Notation, today: date) -> ScoringSpec:
    was = old.spec
    low, high = parse_range(fields["range"], notation) if "range" in fields else (was.low, was.high)
    # A step that was assumed from the old range goes with it.
    assumed = [ask.assumed_step(old.text, *ends) for ends in ((was.low, was.high), (low, high))]
    step = 0.0 if was.step == 1 and (assumed == [1, 0] or was.kind is Kind.DATE) else was.step
    kept = {"range": f"{_exact(low)}..{_exact(high)}", "step": _exact(step)}
    kept |= {"weight": _exact(was.weight), "scale": "log" if was.log else "linear"}
    return ask.parse_spec(old.text, kept | fields | {"range": kept["range"]}, notation, today)


def _exact(value: float) -> str:
    """Written so that it has one reading in any notation."""
    return f"{value:.17e}"


def _starts_with_field(typed: str) -> bool:
    """So does "range 0..80", but not "Range of a Tesla?"."""
    head, stand_in = typed.partition("|")[0].strip(), "Question?"
    if head[:1].isupper() and name_and_value(head)[0] not in _EDITABLE and not starts_field(head):
        return False  # As in "Close calls this week".
    return "?" not in head and parse_fields(f"{stand_in}\n{head}")[0] == stand_in
