"""Small workbooks that hold a great deal."""

import io
import random
import zipfile

from tests.support.files import workbook

SHEET, STYLES, BOOK = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"
TEXTS, TYPES, LINKS = "xl/sharedStrings.xml", "[Content_Types].xml", "xl/_rels/workbook.xml.rels"
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_TEXTS_TYPE = (
    f'<Override PartName="/{TEXTS}" ContentType="application/'
    'vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)
_SHEET = (
    '<sheet xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'name="S" sheetId="2" r:id="rId1"/>'
)

# The part, what to insert before, and the insertion: its start, what it repeats, and its end.
BOMBS = {
    "styles": (STYLES, "</cellXfs>", "", "<xf/>", ""),
    "fonts": (STYLES, "</fonts>", "", "<font/>", ""),
    "cells in styles": (STYLES, "</styleSheet>", "", "<c/>", ""),
    "one row": (SHEET, "</sheetData>", "<row>", "<c/>", "</row>"),
    "one cell": (SHEET, "</sheetData>", "<row><c>", "<v/>", "</c></row>"),
    "rich text": (SHEET, "</sheetData>", '<row><c t="inlineStr"><is>', "<r/>", "</is></c></row>"),
    "cells outside rows": (SHEET, "</sheetData>", "", "<c/>", ""),
    "rows": (SHEET, "</sheetData>", "", "<row/>", ""),
    "columns": (SHEET, "<sheetData>", "<cols>", '<col min="1"/>', "</cols>"),
    "merged cells": (SHEET, "</worksheet>", "", '<mergeCell ref="A1:XFD9"/>', ""),
    "ranges": (SHEET, "</worksheet>", '<conditionalFormatting sqref="', "A1 ", '"/>'),
    "nesting": (SHEET, "</worksheet>", "", "<a>", ""),
    "long text": (SHEET, "</sheetData>", "<row><c><v>", "1", "</v></c></row>"),
    "texts": (TEXTS, "</sst>", "", "<si/>", ""),
    "names": (BOOK, "</workbook>", "<definedNames>", '<definedName name="a"/>', "</definedNames>"),
    "sheets": (BOOK, "</sheets>", "", _SHEET, ""),
    "links": (LINKS, "</Relationships>", "", "<Relationship/>", ""),
    "types": (TYPES, "</Types>", "", "<Override/>", ""),
}


def stuffed(rows, part, before, stuffing, *, disguised=False):
    """`disguised` adds noise, so that the part shrinks no more than a real one."""
    with zipfile.ZipFile(io.BytesIO(workbook(rows))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    if TEXTS not in parts:
        parts[TEXTS] = f'<sst xmlns="{_MAIN}"></sst>'
        parts[TYPES] = parts[TYPES].replace("</Types>", _TEXTS_TYPE)
    assert before in parts[part]
    parts[part] = parts[part].replace(before, stuffing + before)
    if disguised:
        parts[part] += f"<!--{random.Random(1).randbytes(len(stuffing) // 100).hex()}-->"
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def bomb(name, rows, size, *, disguised=False):
    part, before, start, repeated, end = BOMBS[name]
    stuffing = start + repeated * (size // len(repeated)) + end
    return stuffed(rows, part, before, stuffing, disguised=disguised)
