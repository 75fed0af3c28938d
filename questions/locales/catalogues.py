"""Extracting the source's messages, and merging them into a language's catalogue."""

import re
from contextlib import redirect_stderr
from io import BytesIO, StringIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po, write_po

from questions.i18n import catalogue_path

_ROOT = Path(__file__).parents[2]
_MARKERS = ["Refusal", "html", "nhtml:1,2", "log_action:2", "log_count:2,3"]
_NO_WORDS = re.compile(r"\{\w+\}|<[^<>]*>|&\w+;|/[a-z]+")
_HEADER = """\
# Sixbreak in {name}. The translations are model-made.
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plural_forms}\\n"

"""


def extract() -> Catalog:
    """Every template in the source that has a word, a quotation mark or a percent sign."""
    template, keywords = Catalog(), DEFAULT_KEYWORDS | parse_keywords(_MARKERS)
    for top in ("bot", "questions", "storage"):
        for path in sorted(_ROOT.glob(f"{top}/**/*.py")):
            # Babel warns of each f-string among a message's values.
            with redirect_stderr(StringIO()):
                found = extract_from_file("python", path, keywords, ["Translators:"])
            for _line, message, comments, context in found:
                if re.search(r"[^\W\d]|[“%]", _NO_WORDS.sub("", "".join(message))):
                    where = [(path.relative_to(_ROOT).as_posix(), 0)]
                    template.add(message, None, where, auto_comments=comments, context=context)
    return template


def merged(template: Catalog, code: str) -> Catalog:
    """The template's messages, with the translations that a language has of them."""
    catalogue = Catalog(locale=code)
    if catalogue_path(code).exists():
        with catalogue_path(code).open("rb") as file:
            catalogue = read_po(file, code)
    catalogue.update(template, no_fuzzy_matching=True)
    return catalogue


def save(catalogue: Catalog) -> None:
    """Sorted and undated, so that the file changes only where a message does."""
    for message in catalogue:
        # Babel takes "5% of" for a printf format.
        message.flags &= {"fuzzy"}
    entries = BytesIO()
    write_po(
        entries,
        catalogue,
        width=0,
        omit_header=True,
        sort_output=True,
        ignore_obsolete=True,
        include_lineno=False,
    )
    code = str(catalogue.locale)
    name = catalogue.locale.english_name if catalogue.locale else code
    header = _HEADER.format(name=name, code=code, plural_forms=catalogue.plural_forms)
    catalogue_path(code).parent.mkdir(parents=True, exist_ok=True)
    catalogue_path(code).write_bytes(header.encode() + entries.getvalue().rstrip() + b"\n")
