"""Files to read, and the two commands to read them with."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
from typer.testing import CliRunner

from bot.cli import app

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
HEADER = "question_id,player,p01,p20,p40,p60,p80,p99,answer,low,high"
ADA = "1,Ada,20,35,42,48,60,95,44,0,200"


def run(verb, content, *options):
    return CliRunner().invoke(app, [verb, "-", *options], input=content, catch_exceptions=False)


def scored(content, *options):
    result = run("score", content, "--format", "json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(content, *options):
    result = run("score", content, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def table(*rows, header=HEADER):
    return "\n".join([header, *rows]) + "\n"


def workbook(rows, formats=None, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    change(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(name, content):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return saved.getvalue()
