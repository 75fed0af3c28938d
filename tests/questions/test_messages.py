"""Every template must reach translators, including those that no chat test shows."""

import ast
import re
import string
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog, Message

from questions.i18n import TRANSLATED
from questions.locales.catalogues import extract, merged
from questions.locales.checks import fault, faults

ROOT = Path(__file__).parents[2]
# The arguments of each marking function that are templates.
TEMPLATES = {
    **dict.fromkeys(("_", "html", "Refusal"), (0,)),
    **dict.fromkeys(("ngettext", "nhtml"), (0, 1)),
    **dict.fromkeys(("log_action", "pgettext"), (1,)),
    "log_count": (1, 2),
}


@pytest.fixture(scope="module")
def marked():
    """Each marking call in the source: where it is, its templates, and the call."""
    found = []
    for path in (p for top in ("bot", "questions", "storage") for p in ROOT.glob(f"{top}/**/*.py")):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2]
            if name in TEMPLATES:
                templates = [call.args[index] for index in TEMPLATES[name]]
                found.append((f"{path.relative_to(ROOT)}:{call.lineno}", templates, call))
    assert len(found) > 500
    return found


@pytest.fixture(scope="module")
def template():
    return extract()


def test_no_template_is_built_from_pieces(marked):
    pieced = ast.JoinedStr | ast.BinOp
    assert [
        at for at, templates, _ in marked if any(isinstance(t, pieced) for t in templates)
    ] == []


def test_babel_extracts_every_template_with_words(marked, template):
    ids = {text for each in template for text in (each.id if each.pluralizable else [each.id])}
    literals = (
        (at, t.value) for at, each, _ in marked for t in each if isinstance(t, ast.Constant)
    )
    worded = re.compile(r"[A-Z][a-z]| [a-z]+ ")
    assert [at for at, text in literals if text not in ids and worded.search(text)] == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_each_catalogue_is_complete_and_sound(template, code):
    """`make messages` adds what is missing, for a translator to fill in."""
    assert [(problem, each.id) for each, problem in faults(merged(template, code))] == []


VOTES = ("One vote", "{n} votes")


@pytest.mark.parametrize(
    ("code", "english", "translation", "problem"),
    [
        ("es", "<b>#{number}</b> is void.", "<b>#{number}</b> está anulada.", None),
        ("es", "Yes", "", "missing"),
        ("es", "#{number} is void.", "#{número} está anulada.", "placeholders differ"),
        ("es", "<b>Teams</b>", "<b>Equipos<b>", "tags differ"),
        ("es", "Send /ask.", "Envía /preguntar.", "commands differ"),
        ("es", "Undo", "Deshacer el último cambio", "longer than 16"),
        ("es", "That is too long for me.", "Es largo. " * 21, "longer than 200"),
        ("es", VOTES, ("Un voto", "{n} de votos", "{n} votos"), None),
        ("ru", VOTES, ("Один голос", "{n} голоса", "{n} голосов"), "placeholders differ"),
        ("ru", VOTES, ("{n} голос", "{n} голоса"), "wrong number"),
        ("ru", VOTES, ("{n} голос", "{n} голоса", ""), "missing"),
    ],
)
def test_faults_in_a_translation(code, english, translation, problem):
    found = fault(Message(english, translation), Catalog(locale=code))
    assert found.startswith(problem) if problem else found is None


def test_a_fuzzy_entry_is_a_fault():
    assert fault(Message("Yes", "Sí", flags=["fuzzy"]), Catalog(locale="es")) == "fuzzy"


def test_every_placeholder_is_named_and_given(marked):
    faults = []
    for at, templates, call in marked:
        given = {keyword.arg for keyword in call.keywords}
        if None in given or isinstance(call.func, ast.Attribute) or "reasons.py" in at:
            continue  # Its values come later.
        for template in (each.value for each in templates if isinstance(each, ast.Constant)):
            known = given | ({"n"} if len(templates) == 2 else set())
            for _, name, spec, _ in string.Formatter().parse(template):
                if name is not None and (name not in known or spec):
                    faults.append((at, name))
    assert faults == []
