"""Every template must reach translators, including those that no chat test shows."""

import ast
import string
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

ROOT = Path(__file__).parents[2]
# The arguments of each marking function that are templates.
TEMPLATES = {
    **dict.fromkeys(("_", "html", "Refusal"), (0,)),
    **dict.fromkeys(("ngettext", "nhtml"), (0, 1)),
    "log_action": (1,),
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


def test_no_template_is_built_from_pieces(marked):
    pieced = ast.JoinedStr | ast.BinOp
    assert [
        at for at, templates, _ in marked if any(isinstance(t, pieced) for t in templates)
    ] == []


def test_babel_extracts_every_template(marked, tmp_path):
    pot = tmp_path / "sixbreak.pot"
    extract = ["-m", "babel.messages.frontend", "-q", "extract", "-F", "pyproject.toml"]
    subprocess.run(
        [sys.executable, *extract, "-o", pot, "bot", "questions", "storage"], cwd=ROOT, check=True
    )
    with pot.open("rb") as file:
        ids = {
            text for each in read_po(file) for text in (each.id if each.pluralizable else [each.id])
        }
    literals = (
        (at, t) for at, templates, _ in marked for t in templates if isinstance(t, ast.Constant)
    )
    assert [at for at, template in literals if template.value not in ids] == []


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
